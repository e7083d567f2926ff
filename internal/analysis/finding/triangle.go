package finding

import (
	"fmt"
	"math"
)

// triangle finds two highs and two lows whose lines close in on each other.
func triangle(h *history, swings []swing) (Finding, bool) {
	start, swings := swings[0], swings[1:]
	first, last := swings[0], swings[3]
	upper, lower := line{first.mark, swings[2].mark}, line{swings[1].mark, last.mark}
	if first.side == down {
		upper, lower = lower, upper
	}
	height, width := math.Abs(first.price-swings[1].price), last.bar-first.bar
	label := triangleLabel((upper.a.price-upper.b.price)/height, (lower.b.price-lower.a.price)/height)
	// Without a longer move into it, the first leg is a trend and not part of a pause in one.
	if label == "" || width < 10 || math.Abs(first.price-start.price) <= height {
		return Finding{}, false
	}
	// The lines must hold until the last swing is known, and be broken before they meet.
	slack := touchTolerance * h.atr[last.bar]
	if _, _, broken := h.exit(lower.raised(-slack), upper.raised(slack), swings[1].bar, last.knownAt-1); broken {
		return Finding{}, false
	}
	bar, way, ok := h.exit(lower.raised(-slack), upper.raised(slack), last.knownAt, last.knownAt+width)
	if !ok || upper.at(bar) <= lower.at(bar) {
		return Finding{}, false
	}
	edge, opposite := upper, lower
	if way == down {
		edge, opposite = lower, upper
	}
	f := h.finding(label, way.bias(), bar, h.outline(swings, bar)...)
	f.Level = edge.at(bar)
	f.plan(way, h.Close[bar], opposite.b.price, way.move(f.Level, height))
	f.Note = fmt.Sprintf("closed %s line at %s", way.pick("above the upper", "below the lower"), h.text(f.Level))
	return f, true
}

// triangleLabel takes how far the highs fell and the lows rose, as shares of the height.
// It is empty if they make no triangle.
func triangleLabel(fall, rise float64) string {
	const flat, sloping = 0.1, 0.2
	switch {
	case math.Abs(fall) <= flat && rise >= sloping:
		return "Ascending triangle"
	case math.Abs(rise) <= flat && fall >= sloping:
		return "Descending triangle"
	case fall > flat && rise > flat:
		return "Symmetrical triangle"
	}
	return ""
}

func (l line) raised(by float64) line {
	return line{mark{l.a.bar, l.a.price + by}, mark{l.b.bar, l.b.price + by}}
}
