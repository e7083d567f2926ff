package finding

import "wick/internal/market"

// A shape looks for one family of patterns. It returns them in any order, and they may overlap.
type shape func(h *history, swings []swing) []Finding

var shapes = []shape{
	endingAtEachSwing(4, doubleTop),
	endingAtEachSwing(6, headAndShoulders),
	endingAtEachSwing(5, triangle),
	flags,
	divergences,
}

// Patterns returns chart patterns and RSI divergences, in the order in which they became known.
// A chart pattern is reported once a close breaks out of it.
func Patterns(series *market.Series) []Finding {
	h := newHistory(series)
	swings := h.swings()
	var findings []Finding
	for _, find := range shapes {
		// Of overlapping patterns with the same shape and bias, keep the one that was known first.
		ends := map[string]int64{}
		for _, f := range oldestFirst(find(h, swings)) {
			if end, seen := ends[f.Bias]; !seen || f.From >= end {
				findings, ends[f.Bias] = append(findings, f), f.To
			}
		}
	}
	return oldestFirst(findings)
}

// endingAtEachSwing makes a shape of a rule that looks at n swings in a row.
func endingAtEachSwing(n int, rule func(h *history, swings []swing) (Finding, bool)) shape {
	return func(h *history, swings []swing) []Finding {
		var findings []Finding
		for i := n; i <= len(swings); i++ {
			if f, ok := rule(h, swings[i-n:i]); ok {
				findings = append(findings, f)
			}
		}
		return findings
	}
}

// exit returns the first bar, from first to last, that closes above upper or below lower, and which way it went.
func (h *history) exit(lower, upper line, first, last int) (bar int, way side, ok bool) {
	for bar := first; bar <= min(last, h.Len()-1); bar++ {
		if h.Close[bar] > upper.at(bar) {
			return bar, up, true
		}
		if h.Close[bar] < lower.at(bar) {
			return bar, down, true
		}
	}
	return 0, 0, false
}
