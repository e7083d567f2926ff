package finding

import (
	"fmt"
	"math"
	"slices"

	"wick/internal/market"
)

// lineLife is the most bars between two touches of a trend line, and after its last.
const lineLife = 150

// trendLine runs under rising lows if its side is down, and over falling highs if it is up.
type trendLine struct {
	line
	side    side
	knownAt int
	touches []int
}

// TrendLines returns the lines that no close has broken, strongest first. Their points lie on the line.
//
// A line's ID, course and KnownAt never change. It gains touches, and in the end is retired for good.
func TrendLines(series *market.Series) []Finding {
	h := newHistory(series)
	swings, next := h.swings(), 0
	var lines []*trendLine
	for bar := range h.Len() {
		lines = slices.DeleteFunc(lines, func(l *trendLine) bool {
			return h.breaks(l, bar) || bar-l.touches[len(l.touches)-1] > lineLife
		})
		if next == len(swings) || swings[next].knownAt != bar {
			continue
		}
		if !h.touch(lines, swings[next]) {
			if l := h.lineTo(swings[:next], swings[next]); l != nil {
				lines = append(lines, l)
			}
		}
		next++
	}
	findings := make([]Finding, len(lines))
	for i, l := range lines {
		outline := make([]mark, len(l.touches))
		for j, bar := range l.touches {
			outline[j] = mark{bar, l.at(bar)}
		}
		f := h.finding(l.side.pick("Falling trend line", "Rising trend line"), (-l.side).bias(), l.knownAt, outline...)
		f.Touches = len(l.touches)
		f.Note = fmt.Sprintf("%d touches; at %s on the last closed bar", f.Touches, h.text(l.at(h.Len()-1)))
		findings[i] = f
	}
	return strongestFirst(findings)
}

func (h *history) breaks(l *trendLine, bar int) bool {
	return l.side.past(h.Close[bar], l.at(bar)) > touchTolerance*h.atr[bar]
}

// touch adds s to the lines that it lies on, and reports whether there are any.
func (h *history) touch(lines []*trendLine, s swing) (touched bool) {
	for _, l := range lines {
		if l.side == s.side && math.Abs(s.price-l.at(s.bar)) <= touchTolerance*h.atr[s.bar] {
			l.touches, touched = append(l.touches, s.bar), true
		}
	}
	return touched
}

// lineTo joins s to the latest earlier swing that gives an unbroken line with a real slope, or returns nil.
func (h *history) lineTo(earlier []swing, s swing) *trendLine {
	for i := len(earlier) - 2; i >= 0 && s.bar-earlier[i].bar <= lineLife; i -= 2 {
		first := earlier[i]
		if s.side.past(first.price, s.price) <= h.atr[s.bar] {
			continue
		}
		l := &trendLine{line{first.mark, s.mark}, s.side, s.knownAt, []int{first.bar, s.bar}}
		bar := first.bar
		for bar <= s.knownAt && !h.breaks(l, bar) {
			bar++
		}
		if bar > s.knownAt {
			return l
		}
	}
	return nil
}
