package raster

import (
	"cmp"
	"math"
)

// Point is a position in pixels. The centre of the first pixel is (0.5, 0.5).
type Point struct{ X, Y float64 }

// Pen says how a line is drawn. Dash is the length of a dash, or 0 for a solid line.
type Pen struct {
	Color Color
	Width float64
	Dash  int
}

// Line draws a smooth line. Its ends may lie anywhere; with a NaN it draws nothing.
func (c *Canvas) Line(from, to Point, pen Pen) {
	from, to, visible := c.trim(from, to, pen.Width+1)
	if !visible {
		return
	}
	// Walk along the longer axis, and cover a span of the other at each step.
	along, across, reach := 1, c.width, 0.0
	first, end, low, high := c.clip.Min.X, c.clip.Max.X, c.clip.Min.Y, c.clip.Max.Y
	if math.Abs(to.Y-from.Y) > math.Abs(to.X-from.X) {
		from, to, reach = Point{from.Y, from.X}, Point{to.Y, to.X}, 0.5 // or a gap shows where it meets a shallow line
		along, across, first, end, low, high = across, along, low, high, first, end
	}
	if from.X > to.X {
		from, to = to, from
	}
	first, end = max(first, int(math.Ceil(from.X-reach-0.5))), min(end, int(math.Ceil(to.X+reach-0.5)))
	if first >= end {
		return
	}
	slope := (to.Y - from.Y) / (to.X - from.X)
	thickness, step := int(pen.Width*math.Sqrt(1+slope*slope)*one), int(slope*one)
	edge := int((from.Y+slope*(float64(first)+0.5-from.X))*one) - thickness/2
	for i, dash := first, cmp.Or(pen.Dash, end-first); i < end; i, edge = i+2*dash, edge+2*dash*step {
		c.spans(i*along, min(dash, end-i), along, across, edge, step, thickness, low*one, high*one, pen.Color.spread())
	}
}

// one is a pixel in fixed point.
const one = 1 << 16

// spans covers count runs of pixels across a line, each from an edge that moves by step.
func (c *Canvas) spans(origin, count, along, across, edge, step, thickness, low, high int, color uint64) {
	for pixels := c.pixels; count > 0; count, origin, edge = count-1, origin+along, edge+step {
		top, bottom := max(edge, low), min(edge+thickness, high)
		for at := origin + top>>16*across; top < bottom; at += across {
			next := min(top|(one-1)+1, bottom)
			pixels[at] = pixels[at].mix(color, uint64(next-top)>>8)
			top = next
		}
	}
}

// trim cuts a line to the clip and a margin around it.
func (c *Canvas) trim(from, to Point, margin float64) (Point, Point, bool) {
	left, right := float64(c.clip.Min.X)-margin, float64(c.clip.Max.X)+margin
	top, bottom := float64(c.clip.Min.Y)-margin, float64(c.clip.Max.Y)+margin
	if from.X >= left && from.X <= right && to.X >= left && to.X <= right && from.Y >= top && from.Y <= bottom && to.Y >= top && to.Y <= bottom {
		return from, to, true
	}
	dx, dy := to.X-from.X, to.Y-from.Y
	enter, leave := 0.0, 1.0
	for _, side := range [4][2]float64{{-dx, from.X - left}, {dx, right - from.X}, {-dy, from.Y - top}, {dy, bottom - from.Y}} {
		switch toward, room := side[0], side[1]; {
		case toward < 0:
			enter = max(enter, room/toward)
		case toward > 0:
			leave = min(leave, room/toward)
		case !(room >= 0) || math.IsNaN(toward):
			return from, to, false
		}
	}
	return Point{from.X + enter*dx, from.Y + enter*dy}, Point{from.X + leave*dx, from.Y + leave*dy}, enter < leave
}

// Disc draws a smooth filled circle.
func (c *Canvas) Disc(centre Point, radius float64, color Color) {
	left, top, right, bottom := c.clipped(Pixel(centre.X-radius)-1, Pixel(centre.Y-radius)-1, Pixel(centre.X+radius)+2, Pixel(centre.Y+radius)+2)
	for y := top; y < bottom; y++ {
		for x := left; x < right; x++ {
			dx, dy := float64(x)+0.5-centre.X, float64(y)+0.5-centre.Y
			if cover := radius + 0.5 - math.Sqrt(dx*dx+dy*dy); cover > 0 {
				pixel := &c.pixels[y*c.width+x]
				*pixel = pixel.Mix(color, uint32(min(cover, 1)*Opaque))
			}
		}
	}
}

// Pixel returns the pixel that holds a coordinate. Far and undefined ones land well outside any image.
func Pixel(coordinate float64) int {
	const far = 1 << 24
	if !(coordinate > -far) {
		return -far
	}
	if coordinate > far {
		return far
	}
	return int(coordinate+far) - far
}
