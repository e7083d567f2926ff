package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

// Side is a panel beside the middle of a split. It keeps its width when the window is resized.
type Side struct {
	Content      fyne.CanvasObject
	Width, Least float32
}

type split struct {
	sides [2]*Side
	// leastMiddle is kept free for the middle; the sides give way first.
	leastMiddle float32
}

// Split sets two sides around a middle, with a draggable line beside each.
func Split(left *Side, middle fyne.CanvasObject, right *Side, leastMiddle float32) *fyne.Container {
	whole := container.New(split{[2]*Side{left, right}, leastMiddle}, left.Content, middle, right.Content)
	for i, side := range []*Side{left, right} {
		line := &handle{onDrag: func(at fyne.Position) {
			x := at.X - PositionOf(whole).X
			if i == 1 {
				x = whole.Size().Width - x
			}
			side.Width = max(side.Least, float32(int(x)))
			whole.Layout.Layout(whole.Objects, whole.Size())
		}}
		line.ExtendBaseWidget(line)
		whole.Objects = append(whole.Objects, line)
	}
	return whole
}

const handleReach = 3

func (split) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (s split) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	var widths [2]float32
	for i, side := range s.sides {
		if Show(objects[3+i], side.Content.Visible()); side.Content.Visible() {
			widths[i] = side.Width
		}
	}
	for i, side := range s.sides {
		if excess := widths[0] + widths[1] + s.leastMiddle - size.Width; excess > 0 && widths[i] > 0 {
			widths[i] = max(side.Least, widths[i]-excess)
		}
	}
	rightEdge := size.Width - widths[1]
	Place(objects[0], 0, 0, max(widths[0]-1, 0), size.Height)
	Place(objects[1], widths[0], 0, max(rightEdge-widths[0], 0), size.Height)
	Place(objects[2], rightEdge+1, 0, max(widths[1]-1, 0), size.Height)
	Place(objects[3], widths[0]-1-handleReach, 0, 2*handleReach+1, size.Height)
	Place(objects[4], rightEdge-handleReach, 0, 2*handleReach+1, size.Height)
}

type drawer struct{ height *float32 }

// Drawer sets a strip and a body under the main content. The line over the strip drags the body's height.
func Drawer(main, strip, body fyne.CanvasObject, height *float32) *fyne.Container {
	const least = 90
	line := &handle{level: true}
	line.ExtendBaseWidget(line)
	whole := container.New(drawer{height}, main, strip, body, line)
	line.onDrag = func(at fyne.Position) {
		if body.Visible() {
			*height = max(least, float32(int(PositionOf(whole).Y+whole.Size().Height-at.Y-strip.Size().Height)))
			whole.Layout.Layout(whole.Objects, whole.Size())
		}
	}
	return whole
}

func (drawer) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (d drawer) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	const leastMain = 180
	strip, body := objects[1].MinSize().Height, float32(0)
	if objects[2].Visible() {
		body = max(0, min(*d.height, size.Height-strip-leastMain))
	}
	edge := size.Height - strip - body - 1
	Place(objects[0], 0, 0, size.Width, edge)
	Place(objects[1], 0, edge+1, size.Width, strip)
	Place(objects[2], 0, edge+1+strip, size.Width, body)
	Place(objects[3], 0, edge-handleReach, size.Width, 2*handleReach+1)
}

type handle struct {
	widget.BaseWidget
	level  bool
	onDrag func(fyne.Position)
}

func (h *handle) CreateRenderer() fyne.WidgetRenderer {
	if h.level {
		return widget.NewSimpleRenderer(Pad(0, handleReach, Rule()))
	}
	return widget.NewSimpleRenderer(Pad(handleReach, 0, Rule()))
}

func (h *handle) Cursor() desktop.Cursor {
	if h.level {
		return desktop.VResizeCursor
	}
	return desktop.HResizeCursor
}

func (h *handle) Dragged(event *fyne.DragEvent) { h.onDrag(event.AbsolutePosition) }
func (h *handle) DragEnd()                      {}

// centre sets one object in the middle, at a width.
type centre struct{ width float32 }

// Centred sets an object in the middle of its room, no wider than width.
func Centred(width float32, object fyne.CanvasObject) *fyne.Container {
	return container.New(centre{width}, object)
}

func (centre) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (c centre) Layout(objects []fyne.CanvasObject, room fyne.Size) {
	width := max(0, min(c.width, room.Width-24))
	objects[0].Resize(fyne.NewSize(width, objects[0].Size().Height))
	height := objects[0].MinSize().Height
	Place(objects[0], float32(int(room.Width-width)/2), float32(int(max(0, room.Height-height))/2), width, height)
}
