package finding

import (
	"fmt"

	"wick/internal/market"
)

// The directions that Trend returns.
const (
	Rising   = "up"
	Falling  = "down"
	Sideways = "sideways"
	Unknown  = "unknown"
)

// Trend returns the direction at the last closed bar, and the evidence for it in a sentence.
func Trend(series *market.Series) (direction, reason string) {
	const needed = 50
	h := newHistory(series)
	if h.Len() < needed {
		return Unknown, fmt.Sprintf("A trend needs %d closed bars, and the series has %d.", needed, h.Len())
	}
	last := h.Len() - 1
	price, fast, slow, adx := h.Close[last], h.compute("ema(20)")[0][last], h.compute("ema(50)")[0][last], h.compute("adx")[0][last]
	// In a range the averages are on one side of each other too, but only just.
	margin := h.atr[last] / 2
	direction = Sideways
	for _, s := range [...]side{up, down} {
		if s.past(fast, slow) > margin && s.past(price, slow) > 0 {
			direction = s.pick(Rising, Falling)
		}
	}
	strength := "weak"
	if adx >= 25 {
		strength = "strong"
	}
	reason = fmt.Sprintf("The close (%s) is %s EMA 50 (%s) and EMA 20 (%s) is %s it; ADX 14 is %.1f (%s)",
		h.text(price), relation(price, slow, 0), h.text(slow), h.text(fast), relation(fast, slow, margin), adx, strength)
	if swings := h.swings(); len(swings) >= 4 {
		s := swings[len(swings)-4:]
		reason += fmt.Sprintf("; last swings: %s, then %s", compareSwings(s[0], s[2]), compareSwings(s[1], s[3]))
	}
	return direction, reason + "."
}

func relation(a, b, margin float64) string {
	switch {
	case a-b > margin:
		return "above"
	case b-a > margin:
		return "below"
	}
	return "level with"
}
