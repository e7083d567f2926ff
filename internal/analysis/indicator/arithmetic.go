package indicator

// subtract sets dst to a - b.
func subtract(dst, a, b []float64) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] = a[i] - b[i]
	}
}

// bands sets upper and lower to a multiple of width on either side of basis.
func bands(upper, lower, basis, width []float64, multiplier float64) {
	upper, lower, width = upper[:len(basis)], lower[:len(basis)], width[:len(basis)]
	for i, middle := range basis {
		offset := multiplier * width[i]
		upper[i], lower[i] = middle+offset, middle-offset
	}
}

// ratio returns a / b, or fallback if b is zero.
func ratio(a, b, fallback float64) float64 {
	if b == 0 {
		return fallback
	}
	return a / b
}
