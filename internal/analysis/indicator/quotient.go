package indicator

// quotient is the sum of the last n values of one stream over that of another, which is never negative.
type quotient struct {
	above, below *average
	// fallback is the result when the sum below is zero.
	fallback float64
}

func newQuotient(m *memory, n int, fallback float64) quotient {
	return quotient{newAverage(m, n), newAverage(m, n), fallback}
}

func (q quotient) run(r *run, dst, above, below []float64) {
	divisors := r.scratch()
	q.below.run(divisors, below)
	q.above.run(dst, above)
	for i, divisor := range divisors {
		dst[i] = ratio(dst[i], divisor, q.fallback)
	}
}
