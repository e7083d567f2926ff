package raster

import "math"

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
	along, across := 1, c.width
	first, end, low, high := c.clip.Min.X, c.clip.Max.X, c.clip.Min.Y, c.clip.Max.Y
	if math.Abs(to.Y-from.Y) > math.Abs(to.X-from.X) {
		from, to = Point{from.Y, from.X}, Point{to.Y, to.X}
		along, across, first, end, low, high = across, along, low, high, first, end
	}
	if from.X > to.X {
		from, to = to, from
	}
	first, end = max(first, int(math.Ceil(from.X-0.5))), min(end, int(math.Ceil(to.X-0.5)))
	if first >= end {
		return
	}
	const one = 1 << 16
	slope := (to.Y - from.Y) / (to.X - from.X)
	thickness, step := int(pen.Width*math.Sqrt(1+slope*slope)*one), int(slope*one)
	edge := int((from.Y+slope*(float64(first)+0.5-from.X))*one) - thickness/2
	pixels, color := c.pixels, pen.Color
	for i := first; i < end; i, edge = i+1, edge+step {
		top, bottom := max(edge, low*one), min(edge+thickness, high*one)
		if pen.Dash > 0 && (i-first)/pen.Dash&1 == 1 {
			continue
		}
		for at := i*along + top>>16*across; top < bottom; at += across {
			next := min(top|(one-1)+1, bottom)
			pixels[at] = pixels[at].Mix(color, uint32(next-top)>>8)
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

// Band tints the space between two lines that both run from x0 to x1: one from a0 to a1, the other from b0 to b1.
func (c *Canvas) Band(x0, x1, a0, a1, b0, b1 float64, color Color, alpha uint32) {
	if !(x1 > x0) || math.IsNaN(a0+a1+b0+b1) {
		return
	}
	const strip = 32
	var tops, bottoms [strip]int
	end, slopeA, slopeB := min(Pixel(x1), c.clip.Max.X), (a1-a0)/(x1-x0), (b1-b0)/(x1-x0)
	for left := max(Pixel(x0), c.clip.Min.X); left < end; left += strip {
		// Rows are far quicker than columns, so tint the rectangle that a strip's columns share, then its fringes.
		width, coreTop, coreBottom := min(strip, end-left), c.clip.Min.Y, c.clip.Max.Y
		for i := range width {
			run := float64(left+i) + 0.5 - x0
			a, b := Pixel(a0+slopeA*run+0.5), Pixel(b0+slopeB*run+0.5)
			tops[i], bottoms[i] = max(min(a, b), c.clip.Min.Y), min(max(a, b), c.clip.Max.Y)
			coreTop, coreBottom = max(coreTop, tops[i]), min(coreBottom, bottoms[i])
		}
		coreBottom = max(coreBottom, coreTop)
		c.Tint(left, coreTop, left+width, coreBottom, color, alpha)
		for i := range width {
			c.tintColumn(left+i, tops[i], min(coreTop, bottoms[i]), color, alpha)
			c.tintColumn(left+i, max(coreBottom, tops[i]), bottoms[i], color, alpha)
		}
	}
}

func (c *Canvas) tintColumn(x, top, bottom int, color Color, alpha uint32) {
	for at := top*c.width + x; top < bottom; top, at = top+1, at+c.width {
		c.pixels[at] = c.pixels[at].Mix(color, alpha)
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
