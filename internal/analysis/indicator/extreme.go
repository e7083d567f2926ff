package indicator

import "math"

// extremes is the highest high and the lowest low of the last n bars. See average for the method.
type extremes struct {
	slots []reach
	at    int
	head  reach
}

// reach holds a low and a negated high, because Go finds the smaller of two floats faster than the larger.
type reach struct{ minusHigh, low float64 }

var nowhere = reach{math.Inf(1), math.Inf(1)}

func (a reach) join(b reach) reach { return reach{min(a.minusHigh, b.minusHigh), min(a.low, b.low)} }

func newExtremes(m *memory, n int) *extremes {
	return keep(m, extremes{slots: keepSlice(m, n, reach{gap, gap}), at: m.phase(n)})
}

// run gives gaps while the window holds one.
func (e *extremes) run(highest, lowest, highs, lows []float64) {
	slots, at, head := e.slots, e.at, e.head
	highest, lowest, lows = highest[:len(highs)], lowest[:len(highs)], lows[:len(highs)]
	for i := range highs {
		if at == len(slots) {
			tail := nowhere
			for j := len(slots) - 1; j >= 0; j-- {
				slots[j], tail = tail, tail.join(slots[j])
			}
			at, head = 0, nowhere
		}
		bar := reach{-highs[i], lows[i]}
		head = head.join(bar)
		whole := head.join(slots[at])
		slots[at] = bar
		at++
		highest[i], lowest[i] = -whole.minusHigh, whole.low
	}
	e.at, e.head = at, head
}
