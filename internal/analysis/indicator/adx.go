package indicator

import (
	"math"

	"wick/internal/market"
)

var adx = Definition{
	Name: "adx", Title: "Average Directional Index", Short: "ADX", Aliases: []string{"dmi", "adx/dmi", "directional movement index"},
	Params:  []Param{lengthParam("length", "DI length", 14), lengthParam("smoothing", "ADX smoothing", 14)},
	Outputs: []Output{{Name: "adx", Tone: Second}, {Name: "plus_di", Tone: Up}, {Name: "minus_di", Tone: Down}},
	OwnPane: true, Unit: Plain, Guides: []float64{25},
	warmup: func(a arguments, _ market.Interval) int {
		return wilderWarmup(a.length(0)) + wilderWarmup(a.length(1))
	},
	start: func(m *memory, a arguments) kernel {
		sum := newWilder(a.length(0))
		moves := keep(m, movement{lastHigh: gap, lastLow: gap, rises: sum, falls: sum})
		strength := keep(m, direction{lastClose: gap, ranges: sum, index: newWilder(a.length(1)), percent: 100 / a.factor(1)})
		return func(r *run, out [][]float64) {
			moves.run(r, out[1], out[2])
			strength.run(r, out[0], out[1], out[2])
		}
	},
}

// movement sums how far each bar reaches above or below the one before. Only the larger of the two counts.
type movement struct {
	lastHigh, lastLow float64
	rises, falls      wilder
}

func (m *movement) run(r *run, plus, minus []float64) {
	highs, lows := r.High, r.Low
	if math.IsNaN(m.lastHigh) {
		m.lastHigh, m.lastLow, plus[0], minus[0] = highs[0], lows[0], gap, gap
		highs, lows, plus, minus = highs[1:], lows[1:], plus[1:], minus[1:]
	}
	lastHigh, lastLow, rises, falls := m.lastHigh, m.lastLow, m.rises, m.falls
	lows, plus, minus = lows[:len(highs)], plus[:len(highs)], minus[:len(highs)]
	for i, high := range highs {
		rise, fall := winner(high-lastHigh, lastLow-lows[i])
		lastHigh, lastLow = high, lows[i]
		rises, plus[i] = rises.next(rise)
		falls, minus[i] = falls.next(fall)
	}
	m.lastHigh, m.lastLow, m.rises, m.falls = lastHigh, lastLow, rises, falls
}

// winner keeps whichever of a and b is above both the other and zero, and returns zero for the rest.
// Positive floats sort as their bits do, and integers are chosen between without an unpredictable branch.
func winner(a, b float64) (float64, float64) {
	x, y := max(int64(math.Float64bits(a)), 0), max(int64(math.Float64bits(b)), 0)
	return math.Float64frombits(uint64(x & ((y - x) >> 63))), math.Float64frombits(uint64(y & ((x - y) >> 63)))
}

// direction turns summed movements into percentages of the true range, and averages their imbalance.
type direction struct {
	lastClose     float64
	ranges, index wilder
	// percent turns the index from a sum of fractions into a mean percentage.
	percent float64
}

func (d *direction) run(r *run, dst, plus, minus []float64) {
	last, ranges, index := d.lastClose, d.ranges, d.index
	highs, lows, closes := r.High[:len(dst)], r.Low[:len(dst)], r.Close[:len(dst)]
	plus, minus = plus[:len(dst)], minus[:len(dst)]
	for i := range dst {
		var span float64
		ranges, span = ranges.next(trueRange(highs[i], lows[i], last))
		last = closes[i]
		rise, fall, scale := plus[i], minus[i], ratio(100, span, 0)
		plus[i], minus[i] = rise*scale, fall*scale
		index, dst[i] = index.next(d.percent * ratio(math.Abs(rise-fall), rise+fall, 0))
	}
	d.lastClose, d.ranges, d.index = last, ranges, index
}
