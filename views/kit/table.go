package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"wick/views/look"
)

// Heading is a column of a table. Its width is a share of the table's.
type Heading struct {
	Title   string
	Share   float32
	Numeric bool
}

// Cell is text in a tone, which is the usual one if empty.
type Cell struct {
	Text string
	Tone look.Tone
}

// Line is a row of a table. All but Cells may be empty.
type Line struct {
	Cells []Cell
	Open  func()
	Menu  func() []*fyne.MenuItem
	// Action is a button at the row's end.
	Action *fyne.MenuItem
}

// Table shows any number of lines, of which only those in sight exist.
type Table struct {
	Content     *fyne.Container
	list        *widget.List
	empty, note *Text
	count       int
	line        func(int) Line
	rows        map[*tableRow]int
}

type tableRow struct {
	Pressable
	cells  []*Text
	action *Button
}

// NewTable returns an empty table, which leaves actionWidth for its rows' buttons.
func NewTable(actionWidth float32, headings ...Heading) *Table {
	t := &Table{empty: Note("").Aligned(fyne.TextAlignCenter), note: Hidden(Label("").In(look.Accent).Sized(12).Wrapping()), rows: map[*tableRow]int{}}
	cells := func(size float32, action fyne.CanvasObject) (texts []*Text, row fyne.CanvasObject) {
		shares := container.New(columns(headings))
		for _, heading := range headings {
			text := Label(heading.Title).Sized(size).Shrinkable().In(look.Muted)
			if heading.Numeric {
				text.Aligned(fyne.TextAlignTrailing)
			}
			texts, shares.Objects = append(texts, text), append(shares.Objects, text)
		}
		return texts, Pad(12, 0, Row(0, Grow(shares), Bounded(actionWidth, 23, Row(0, Grow(), action))))
	}
	t.list = widget.NewList(func() int { return t.count }, func() fyne.CanvasObject {
		row := &tableRow{action: Hidden(NewButton(Inline, "", nil))}
		var content fyne.CanvasObject
		row.cells, content = cells(12.5, row.action)
		row.Init(row, 0, content, nil)
		return row
	}, func(i int, row fyne.CanvasObject) {
		t.rows[row.(*tableRow)] = i
		row.(*tableRow).show(t.line(i))
	})
	t.list.HideSeparators = true
	_, header := cells(12, Layers())
	t.Content = Column(0, Pad(12, 0, t.note), header, Grow(Bounded(0, 0, t.list, Centred(520, t.empty))))
	return t
}

// Set shows count lines under a message, which stands in their place if there are none. Rows that have not changed cost no repaint.
func (t *Table) Set(count int, line func(int) Line, message string) {
	resized := count != t.count
	if t.count, t.line = count, line; resized {
		t.list.Refresh()
	}
	for row, i := range t.rows {
		if i < count {
			row.show(line(i))
		}
	}
	if Any(t.empty.Set(message), t.note.Set(message), Show(t.empty, count == 0), Show(t.note, count > 0 && message != "")) {
		Relayout(t.Content)
	}
}

// ScrollToTop shows the first line.
func (t *Table) ScrollToTop() { t.list.ScrollToOffset(0) } // List.ScrollToTop panics before the first layout

func (r *tableRow) show(line Line) {
	for i, text := range r.cells {
		cell := Cell{}
		if i < len(line.Cells) {
			cell = line.Cells[i]
		}
		if cell.Tone == look.None {
			cell.Tone = look.Text
		}
		text.In(cell.Tone).Set(cell.Text)
	}
	r.OnTap, r.OnMenu = line.Open, nil
	if line.Menu != nil {
		r.OnMenu = func(at fyne.Position) { ShowMenu(r, at, line.Menu()...) }
	}
	changed := Show(r.action, line.Action != nil)
	if line.Action != nil {
		changed, r.action.OnTap = r.action.SetLabel(line.Action.Label) || changed, line.Action.Action
	}
	if changed {
		r.Relayout()
	}
}

type columns []Heading

func (columns) MinSize(objects []fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(0, objects[0].MinSize().Height)
}

func (c columns) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	const gap = 10
	var total, before float32
	for _, heading := range c {
		total += heading.Share
	}
	for i, heading := range c {
		left := float32(int((size.Width + gap) * before / total))
		before += heading.Share
		place(objects[i], left, 0, max(1, float32(int((size.Width+gap)*before/total))-left-gap), size.Height)
	}
}

// Tab is a label with a line under it while it is chosen.
type Tab struct {
	Pressable
	Label     *Text
	underline *Surface
}

// NewTab returns a tab that is not chosen.
func NewTab(label string, onTap func()) *Tab {
	t := &Tab{Label: Label(label).In(look.Muted), underline: NewSurface(look.None, look.None, 0)}
	t.Init(t, 0, Pad(9, 0, Column(0, Margins(0, 9, 0, 7, t.Label), AtLeast(0, 2, t.underline))), onTap)
	return t
}

// Choose marks the tab, or not.
func (t *Tab) Choose(chosen bool) {
	ink, line := look.Muted, look.None
	if chosen {
		ink, line = look.Text, look.AccentFill
	}
	t.Label.In(ink)
	t.underline.SetTones(line, look.None)
}
