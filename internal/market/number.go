package market

import (
	"math"
	"strconv"
	"strings"
)

// Number is a figure in JSON or CSV. It never has an exponent, so a price of
// 0.00000812 stays whole, and a missing value is null or empty.
type Number float64

// Append adds the figure at full precision, or nothing if it is missing.
func (n Number) Append(text []byte) []byte {
	if n.missing() {
		return text
	}
	return strconv.AppendFloat(text, float64(n), 'f', -1, 64)
}

func (n Number) String() string { return string(n.Append(nil)) }

// MarshalJSON implements json.Marshaler.
func (n Number) MarshalJSON() ([]byte, error) {
	if n.missing() {
		return []byte("null"), nil
	}
	return n.Append(nil), nil
}

func (n Number) missing() bool { return math.IsNaN(float64(n)) || math.IsInf(float64(n), 0) }

// Decimals returns how many digits follow the point when the figure is written in full.
func (n Number) Decimals() int {
	_, fraction, _ := strings.Cut(n.String(), ".")
	return len(fraction)
}
