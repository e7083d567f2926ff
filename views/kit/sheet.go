package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"wick/views/look"
)

// Sheet is a dialog over the window. Escape or its close button dismisses it.
type Sheet struct {
	widget.BaseWidget
	// OnClosed may be nil.
	OnClosed func()
	// OnDismiss, unless it is nil, is called in place of Close for Escape and the close button.
	OnDismiss func()
	// OnKey, unless it is nil, gets the keys that the button in focus has no use for.
	OnKey func(fyne.KeyName)
	// Light sheets hold nothing that could be lost, so a tap outside dismisses them too.
	Light bool

	canvas fyne.Canvas
	layers *fyne.Container
	card   fyne.CanvasObject
	size   fyne.Size
	closed bool
}

// uncovered is the bar at the window's foot, and those of its buttons that work under a sheet.
var uncovered struct {
	bar     fyne.CanvasObject
	buttons []*Button
}

// Uncover keeps every sheet off the bar at the window's foot, and lets taps through to some of its buttons.
func Uncover(bar fyne.CanvasObject, buttons ...*Button) {
	uncovered.bar, uncovered.buttons = bar, buttons
}

// ShowSheet opens a sheet of a size, made smaller if the window is. With a height of 0 it fits its content.
func ShowSheet(canvas fyne.Canvas, title string, width, height float32, content fyne.CanvasObject) *Sheet {
	s := &Sheet{canvas: canvas, size: fyne.NewSize(width, height)}
	heading := Row(8, Grow(Label(title).Bold().Sized(look.Large).Shrinkable()), IconButton("close", "Close", 28, s.Dismiss))
	s.card = Layers(NewSurface(look.Floating, look.Outline, 10), Margins(18, 12, 18, 16, Column(10, heading, Grow(content))))
	s.layers = container.New(sheetLayout{s}, NewSurface(look.Scrim, look.None, 0), s.card)
	s.ExtendBaseWidget(s)
	tips.hide()
	canvas.Overlays().Add(s)
	s.Resize(canvas.Size())
	s.Relayout()
	return s
}

type sheetLayout struct{ sheet *Sheet }

func (sheetLayout) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (l sheetLayout) Layout(objects []fyne.CanvasObject, room fyne.Size) {
	const margin = 16
	if uncovered.bar != nil {
		room.Height -= uncovered.bar.Size().Height
	}
	Place(objects[0], 0, 0, room.Width, room.Height)
	card, size := objects[1], l.sheet.size
	size.Width = min(size.Width, room.Width-2*margin)
	if card.Resize(fyne.NewSize(size.Width, card.Size().Height)); size.Height == 0 {
		size.Height = card.MinSize().Height
	}
	size.Height = min(size.Height, room.Height-2*margin)
	Place(card, float32(int(room.Width-size.Width)/2), float32(int(max(margin, min((room.Height-size.Height)/2, room.Height/6)))), size.Width, size.Height)
}

// Relayout lays the sheet out again after its content changed.
func (s *Sheet) Relayout() { Relayout(s.layers) }

// CreateRenderer implements fyne.Widget.
func (s *Sheet) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(s.layers) }

// Tapped implements fyne.Tappable.
func (s *Sheet) Tapped(event *fyne.PointEvent) {
	within := func(corner fyne.Position, size fyne.Size) bool {
		at := event.Position.Subtract(corner)
		return at.X >= 0 && at.Y >= 0 && at.X <= size.Width && at.Y <= size.Height
	}
	for _, button := range uncovered.buttons {
		if button.Visible() && within(PositionOf(button), button.Size()) {
			button.Tapped(event)
			return
		}
	}
	if s.Light && !within(s.card.Position(), s.card.Size()) {
		s.Close()
	}
}

// Dismiss is the trader's wish to close the sheet.
func (s *Sheet) Dismiss() {
	if s.OnDismiss != nil {
		s.OnDismiss()
	} else {
		s.Close()
	}
}

// Close dismisses the sheet and any above it.
func (s *Sheet) Close() {
	if s.closed {
		return
	}
	s.closed = true
	s.canvas.Overlays().Remove(s)
	if s.OnClosed != nil {
		s.OnClosed()
	}
}

// Closed reports whether the sheet has been dismissed.
func (s *Sheet) Closed() bool { return s.closed }

// Escape dismisses the top sheet or menu, and reports whether there was one. Otherwise it gives up the keyboard focus.
func Escape(canvas fyne.Canvas) bool {
	if canvas == nil {
		return false
	}
	top, closable := canvas.Overlays().Top().(interface{ Close() })
	if sheet, is := top.(*Sheet); is {
		sheet.Dismiss()
	} else if closable {
		top.Close()
	} else {
		canvas.Unfocus()
	}
	return closable
}

// PassKey hands a key that nothing else wanted to the top sheet.
func PassKey(canvas fyne.Canvas, key fyne.KeyName) {
	if canvas == nil {
		return
	}
	if sheet, is := canvas.Overlays().Top().(*Sheet); is && sheet.OnKey != nil {
		sheet.OnKey(key)
	}
}
