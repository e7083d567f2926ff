package indicator

import (
	"math"

	"wick/internal/market"
)

var atr = Definition{
	Name: "atr", Title: "Average True Range", Short: "ATR",
	Params:  []Param{lengthParam("length", "Length", 14)},
	Outputs: []Output{{Name: "atr", Tone: Second}},
	OwnPane: true,
	warmup:  func(a arguments, _ market.Interval) int { return wilderWarmup(a.length(0)) },
	start: func(m *memory, a arguments) kernel {
		mean := newAverageRange(m, a.length(0))
		return func(r *run, out [][]float64) { mean.run(r, out[0]) }
	},
}

// trueRange is a bar's range, stretched to reach the close before it.
func trueRange(high, low, lastClose float64) float64 {
	return max(high, lastClose) - min(low, lastClose)
}

// averageRange is the ATR. As in TradingView, the first bar counts with its own range.
type averageRange struct {
	lastClose float64
	mean      wilder
}

func newAverageRange(m *memory, n int) *averageRange { return keep(m, averageRange{gap, newWilder(n)}) }

func (a *averageRange) run(r *run, dst []float64) {
	last, mean := a.lastClose, a.mean
	if math.IsNaN(last) {
		last = r.Low[0]
	}
	highs, lows, closes := r.High[:len(dst)], r.Low[:len(dst)], r.Close[:len(dst)]
	for i := range dst {
		mean, dst[i] = mean.next(trueRange(highs[i], lows[i], last))
		last = closes[i]
	}
	a.lastClose, a.mean = last, mean
}
