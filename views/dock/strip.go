package dock

import (
	"slices"

	"fyne.io/fyne/v2"

	"wick/views/kit"
)

// strip lays out the tabs. Where room is short the last ones move into the More menu, but never the open one.
type strip struct {
	row  fyne.Layout
	dock *Dock
}

func (s strip) MinSize(objects []fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(0, s.row.MinSize(objects).Height)
}

func (s strip) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	d := s.dock
	needed := d.fold.MinSize().Width
	for _, button := range d.buttons {
		needed += button.MinSize().Width
	}
	short := size.Width > 0 && needed > size.Width
	if kit.Show(d.more, short); short {
		needed += d.more.MinSize().Width
	}
	for i, button := range slices.Backward(d.buttons) {
		leaves := short && needed > size.Width && tabs[i].title != d.open
		if kit.Show(button, !leaves); leaves {
			needed -= button.MinSize().Width
		}
	}
	s.row.Layout(objects, size)
}

func (d *Dock) moreItems() (items []*fyne.MenuItem) {
	for i, button := range d.buttons {
		if !button.Visible() {
			items = append(items, fyne.NewMenuItem(tabs[i].title, button.OnTap))
		}
	}
	return items
}
