package finding

import "fmt"

// divergences finds a higher swing high on a lower RSI, or a lower swing low on a higher one.
func divergences(h *history, swings []swing) []Finding {
	rsi := h.compute("rsi(14)")[0]
	var findings []Finding
	for i := 2; i < len(swings); i++ {
		first, second := swings[i-2], swings[i]
		s, before, after := second.side, rsi[first.bar], rsi[second.bar]
		stretched, weaker := s.past(before, 50) >= 15, s.past(before, after) >= 3
		if stretched && weaker && s.past(second.price, first.price) > 0 && second.bar-first.bar <= 60 {
			f := h.finding(s.pick("Bearish RSI divergence", "Bullish RSI divergence"), (-s).bias(), second.knownAt, first.mark, second.mark)
			f.Note = fmt.Sprintf("a %s while RSI 14 went from %.1f to %.1f", compareSwings(first, second), before, after)
			findings = append(findings, f)
		}
	}
	return findings
}
