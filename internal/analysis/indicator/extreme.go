package indicator

import "math"

// extremes is the highest high and the lowest low of the last n bars. See average for the method.
type extremes struct {
	slots []reach
	at    int
	head  reach
	// wait counts the bars still needed to fill the window.
	wait int
}

// reach holds a high and a low as ranks, because Go picks the larger of two integers several
// times faster than the larger of two floats.
type reach struct{ high, low int64 }

var nowhere = reach{math.MinInt64, math.MaxInt64}

func (a reach) join(b reach) reach { return reach{max(a.high, b.high), min(a.low, b.low)} }

// rank turns a float into an integer that sorts the same way, and unrank turns it back.
func rank(x float64) int64   { return flipNegative(int64(math.Float64bits(x))) }
func unrank(r int64) float64 { return math.Float64frombits(uint64(flipNegative(r))) }

func flipNegative(bits int64) int64 { return bits ^ int64(uint64(bits>>63)>>1) }

func newExtremes(m *memory, n int) *extremes {
	return keep(m, extremes{slots: keepSlice(m, n, nowhere), at: n, wait: n})
}

// run accepts gaps only at the start of the stream.
func (e *extremes) run(highest, lowest, highs, lows []float64) {
	for len(highs) > 0 && math.IsNaN(highs[0]) {
		highest[0], lowest[0] = gap, gap
		highest, lowest, highs, lows = highest[1:], lowest[1:], highs[1:], lows[1:]
	}
	e.slide(highest, lowest, highs, lows)
	for i := 0; i < len(highs) && e.wait > 1; i++ {
		highest[i], lowest[i] = gap, gap
		e.wait--
	}
}

func (e *extremes) slide(highest, lowest, highs, lows []float64) {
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
		bar := reach{rank(highs[i]), rank(lows[i])}
		head = head.join(bar)
		whole := head.join(slots[at])
		slots[at] = bar
		at++
		highest[i], lowest[i] = unrank(whole.high), unrank(whole.low)
	}
	e.at, e.head = at, head
}
