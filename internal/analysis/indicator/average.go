package indicator

// average is the mean of the last n values.
//
// It cuts the stream into blocks of n, so that any n consecutive values are a tail of one block
// and the head of the next. The head is summed as it grows, and all the tails once per block.
// Nothing is ever subtracted from a running total, so rounding errors cannot build up, and a
// huge value or a gap has no effect once it has left the window. The other windowed stages
// work the same way.
type average struct {
	// slots holds the head's values up to at, and from there the sum of the tail that follows each place.
	slots []float64
	at    int
	// Sums are of distances from origin, the head's first value, so that flat prices give exactly that price.
	origin, head float64
}

func newAverage(m *memory, n int) *average {
	return keep(m, average{slots: gaps(m, n), at: m.phase(n)})
}

// run takes the next values in src and writes a result for each to dst, which may be src.
func (a *average) run(dst, src []float64) {
	// The loop works on copies of the state, which can stay in registers.
	slots, at, origin, head := a.slots, a.at, a.origin, a.head
	dst, share := dst[:len(src)], 1/float64(len(slots))
	for i, x := range src {
		if at == len(slots) {
			at, origin, head = 0, x, 0
			tail := 0.0
			for j := len(slots) - 1; j >= 0; j-- {
				slots[j], tail = tail, tail+(slots[j]-origin)
			}
		}
		head += x - origin
		slots[at], dst[i] = x, origin+(head+slots[at])*share
		at++
	}
	a.at, a.origin, a.head = at, origin, head
}
