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
type weighted struct {
	window
	// head sums the block's distances from origin, and moment those times their places in it.
	origin, head, moment float64
	tails                []float64
}

func newWeighted(m *memory, n int) *weighted {
	return keep(m, weighted{window: newWindow(m, n), tails: m.floats(n)})
}

func (w *weighted) run(dst, src []float64) {
	n := float64(len(w.block))
	for len(src) > 0 {
		if w.filled == 0 {
			w.beginBlock(src[0])
		}
		part, at := w.take(src)
		for i, x := range part {
			place := float64(at + i)
			w.head += x - w.origin
			w.moment += place * (x - w.origin)
			dst[i] = w.origin + (w.tails[at+i]+(n-place)*w.head+w.moment)/(n*(n+1)/2)
		}
		dst, src = dst[len(part):], src[len(part):]
	}
}

func (w *weighted) beginBlock(origin float64) {
	w.origin, w.head, w.moment = origin, 0, 0
	var sum, weightedSum float64
	for i := len(w.block) - 1; i >= 0; i-- {
		w.tails[i] = weightedSum
		sum += w.block[i] - origin
		weightedSum += sum
	}
}
