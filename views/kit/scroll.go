package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

// Scroll shows part of tall content.
type Scroll struct{ container.Scroll }

// Scrolled lets tall content scroll.
func Scrolled(content fyne.CanvasObject) *Scroll {
	s := &Scroll{}
	s.Direction, s.Content = container.ScrollVerticalOnly, content
	s.ExtendBaseWidget(s)
	return s
}

// CreateRenderer implements fyne.Widget.
func (s *Scroll) CreateRenderer() fyne.WidgetRenderer {
	return &scrollRenderer{WidgetRenderer: s.Scroll.CreateRenderer(), content: s.Content}
}

type scrollRenderer struct {
	fyne.WidgetRenderer
	content fyne.CanvasObject
	size    fyne.Size
}

// Layout does nothing after Rescroll. Fyne calls it during the frame in which content grew, and its own would ask for a second frame.
func (r *scrollRenderer) Layout(size fyne.Size) {
	if size != r.size || r.content.Size() != r.content.MinSize().Max(size) {
		r.size = size
		r.WidgetRenderer.Layout(size)
	}
}

// Rescroll lays scrolled content out again after it changed.
func Rescroll(scroll *Scroll) {
	// Twice, since the height that wrapping text needs is known only once it has its width.
	for range 2 {
		Relayout(scroll.Content)
		scroll.Content.Resize(fyne.NewSize(scroll.Size().Width, max(scroll.Content.MinSize().Height, scroll.Size().Height)))
	}
	scroll.Base.Refresh()
}

// ScrollByKey scrolls for the arrows, Page Up, Page Down, Home and End.
func ScrollByKey(scroll *Scroll, key fyne.KeyName) {
	const line = 40
	page, whole := scroll.Size().Height-line, scroll.Content.Size().Height
	by := map[fyne.KeyName]float32{fyne.KeyUp: -line, fyne.KeyDown: line, fyne.KeyPageUp: -page, fyne.KeyPageDown: page, fyne.KeyHome: -whole, fyne.KeyEnd: whole}[key]
	scroll.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.Delta{DY: -by}})
}
