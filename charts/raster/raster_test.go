package raster

import (
	"image"
	"math"
	"testing"

	"pgregory.net/rapid"

	_ "wick/internal/seeded"
)

var black, white = RGB(0x000000), RGB(0xffffff)

func blank(width, height int) *Canvas {
	var c Canvas
	c.Resize(width, height)
	c.Fill(0, 0, width, height, black)
	return &c
}

func TestNothingIsDrawnOutsideTheClip(t *testing.T) {
	font := NewFont(14, false)
	coordinate := rapid.OneOf(rapid.Float64Range(-20, 60), rapid.SampledFrom([]float64{math.NaN(), math.Inf(1), -1e300, 1e12}))
	rapid.Check(t, func(t *rapid.T) {
		c, clip := blank(41, 37), image.Rect(7, 5, 30, 29)
		c.Clip(clip)
		for range 10 {
			a, b := Point{coordinate.Draw(t, "x"), coordinate.Draw(t, "y")}, Point{coordinate.Draw(t, "x"), coordinate.Draw(t, "y")}
			left, top, right, bottom := Pixel(a.X), Pixel(a.Y), Pixel(b.X), Pixel(b.Y)
			c.Line(a, b, Pen{white, rapid.Float64Range(1, 8).Draw(t, "width"), rapid.IntRange(0, 4).Draw(t, "dash")})
			c.Disc(a, 5, white)
			c.Tint(left, top, right, bottom, white, Eighth)
			c.Rule(left, top, right, bottom, white, rapid.IntRange(0, 4).Draw(t, "dash"))
			c.Stretch(a.X, b.X, a.Y, b.Y, b.Y, a.X)
			c.TintBand(white, Half)
			c.Text(font, []byte("Wg € \xff 漢"), left, top, white)
		}
		for i, pixel := range c.pixels {
			if at := image.Pt(i%41, i/41); !at.In(clip) && pixel != black || pixel.NRGBA().A != 0xff {
				t.Fatalf("pixel %v is %v", at, pixel.NRGBA())
			}
		}
	})
}

func TestALineLaysDownInkInProportionToItsArea(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c, width := blank(200, 200), rapid.Float64Range(1, 4).Draw(t, "width")
		sin, cos := math.Sincos(rapid.Float64Range(0, 2*math.Pi).Draw(t, "angle"))
		c.Line(Point{100, 100}, Point{100 + 80*cos, 100 + 80*sin}, Pen{Color: white, Width: width})
		ink := 0.0
		for _, pixel := range c.pixels {
			ink += float64(pixel.NRGBA().G) / 255
		}
		if math.Abs(ink/(80*width)-1) > 0.05 {
			t.Fatalf("%v pixels of ink, want %v", ink, 80*width)
		}
	})
}

func TestABandTintsEachOfItsPixelsOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c, want := blank(50, 40), blank(50, 40)
		for x := range 50 {
			if top, bottom := rapid.IntRange(0, 40).Draw(t, "top"), rapid.IntRange(20, 40).Draw(t, "bottom"); top < 38 {
				c.Stretch(float64(x), float64(x+1), float64(top), float64(top), float64(bottom), float64(bottom))
				want.Fill(x, min(top, bottom), x+1, max(top, bottom), RGB(0x3f3f3f))
			}
		}
		c.TintBand(white, Quarter)
		for i := range c.pixels {
			if c.pixels[i] != want.pixels[i] {
				t.Fatalf("pixel %d, %d is %v", i%50, i/50, c.pixels[i].NRGBA())
			}
		}
	})
}
