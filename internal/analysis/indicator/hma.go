package indicator

import (
	"math"

	"wick/internal/market"
)

var hma = Definition{
	Name: "hma", Title: "Hull Moving Average", Short: "HMA", Aliases: []string{"hull"},
	Params:  []Param{lengthParam("length", "Length", 9).within(2, maxLength), sourceParam("close")},
	Outputs: []Output{{Name: "hma"}},
	warmup:  func(a arguments, _ market.Interval) int { return a.length(0) + int(math.Sqrt(a.factor(0))) },
	start: func(m *memory, a arguments) kernel {
		half, whole := newWeighted(m, a.length(0)/2), newWeighted(m, a.length(0))
		smooth := newWeighted(m, int(math.Sqrt(a.factor(0))))
		return func(r *run, out [][]float64) {
			prices, fast, slow := r.source(a[1]), r.scratch(), r.scratch()
			half.run(fast, prices)
			whole.run(slow, prices)
			for i := range fast {
				fast[i] += fast[i] - slow[i]
			}
			smooth.run(out[0], fast)
		}
	},
}
