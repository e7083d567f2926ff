package markdown

import (
	"iter"
	"strings"
	"unicode"

	"fyne.io/fyne/v2"
)

// stretch is a range of bytes in the page's plain text, which is what a reader
// would copy. Unlike items, it stays the same when lines wrap elsewhere.
type stretch struct{ start, end int }

// run is a text item and its place in the plain text.
type run struct {
	*item
	index, start int
}

func (p *page) runs() iter.Seq[run] {
	return func(yield func(run) bool) {
		offset := 0
		for i := range p.items {
			if item := &p.items[i]; item.kind == textItem {
				if !yield(run{item, i, offset + len(item.lead)}) {
					return
				}
				offset += len(item.lead) + len(item.text)
			}
		}
	}
}

func (p *page) plainText() string {
	var text strings.Builder
	for run := range p.runs() {
		text.WriteString(run.lead)
		text.WriteString(run.text)
	}
	return text.String()
}

// offsetAt returns the gap between letters that is nearest to a point: on the nearest line, then the nearest along it.
func (p *page) offsetAt(point fyne.Position) int {
	outside := func(at, start, length float32) float32 { return max(start-at, at-start-length, 0) }
	var nearest run
	var down, across float32
	for run := range p.runs() {
		dy, dx := outside(point.Y, run.lineTop, run.lineHeight), outside(point.X, run.position.X, run.size.Width)
		if nearest.item == nil || point.Y > p.height || dy < down || dy == down && dx < across {
			nearest, down, across = run, dy, dx
		}
	}
	switch {
	case nearest.item == nil || point.Y < 0:
		return 0
	case point.Y > p.height:
		return nearest.start + len(nearest.text)
	}
	offset, left := 0, nearest.position.X
	for letter := range letters(nearest.text) {
		right := nearest.xAt(offset + len(letter))
		if point.X < (left+right)/2 {
			break
		}
		offset, left = offset+len(letter), right
	}
	return nearest.start + offset
}

func (r run) xAt(offset int) float32 {
	if offset <= 0 {
		return r.position.X
	}
	return r.position.X + r.face.width(r.text[:min(offset, len(r.text))])
}

// wordAt returns the word around an offset. Punctuation counts only inside it, as in "64,246.43" or "BTC/USDT".
func wordAt(text string, offset int) stretch {
	start := strings.LastIndexAny(text[:offset], " \t\n") + 1
	word := text[start:]
	if end := strings.IndexAny(word, " \t\n"); end >= 0 {
		word = word[:end]
	}
	isEdge := func(r rune) bool { return unicode.IsPunct(r) && r != '%' && r != '-' }
	trimmed := strings.TrimLeftFunc(word, isEdge)
	start += len(word) - len(trimmed)
	return stretch{start, start + len(strings.TrimRightFunc(trimmed, isEdge))}
}

// highlights yields the box to draw behind each item that has text in the stretch, with that item's index.
func (p *page) highlights(s stretch) iter.Seq2[int, item] {
	return func(yield func(int, item) bool) {
		var previous item
		for run := range p.runs() {
			if run.start >= s.end || run.start+len(run.text) <= s.start {
				continue
			}
			// Translucent boxes that shared a pixel would show a seam.
			left, right := round(run.xAt(s.start-run.start)), round(run.xAt(s.end-run.start))
			if end := previous.position.X + previous.size.Width; previous.kind == boxItem && previous.position.Y == run.lineTop {
				left = min(right, end) // across the space between two styles or cells
			}
			previous = item{kind: boxItem, colour: p.look.selection, position: fyne.NewPos(left, run.lineTop), size: fyne.NewSize(right-left, run.lineHeight)}
			if !yield(run.index, previous) {
				return
			}
		}
	}
}
