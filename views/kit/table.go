package kit

import (
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"wick/internal/excerpt"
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
	columns     *columns
	// acted is when a row's button was last pressed, and actedAmong the count then.
	acted      time.Time
	actedAmong int
}

// DoubleClick is the longest that the two halves of a double click lie apart.
const DoubleClick = 500 * time.Millisecond

type tableRow struct {
	Pressable
	cells  []*Text
	action *Button
}

// MouseIn implements desktop.Hoverable. The tip gives in full what the row has to cut short.
func (r *tableRow) MouseIn(event *desktop.MouseEvent) {
	var cut []string
	for _, cell := range r.cells {
		if cell.widthOf(cell.text) > cell.Size().Width {
			cut = append(cut, cell.text)
		}
	}
	r.Tip = excerpt.Clip(strings.Join(cut, " · "), 600)
	r.Pressable.MouseIn(event)
}

// NewTable returns an empty table, which leaves actionWidth for its rows' buttons.
func NewTable(actionWidth float32, headings ...Heading) *Table {
	t := &Table{empty: Note("").Aligned(fyne.TextAlignCenter), note: Hidden(Label("").In(look.Accent).Sized(12).Wrapping()), rows: map[*tableRow]int{}}
	t.columns = &columns{headings: headings, least: make([]float32, len(headings))}
	cells := func(size float32, action fyne.CanvasObject) (texts []*Text, row fyne.CanvasObject) {
		shares := container.New(t.columns)
		t.columns.rows = append(t.columns.rows, shares)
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
		t.show(row.(*tableRow), t.line(i))
	})
	t.list.HideSeparators = true
	titles, header := cells(12, Layers())
	for i, title := range titles {
		t.columns.makeRoom(i, title)
	}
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
			t.show(row, line(i))
		}
	}
	if Any(t.empty.Set(message), t.note.Set(message), Show(t.empty, count == 0), Show(t.note, count > 0 && message != "")) {
		Relayout(t.Content)
	}
}

// ScrollToTop shows the first line.
func (t *Table) ScrollToTop() { t.list.ScrollToOffset(0) } // List.ScrollToTop panics before the first layout

// ScrollTo brings a line into sight.
func (t *Table) ScrollTo(line int) {
	if t.list.Size().Height > 0 {
		t.list.ScrollToBottom()
		t.list.ScrollTo(line)
	}
}

func (t *Table) show(r *tableRow, line Line) {
	for i, text := range r.cells {
		cell := Cell{}
		if i < len(line.Cells) {
			cell = line.Cells[i]
		}
		if cell.Tone == look.None {
			cell.Tone = look.Text
		}
		if text.In(cell.Tone).Set(cell.Text) {
			t.columns.makeRoom(i, text)
		}
	}
	r.OnTap, r.OnMenu = line.Open, nil
	if line.Menu != nil {
		r.OnMenu = func(at fyne.Position) { ShowMenu(r, at, line.Menu()...) }
	}
	changed := Show(r.action, line.Action != nil)
	if line.Action != nil {
		changed = r.action.SetLabel(line.Action.Label) || changed
		r.action.OnTap = func() {
			// When a row goes, the next one slides under the second half of a double click.
			if t.count == t.actedAmong || time.Since(t.acted) > DoubleClick {
				t.acted, t.actedAmong = time.Now(), t.count
				line.Action.Action()
			}
		}
	}
	if changed {
		r.Relayout()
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
	t.InitFlat(t, 0, Pad(9, 0, Column(0, Margins(0, 9, 0, 7, t.Label), AtLeast(0, 2, t.underline))), onTap)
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
