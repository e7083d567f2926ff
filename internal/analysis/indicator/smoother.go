package indicator

import "math"

// exponential is an EMA, seeded with the mean of its first n values. Like wilder it is passed by value.
type exponential struct {
	// The average is held as its distance from the last value, so that flat prices give exactly that price.
	last, distance float64
	// decay is the weight that the average keeps at each step.
	decay float64
	seed  struct{ seen, n int32 }
}

func newExponential(n int) exponential {
	e := exponential{decay: emaDecay(n)}
	e.seed.n = int32(n)
	return e
}

func emaDecay(n int) float64 { return float64(n-1) / float64(n+1) }
func emaWarmup(n int) int    { return n + fadeTime(emaDecay(n)) }

// fadeTime returns the steps after which a seed weighs less than 1e-10.
func fadeTime(decay float64) int { return int(math.Ceil(math.Log(1e-10) / math.Log(decay))) }

func (e exponential) seeding() bool { return e.seed.seen < e.seed.n }

// next returns the state after x, which must not be a gap.
func (e exponential) next(x float64) exponential {
	decay := e.decay
	if e.seeding() {
		e.seed.seen++
		decay = 1 - 1/float64(e.seed.seen)
	}
	e.last, e.distance = x, decay*(e.distance+(e.last-x))
	return e
}

func (e exponential) value() float64 {
	if e.seeding() {
		return gap
	}
	return e.last + e.distance
}

// smoother runs one EMA over a stream, which may begin with gaps.
type smoother struct {
	exponential
	olderDistance, lastStep float64
}

func newEMA(m *memory, n int) *smoother { return keep(m, smoother{exponential: newExponential(n)}) }

func (s *smoother) run(dst, src []float64) {
	for ; len(src) > 0 && s.seeding(); dst, src = dst[1:], src[1:] {
		if !math.IsNaN(src[0]) {
			s.exponential = s.next(src[0])
			s.lastStep = s.distance
		}
		dst[0] = s.value()
	}
	// This is next, applied twice to the distance of two bars ago. A lone average would
	// otherwise leave the processor waiting for the result of each bar.
	decay, decayTwice := s.decay, s.decay*s.decay
	last, distance, older, lastStep := s.last, s.distance, s.olderDistance, s.lastStep
	dst = dst[:len(src)]
	for i, x := range src {
		step := decay * (last - x)
		distance, older = decayTwice*older+(decay*lastStep+step), distance
		dst[i] = x + distance
		last, lastStep = x, step
	}
	s.last, s.distance, s.olderDistance, s.lastStep = last, distance, older, lastStep
}
