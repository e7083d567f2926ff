package cell

import (
	"math"
	"math/bits"
	"strconv"
	"strings"
)

const (
	// mostDigits is how many decimal digits always fit a uint64.
	mostDigits = 19
	// mostExact ends the whole numbers that a float64 holds exactly.
	mostExact = 1 << 53
)

var powersOfTen = [mostDigits + 1]uint64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// digitRun reads the digits at the start of text. The value is meaningless past 18 of them.
func digitRun(text []byte) (value, length int) {
	number, length := addDigits(0, text)
	return int(number), length
}

func addDigits(number uint64, text []byte) (uint64, int) {
	for at, c := range text {
		if !isDigit(c) {
			return number, at
		}
		number = number*10 + uint64(c-'0')
	}
	return number, len(text)
}

// Whole reports whether a cell is nothing but digits.
func Whole(text []byte) bool {
	_, length := digitRun(text)
	return length > 0 && length == len(text)
}

// leadingNumber reads digits with at most one decimal mark from the start of
// text, and returns how many bytes they take. Nearly every cell is such a number.
func leadingNumber(text []byte, mark byte) (value float64, size int) {
	mantissa, digits := addDigits(0, text)
	size, decimals := digits, 0
	if size < len(text) && text[size] == mark {
		mantissa, decimals = addDigits(mantissa, text[size+1:])
		digits += decimals
		size = digits + 1
	}
	switch {
	case digits == 0:
		return 0, 0
	case digits > mostDigits:
		return veryLongNumber(text[:size])
	}
	return scaled(mantissa, decimals), size
}

// scaled returns the float nearest to a whole number with so many of its digits as decimals.
func scaled(mantissa uint64, decimals int) float64 {
	if mantissa > mostExact {
		return divide(mantissa, decimals)
	}
	// Both operands are exact, so the quotient is correctly rounded.
	return float64(int64(mantissa)) / exactPowers[decimals]
}

var exactPowers = func() (powers [mostDigits + 1]float64) {
	for i, power := range powersOfTen {
		powers[i] = float64(power)
	}
	return powers
}()

// divide is scaled for the 17 digits that programs print and a float cannot hold.
func divide(a uint64, decimals int) float64 {
	b := powersOfTen[decimals]
	aShift, bShift := bits.LeadingZeros64(a), bits.LeadingZeros64(b)
	a, b = a<<aShift, b<<bShift
	quotient, remainder := bits.Div64(a>>2, a<<62, b)
	// The lowest bit, far below those that a float keeps, marks a remainder so that it is not rounded as a tie.
	quotient |= min(remainder, 1)
	// The factor is a power of two, which math.Ldexp takes far longer to apply.
	return float64(int64(quotient)) * math.Float64frombits(uint64(1023+bShift-aShift-62)<<52)
}

func veryLongNumber(text []byte) (float64, int) {
	value, err := strconv.ParseFloat(strings.Replace(string(text), ",", ".", 1), 64)
	if err != nil {
		return 0, 0
	}
	return value, len(text)
}
