package indicator

// window cuts a stream into blocks of n values, so that any n consecutive values are a tail of
// one block and the head of the next. A stage sums up the head as it grows, and works out
// every tail once per block.
//
// Nothing is ever subtracted from a running total. Rounding errors therefore cannot build up,
// and a huge value or a gap has no effect once it has left the window.
type window struct {
	// block holds the current block up to filled, and the one before from there on.
	block  []float64
	filled int
}

func newWindow(m *memory, n int) window { return window{block: m.floats(n)} }

// take stores as much of src as fits the current block, and returns that part and its place.
func (w *window) take(src []float64) (part []float64, at int) {
	at = w.filled
	n := copy(w.block[at:], src)
	if w.filled += n; w.filled == len(w.block) {
		w.filled = 0
	}
	return src[:n], at
}

// average is the mean of the last n values.
type average struct {
	window
	// Sums are of distances from origin, the first value of the block, so that flat prices give exactly that price.
	origin, head float64
	tails        []float64
}

func newAverage(m *memory, n int) *average {
	return keep(m, average{window: newWindow(m, n), tails: m.floats(n)})
}

func (a *average) run(dst, src []float64) {
	share := 1 / float64(len(a.block))
	for len(src) > 0 {
		if a.filled == 0 {
			a.origin, a.head = src[0], 0
			origin, block, tails, sum := src[0], a.block, a.tails[:len(a.block)], 0.0
			for i := len(block) - 1; i >= 0; i-- {
				tails[i] = sum
				sum += block[i] - origin
			}
		}
		part, at := a.take(src)
		origin, head, tails, out := a.origin, a.head, a.tails[at:][:len(part)], dst[:len(part)]
		for i, x := range part {
			head += x - origin
			out[i] = origin + (head+tails[i])*share
		}
		a.head = head
		dst, src = dst[len(part):], src[len(part):]
	}
}
