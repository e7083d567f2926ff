package pricefile

import (
	"math"

	"wick/internal/market"
)

const (
	maxDigits = 18
	// exact allows for the error of a float64, and rough for showing six significant figures.
	exact, rough = 1e-15, 5e-6
)

// findDigits returns the decimals that show every price whole. A price of more than eleven
// significant figures was computed, not quoted, and is shown to six with at least two decimals.
func findDigits(bars *market.Bars) int {
	digits, scale, computed := 0, 1.0, 0
	for _, prices := range [][]float64{bars.Close, bars.Open, bars.High, bars.Low} {
		for _, price := range prices {
			// In a file full of computed prices the close look is not worth its time.
			if whole(price*scale, exact) || (computed > 1000 && whole(price*scale, rough)) {
				continue
			}
			needed := digitsFor(price, digits, exact)
			if math.Abs(price)*math.Pow10(needed) > 1e11 {
				computed++
				needed = digitsFor(price, max(digits, 2), rough)
			}
			digits, scale = needed, math.Pow10(needed)
		}
	}
	return digits
}

func digitsFor(price float64, atLeast int, tolerance float64) int {
	digits := atLeast
	for digits < maxDigits && !whole(price*math.Pow10(digits), tolerance) {
		digits++
	}
	return digits
}

func whole(value, tolerance float64) bool {
	return math.Abs(value-math.RoundToEven(value)) <= math.Abs(value)*tolerance
}
