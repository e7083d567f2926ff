package feed

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"

	"wick/internal/market"
)

// Figure is a number in a venue's JSON, quoted or not. One that is absent, null
// or empty is not Known, so that it cannot pass for a price of zero.
type Figure struct {
	Value float64
	Known bool
}

// UnmarshalJSON implements json.Unmarshaler.
func (f *Figure) UnmarshalJSON(text []byte) error {
	text = bytes.Trim(text, `"`)
	if len(text) == 0 || string(text) == "null" {
		*f = Figure{}
		return nil
	}
	value, err := strconv.ParseFloat(string(text), 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return fmt.Errorf("%.20q is not a number", text)
	}
	*f = Figure{value, true}
	return nil
}

// Float returns the value, or NaN if it is not known.
func (f Figure) Float() float64 {
	if !f.Known {
		return math.NaN()
	}
	return f.Value
}

// AnyMissing reports whether any figure is not known.
func AnyMissing(figures ...Figure) bool {
	return slices.ContainsFunc(figures, func(f Figure) bool { return !f.Known })
}

// BarOf makes a bar of a venue's figures, with NaN for those that are not known.
func BarOf(start int64, open, high, low, last, volume Figure) market.Bar {
	return market.Bar{Time: start, Open: open.Float(), High: high.Float(), Low: low.Float(), Close: last.Float(), Volume: volume.Float()}
}
