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
		return func(r *run, out [][]float64) { strength.run(r, out[0], r.source(a[1])) }
	},
}

// strength is the RSI of a stream: the average gain as a percentage of the average move.
type strength struct {
	last         float64
	gains, moves *smoother
}

func newStrength(m *memory, n int) *strength {
	return keep(m, strength{last: gap, gains: newWilder(m, n), moves: newWilder(m, n)})
}

func (s *strength) run(r *run, dst, src []float64) {
	dst = dst[:len(src)]
	gains, moves, last := r.scratch()[:len(src)], r.scratch()[:len(src)], s.last
	for i, x := range src {
		move := math.Abs(x - last)
		gains[i], moves[i], last = (x-last+move)/2, move, x
	}
	s.last = last
	s.gains.run(gains, gains)
	s.moves.run(moves, moves)
	for i, move := range moves {
		dst[i] = 100 * ratio(gains[i], move, 0.5)
	}
}
