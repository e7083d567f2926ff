package markdown

import (
	"cmp"
	"image/color"
	"slices"
	"sort"

	"fyne.io/fyne/v2"
)

// MarkStyle is the look of a mark.
type MarkStyle int

// The styles, named after what they say about a figure.
const (
	Traced  MarkStyle = iota // link colour, solid underline
	Derived                  // link colour, dotted underline
	Missing                  // normal colour, dashed underline in the warning colour
)

// Mark makes a piece of text stand out and answer to taps.
type Mark struct {
	Start, End int // bytes of the markdown
	Style      MarkStyle
}

// SetMarks replaces the marks, which last until the text changes other than by growing.
// Code blocks and links show none, and where two overlap only the earlier shows.
func (v *View) SetMarks(marks []Mark) {
	if sorted := sortMarks(marks); !slices.Equal(sorted, v.document.marks) {
		v.redraw(v.document.setMarks(sorted))
	}
}

// numberedMark remembers its place in the caller's list, counting from 1 so that the zero value is no mark.
type numberedMark struct {
	Mark
	number int
}

func sortMarks(marks []Mark) []numberedMark {
	numbered := make([]numberedMark, len(marks))
	for i, mark := range marks {
		numbered[i] = numberedMark{mark, i + 1}
	}
	slices.SortStableFunc(numbered, func(a, b numberedMark) int { return cmp.Compare(a.Start, b.Start) })
	kept, end := numbered[:0], 0
	for _, mark := range numbered {
		if mark.Start >= end && mark.End > mark.Start {
			kept, end = append(kept, mark), mark.End
		}
	}
	return kept
}

// markAt returns the mark at an offset, if any, and the offset at which that stops being so, up to limit.
func markAt(marks []numberedMark, offset, limit int) (mark numberedMark, until int) {
	switch i := sort.Search(len(marks), func(i int) bool { return marks[i].End > offset }); {
	case i == len(marks):
		return mark, limit
	case marks[i].Start > offset:
		return mark, min(marks[i].Start, limit)
	default:
		return marks[i], min(marks[i].End, limit)
	}
}

// addMark underlines a marked run and makes it tappable.
func (p *page) addMark(mark numberedMark, room column, top, size float32) {
	under := top + baseline(size) + 2
	switch mark.Style {
	case Derived:
		p.addDashes(room, under, 1, p.look.link)
	case Missing:
		p.addDashes(room, under, 4, p.look.warning)
	default:
		p.addBox(room, under, 1, p.look.underline(), 0)
	}
	p.items = append(p.items, item{
		kind: markItem, index: mark.number - 1, position: fyne.NewPos(room.left, top), size: fyne.NewSize(room.width, lineHeight(size)),
	})
}

func (p *page) addDashes(room column, top, length float32, colour color.NRGBA) {
	p.items = append(p.items, item{kind: dashesItem, position: fyne.NewPos(round(room.left), top), size: fyne.NewSize(ceil(room.width), 1), colour: colour, dash: length})
}
