package markdown

import (
	"net/url"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// realize makes the objects from first on match the page's items. It reuses
// them where it can, since Fyne holds on to a discarded object for a minute.
func (v *View) realize(first int) {
	old := v.objects
	v.objects = old[:first]
	for i, item := range v.page.items[first:] {
		var object fyne.CanvasObject
		if first+i < len(old) {
			object = old[first+i]
		}
		object = v.objectFor(item, object)
		object.Move(item.position)
		object.Resize(item.size)
		v.objects = append(v.objects, object)
	}
}

func (v *View) objectFor(item item, old fyne.CanvasObject) fyne.CanvasObject {
	switch item.kind {
	case textItem:
		text := reuse[canvas.Text](old)
		text.Text, text.Color, text.TextSize, text.TextStyle = item.text, item.colour, item.face.size, item.face.style
		return text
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
	default:
		button := reuse[copyButton](old)
		button.ExtendBaseWidget(button)
		button.view = v
		button.setText(item.text)
		return button
	}
}

func reuse[T any](old any) *T {
	if same, ok := old.(*T); ok {
		return same
	}
	return new(T)
}

// linkArea lies unseen over a link's text.
type linkArea struct {
	widget.BaseWidget
	view    *View
	address string
}

func (l *linkArea) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(&fyne.Container{})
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
	address, shown := l.address, []rune(l.address)
	if len(shown) > maxShown {
		shown = append(shown[:maxShown], '…')
	}
	menu := fyne.NewMenu("", fyne.NewMenuItem("Copy "+string(shown), func() { l.view.copy(address) }))
	widget.ShowPopUpMenuAtPosition(menu, fyne.CurrentApp().Driver().CanvasForObject(l.view), event.AbsolutePosition)
}

// copyButton is a quiet icon that becomes a tick once tapped, until the pointer leaves.
type copyButton struct {
	widget.BaseWidget
	view            *View
	text            string
	hovered, copied bool
}

func (b *copyButton) CreateRenderer() fyne.WidgetRenderer {
	icon := &canvas.Image{Resource: b.icon(), FillMode: canvas.ImageFillContain}
	return copyRenderer{widget.NewSimpleRenderer(icon), b, icon}
}

func (b *copyButton) icon() fyne.Resource {
	icon, colour := theme.ContentCopyIcon(), theme.ColorNamePlaceHolder
	if b.copied {
		icon = theme.ConfirmIcon()
	}
	if b.hovered {
		colour = theme.ColorNameForeground
	}
	return theme.NewColoredResource(icon, colour)
}

func (b *copyButton) setText(text string) {
	if b.copied && text != b.text {
		b.show(b.hovered, false)
	}
	b.text = text
}

func (b *copyButton) show(hovered, copied bool) {
	b.hovered, b.copied = hovered, copied
	b.Refresh()
}

func (b *copyButton) Tapped(*fyne.PointEvent) {
	b.view.copy(b.text)
	b.show(b.hovered, true)
}

func (b *copyButton) Cursor() desktop.Cursor         { return desktop.PointerCursor }
func (b *copyButton) MouseIn(*desktop.MouseEvent)    { b.show(true, false) }
func (b *copyButton) MouseMoved(*desktop.MouseEvent) {}
func (b *copyButton) MouseOut()                      { b.show(false, false) }

type copyRenderer struct {
	fyne.WidgetRenderer
	button *copyButton
	icon   *canvas.Image
}

func (r copyRenderer) Layout(size fyne.Size) {
	inset := round(size.Width / 5)
	r.icon.Move(fyne.NewSquareOffsetPos(inset))
	r.icon.Resize(size.SubtractWidthHeight(2*inset, 2*inset))
}

func (r copyRenderer) Refresh() {
	r.icon.Resource = r.button.icon()
	r.icon.Refresh()
}
