package indicator

// lag delays a stream by n values.
type lag struct {
	ring []float64
	next int
}

func newLag(m *memory, n int) *lag { return keep(m, lag{ring: gaps(m, n), next: m.first % n}) }

// push adds x and returns the value from n steps before it.
func (l *lag) push(x float64) float64 {
	old := l.ring[l.next]
	l.ring[l.next] = x
	if l.next++; l.next == len(l.ring) {
		l.next = 0
	}
	return old
}
