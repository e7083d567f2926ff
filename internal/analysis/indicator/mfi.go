package indicator

import "math"

var mfi = Definition{
	Name: "mfi", Title: "Money Flow Index", Short: "MFI",
	Params:  []Param{lengthParam("length", "Length", 14), sourceParam("hlc3")},
	Outputs: []Output{{Name: "mfi", Tone: Third}},
	OwnPane: true, Unit: Plain, Guides: []float64{20, 80}, Bounds: []float64{0, 100},
	warmup: lengthWarmup,
	start: func(m *memory, a arguments) kernel {
		previous, share := newLag(m, 1), newQuotient(m, a.length(0), 50)
		return func(r *run, out [][]float64) {
			inflow, flow := r.scratch(), r.scratch()
			for i, price := range r.source(a[1]) {
				var in, all float64
				switch change := price - previous.push(price); {
				case math.IsNaN(change):
					// TradingView counts the first bar as flowing both ways.
					in, all = 1, 2
				case math.Abs(change) <= 1e-14*math.Abs(price):
					// Different bars with the same typical price can round differently.
				case change > 0:
					in, all = 1, 1
				default:
					all = 1
				}
				money := math.Abs(price) * r.Volume[i]
				inflow[i], flow[i] = 100*in*money, all*money
			}
			share.run(r, out[0], inflow, flow)
		}
	},
}
