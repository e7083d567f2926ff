package indicator

import "math"

// deviation is the mean and the population standard deviation of the last n values.
type deviation struct {
	window
	// Sums are of distances from origin. As that is a value inside the window, the variance
	// keeps its precision at any price magnitude.
	origin, head, headSquares float64
	tails, tailSquares        []float64
}

func newDeviation(m *memory, n int) *deviation {
	return keep(m, deviation{window: newWindow(m, n), tails: m.floats(n), tailSquares: m.floats(n)})
}

func (d *deviation) run(means, deviations, src []float64) {
	share := 1 / float64(len(d.block))
	for len(src) > 0 {
		if d.filled == 0 {
			d.beginBlock(src[0])
		}
		part, at := d.take(src)
		n := len(part)
		origin, head, headSquares := d.origin, d.head, d.headSquares
		tails, tailSquares, meansOut, deviationsOut := d.tails[at:][:n], d.tailSquares[at:][:n], means[:n], deviations[:n]
		for i, x := range part {
			x -= origin
			head += x
			headSquares += x * x
			mean := (head + tails[i]) * share
			meansOut[i] = origin + mean
			deviationsOut[i] = math.Sqrt((headSquares+tailSquares[i])*share - mean*mean)
		}
		d.head, d.headSquares = head, headSquares
		means, deviations, src = means[n:], deviations[n:], src[n:]
	}
}

func (d *deviation) beginBlock(origin float64) {
	d.origin, d.head, d.headSquares = origin, 0, 0
	block, tails, tailSquares := d.block, d.tails[:len(d.block)], d.tailSquares[:len(d.block)]
	var sum, squares float64
	for i := len(block) - 1; i >= 0; i-- {
		tails[i], tailSquares[i] = sum, squares
		x := block[i] - origin
		sum += x
		squares += x * x
	}
}
