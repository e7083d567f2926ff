// Package kit holds the small widgets and layouts that Wick's views are made of. All of it is for the UI thread.
package kit

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

// line lays objects out in a row or a column. Those made with Grow share what is left over.
type line struct {
	vertical, stretch bool
	gap               float32
}

// Column stacks objects at its full width. Wrapping text gets the height that this width needs.
func Column(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(line{vertical: true, gap: gap}, objects...)
}

// Row sets objects side by side, centred on its height.
func Row(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(line{gap: gap}, objects...)
}

// Across sets objects side by side at its full height.
func Across(objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(line{stretch: true}, objects...)
}

func (l line) along(size fyne.Size) float32 {
	if l.vertical {
		return size.Height
	}
	return size.Width
}

func (l line) MinSize(objects []fyne.CanvasObject) (size fyne.Size) {
	gap := float32(0)
	for _, object := range objects {
		if !object.Visible() {
			continue
		}
		if least := object.MinSize(); l.vertical {
			size = fyne.NewSize(max(size.Width, least.Width), size.Height+gap+least.Height)
		} else {
			size = fyne.NewSize(size.Width+gap+least.Width, max(size.Height, least.Height))
		}
		gap = l.gap
	}
	return size
}

func (l line) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	lengths, spare, growers := make([]float32, len(objects)), l.along(size)+l.gap, float32(0)
	for i, object := range objects {
		if !object.Visible() {
			continue
		}
		if l.vertical {
			object.Resize(fyne.NewSize(size.Width, object.Size().Height))
		}
		lengths[i] = l.along(object.MinSize())
		if spare -= lengths[i] + l.gap; grows(object) {
			growers++
		}
	}
	at := float32(0)
	for i, object := range objects {
		if !object.Visible() {
			continue
		}
		length := lengths[i]
		if grows(object) {
			length = max(0, length+spare/growers)
		}
		switch {
		case l.vertical:
			Place(object, 0, at, size.Width, length)
		case l.stretch:
			Place(object, at, 0, length, size.Height)
		default:
			object.Resize(fyne.NewSize(length, object.Size().Height))
			height := object.MinSize().Height
			Place(object, at, float32(int(size.Height-height)/2), length, height)
		}
		at += length + l.gap
	}
}

// Place gives an object its room.
func Place(object fyne.CanvasObject, x, y, width, height float32) {
	object.Resize(fyne.NewSize(width, height))
	if at := fyne.NewPos(x, y); object.Position() != at { // moving repaints the window, even to the same place
		object.Move(at)
	}
}

// inset lays objects over each other, inside margins.
type inset struct {
	left, top, right, bottom float32
	// least is a minimum size; with fixed set it is the only one.
	least       fyne.Size
	fixed, grow bool
}

func (i inset) MinSize(objects []fyne.CanvasObject) fyne.Size {
	size := i.least
	for _, object := range objects {
		if !i.fixed && object.Visible() {
			least := object.MinSize() // Size.Max would allocate, and Fyne asks this thousands of times a frame
			size = fyne.NewSize(max(size.Width, least.Width+i.left+i.right), max(size.Height, least.Height+i.top+i.bottom))
		}
	}
	return size
}

func (i inset) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	for _, object := range objects {
		Place(object, i.left, i.top, max(0, size.Width-i.left-i.right), max(0, size.Height-i.top-i.bottom))
	}
}

func grows(object fyne.CanvasObject) bool {
	wrapper, isContainer := object.(*fyne.Container)
	if !isContainer {
		return false
	}
	layout, isInset := wrapper.Layout.(inset)
	return isInset && layout.grow
}

// Grow takes the spare room of a row or column. With no objects it is a spacer.
func Grow(objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(inset{grow: true}, objects...)
}

// Layers lays objects over each other.
func Layers(objects ...fyne.CanvasObject) *fyne.Container { return container.New(inset{}, objects...) }

// Pad surrounds an object with margins.
func Pad(x, y float32, object fyne.CanvasObject) *fyne.Container { return Margins(x, y, x, y, object) }

// Margins is Pad with each side its own.
func Margins(left, top, right, bottom float32, object fyne.CanvasObject) *fyne.Container {
	return container.New(inset{left: left, top: top, right: right, bottom: bottom}, object)
}

// AtLeast gives objects a minimum size.
func AtLeast(width, height float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(inset{least: fyne.NewSize(width, height)}, objects...)
}

// Bounded gives objects a minimum size that their content cannot raise.
func Bounded(width, height float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(inset{least: fyne.NewSize(width, height), fixed: true}, objects...)
}

// flow wraps objects into rows. It needs no width of its own, so it never resists shrinking.
type flow struct{ gap, width float32 }

// Flow sets objects side by side, starting a new row when one is full.
func Flow(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(&flow{gap: gap}, objects...)
}

func (f *flow) arrange(objects []fyne.CanvasObject, put func(fyne.CanvasObject, float32, float32, float32, float32)) float32 {
	var x, y, tallest float32
	for _, object := range objects {
		if !object.Visible() {
			continue
		}
		size := object.MinSize()
		if f.width > 0 {
			if size.Width = min(size.Width, f.width); x+size.Width > f.width {
				x, y, tallest = 0, y+tallest+f.gap, 0
			}
		}
		put(object, x, y, size.Width, size.Height)
		x, tallest = x+size.Width+f.gap, max(tallest, size.Height)
	}
	return y + tallest
}

func (f *flow) MinSize(objects []fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(0, f.arrange(objects, func(fyne.CanvasObject, float32, float32, float32, float32) {}))
}

func (f *flow) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	f.width = size.Width
	f.arrange(objects, Place)
}

// Relayout lays a tree of containers out again after objects were added, shown or hidden.
// Refresh would also regenerate every picture in it.
func Relayout(object fyne.CanvasObject) {
	parent, isContainer := object.(*fyne.Container)
	// One that has no size yet is laid out when it gets one; text would otherwise be wrapped to no width first.
	if !isContainer || !parent.Visible() || parent.Layout == nil || parent.Size().IsZero() {
		return
	}
	for _, child := range parent.Objects {
		Relayout(child)
	}
	parent.Layout.Layout(parent.Objects, parent.Size())
	parent.Move(parent.Position()) // asks for a repaint
}

// Show shows or hides an object, and reports whether that changed anything.
func Show(object fyne.CanvasObject, visible bool) bool {
	if object.Visible() == visible {
		return false
	}
	if visible {
		object.Show()
	} else {
		object.Hide()
	}
	return true
}

// Hidden returns an object that starts out hidden.
func Hidden[T fyne.CanvasObject](object T) T {
	object.Hide()
	return object
}

// PositionOf returns where an object lies in its window.
func PositionOf(object fyne.CanvasObject) fyne.Position {
	return fyne.CurrentApp().Driver().AbsolutePositionForObject(object)
}

// Any reports whether any of several updates changed something. Unlike ||, it lets all of them run.
func Any(changed ...bool) bool { return slices.Contains(changed, true) }
