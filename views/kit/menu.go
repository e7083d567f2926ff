package kit

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"wick/views/look"
)

// Menu is a pop-up menu. It covers the window, so that a tap anywhere else dismisses it.
type Menu struct {
	widget.BaseWidget
	Items []*fyne.MenuItem

	canvas  fyne.Canvas
	layer   *fyne.Container
	rows    []*Pressable
	current int
}

// Item returns a menu item, ticked or not.
func Item(label string, checked bool, action func()) *fyne.MenuItem {
	return &fyne.MenuItem{Label: label, Checked: checked, Action: action}
}

// ShowMenu opens a menu at a place in the window that holds an object. An item without an action is only a line of text.
func ShowMenu(in fyne.CanvasObject, at fyne.Position, items ...*fyne.MenuItem) {
	const margin = 4
	m := &Menu{Items: items, canvas: fyne.CurrentApp().Driver().CanvasForObject(in), current: -1}
	ticks := slices.ContainsFunc(items, func(item *fyne.MenuItem) bool { return item.Checked })
	column := Column(0)
	for _, item := range items {
		column.Objects = append(column.Objects, m.newRow(item, ticks))
	}
	room, size := m.canvas.Size(), Pad(margin, margin, column).MinSize()
	size = size.Min(room.SubtractWidthHeight(2*margin, 2*margin))
	card := Card(theme.ColorNameMenuBackground, look.Outline, Pad(margin, margin, Scrolled(column)))
	if at.Y+size.Height > room.Height-margin {
		at.Y -= size.Height
	}
	Place(card, float32(int(max(margin, min(at.X, room.Width-size.Width-margin)))), float32(int(max(margin, at.Y))), size.Width, size.Height)
	m.layer = container.NewWithoutLayout(card)
	m.ExtendBaseWidget(m)
	tips.hide()
	m.canvas.Overlays().Add(m)
	m.Resize(room)
	m.canvas.Focus(m)
}

func (m *Menu) newRow(item *fyne.MenuItem, ticks bool) fyne.CanvasObject {
	if item.IsSeparator {
		return Pad(2, 4, AtLeast(1, 1, NewSurface(look.Outline, look.None, 0)))
	}
	label, content := Label(item.Label), Row(6)
	if item.Checked {
		content.Add(NewIcon("check", look.Accent, 14))
	} else if ticks {
		content.Add(AtLeast(14, 14))
	}
	content.Add(label)
	padded := Margins(11, 4, 18, 4, content)
	if item.Disabled || item.Action == nil {
		label.In(look.Muted)
		return padded
	}
	row := NewPressable(4, padded, func() {
		m.Close()
		item.Action()
	})
	m.rows = append(m.rows, row)
	return row
}

// Close dismisses the menu.
func (m *Menu) Close() { m.canvas.Overlays().Remove(m) }

// CreateRenderer implements fyne.Widget.
func (m *Menu) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(m.layer) }

// Tapped implements fyne.Tappable.
func (m *Menu) Tapped(*fyne.PointEvent) { m.Close() }

// TappedSecondary implements fyne.SecondaryTappable.
func (m *Menu) TappedSecondary(*fyne.PointEvent) { m.Close() }

// FocusGained implements fyne.Focusable.
func (m *Menu) FocusGained() {}

// FocusLost implements fyne.Focusable.
func (m *Menu) FocusLost() {}

// TypedRune implements fyne.Focusable.
func (m *Menu) TypedRune(rune) {}

// TypedKey implements fyne.Focusable.
func (m *Menu) TypedKey(event *fyne.KeyEvent) {
	switch count := len(m.rows); {
	case event.Name == fyne.KeyEscape:
		m.Close()
	case count == 0:
	case event.Name == fyne.KeyDown:
		m.current = (m.current + 1) % count
	case event.Name == fyne.KeyUp:
		m.current = (max(m.current, 0) + count - 1) % count
	case m.current >= 0:
		m.rows[m.current].TypedKey(event)
	}
	for i, row := range m.rows {
		Show(row.highlight, i == m.current)
	}
}
