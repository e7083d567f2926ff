package finding

import (
	"fmt"
	"math"
)

// doubleTop finds two like peaks with a trough between them, or the mirror image.
func doubleTop(h *history, swings []swing) (Finding, bool) {
	start, first, neck, second := swings[0], swings[1], swings[2], swings[3]
	s, atr := first.side, h.atr[second.bar]
	height := max(s.past(first.price, neck.price), s.past(second.price, neck.price))
	alike := math.Abs(first.price-second.price) <= min(atr, height/5)
	apart := min(neck.bar-first.bar, second.bar-neck.bar) >= 2 && second.bar-first.bar >= 5
	// There must be a move to reverse.
	if !alike || !apart || s.past(neck.price, start.price) < height/4 {
		return Finding{}, false
	}
	return h.reversal(s.pick("Double top", "Double bottom"), swings, horizontal(neck.price), s.move(neck.price, height), height)
}

// headAndShoulders finds a peak between two lower, like peaks, or the mirror image.
func headAndShoulders(h *history, swings []swing) (Finding, bool) {
	start, left, head, right := swings[0], swings[1], swings[3], swings[5]
	s, neckline := head.side, line{swings[2].mark, swings[4].mark}
	height := s.past(head.price, neckline.at(head.bar))
	before, after := head.bar-left.bar, right.bar-head.bar
	standsOut := min(s.past(head.price, left.price), s.past(head.price, right.price)) >= height/5
	level := max(math.Abs(left.price-right.price), math.Abs(neckline.a.price-neckline.b.price)) <= height/3
	balanced := max(before, after) <= 3*min(before, after)
	if !standsOut || !level || !balanced || s.past(neckline.a.price, start.price) <= 0 {
		return Finding{}, false
	}
	return h.reversal(s.pick("Head and shoulders", "Inverse head and shoulders"), swings, neckline, right.price, height)
}

// reversal waits, for as long as the pattern took to form, for a close through the neckline before one beyond the stop.
// The first swing is the start of the move into the pattern.
func (h *history) reversal(label string, swings []swing, neckline line, stop, height float64) (Finding, bool) {
	start, first, last := swings[0], swings[1], swings[len(swings)-1]
	lower, upper := neckline, horizontal(stop)
	if last.side == down {
		lower, upper = upper, lower
	}
	bar, way, ok := h.exit(lower, upper, last.knownAt, last.knownAt+last.bar-first.bar)
	if !ok || way == last.side {
		return Finding{}, false
	}
	// Begin the outline where the price came through the neckline.
	for entered := first.bar - 1; entered > start.bar; entered-- {
		if tip := h.tip(way, entered); way.past(tip.price, neckline.at(entered)) >= 0 {
			start.mark = tip
			break
		}
	}
	f := h.finding(label, way.bias(), bar, append([]mark{start.mark}, h.outline(swings[1:], bar)...)...)
	f.Level = neckline.at(bar)
	f.plan(way, h.Close[bar], stop, way.move(f.Level, height))
	f.Note = fmt.Sprintf("closed %s the neckline at %s", way.pick("above", "below"), h.text(f.Level))
	return f, true
}

// outline runs through the swings to the close that broke out of them.
func (h *history) outline(swings []swing, breakout int) []mark {
	var marks []mark
	for _, s := range swings {
		marks = append(marks, s.mark)
	}
	return append(marks, h.closeAt(breakout))
}
