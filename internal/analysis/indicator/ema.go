package indicator

import "wick/internal/market"

var ema = Definition{
	Name: "ema", Title: "Exponential Moving Average", Short: "EMA",
	Params:  []Param{lengthParam("length", "Length", 20), sourceParam("close")},
	Outputs: []Output{{Name: "ema"}},
	warmup:  func(a arguments, _ market.Interval) int { return emaWarmup(a.length(0)) },
	start: func(m *memory, a arguments) kernel {
		mean := newEMA(m, a.length(0))
		return func(r *run, out [][]float64) { mean.run(out[0], r.source(a[1])) }
	},
}
