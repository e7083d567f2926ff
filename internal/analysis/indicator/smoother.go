package indicator

import "math"

// smoother is an exponential average, seeded with the mean of its first n values.
//
// Like every stage that kernels are built from, it has a run method that takes the next values
// in src and writes a result for each to dst. The input may begin with gaps.
type smoother struct {
	n, seen int
	// decay is the weight that the average keeps at each step.
	decay float64
	// The average is held as its distance from the last value, so that flat prices give exactly that price.
	last, distance, olderDistance, step float64
}

func newEMA(m *memory, n int) *smoother { return keep(m, smoother{n: n, decay: emaDecay(n)}) }

// newWilder returns the slower average that RSI, ATR and ADX use.
func newWilder(m *memory, n int) *smoother { return keep(m, smoother{n: n, decay: wilderDecay(n)}) }

func emaDecay(n int) float64    { return float64(n-1) / float64(n+1) }
func wilderDecay(n int) float64 { return float64(n-1) / float64(n) }

func emaWarmup(n int) int    { return n + fadeTime(emaDecay(n)) }
func wilderWarmup(n int) int { return n + fadeTime(wilderDecay(n)) }

// fadeTime returns the steps after which a seed weighs less than 1e-10.
func fadeTime(decay float64) int { return int(math.Ceil(math.Log(1e-10) / math.Log(decay))) }

func (s *smoother) run(dst, src []float64) {
	for len(src) > 0 && s.seen < s.n {
		dst[0] = s.seed(src[0])
		dst, src = dst[1:], src[1:]
	}
	// The rule is distance = decay*distance + step. Applying it twice to the distance of two bars
	// ago gives the same, and lets the processor work on two bars at once.
	decay, decayTwice := s.decay, s.decay*s.decay
	last, distance, older, lastStep := s.last, s.distance, s.olderDistance, s.step
	dst = dst[:len(src)]
	for i, x := range src {
		step := decay * (last - x)
		distance, older = decayTwice*older+(decay*lastStep+step), distance
		dst[i] = x + distance
		last, lastStep = x, step
	}
	s.last, s.distance, s.olderDistance, s.step = last, distance, older, lastStep
}

// seed adds x to the plain mean, which it returns once that is complete.
func (s *smoother) seed(x float64) float64 {
	if math.IsNaN(x) {
		return gap
	}
	s.seen++
	s.distance = (s.distance + (s.last - x)) * float64(s.seen-1) / float64(s.seen)
	s.last, s.step = x, s.distance
	if s.seen < s.n {
		return gap
	}
	return x + s.distance
}
