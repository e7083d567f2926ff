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
		n, moves, ranges := a.length(0), keep(m, movement{gap, gap}), newTrueRange(m)
		meanRise, meanFall, meanRange, smooth := newWilder(m, n), newWilder(m, n), newWilder(m, n), newWilder(m, a.length(1))
		return func(r *run, out [][]float64) {
			rises, falls, spans := r.scratch(), r.scratch(), r.scratch()
			moves.run(r, rises, falls)
			ranges.run(r, spans)
			meanRise.run(rises, rises)
			meanFall.run(falls, falls)
			meanRange.run(spans, spans)
			index, plus, minus := r.scratch()[:len(rises)], out[1][:len(rises)], out[2][:len(rises)]
			falls, spans = falls[:len(rises)], spans[:len(rises)]
			for i, rise := range rises {
				fall, scale := falls[i], ratio(100, spans[i], 0)
				plus[i], minus[i] = rise*scale, fall*scale
				index[i] = 100 * ratio(math.Abs(rise-fall), rise+fall, 0)
			}
			smooth.run(out[0], index)
		}
	},
}

// movement is how far each bar reaches above or below the one before. Only the larger of the two counts.
type movement struct{ lastHigh, lastLow float64 }

func (m *movement) run(r *run, rises, falls []float64) {
	first := math.IsNaN(m.lastHigh)
	highs, lows, falls, lastHigh, lastLow := r.High[:len(rises)], r.Low[:len(rises)], falls[:len(rises)], m.lastHigh, m.lastLow
	for i := range rises {
		rise, fall := highs[i]-lastHigh, lastLow-lows[i]
		rises[i], falls[i] = winner(rise, fall), winner(fall, rise)
		lastHigh, lastLow = highs[i], lows[i]
	}
	m.lastHigh, m.lastLow = lastHigh, lastLow
	if first {
		rises[0], falls[0] = gap, gap
	}
}

// winner returns a if it is above both b and zero, or else zero. Working on the bits avoids
// a branch, which the processor could not predict.
func winner(a, b float64) float64 {
	bits := int64(math.Float64bits(a))
	beatsB := int64(math.Float64bits(b-a)) >> 63
	return math.Float64frombits(uint64(bits & beatsB &^ (bits >> 63)))
}
