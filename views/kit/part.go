package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"
)

// part is the base of the widgets that take no input and only draw: Text, Icon and Surface.
type part struct {
	widget.BaseWidget
	shapes []fyne.CanvasObject
	// host, unless it is nil, shows the shapes as its own, and origin is then where the part lies in it.
	host   *flat
	origin fyne.Position
}

// sketcher is a widget made of a part.
type sketcher interface {
	fyne.Widget
	asPart() *part
	// sketch brings the shapes up to date with the widget's state, size and origin.
	sketch()
}

func (p *part) asPart() *part { return p }

// cover gives a shape the part's whole room.
func (p *part) cover(shape fyne.CanvasObject) {
	Place(shape, p.origin.X, p.origin.Y, p.Size().Width, p.Size().Height)
}

// Hide implements fyne.CanvasObject.
func (p *part) Hide() {
	if p.BaseWidget.Hide(); p.host != nil {
		p.host.update()
	}
}

// partRenderer holds no state, since Fyne discards the renderers of widgets that it has not met for a minute.
type partRenderer struct{ sketcher }

func newPartRenderer(widget sketcher) fyne.WidgetRenderer {
	widget.sketch()
	return partRenderer{widget}
}

func (r partRenderer) Layout(fyne.Size)             { r.sketch() }
func (r partRenderer) Objects() []fyne.CanvasObject { return r.asPart().shapes }
func (r partRenderer) Destroy()                     {}

func (r partRenderer) Refresh() {
	if r.sketch(); r.asPart().host != nil {
		r.asPart().host.update()
	} else {
		canvas.Refresh(r.sketcher)
	}
}

// flat renders a widget as the shapes of its parts, without the containers and widgets in between. Fyne walks
// twice over every object in the window for each frame, and this leaves it two for a button where there would be six.
type flat struct {
	owner  fyne.Widget
	body   *fyne.Container
	shapes []fyne.CanvasObject
}

// update follows a change of one of the parts.
func (f *flat) update() {
	Relayout(f.body)
	f.gather()
	canvas.Refresh(f.owner)
}

func (f *flat) gather() {
	f.shapes = f.shapes[:0]
	f.add(f.body, fyne.Position{}, true)
}

func (f *flat) add(object fyne.CanvasObject, at fyne.Position, shown bool) {
	at, shown = at.Add(object.Position()), shown && object.Visible()
	if parent, isContainer := object.(*fyne.Container); isContainer {
		for _, child := range parent.Objects {
			f.add(child, at, shown)
		}
		return
	}
	widget := object.(sketcher)
	part := widget.asPart()
	if part.host != f || part.origin != at {
		part.host, part.origin = f, at
		widget.sketch()
	}
	if shown {
		f.shapes = append(f.shapes, part.shapes...)
	}
}

func (f *flat) Layout(size fyne.Size) {
	f.body.Resize(size)
	f.gather()
}

func (f *flat) Refresh()                     { f.body.Refresh(); f.update() }
func (f *flat) MinSize() fyne.Size           { return f.body.MinSize() }
func (f *flat) Objects() []fyne.CanvasObject { return f.shapes }
func (f *flat) Destroy()                     {}
