package indicator

import "math"

// deviation is the mean and the population standard deviation of the last n values. See average for the method.
type deviation struct {
	slots []moments
	at    int
	// As origin is a value inside the window, the variance keeps its precision at any price magnitude.
	origin float64
	head   moments
}

// moments sums distances from an origin, and their squares.
type moments struct{ sum, squares float64 }

func (m moments) plus(distance float64) moments {
	return moments{m.sum + distance, m.squares + distance*distance}
}

func newDeviation(m *memory, n int) *deviation {
	return keep(m, deviation{slots: keepSlice(m, n, moments{sum: gap}), at: m.phase(n)})
}

func (d *deviation) run(means, deviations, src []float64) {
	slots, at, origin, head := d.slots, d.at, d.origin, d.head
	means, deviations, share := means[:len(src)], deviations[:len(src)], 1/float64(len(slots))
	for i, x := range src {
		if at == len(slots) {
			at, origin, head = 0, x, moments{}
			var tail moments
			for j := len(slots) - 1; j >= 0; j-- {
				slots[j], tail = tail, tail.plus(slots[j].sum-origin)
			}
		}
		head = head.plus(x - origin)
		tail := slots[at]
		slots[at].sum = x
		at++
		mean := (head.sum + tail.sum) * share
		means[i], deviations[i] = origin+mean, math.Sqrt((head.squares+tail.squares)*share-mean*mean)
	}
	d.at, d.origin, d.head = at, origin, head
}
