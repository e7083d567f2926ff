package indicator

import "wick/internal/market"

var sma = Definition{
	Name: "sma", Title: "Simple Moving Average", Short: "SMA", Aliases: []string{"ma", "moving average"},
	Params:  []Param{lengthParam("length", "Length", 20), sourceParam("close")},
	Outputs: []Output{{Name: "sma"}},
	warmup:  lengthWarmup,
	start: func(m *memory, a arguments) kernel {
		mean := newAverage(m, a.length(0))
		return func(r *run, out [][]float64) { mean.run(out[0], r.source(a[1])) }
	},
}

// lengthWarmup suits an indicator that looks back no further than its first argument.
func lengthWarmup(a arguments, _ market.Interval) int { return a.length(0) }
