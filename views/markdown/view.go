// Package markdown shows a model's reply while it streams in.
//
// Fyne's own markdown widget does not suit text that nobody has vetted: it
// fetches images, alters text, has no tables and lays everything out again for
// each token. Here text becomes blocks (document), blocks become positioned
// items (page), and items become canvas objects (View), and each step redoes
// only its end when the text grows.
package markdown

import (
	"net/url"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"
)

const (
	minWidth = 120
	// Until the first layout, a likely width gives a likely height.
	assumedWidth = 300
)

// View shows markdown, wrapped to its width. The height of its MinSize is that
// of the text at its current width. Use it on the UI thread only.
type View struct {
	widget.BaseWidget

	// OnLink is called when a link is tapped. The view opens nothing itself.
	OnLink func(url *url.URL)
	// OnMark is called when a mark is tapped, with its index in what SetMarks was given and the pointer's place in the window.
	OnMark func(index int, at fyne.Position)
	// OnSelect is called when the user has selected text, and with "" when that selection ends.
	OnSelect func(text string)
	// OnCopy receives a selection, code, a table as tab-separated text, or a link's address.
	// If it is nil the text goes to the clipboard.
	OnCopy func(text string)
	// Sight, unless it is nil, returns the stretch of the view's height that can be seen. Fyne would paint the rest too.
	Sight func() (top, bottom float32)

	document  document
	page      page
	objects   []fyne.CanvasObject // one for each item of the page
	inSight   []fyne.CanvasObject
	selection selection
}

// New returns an empty view.
func New() *View {
	view := &View{}
	view.ExtendBaseWidget(view)
	return view
}

// NewLinked returns an empty view for Wick's own text, in which the links that follows picks work too.
func NewLinked(follows func(destination string) bool) *View {
	view := New()
	view.document.follows = follows
	return view
}

// SetText shows the whole text so far. If the text has only grown, the cost is
// that of the new part, or of the list item or quote that it is in.
func (v *View) SetText(markdown string) {
	if markdown != v.document.text {
		v.redraw(v.document.set(markdown))
	}
}

// Text returns the markdown last given to SetText.
func (v *View) Text() string { return v.document.text }

// Find returns how far down the first line lies that holds a word in any case, or 0.
func (v *View) Find(word string) float32 {
	for _, item := range v.page.items {
		if item.kind == textItem && strings.Contains(strings.ToLower(item.text), strings.ToLower(word)) {
			return item.lineTop
		}
	}
	return 0
}

// CreateRenderer is for Fyne to call.
func (v *View) CreateRenderer() fyne.WidgetRenderer {
	v.adapt()
	return renderer{v}
}

// adapt redraws if the width or theme has changed. It is cheap otherwise, since
// containers refresh all their children for any reason.
func (v *View) adapt() {
	if v.page.look != lookOf(v) || v.page.width != v.width() {
		v.redraw(place{})
	}
}

// redraw lays out the document from first on, or all of it if the width or theme has changed.
func (v *View) redraw(first place) {
	look, width := lookOf(v), v.width()
	restyled := look != v.page.look
	if restyled || width != v.page.width {
		v.page.look, v.page.width, first = look, width, place{}
	}
	if restyled {
		v.objects = nil // icons keep the colour that they were made with
	}
	v.realize(v.page.layOut(v.document.blocks, first))
	v.keepSelection()
	canvas.Refresh(v)
}

func (v *View) width() float32 {
	if v.Size().Width <= 0 {
		return assumedWidth
	}
	return max(v.Size().Width, minWidth)
}

func (v *View) copy(text string) {
	if v.OnCopy != nil {
		v.OnCopy(text)
		return
	}
	fyne.CurrentApp().Clipboard().SetContent(text)
}

// renderer holds no state, since Fyne discards the renderers of hidden widgets.
type renderer struct{ view *View }

func (r renderer) Layout(fyne.Size)   { r.view.adapt() }
func (r renderer) Refresh()           { r.view.adapt(); canvas.Refresh(r.view) }
func (r renderer) MinSize() fyne.Size { return fyne.NewSize(minWidth, r.view.page.height) }
func (r renderer) Destroy()           {}

func (r renderer) Objects() []fyne.CanvasObject {
	v, all := r.view, r.view.objects
	if v.selection.objects != nil {
		all = v.selection.objects
	}
	if v.Sight == nil {
		return all
	}
	top, bottom := v.Sight()
	v.inSight = v.inSight[:0]
	for _, object := range all {
		// The one that takes the keyboard must stay, wherever it is.
		_, focusable := object.(fyne.Focusable)
		if y := object.Position().Y; focusable || y < bottom && y+object.Size().Height > top {
			v.inSight = append(v.inSight, object)
		}
	}
	return v.inSight
}
