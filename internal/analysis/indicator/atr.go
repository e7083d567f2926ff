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
	ranges    wilder
	share     float64
}

func newAverageRange(m *memory, n int) *averageRange {
	return keep(m, averageRange{lastClose: gap, ranges: newWilder(n), share: 1 / float64(n)})
}

func (a *averageRange) run(r *run, dst []float64) {
	last, ranges, share := a.lastClose, a.ranges, a.share
	if math.IsNaN(last) {
		last = r.Low[0]
	}
	highs, lows, closes := r.High[:len(dst)], r.Low[:len(dst)], r.Close[:len(dst)]
	for i := range dst {
		var sum float64
		ranges, sum = ranges.next(trueRange(highs[i], lows[i], last))
		dst[i], last = sum*share, closes[i]
	}
	a.lastClose, a.ranges = last, ranges
}
