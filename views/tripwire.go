package views

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// keepPainting has a frame follow each sweep of Fyne's caches. A sweep forgets the window of every object that has not changed for a
// minute, and until the next frame that object's changes paint nothing. After a sleep that is all of them, so no frame would ever come.
// Fyne tells of no sweep, but in each it destroys the renderers of widgets that have not shown for a minute.
func (w *Window) keepPainting() {
	wire := &tripwire{tripped: func() { w.Canvas().Refresh(w.Grid.Charts) }}
	wire.ExtendBaseWidget(wire)
	wire.MinSize()                         // makes its renderer
	w.After(8*time.Second, w.keepPainting) // sweeps are at least ten seconds apart
}

// tripwire is a widget that never shows.
type tripwire struct {
	widget.BaseWidget
	tripped func()
}

func (t *tripwire) CreateRenderer() fyne.WidgetRenderer {
	return tripwireRenderer{widget.NewSimpleRenderer(&fyne.Container{}), t.tripped}
}

type tripwireRenderer struct {
	fyne.WidgetRenderer
	tripped func()
}

func (r tripwireRenderer) Destroy() { r.tripped() }
