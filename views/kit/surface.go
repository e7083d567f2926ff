package kit

import (
	"image"
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"wick/views/look"
)

// Surface is a rectangle in the theme's colours.
type Surface struct {
	part
	fill, stroke look.Tone
	// Exact, if set, is a fill that does not come from the theme.
	Exact color.Color
}

// NewSurface returns a surface.
func NewSurface(fill, stroke look.Tone, radius float32) *Surface {
	s := &Surface{fill: fill, stroke: stroke}
	s.shapes = []fyne.CanvasObject{&canvas.Rectangle{CornerRadius: radius}}
	s.ExtendBaseWidget(s)
	return s
}

// SetTones recolours the surface.
func (s *Surface) SetTones(fill, stroke look.Tone) {
	if s.fill != fill || s.stroke != stroke {
		s.fill, s.stroke = fill, stroke
		s.Refresh()
	}
}

// CreateRenderer implements fyne.Widget.
func (s *Surface) CreateRenderer() fyne.WidgetRenderer { return newPartRenderer(s) }

// MinSize implements fyne.CanvasObject.
func (s *Surface) MinSize() fyne.Size { return fyne.NewSize(1, 1) }

func (s *Surface) sketch() {
	shape := s.shapes[0].(*canvas.Rectangle)
	shape.FillColor, shape.StrokeColor, shape.StrokeWidth = look.Color(s.fill), look.Color(s.stroke), 0
	if s.Exact != nil {
		shape.FillColor = s.Exact
	}
	if s.stroke != look.None {
		shape.StrokeWidth = 1
	}
	s.cover(shape)
}

// Card puts an object on a rounded surface.
func Card(fill, stroke look.Tone, object fyne.CanvasObject) *fyne.Container {
	return Layers(NewSurface(fill, stroke, 7), object)
}

// Frame is a line around its room. Without a GPU, an outlined Surface would pay for every pixel inside it.
func Frame(tone look.Tone, thickness float32) *fyne.Container {
	edge := func() fyne.CanvasObject { return AtLeast(thickness, thickness, NewSurface(tone, look.None, 0)) }
	return Column(0, edge(), Grow(Across(edge(), Grow(), edge())), edge())
}

// Rule is a hairline: level in a column, upright in Across.
func Rule() fyne.CanvasObject { return AtLeast(1, 1, NewSurface(look.Border, look.None, 0)) }

// Divider is a short upright line between the groups of a row.
func Divider() fyne.CanvasObject { return Pad(5, 0, AtLeast(1, 20, Rule())) }

// Icon is an icon of the set, in a tone.
type Icon struct {
	part
	name string
	tone look.Tone
	side float32
}

// NewIcon returns an icon of a size.
func NewIcon(name string, tone look.Tone, side float32) *Icon {
	i := &Icon{name: name, tone: tone, side: side}
	i.shapes = []fyne.CanvasObject{canvas.NewRaster(func(width, height int) image.Image { return look.Icon(i.name, i.tone, width, height) })}
	i.ExtendBaseWidget(i)
	return i
}

// Set changes the icon and its tone.
func (i *Icon) Set(name string, tone look.Tone) {
	if i.name != name || i.tone != tone {
		i.name, i.tone = name, tone
		i.Refresh()
	}
}

func (i *Icon) String() string { return i.name }

// CreateRenderer implements fyne.Widget.
func (i *Icon) CreateRenderer() fyne.WidgetRenderer { return newPartRenderer(i) }

// MinSize implements fyne.CanvasObject.
func (i *Icon) MinSize() fyne.Size { return fyne.NewSquareSize(i.side) }

func (i *Icon) sketch() { i.cover(i.shapes[0]) }
