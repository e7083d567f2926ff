package indicator

var wma = Definition{
	Name: "wma", Title: "Weighted Moving Average", Short: "WMA",
	Params:  []Param{lengthParam("length", "Length", 20), sourceParam("close")},
	Outputs: []Output{{Name: "wma"}},
	warmup:  lengthWarmup,
	start: func(m *memory, a arguments) kernel {
		mean := newWeighted(m, a.length(0))
		return func(r *run, out [][]float64) { mean.run(out[0], r.source(a[1])) }
	},
}

// weighted is the mean of the last n values, weighted from 1 for the oldest to n for the newest.
// See average for the method.
type weighted struct {
	slots []float64
	at    int
	// head sums distances from origin, and moment those times their places in the block.
	origin, head, moment float64
}

func newWeighted(m *memory, n int) *weighted {
	return keep(m, weighted{slots: gaps(m, n), at: m.phase(n)})
}

func (w *weighted) run(dst, src []float64) {
	n := float64(len(w.slots))
	for i, x := range src {
		if w.at == len(w.slots) {
			w.beginBlock(x)
		}
		place := float64(w.at)
		w.head += x - w.origin
		w.moment += place * (x - w.origin)
		dst[i] = w.origin + (w.slots[w.at]+(n-place)*w.head+w.moment)/(n*(n+1)/2)
		w.slots[w.at] = x
		w.at++
	}
}

func (w *weighted) beginBlock(origin float64) {
	w.at, w.origin, w.head, w.moment = 0, origin, 0, 0
	var sum, tail float64
	for i := len(w.slots) - 1; i >= 0; i-- {
		sum += w.slots[i] - origin
		w.slots[i], tail = tail, tail+sum
	}
}
