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
		means := keep(m, convergence{newExponential(a.length(0)), newExponential(a.length(1)), newExponential(a.length(2))})
		return func(r *run, out [][]float64) { means.run(out[0], out[1], out[2], r.source(a[3])) }
	},
}

type convergence struct{ fast, slow, signal exponential }

func (c *convergence) run(lines, signals, histogram, prices []float64) {
	fast, slow, signal := c.fast, c.slow, c.signal
	lines, signals, histogram = lines[:len(prices)], signals[:len(prices)], histogram[:len(prices)]
	for i, price := range prices {
		fast, slow = fast.next(price), slow.next(price)
		if fast.seeding() || slow.seeding() {
			lines[i], signals[i], histogram[i] = gap, gap, gap
			continue
		}
		line := fast.distance - slow.distance
		signal = signal.next(line)
		mean := signal.value()
		lines[i], signals[i], histogram[i] = line, mean, line-mean
	}
	c.fast, c.slow, c.signal = fast, slow, signal
}
