package indicator

import "wick/internal/market"

var macd = Definition{
	Name: "macd", Title: "Moving Average Convergence Divergence", Short: "MACD",
	Params: []Param{
		lengthParam("fast", "Fast length", 12), lengthParam("slow", "Slow length", 26),
		lengthParam("signal", "Signal length", 9), sourceParam("close"),
	},
	Outputs: []Output{{Name: "macd"}, {Name: "signal", Tone: Second}, {Name: "histogram", Style: Histogram, Tone: Signed}},
	OwnPane: true, Guides: []float64{0},
	warmup: func(a arguments, _ market.Interval) int {
		return emaWarmup(max(a.length(0), a.length(1))) + emaWarmup(a.length(2))
	},
	start: func(m *memory, a arguments) kernel {
		fast, slow, smooth := newEMA(m, a.length(0)), newEMA(m, a.length(1)), newEMA(m, a.length(2))
		return func(r *run, out [][]float64) {
			line, signal, histogram := out[0], out[1], out[2]
			prices, slowMean := r.source(a[3]), r.scratch()
			fast.run(line, prices)
			slow.run(slowMean, prices)
			subtract(line, line, slowMean)
			smooth.run(signal, line)
			subtract(histogram, line, signal)
		}
	},
}
