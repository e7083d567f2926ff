package indicator

import "math"

var cci = Definition{
	Name: "cci", Title: "Commodity Channel Index", Short: "CCI",
	Params:  []Param{lengthParam("length", "Length", 20), sourceParam("hlc3")},
	Outputs: []Output{{Name: "cci"}},
	OwnPane: true, Unit: Plain, Guides: []float64{-100, 100},
	warmup: lengthWarmup,
	start: func(m *memory, a arguments) kernel {
		mean, recent := newAverage(m, a.length(0)), newLag(m, a.length(0))
		return func(r *run, out [][]float64) {
			prices, means := r.source(a[1]), r.scratch()
			mean.run(means, prices)
			for i, middle := range means {
				recent.push(prices[i])
				spread := 0.0
				for _, price := range recent.ring {
					spread += math.Abs(price - middle)
				}
				out[0][i] = ratio(prices[i]-middle, 0.015*spread/float64(len(recent.ring)), 0)
			}
		}
	},
}
