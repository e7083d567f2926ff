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
		for {
			tolerance := exact
			// In a file full of computed prices the close look is not worth its time.
			if computed > 1000 {
				tolerance = rough
			}
			if prices = skipWhole(prices, scale, tolerance); len(prices) == 0 {
				break
			}
			price := prices[0]
			prices = prices[1:]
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

func skipWhole(prices []float64, scale, tolerance float64) []float64 {
	for i, price := range prices {
		if !whole(price*scale, tolerance) {
			return prices[i:]
		}
	}
	return nil
}

func digitsFor(price float64, atLeast int, tolerance float64) int {
	digits := atLeast
	for digits < maxDigits && !whole(price*math.Pow10(digits), tolerance) {
		digits++
	}
	return digits
}

func whole(value, tolerance float64) bool {
	// A float this large has no decimals, so adding it rounds. math.RoundToEven takes twice as long.
	const shift = 1 << 52
	size := math.Abs(value)
	return math.Abs(size+shift-shift-size) <= size*tolerance
}
