package kit

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
	"github.com/sahilm/fuzzy"

	"wick/views/look"
)

// Option is one line of a list to choose from.
type Option struct {
	Icon, Title, Detail, Aside string
	Choose                     func()
}

// Filter returns the options that match a query, best first.
func Filter(options []Option, query string) []Option {
	if query == "" {
		return options
	}
	texts := make([]string, len(options))
	for i, option := range options {
		texts[i] = option.Title + " " + option.Detail
	}
	// Whole words beat scattered letters, and the title beats the detail.
	query = strings.ToLower(strings.TrimSpace(query))
	const inDetail = 2
	rank := func(match fuzzy.Match) int {
		title := strings.ToLower(options[match.Index].Title)
		return slices.Index([]bool{strings.HasPrefix(title, query), strings.Contains(title, query), strings.Contains(strings.ToLower(match.Str), query), true}, true)
	}
	matches := fuzzy.Find(query, texts)
	slices.SortStableFunc(matches, func(a, b fuzzy.Match) int {
		// Options that share a detail keep their order, so that Enter takes the mildest.
		if rank(a) == inDetail && rank(b) == inDetail {
			return a.Index - b.Index
		}
		return rank(a) - rank(b)
	})
	matching := make([]Option, len(matches))
	for i, match := range matches {
		matching[i] = options[match.Index]
	}
	return matching
}

// OptionList shows options with one highlighted, and is steered from a text field's keys.
type OptionList struct {
	*widget.List
	// OnHighlight may be nil.
	OnHighlight func(int)
	options     []Option
	highlighted int
}

// OptionHeight is the height that one option takes.
const OptionHeight = 33

type optionRow struct {
	Pressable
	icon                 *Icon
	title, detail, aside *Text
}

// NewOptionList returns an empty list.
func NewOptionList() *OptionList {
	l := &OptionList{}
	l.List = widget.NewList(
		func() int { return len(l.options) },
		func() fyne.CanvasObject {
			row := &optionRow{icon: NewIcon("check", look.Muted, 18), title: Label(""), detail: Label("").In(look.Muted).Sized(12).Shrinkable(), aside: Label("").In(look.Muted).Sized(12)}
			row.Init(row, 5, Bounded(0, OptionHeight-3, Pad(8, 0, Row(9, row.icon, row.title, Grow(row.detail), row.aside))), nil)
			return row
		},
		func(i int, object fyne.CanvasObject) {
			row, option := object.(*optionRow), l.options[i]
			if Show(row.icon, option.Icon != ""); option.Icon != "" {
				row.icon.Set(option.Icon, look.Muted)
			}
			row.title.Set(option.Title)
			row.detail.Set(option.Detail)
			row.aside.Set(option.Aside)
			row.OnTap = option.Choose
			row.SetTones(map[bool]look.Tone{true: look.Raised}[i == l.highlighted], look.None)
			row.Relayout()
		},
	)
	l.HideSeparators = true
	return l
}

// Set replaces the options and highlights the first.
func (l *OptionList) Set(options []Option) {
	l.options = options
	l.highlight(0)
}

// Options returns what is showing, and the index of the highlighted one.
func (l *OptionList) Options() ([]Option, int) { return l.options, l.highlighted }

func (l *OptionList) highlight(i int) {
	l.highlighted = i
	if len(l.options) > 0 {
		l.ScrollTo(i)
	}
	l.Refresh()
	if l.OnHighlight != nil && len(l.options) > 0 {
		l.OnHighlight(i)
	}
}

// Steer moves the highlight with the arrows and chooses with Enter. It reports whether it used the key.
func (l *OptionList) Steer(key fyne.KeyName) bool {
	count := len(l.options)
	switch {
	case count == 0:
		return false
	case key == fyne.KeyDown:
		l.highlight((l.highlighted + 1) % count)
	case key == fyne.KeyUp:
		l.highlight((l.highlighted + count - 1) % count)
	case key == fyne.KeyReturn:
		l.options[l.highlighted].Choose()
	default:
		return false
	}
	return true
}

// Picker is a sheet with a search field over a list.
type Picker struct {
	*Sheet
	Query  *Entry
	List   *OptionList
	status *Text
}

// ShowPicker opens a picker. Between goes between the field and the list. Set Query.OnChanged to fill it.
func ShowPicker(canvas fyne.Canvas, title, placeholder string, between ...fyne.CanvasObject) *Picker {
	p := &Picker{Query: NewEntry(placeholder, ""), List: NewOptionList(), status: Hidden(Note(""))}
	p.Query.OnKey = p.List.Steer
	column := Column(8, p.Query)
	column.Objects = append(append(column.Objects, between...), p.status, Grow(p.List.List))
	p.Sheet = ShowSheet(canvas, title, 620, 500, column)
	p.Light = true
	canvas.Focus(p.Query)
	return p
}

// Offer shows options, with a line above them unless status is "".
func (p *Picker) Offer(options []Option, status string) {
	p.List.Set(options)
	p.status.Set(status)
	Show(p.status, status != "")
	p.Relayout()
}

// Among lets the query filter a fixed set of options. Choosing one closes the picker.
func (p *Picker) Among(options []Option) {
	for i, option := range options {
		options[i].Choose = func() {
			p.Close()
			option.Choose()
		}
	}
	p.Query.OnChanged = func(query string) {
		matching, status := Filter(options, query), ""
		if len(matching) == 0 {
			status = "Nothing matches. Try fewer letters."
		}
		p.Offer(matching, status)
	}
	p.Query.OnChanged(p.Query.Text)
}
