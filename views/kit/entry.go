package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"wick/views/look"
)

// Entry is a text field whose owner sees the keys first. Escape closes the sheet that it is on.
type Entry struct {
	widget.Entry
	// OnKey may be nil. It reports whether it used the key.
	OnKey func(fyne.KeyName) bool
	// OnFocus may be nil.
	OnFocus func(focused bool)
	// Frameless leaves out the background and border, for an owner that draws its own.
	Frameless bool
	shifts    int
}

// NewEntry returns a field of one line.
func NewEntry(placeholder, text string) *Entry {
	e := &Entry{}
	e.PlaceHolder, e.Text, e.Wrapping = placeholder, text, fyne.TextWrap(fyne.TextTruncateClip)
	e.CursorColumn = len([]rune(text))
	e.ExtendBaseWidget(e)
	return e
}

// NewTextArea returns a field of several lines.
func NewTextArea(placeholder string, rows int) *Entry {
	e := NewEntry(placeholder, "")
	e.MultiLine, e.Wrapping = true, fyne.TextWrapWord
	e.SetMinRowsVisible(rows)
	return e
}

// CreateRenderer implements fyne.Widget.
func (e *Entry) CreateRenderer() fyne.WidgetRenderer {
	return entryRenderer{e.Entry.CreateRenderer(), e}
}

// A theme of its own could hide the frame too, but Fyne would load every font again for it.
type entryRenderer struct {
	fyne.WidgetRenderer
	entry *Entry
}

func (r entryRenderer) Objects() []fyne.CanvasObject {
	if r.entry.Frameless {
		return r.WidgetRenderer.Objects()[2:]
	}
	return r.WidgetRenderer.Objects()
}

// TypedKey implements fyne.Focusable.
func (e *Entry) TypedKey(event *fyne.KeyEvent) {
	spacePressed = false
	name := event.Name
	if name == fyne.KeyEnter {
		name = fyne.KeyReturn
	}
	switch {
	case e.OnKey != nil && e.OnKey(name):
	case name == fyne.KeyEscape:
		Escape(fyne.CurrentApp().Driver().CanvasForObject(e))
	default:
		e.Entry.TypedKey(event)
	}
}

// spacePressed means that the last key was a Space that pressed a button. It is touched only on the UI thread.
var spacePressed bool

// TypedRune implements fyne.Focusable. A key's letter comes after the key, and so would land in a field that the button had opened.
func (e *Entry) TypedRune(letter rune) {
	stray := spacePressed && letter == ' '
	if spacePressed = false; !stray {
		e.Entry.TypedRune(letter)
	}
}

// AcceptsTab implements fyne.Tabbable. Tab leaves a text area, or the keyboard could never reach the rest of its form.
func (e *Entry) AcceptsTab() bool { return e.MultiLine && e.OnKey != nil }

func isShift(event *fyne.KeyEvent) bool {
	return event.Name == desktop.KeyShiftLeft || event.Name == desktop.KeyShiftRight
}

// KeyDown implements desktop.Keyable.
func (e *Entry) KeyDown(event *fyne.KeyEvent) {
	if isShift(event) {
		e.shifts++
	}
	e.Entry.KeyDown(event)
}

// KeyUp implements desktop.Keyable.
func (e *Entry) KeyUp(event *fyne.KeyEvent) {
	if isShift(event) {
		e.shifts = 0
	}
	e.Entry.KeyUp(event)
}

// Shifted reports whether Shift is held.
func (e *Entry) Shifted() bool { return e.shifts > 0 }

// FocusGained implements fyne.Focusable.
func (e *Entry) FocusGained() {
	e.Entry.FocusGained()
	if e.OnFocus != nil {
		e.OnFocus(true)
	}
}

// FocusLost implements fyne.Focusable.
func (e *Entry) FocusLost() {
	e.shifts = 0
	e.Entry.FocusLost()
	if e.OnFocus != nil {
		e.OnFocus(false)
	}
}

// Put replaces the text, and leaves the cursor after its first cursor letters.
func (e *Entry) Put(text string, cursor int) {
	e.SetText(text)
	// The cursor can be set only by row and column, and wrapping decides the rows.
	e.CursorRow, e.CursorColumn = 0, 0
	for start := 0; ; {
		e.CursorRow++
		next := e.CursorTextOffset()
		if next <= start || next > cursor {
			e.CursorRow, e.CursorColumn = e.CursorRow-1, cursor-start
			break
		}
		start = next
	}
	e.Refresh()
}

// Framed gives a drop-down the outline that text fields have.
func Framed(choice *Select) fyne.CanvasObject {
	return Layers(choice, NewSurface(look.None, look.Outline, 6))
}

// Field sets a label beside a control, for forms.
func Field(label string, control fyne.CanvasObject) *fyne.Container {
	return Row(10, Bounded(132, 18, Label(label)), Grow(control))
}
