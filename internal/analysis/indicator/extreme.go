package indicator

// extremes is the highest high and the lowest low of the last n bars.
type extremes struct {
	highs, lows window
	// Highs are negated, because min is cheaper than max.
	headHigh, headLow   float64
	tailHighs, tailLows []float64
}

func newExtremes(m *memory, n int) *extremes {
	return keep(m, extremes{highs: newWindow(m, n), lows: newWindow(m, n), tailHighs: m.floats(n), tailLows: m.floats(n)})
}

func (e *extremes) run(highest, lowest, highs, lows []float64) {
	for len(highs) > 0 {
		if e.highs.filled == 0 {
			e.beginBlock(highs[0], lows[0])
		}
		highPart, at := e.highs.take(highs)
		lowPart, _ := e.lows.take(lows)
		n := len(highPart)
		high, low, tailHighs, tailLows := e.headHigh, e.headLow, e.tailHighs[at:][:n], e.tailLows[at:][:n]
		lowPart, highOut, lowOut := lowPart[:n], highest[:n], lowest[:n]
		for i, x := range highPart {
			high, low = min(high, -x), min(low, lowPart[i])
			highOut[i], lowOut[i] = -min(high, tailHighs[i]), min(low, tailLows[i])
		}
		e.headHigh, e.headLow = high, low
		highest, lowest, highs, lows = highest[n:], lowest[n:], highs[n:], lows[n:]
	}
}

func (e *extremes) beginBlock(high, low float64) {
	high = -high
	e.headHigh, e.headLow = high, low
	n := len(e.highs.block)
	highs, lows, tailHighs, tailLows := e.highs.block, e.lows.block[:n], e.tailHighs[:n], e.tailLows[:n]
	for i := n - 1; i >= 0; i-- {
		tailHighs[i], tailLows[i] = high, low
		high, low = min(high, -highs[i]), min(low, lows[i])
	}
}
