package raster

import (
	"math"
	"slices"
)

// band is a shape with one run of rows in each column from left up to right.
type band struct {
	tops, bottoms []int
	left, right   int
}

// Stretch extends the band, rightward, by the space between two lines that both run
// from x0 to x1: one from a0 to a1, the other from b0 to b1. With a NaN it adds nothing.
func (c *Canvas) Stretch(x0, x1, a0, a1, b0, b1 float64) {
	left, right := max(Pixel(x0), c.clip.Min.X), min(Pixel(x1), c.clip.Max.X)
	if left >= right || math.IsNaN(x0+a0+a1+b0+b1) {
		return
	}
	band := &c.band
	if len(band.tops) < c.width {
		band.tops, band.bottoms = make([]int, c.width), make([]int, c.width)
	}
	if band.left == band.right {
		band.left, band.right = left, left
	}
	for ; band.right < left; band.right++ { // a gap
		band.tops[band.right], band.bottoms[band.right] = 0, 0
	}
	slopeA, slopeB := (a1-a0)/(x1-x0), (b1-b0)/(x1-x0)
	for ; band.right < right; band.right++ {
		run := float64(band.right) + 0.5 - x0
		a, b := Pixel(a0+slopeA*run+0.5), Pixel(b0+slopeB*run+0.5)
		band.tops[band.right], band.bottoms[band.right] = max(min(a, b), c.clip.Min.Y), min(max(a, b), c.clip.Max.Y)
	}
}

// TintBand tints the band and starts a new one.
func (c *Canvas) TintBand(color Color, strength Strength) {
	if band := &c.band; band.left < band.right {
		c.tintColumns(band.left, band.right, 0, 0, color, strength)
		band.right = band.left
	}
}

// tintColumns tints what the columns share, beyond the rows that are done, and then each half of them.
// Rows are far quicker than columns, so this leaves only the fringes to be done column by column.
func (c *Canvas) tintColumns(left, right, doneTop, doneBottom int, color Color, strength Strength) {
	if top, bottom := slices.Max(c.band.tops[left:right]), slices.Min(c.band.bottoms[left:right]); top < bottom {
		if doneTop == doneBottom {
			doneTop, doneBottom = top, top
		}
		c.Tint(left, top, right, doneTop, color, strength)
		c.Tint(left, doneBottom, right, bottom, color, strength)
		doneTop, doneBottom = top, bottom
	}
	if right-left > 1 {
		// Halves of whole fours suit Tint.
		middle := left + max((right-left)/2&^3, min(4, (right-left)/2))
		c.tintColumns(left, middle, doneTop, doneBottom, color, strength)
		c.tintColumns(middle, right, doneTop, doneBottom, color, strength)
	}
}
