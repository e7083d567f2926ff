package indicator

import "math"

// bands sets upper and lower to a multiple of width on either side of basis.
func bands(upper, lower, basis, width []float64, multiplier float64) {
	upper, lower, width = upper[:len(basis)], lower[:len(basis)], width[:len(basis)]
	for i, middle := range basis {
		offset := multiplier * width[i]
		upper[i], lower[i] = middle+offset, middle-offset
	}
}

// tiny is where an exponential average of zeros starts to lose its digits. It never reaches zero itself.
const tiny = 1e-290

// ratio returns a / b, or fallback if b, which must not be negative, is as good as zero.
func ratio(a, b, fallback float64) float64 {
	if b < tiny {
		return fallback
	}
	return a / b
}

// percentChange returns the move from one value to another, which is a gap from zero.
// A rise is positive even between negative prices.
func percentChange(from, to float64) float64 { return 100 * ratio(to-from, math.Abs(from), gap) }

// midpoint sets dst halfway between a and b.
func midpoint(dst, a, b []float64) {
	for i := range dst {
		dst[i] = (a[i] + b[i]) / 2
	}
}
