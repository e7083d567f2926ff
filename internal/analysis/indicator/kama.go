package indicator

import (
	"math"

	"wick/internal/market"
)

var kama = Definition{
	Name: "kama", Title: "Kaufman Adaptive Moving Average", Short: "KAMA", Aliases: []string{"kaufman"},
	Params: []Param{
		lengthParam("length", "Length", 10), lengthParam("fast", "Fast length", 2),
		lengthParam("slow", "Slow length", 30), sourceParam("close"),
	},
	Outputs: []Output{{Name: "kama"}},
	warmup: func(a arguments, _ market.Interval) int {
		// The seed fades at a rate that depends on the prices. Allow for half the efficiency of a random walk.
		weight := kamaWeight(0.5/math.Sqrt(a.factor(0)), a.length(1), a.length(2))
		return a.length(0) + 1 + fadeTime(1-weight)
	},
	start: func(m *memory, a arguments) kernel {
		n, fast, slow := a.length(0), a.length(1), a.length(2)
		previous, oldest, path, mean := newLag(m, 1), newLag(m, n), newAverage(m, n), keep(m, gap)
		return func(r *run, out [][]float64) {
			prices, steps := r.source(a[3]), r.scratch()
			for i, price := range prices {
				steps[i] = math.Abs(price - previous.push(price))
			}
			path.run(steps, steps)
			for i, price := range prices {
				progress := math.Abs(price - oldest.push(price))
				if math.IsNaN(progress) {
					*mean, out[0][i] = price, gap
					continue
				}
				*mean += kamaWeight(ratio(progress/float64(n), steps[i], 1), fast, slow) * (price - *mean)
				out[0][i] = *mean
			}
		}
	},
}

// kamaWeight returns the weight of a new price. Efficiency runs from 0 in pure noise to 1 on a straight line.
func kamaWeight(efficiency float64, fast, slow int) float64 {
	root := efficiency*(1-emaDecay(fast)) + (1-efficiency)*(1-emaDecay(slow))
	return min(root*root, 1)
}
