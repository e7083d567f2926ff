package kit

import (
	"math"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"wick/views/look"
)

// Pressable makes any content tappable, with a highlight under the pointer. Tab reaches it, Space or Enter presses it,
// and F10 or the Menu key stands for a right-click.
type Pressable struct {
	widget.BaseWidget
	OnTap func()
	// OnMenu gets a right-click's place in the window, and OnHover the pointer's coming and going. Both may be nil.
	OnMenu  func(fyne.Position)
	OnHover func(inside bool)
	// Tip is shown after the pointer has rested on it.
	Tip string

	base, highlight *Surface
	body            *fyne.Container
	outer           fyne.Widget
	renderer        fyne.WidgetRenderer
	disabled        bool
}

// NewPressable returns content on a surface that has no colour yet.
func NewPressable(radius float32, content fyne.CanvasObject, onTap func()) *Pressable {
	p := &Pressable{}
	p.Init(p, radius, content, onTap)
	return p
}

// Init sets up a Pressable that is embedded in the widget outer.
func (p *Pressable) Init(outer fyne.Widget, radius float32, content fyne.CanvasObject, onTap func()) {
	p.OnTap, p.base, p.highlight = onTap, Hidden(NewSurface(look.None, look.None, radius)), Hidden(NewSurface(look.Hover, look.None, radius))
	p.outer, p.body = outer, Layers(p.base, p.highlight, content)
	p.renderer = widget.NewSimpleRenderer(p.body)
	p.ExtendBaseWidget(outer)
}

// InitFlat is Init for content of only Text, Icon and Surface, in containers that never hide or change. It costs each frame far less.
func (p *Pressable) InitFlat(outer fyne.Widget, radius float32, content fyne.CanvasObject, onTap func()) {
	p.Init(outer, radius, content, onTap)
	p.renderer = &flat{owner: outer, body: p.body}
}

// Body returns the content with its surfaces.
func (p *Pressable) Body() fyne.CanvasObject { return p.body }

// SetTones colours the surface.
func (p *Pressable) SetTones(fill, stroke look.Tone) {
	p.base.SetTones(fill, stroke)
	Show(p.base, fill != look.None || stroke != look.None)
}

// Relayout lays the content out again after it changed.
func (p *Pressable) Relayout() { Relayout(p.body) }

// CreateRenderer implements fyne.Widget.
func (p *Pressable) CreateRenderer() fyne.WidgetRenderer { return p.renderer }

// MinSize implements fyne.CanvasObject, without a search of Fyne's renderers.
func (p *Pressable) MinSize() fyne.Size { return p.body.MinSize() }

// Tapped implements fyne.Tappable.
func (p *Pressable) Tapped(event *fyne.PointEvent) {
	tips.hide()
	if !p.disabled && p.OnTap != nil && !p.strayed(event) {
		p.OnTap()
	}
}

// lastClick is where the pointer last pressed something. It is touched only on the UI thread.
var lastClick struct {
	on   *Pressable
	at   fyne.Position
	when time.Time
}

// strayed reports whether a tap is the second half of a double click whose first half was on something else, such as a sheet that it closed.
func (p *Pressable) strayed(event *fyne.PointEvent) bool {
	const slip = 3
	if event == nil || event.AbsolutePosition.IsZero() { // it is not the pointer's
		return false
	}
	moved := event.AbsolutePosition.Subtract(lastClick.at)
	if lastClick.on != p && time.Since(lastClick.when) < DoubleClick && math.Hypot(float64(moved.X), float64(moved.Y)) <= slip {
		return true
	}
	lastClick.on, lastClick.at, lastClick.when = p, event.AbsolutePosition, time.Now()
	return false
}

// TappedSecondary implements fyne.SecondaryTappable.
func (p *Pressable) TappedSecondary(event *fyne.PointEvent) {
	if p.OnMenu != nil {
		p.OnMenu(event.AbsolutePosition)
	}
}

// MouseIn implements desktop.Hoverable.
func (p *Pressable) MouseIn(event *desktop.MouseEvent) {
	Show(p.highlight, !p.disabled)
	tips.announce(p.Tip, event.AbsolutePosition.Subtract(event.Position), p.Size())
	if p.OnHover != nil {
		p.OnHover(true)
	}
}

// MouseMoved implements desktop.Hoverable.
func (p *Pressable) MouseMoved(*desktop.MouseEvent) {}

// MouseOut implements desktop.Hoverable.
func (p *Pressable) MouseOut() {
	Show(p.highlight, false)
	tips.hide()
	if p.OnHover != nil {
		p.OnHover(false)
	}
}

// FocusGained implements fyne.Focusable.
func (p *Pressable) FocusGained() {
	p.highlight.SetTones(look.Hover, map[bool]look.Tone{false: look.Link, true: look.Text}[p.base.fill == look.AccentFill]) // blue is lost on amber
	Show(p.highlight, true)
}

// FocusLost implements fyne.Focusable.
func (p *Pressable) FocusLost() {
	p.highlight.SetTones(look.Hover, look.None)
	Show(p.highlight, false)
}

// TypedRune implements fyne.Focusable. A letter does what it would with nothing in focus.
func (p *Pressable) TypedRune(letter rune) {
	if canvas := fyne.CurrentApp().Driver().CanvasForObject(p.outer); canvas != nil && canvas.OnTypedRune() != nil {
		canvas.OnTypedRune()(letter)
	}
}

// TypedKey implements fyne.Focusable.
func (p *Pressable) TypedKey(event *fyne.KeyEvent) {
	spacePressed = event.Name == fyne.KeySpace
	switch event.Name {
	case fyne.KeySpace, fyne.KeyReturn, fyne.KeyEnter:
		if p.OnTap == nil {
			p.showMenu()
		} else {
			p.Tapped(nil)
		}
	case desktop.KeyMenu, fyne.KeyF10:
		p.showMenu()
	case fyne.KeyEscape:
		Escape(fyne.CurrentApp().Driver().CanvasForObject(p.outer))
	default:
		PassKey(fyne.CurrentApp().Driver().CanvasForObject(p.outer), event.Name)
	}
}

func (p *Pressable) showMenu() {
	p.TappedSecondary(&fyne.PointEvent{AbsolutePosition: PositionOf(p.outer).AddXY(12, p.Size().Height)})
}

// Style is how a button looks.
type Style int

// The styles of a button.
const (
	// Flat suits toolbars, Quiet and Inline lesser actions, Filled forms, and Primary the main action.
	Flat Style = iota
	Quiet
	Inline
	Filled
	Primary
)

// Button is a label, an icon, or both.
type Button struct {
	Pressable
	label  *Text
	icon   *Icon
	row    *fyne.Container
	style  Style
	active bool
}

// NewButton returns a button with a label.
func NewButton(style Style, label string, onTap func()) *Button {
	b := &Button{label: Label(label), style: style}
	x, y := float32(9), float32(5)
	switch style {
	case Inline:
		b.label.Sized(12)
		x, y = 5, 2
	case Primary:
		b.label.Bold()
		x = 14
	case Filled:
		x = 12
	}
	b.row = Row(3, b.label)
	b.InitFlat(b, 5, Pad(x, y, b.row), onTap)
	b.restyle()
	return b
}

// IconButton returns a square button that shows only an icon, with a tip that names it.
func IconButton(icon, tip string, side float32, onTap func()) *Button {
	const margin = 5
	b := &Button{label: Label(tip), icon: NewIcon(icon, look.Muted, side-2*margin), style: Quiet}
	b.InitFlat(b, 5, Pad(margin, margin, b.icon), onTap)
	b.Tip = tip
	return b
}

// MenuButton returns a button that opens a menu below itself.
func MenuButton(style Style, label string, items func() []*fyne.MenuItem) *Button {
	b := NewButton(style, label, nil)
	b.row.Add(NewIcon("down", look.Muted, 14))
	b.OnTap = func() { ShowMenu(b, PositionOf(b).AddXY(0, b.Size().Height+2), items()...) }
	return b
}

// Name returns the label, or the tip of a button that has only an icon.
func (b *Button) Name() string { return b.label.text }

// SetLabel changes the label, and reports whether it differed.
func (b *Button) SetLabel(label string) bool { return b.label.Set(label) }

// SetActive marks the button as the chosen one of its group.
func (b *Button) SetActive(active bool) {
	b.active = active
	b.restyle()
}

// SetEnabled turns the button on or off.
func (b *Button) SetEnabled(enabled bool) {
	b.disabled = !enabled
	b.restyle()
}

func (b *Button) restyle() {
	fill, ink := look.None, look.Text
	switch {
	case b.disabled && b.style >= Filled:
		fill, ink = look.Raised, look.Faint
	case b.disabled:
		ink = look.Faint
	case b.active:
		fill, ink = look.Raised, look.Accent
	case b.style == Primary:
		fill, ink = look.AccentFill, look.OnAccent
	case b.style == Filled:
		fill = look.Raised
	case b.style != Flat:
		ink = look.Muted
	}
	b.SetTones(fill, look.None)
	b.label.In(ink)
	if b.icon != nil {
		b.icon.Set(b.icon.name, ink)
	}
}

// Choices is a row of buttons of which one is active.
func Choices(labels []string, chosen int, onChoose func(int)) *fyne.Container {
	row := Row(2)
	for i, label := range labels {
		button := NewButton(Quiet, label, func() {
			for j, other := range row.Objects {
				other.(*Button).SetActive(j == i)
			}
			onChoose(i)
		})
		button.SetActive(i == chosen)
		row.Objects = append(row.Objects, button)
	}
	return row
}

// SetIcon changes the icon of an icon button.
func (b *Button) SetIcon(name string) { b.icon.Set(name, b.icon.tone) }
