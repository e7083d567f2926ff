package indicator

import (
	"math"

	"wick/internal/market"
)

var rsi = Definition{
	Name: "rsi", Title: "Relative Strength Index", Short: "RSI",
	Params:  []Param{lengthParam("length", "Length", 14), sourceParam("close")},
	Outputs: []Output{{Name: "rsi", Tone: Third}},
	OwnPane: true, Unit: Plain, Guides: []float64{30, 70}, Bounds: []float64{0, 100},
	warmup: func(a arguments, _ market.Interval) int { return wilderWarmup(a.length(0)) + 1 },
	start: func(m *memory, a arguments) kernel {
		strength := newStrength(m, a.length(0))
		return func(r *run, out [][]float64) { strength.run(out[0], r.source(a[1])) }
	},
}

// strength is the RSI of a stream: the average gain as a percentage of the average move.
type strength struct {
	last         float64
	gains, moves wilder
}

func newStrength(m *memory, n int) *strength {
	return keep(m, strength{gap, newWilder(n), newWilder(n)})
}

func (s *strength) run(dst, src []float64) {
	last, gains, moves := s.last, s.gains, s.moves
	dst = dst[:len(src)]
	for i, x := range src {
		change := x - last
		size := math.Abs(change)
		var twiceGain, move float64
		gains, twiceGain = gains.next(change + size)
		moves, move = moves.next(size)
		dst[i], last = 50*ratio(twiceGain, move, 1), x
	}
	s.last, s.gains, s.moves = last, gains, moves
}
