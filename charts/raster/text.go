package raster

import (
	"image"
	"math"
	"sync"
	"unicode/utf8"

	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"wick/assets"
)

// A glyph is kept at several offsets within a pixel, which keeps small text evenly spaced.
const phases = 4

var (
	regular = sync.OnceValue(func() *opentype.Font { return must(opentype.Parse(assets.FontRegular)) })
	bold    = sync.OnceValue(func() *opentype.Font { return must(opentype.Parse(assets.FontBold)) })
)

// must is for the built-in fonts, which cannot fail to load.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Font is the built-in typeface at one size, with the glyphs drawn so far. Only one goroutine may use it.
type Font struct {
	face      font.Face
	capHeight int
	ascii     [utf8.RuneSelf]*glyph
	others    map[rune]*glyph
}

type glyph struct {
	char    rune
	advance fixed.Int26_6
	masks   [phases]*mask
}

type mask struct {
	area  image.Rectangle // from the pen, on the baseline
	cover []uint8
}

// NewFont returns the typeface at a size in pixels.
func NewFont(size float64, heavy bool) *Font {
	typeface := regular
	if heavy {
		typeface = bold
	}
	face := must(opentype.NewFace(typeface(), &opentype.FaceOptions{Size: size, DPI: 72}))
	return &Font{face: face, capHeight: int(math.Round(size * 0.727)), others: map[rune]*glyph{}}
}

func (f *Font) glyph(char rune) *glyph {
	if char < utf8.RuneSelf && f.ascii[char] != nil {
		return f.ascii[char]
	}
	g := f.others[char]
	if g == nil {
		advance, _ := f.face.GlyphAdvance(char)
		g = &glyph{char: char, advance: advance}
		f.others[char] = g
		if char < utf8.RuneSelf {
			f.ascii[char] = g
		}
	}
	return g
}

func (f *Font) mask(g *glyph, phase int) *mask {
	if g.masks[phase] == nil {
		area, drawn, origin, _, _ := f.face.Glyph(fixed.Point26_6{X: fixed.Int26_6(phase * 64 / phases)}, g.char)
		m := &mask{}
		if alpha, ok := drawn.(*image.Alpha); ok {
			m.area, m.cover = area, make([]uint8, 0, area.Dx()*area.Dy())
			for y := range area.Dy() {
				m.cover = append(m.cover, alpha.Pix[alpha.PixOffset(origin.X, origin.Y+y):][:area.Dx()]...)
			}
		}
		g.masks[phase] = m
	}
	return g.masks[phase]
}

// Width returns the width of text in pixels.
func (f *Font) Width(text []byte) int {
	var width fixed.Int26_6
	for len(text) > 0 {
		char, size := utf8.DecodeRune(text)
		width, text = width+f.glyph(char).advance, text[size:]
	}
	return width.Ceil()
}

// Text draws text from x, with its capitals centred on middle, and returns where it ends.
func (c *Canvas) Text(f *Font, text []byte, x, middle int, color Color) int {
	pen, baseline := fixed.I(x), middle+(f.capHeight+1)/2
	for len(text) > 0 {
		char, size := utf8.DecodeRune(text)
		g := f.glyph(char)
		c.stamp(f.mask(g, int(pen&63)*phases/64), pen.Floor(), baseline, color)
		pen, text = pen+g.advance, text[size:]
	}
	return pen.Ceil()
}

func (c *Canvas) stamp(m *mask, x, y int, color Color) {
	x, y = x+m.area.Min.X, y+m.area.Min.Y
	width, ink := m.area.Dx(), color.spread()
	left, top, right, bottom := c.clipped(x, y, x+width, y+m.area.Dy())
	for row := top; row < bottom && left < right; row++ {
		pixels := c.pixels[row*c.width+left : row*c.width+right]
		for i, cover := range m.cover[(row-y)*width+left-x:][:len(pixels)] {
			pixels[i] = pixels[i].mix(ink, uint64(cover)+uint64(cover>>7))
		}
	}
}
