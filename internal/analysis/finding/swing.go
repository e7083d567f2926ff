package finding

import "wick/internal/market"

// swingReversal is how far, in ATR, a close must retreat from an extreme to make it a swing.
const swingReversal = 2

// swing is a turning point: a high if its side is up, and a low if it is down.
type swing struct {
	mark
	side    side
	knownAt int
}

// Swings returns the turning points, oldest first. Highs and lows alternate.
func Swings(series *market.Series) []Finding {
	h := newHistory(series)
	swings := h.swings()
	findings := make([]Finding, len(swings))
	for i, s := range swings {
		findings[i] = h.finding(s.side.pick("Swing high", "Swing low"), Neutral, s.knownAt, s.mark)
		if i >= 2 {
			findings[i].Note = compareSwings(swings[i-2], s)
		}
	}
	return findings
}

// compareSwings describes a swing against the one before it on its side: "higher low".
func compareSwings(before, s swing) string {
	word := "equal"
	if s.price > before.price {
		word = "higher"
	} else if s.price < before.price {
		word = "lower"
	}
	return word + s.side.pick(" high", " low")
}

func (h *history) swings() []swing {
	if h.Len() == 0 {
		return nil
	}
	var swings []swing
	heading, extreme := up, h.tip(up, 0)
	for bar := 1; bar < h.Len(); bar++ {
		if tip := h.tip(heading, bar); heading.past(tip.price, extreme.price) > 0 {
			extreme = tip
		} else if heading.past(extreme.price, h.Close[bar]) > swingReversal*h.atr[bar] {
			// The first bar is where the data begins, and not a turn.
			if extreme.bar > 0 {
				swings = append(swings, swing{extreme, heading, bar})
			}
			heading = -heading
			extreme = h.furthest(heading, extreme.bar+1, bar)
		}
	}
	return swings
}
