package indicator

import "wick/internal/market"

var dema = Definition{
	Name: "dema", Title: "Double Exponential Moving Average", Short: "DEMA", Aliases: []string{"double ema"},
	Params:  []Param{lengthParam("length", "Length", 20), sourceParam("close")},
	Outputs: []Output{{Name: "dema"}},
	warmup:  func(a arguments, _ market.Interval) int { return 2 * emaWarmup(a.length(0)) },
	start: func(m *memory, a arguments) kernel {
		first, second := newEMA(m, a.length(0)), newEMA(m, a.length(0))
		return func(r *run, out [][]float64) {
			once, twice := r.scratch(), r.scratch()
			first.run(once, r.source(a[1]))
			second.run(twice, once)
			for i := range once {
				out[0][i] = 2*once[i] - twice[i]
			}
		}
	},
}
