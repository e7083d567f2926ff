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

// trueRange is each bar's range, stretched to reach the close before it. The first bar has none.
type trueRange struct{ lastClose float64 }

func newTrueRange(m *memory) *trueRange { return keep(m, trueRange{gap}) }

func (t *trueRange) run(r *run, dst []float64) {
	highs, lows, closes, last := r.High[:len(dst)], r.Low[:len(dst)], r.Close[:len(dst)], t.lastClose
	for i := range dst {
		dst[i] = max(highs[i], last) - min(lows[i], last)
		last = closes[i]
	}
	t.lastClose = last
}

// averageRange is the ATR. As in TradingView, the first bar counts with its own range.
type averageRange struct {
	ranges *trueRange
	mean   *smoother
}

func newAverageRange(m *memory, n int) averageRange {
	return averageRange{newTrueRange(m), newWilder(m, n)}
}

func (a averageRange) run(r *run, dst []float64) {
	if math.IsNaN(a.ranges.lastClose) {
		a.ranges.lastClose = r.Low[0]
	}
	ranges := r.scratch()
	a.ranges.run(r, ranges)
	a.mean.run(dst, ranges)
}
