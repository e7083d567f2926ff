package indicator

import "wick/internal/market"

var tema = Definition{
	Name: "tema", Title: "Triple Exponential Moving Average", Short: "TEMA", Aliases: []string{"triple ema"},
	Params:  []Param{lengthParam("length", "Length", 20), sourceParam("close")},
	Outputs: []Output{{Name: "tema"}},
	warmup:  tripleEMAWarmup,
	start: func(m *memory, a arguments) kernel {
		first, second, third := newEMA(m, a.length(0)), newEMA(m, a.length(0)), newEMA(m, a.length(0))
		return func(r *run, out [][]float64) {
			once, twice, thrice := r.scratch(), r.scratch(), r.scratch()
			first.run(once, r.source(a[1]))
			second.run(twice, once)
			third.run(thrice, twice)
			for i := range once {
				out[0][i] = 3*(once[i]-twice[i]) + thrice[i]
			}
		}
	},
}

// tripleEMAWarmup is less than three times emaWarmup, because the three seeds fade side by side.
func tripleEMAWarmup(a arguments, _ market.Interval) int {
	return 2*emaWarmup(a.length(0)) + a.length(0)
}
