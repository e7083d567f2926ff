package finding

import "fmt"

const (
	// A pole is a move of poleHeight ATR within poleBars bars.
	poleBars, poleHeight = 8, 4
	// The pause after it lasts between these numbers of bars.
	shortestPause, longestPause = 4, 20
)

// flags finds a sharp move, a pause that gives back at most half of it, and a close beyond its tip.
// The pause is usually too shallow to hold a swing, so this works on bars.
func flags(h *history, _ []swing) []Finding {
	var findings []Finding
	for bar := poleBars; bar+shortestPause < h.Len(); bar++ {
		for _, s := range [...]side{up, down} {
			if f, ok := h.flagAfter(s, h.tip(s, bar)); ok {
				findings = append(findings, f)
			}
		}
	}
	return findings
}

func (h *history) flagAfter(s side, tip mark) (Finding, bool) {
	foot := h.furthest(-s, tip.bar-poleBars, tip.bar-1)
	height := s.past(tip.price, foot.price)
	if height <= poleHeight*h.atr[tip.bar] || h.furthest(s, foot.bar, tip.bar+shortestPause) != tip {
		return Finding{}, false
	}
	// A spike that no close followed is not a pole.
	if s.past(h.Close[tip.bar], h.Close[foot.bar]) < height/2 {
		return Finding{}, false
	}
	halfway := s.move(foot.price, height/2)
	bar, way, ok := h.exit(horizontal(min(halfway, tip.price)), horizontal(max(halfway, tip.price)), tip.bar+1, tip.bar+longestPause+1)
	if !ok || way != s {
		return Finding{}, false
	}
	dip := h.furthest(-s, tip.bar+1, bar-1)
	if s.past(dip.price, halfway) < 0 {
		return Finding{}, false
	}
	f := h.finding(s.pick("Bull flag", "Bear flag"), s.bias(), bar, foot, tip, dip, h.closeAt(bar))
	f.Level = tip.price
	f.plan(s, h.Close[bar], dip.price, s.move(tip.price, height))
	f.Note = fmt.Sprintf("closed %s %s after a pause of %d bars", s.pick("above", "below"), h.text(tip.price), bar-tip.bar-1)
	return f, true
}
