package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

// Scrolled lets tall content scroll.
func Scrolled(content fyne.CanvasObject) *container.Scroll {
	return container.NewVScroll(content)
}

// Rescroll lays scrolled content out again after it changed.
func Rescroll(scroll *container.Scroll) {
	// Twice, since the height that wrapping text needs is known only once it has its width.
	for range 2 {
		Relayout(scroll.Content)
		scroll.Content.Resize(fyne.NewSize(scroll.Size().Width, max(scroll.Content.MinSize().Height, scroll.Size().Height)))
	}
	scroll.Base.Refresh()
}

// ScrollByKey scrolls for the arrows, Page Up, Page Down, Home and End.
func ScrollByKey(scroll *container.Scroll, key fyne.KeyName) {
	const line = 40
	page, whole := scroll.Size().Height-line, scroll.Content.Size().Height
	by := map[fyne.KeyName]float32{fyne.KeyUp: -line, fyne.KeyDown: line, fyne.KeyPageUp: -page, fyne.KeyPageDown: page, fyne.KeyHome: -whole, fyne.KeyEnd: whole}[key]
	scroll.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.Delta{DY: -by}})
}
