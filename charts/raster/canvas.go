// Package raster draws rectangles, lines and text into an RGBA image without
// allocating. General vector libraries take longer for one indicator line than
// this takes for a whole chart.
package raster

import (
	"encoding/binary"
	"image"
	"image/color"
	"unsafe"
)

// Color is an opaque pixel as it lies in memory.
type Color uint32

// RGB returns the colour 0xrrggbb.
func RGB(hex uint32) Color {
	return Color(binary.NativeEndian.Uint32([]byte{byte(hex >> 16), byte(hex >> 8), byte(hex), 0xff}))
}

// NRGBA returns the colour for other libraries.
func (c Color) NRGBA() color.NRGBA {
	var b [4]byte
	binary.NativeEndian.PutUint32(b[:], uint32(c))
	return color.NRGBA{b[0], b[1], b[2], b[3]}
}

// Light reports whether dark text reads better on the colour than light text.
func (c Color) Light() bool {
	rgb := c.NRGBA()
	return 299*int(rgb.R)+587*int(rgb.G)+114*int(rgb.B) > 135_000
}

// Opaque is the alpha that covers completely.
const Opaque = 256

// Mix returns c with over laid on it at an alpha from 0 to Opaque.
func (c Color) Mix(over Color, alpha uint32) Color {
	return c.mix(over.spread(), uint64(alpha))
}

const lanes = 0x00ff00ff00ff00ff

// spread gives each channel 16 bits, so that one multiplication serves all four.
func (c Color) spread() uint64 { return (uint64(c) | uint64(c)<<24) & lanes }

func (c Color) mix(spread, alpha uint64) Color {
	under := c.spread()
	mixed := (under<<8 + (spread-under)*alpha) >> 8 & lanes
	return Color(mixed | mixed>>24)
}

// Canvas is an image with a clip. Its zero value is empty.
type Canvas struct {
	image  image.RGBA
	pixels []Color
	width  int
	clip   image.Rectangle
	band   band
}

// Resize sets the size and clears the clip. The content is undefined afterwards.
func (c *Canvas) Resize(width, height int) {
	if size := width * height; size > cap(c.pixels) || size < cap(c.pixels)/4 {
		c.pixels = make([]Color, size)
	}
	c.pixels, c.width, c.clip = c.pixels[:width*height], width, image.Rect(0, 0, width, height)
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(c.pixels))), 4*len(c.pixels))
	c.image = image.RGBA{Pix: bytes, Stride: 4 * width, Rect: c.clip}
}

// Image returns the pixels, which the next drawing overwrites.
func (c *Canvas) Image() *image.RGBA { return &c.image }

// Clip limits all drawing to an area.
func (c *Canvas) Clip(area image.Rectangle) { c.clip = area.Intersect(c.image.Rect) }

func (c *Canvas) clipped(left, top, right, bottom int) (int, int, int, int) {
	return max(left, c.clip.Min.X), max(top, c.clip.Min.Y), min(right, c.clip.Max.X), min(bottom, c.clip.Max.Y)
}

// Fill paints the pixels from left and top up to right and bottom.
func (c *Canvas) Fill(left, top, right, bottom int, color Color) {
	left, top, right, bottom = c.clipped(left, top, right, bottom)
	if left >= right || top >= bottom {
		return
	}
	stride, width := c.width, right-left
	area := c.pixels[top*stride+left : (bottom-1)*stride+right]
	switch {
	case width == 1:
		for at := 0; at < len(area); at += stride {
			area[at] = color
		}
	case width >= 4 && width <= 8: // a candle's body: two overlapping stores a row
		four := [4]Color{color, color, color, color}
		for at := 0; at < len(area); at += stride {
			row := area[at : at+width]
			*(*[4]Color)(row), *(*[4]Color)(row[width-4:]) = four, four
		}
	default:
		first := area[:width]
		for i := range first {
			first[i] = color
		}
		for at := stride; at < len(area); at += stride {
			copy(area[at:at+width], first)
		}
	}
}

// Repeat copies the whole row y into the rows below it, up to bottom. It is the quickest way to clear.
func (c *Canvas) Repeat(y, bottom int) {
	if bottom = min(bottom, c.image.Rect.Max.Y); y < 0 || y >= bottom {
		return
	}
	row := c.pixels[y*c.width:][:c.width]
	for y++; y < bottom; y++ {
		copy(c.pixels[y*c.width:], row)
	}
}

// Strength is how much of its colour a tint lays on. Each is half the one before, so tinting needs no multiplication.
type Strength uint

// The strengths of a tint.
const (
	Half Strength = 1 + iota
	Quarter
	Eighth
	Sixteenth
)

// Tint lays a colour over a rectangle.
func (c *Canvas) Tint(left, top, right, bottom int, color Color, strength Strength) {
	left, top, right, bottom = c.clipped(left, top, right, bottom)
	if left >= right || top >= bottom {
		return
	}
	// Two pixels at once: each channel gives up its share, and gains the colour's.
	shift := strength & 7
	channels := uint64(0xff>>shift) * 0x0101010101010101
	share := (uint64(color)<<32 | uint64(color)) >> shift & channels
	pixels, width := c.pixels, right-left
	for at := top*c.width + left; top < bottom; top, at = top+1, at+c.width {
		row := pixels[at : at+width]
		for pairs := unsafe.Slice((*uint64)(unsafe.Pointer(unsafe.SliceData(row))), width/2); len(pairs) >= 2; pairs = pairs[2:] {
			pairs[0] += share - pairs[0]>>shift&channels
			pairs[1] += share - pairs[1]>>shift&channels
		}
		for i := width &^ 3; i < width; i++ {
			row[i] += Color(share) - row[i]>>shift&Color(channels)
		}
	}
}

// Rule draws a sharp horizontal or vertical line that fills the rectangle, dashed if dash is above 0.
func (c *Canvas) Rule(left, top, right, bottom int, color Color, dash int) {
	if dash == 0 {
		c.Fill(left, top, right, bottom, color)
		return
	}
	horizontal := right-left > bottom-top
	left, top, right, bottom = c.clipped(left, top, right, bottom)
	if left >= right || top >= bottom {
		return
	}
	period := dash + max(dash*2/3, 2)
	length, along, thickness, across := right-left, 1, bottom-top, c.width
	if !horizontal {
		length, along, thickness, across = thickness, across, length, along
	}
	for layer := range thickness {
		origin := top*c.width + left + layer*across
		for start := 0; start < length; start += period {
			for i := start; i < min(start+dash, length); i++ {
				c.pixels[origin+i*along] = color
			}
		}
	}
}
