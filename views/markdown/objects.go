package markdown

import (
	"image"
	"net/url"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"wick/views/kit"
	"wick/views/look/typeface"
)

// realize makes the objects from first on, and the grown one, match the page's items. It reuses
// them where it can, since Fyne holds on to a discarded object for a minute.
func (v *View) realize(first, grown int) {
	old := v.objects
	if grown >= 0 {
		v.objectFor(v.page.items[grown], old[grown])
	}
	v.objects = old[:first]
	for i, item := range v.page.items[first:] {
		var object fyne.CanvasObject
		if first+i < len(old) {
			object = old[first+i]
		}
		v.objects = append(v.objects, v.objectFor(item, object))
	}
}

func (v *View) objectFor(item item, old fyne.CanvasObject) fyne.CanvasObject {
	object := v.styledFor(item, old)
	object.Move(item.position)
	object.Resize(item.size)
	return object
}

func (v *View) styledFor(item item, old fyne.CanvasObject) fyne.CanvasObject {
	switch item.kind {
	case textItem:
		text := reuse[canvas.Text](old)
		text.Text, text.Color, text.TextSize, text.TextStyle = item.text, item.colour, item.face.size, item.face.style
		text.FontSource = typeface.Source(item.text, item.face.style)
		return text
	case dashesItem:
		dashes := reuse[canvas.Raster](old)
		dashes.Generator = item.paintDashes
		return dashes
	case boxItem:
		box := reuse[canvas.Rectangle](old)
		box.FillColor, box.StrokeColor, box.StrokeWidth, box.CornerRadius = item.colour, item.outline, 0, item.radius
		if item.outline.A > 0 {
			box.StrokeWidth = 1
		}
		return box
	case linkItem:
		link := reuse[linkArea](old)
		link.ExtendBaseWidget(link)
		link.view, link.address = v, item.text
		return link
	case markItem:
		mark := reuse[markArea](old)
		mark.ExtendBaseWidget(mark)
		mark.view, mark.index = v, item.index
		return mark
	default:
		button := reuse[copyButton](old)
		if button.ExtendBaseWidget(button); button.icon == nil {
			button.icon = kit.NewIcon("copy", theme.ColorNamePlaceHolder, 0)
		}
		button.view, button.block = v, item.index
		return button
	}
}

// paintDashes draws a broken line as one picture, where a box for each dash would cost a draw call.
func (i item) paintDashes(width, height int) image.Image {
	const gap = 2
	picture, scale := image.NewNRGBA(image.Rect(0, 0, width, height)), float32(width)/i.size.Width
	dash, period := max(int(round(i.dash*scale)), 1), max(int(round((i.dash+gap)*scale)), 2)
	for pixel := range width * height {
		if x := pixel % width; x%period < dash {
			picture.SetNRGBA(x, pixel/width, i.colour)
		}
	}
	return picture
}

func reuse[T any](old any) *T {
	if same, ok := old.(*T); ok {
		return same
	}
	return new(T)
}

// unseen is a widget that only takes input.
type unseen struct{ widget.BaseWidget }

func (*unseen) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(&fyne.Container{})
}

// markArea lies over a mark's text.
type markArea struct {
	unseen
	view  *View
	index int
}

func (m *markArea) Cursor() desktop.Cursor                 { return desktop.PointerCursor }
func (m *markArea) TappedSecondary(event *fyne.PointEvent) { m.view.TappedSecondary(event) }

func (m *markArea) Tapped(event *fyne.PointEvent) {
	if m.view.OnMark != nil {
		m.view.OnMark(m.index, event.AbsolutePosition)
	}
}

// linkArea lies over a link's text.
type linkArea struct {
	unseen
	view    *View
	address string
}

func (l *linkArea) Cursor() desktop.Cursor { return desktop.PointerCursor }

func (l *linkArea) Tapped(*fyne.PointEvent) {
	if address, err := url.Parse(l.address); err == nil && l.view.OnLink != nil {
		l.view.OnLink(address)
	}
}

// TappedSecondary shows the address and offers to copy it.
func (l *linkArea) TappedSecondary(event *fyne.PointEvent) {
	const maxShown = 80
	shown := []rune(l.address)
	if len(shown) > maxShown {
		shown = append(shown[:maxShown], '…')
	}
	l.view.offerCopy("Copy "+string(shown), l.address, event)
}

// copyButton is a quiet icon that becomes a tick once tapped, until the pointer leaves.
type copyButton struct {
	widget.BaseWidget
	view    *View
	block   int
	icon    *kit.Icon
	hovered bool
}

func (b *copyButton) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(kit.Pad(4, 4, b.icon))
}

func (b *copyButton) show(hovered, copied bool) {
	b.hovered = hovered
	b.icon.Set(map[bool]string{false: "copy", true: "check"}[copied], map[bool]fyne.ThemeColorName{false: theme.ColorNamePlaceHolder, true: theme.ColorNameForeground}[hovered])
}

func (b *copyButton) Tapped(*fyne.PointEvent) {
	b.view.copy(b.view.document.blocks[b.block].copied())
	b.show(b.hovered, true)
}

func (b *copyButton) Cursor() desktop.Cursor         { return desktop.PointerCursor }
func (b *copyButton) MouseIn(*desktop.MouseEvent)    { b.show(true, false) }
func (b *copyButton) MouseMoved(*desktop.MouseEvent) {}
func (b *copyButton) MouseOut()                      { b.show(false, false) }
