package indicator

import (
	"math"

	"wick/internal/market"
)

var supertrend = Definition{
	Name: "supertrend", Title: "Supertrend", Short: "Supertrend",
	Params:  []Param{factorParam("multiplier", "Multiplier", 3), lengthParam("length", "ATR length", 10)},
	Outputs: []Output{{Name: "up", Tone: Up}, {Name: "down", Tone: Down}},
	warmup: func(a arguments, _ market.Interval) int {
		// A wide stop is seldom hit: the wait grows with the square of the distance.
		return wilderWarmup(a.length(1)) + int(reversalWarmup*max(1, math.Pow(a.factor(0)/3, 2)))
	},
	start: func(m *memory, a arguments) kernel {
		meanRange, multiplier := newAverageRange(m, a.length(1)), a.factor(0)
		stops := keep(m, trailingBands{upper: gap, lower: gap})
		return func(r *run, out [][]float64) {
			width, upper, lower := r.scratch(), r.scratch(), r.scratch()
			meanRange.run(r, width)
			bands(upper, lower, r.source("hl2"), width, multiplier)
			for i, price := range r.Close {
				out[0][i], out[1][i] = stops.advance(upper[i], lower[i], price)
			}
		}
	},
}

// reversalWarmup suits an indicator that forgets its past when it reverses. No count is
// certain to hold a reversal, but in real prices this one holds several.
const reversalWarmup = 500

// trailingBands are bands that only close in on the price, until it breaks through them.
type trailingBands struct {
	upper, lower, lastClose float64
	rising                  bool
}

// advance returns the band in force, as up in a rising trend or down in a falling one. The other is a gap.
func (b *trailingBands) advance(upper, lower, price float64) (up, down float64) {
	first := math.IsNaN(b.upper)
	if first || upper < b.upper || b.lastClose > b.upper {
		b.upper = upper
	}
	if first || lower > b.lower || b.lastClose < b.lower {
		b.lower = lower
	}
	b.lastClose = price
	if b.rising {
		b.rising = price >= b.lower
	} else if !first {
		b.rising = price > b.upper
	}
	if b.rising {
		return b.lower, gap
	}
	return gap, b.upper
}
