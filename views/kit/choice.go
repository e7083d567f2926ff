package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// Check is Fyne's checkbox, except that Escape works while it has the keyboard.
type Check struct{ widget.Check }

// NewCheck returns a box that is not ticked. OnChanged may be nil.
func NewCheck(label string, onChanged func(bool)) *Check {
	c := &Check{}
	c.Text, c.OnChanged = label, onChanged
	c.ExtendBaseWidget(c)
	return c
}

// TypedKey implements fyne.Focusable.
func (c *Check) TypedKey(event *fyne.KeyEvent) { escapeOr(c, event, c.Check.TypedKey) }

// Select is Fyne's dropdown, except that Escape works while it has the keyboard.
type Select struct{ widget.Select }

// NewSelect returns a dropdown with nothing chosen. OnChanged may be nil.
func NewSelect(options []string, onChanged func(string)) *Select {
	s := &Select{}
	s.Options, s.OnChanged = options, onChanged
	s.ExtendBaseWidget(s)
	return s
}

// TypedKey implements fyne.Focusable.
func (s *Select) TypedKey(event *fyne.KeyEvent) { escapeOr(s, event, s.Select.TypedKey) }

func escapeOr(focused fyne.CanvasObject, event *fyne.KeyEvent, usual func(*fyne.KeyEvent)) {
	if event.Name == fyne.KeyEscape {
		Escape(fyne.CurrentApp().Driver().CanvasForObject(focused))
	} else {
		usual(event)
	}
}
