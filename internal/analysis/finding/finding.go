// Package finding reads swings, levels, patterns and signals from a series, so that neither
// the trader nor a model has to guess at them.
//
// Only closed bars are read, and a finding uses none later than its KnownAt. It therefore never
// changes as bars arrive, except that levels and trend lines gain touches and are retired.
// Distances are measured in average true ranges (ATR), so the rules suit any price and interval.
package finding

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// The values of Finding.Bias.
const (
	Bullish = "bullish"
	Bearish = "bearish"
	Neutral = "neutral"
)

// Point is a place on the chart. Time is a bar's start, in Unix milliseconds.
type Point struct {
	Time  int64
	Price float64
}

// Finding is something seen in the bars. Its prices are not rounded to the instrument's digits.
type Finding struct {
	// Kind is for programs and Label for people: "double_top", "Double top".
	Kind, Label string
	Bias        string
	// From and To are its first and last bars. It could first be known at the close of bar KnownAt.
	From, To, KnownAt int64
	// Points is its outline, oldest first.
	Points []Point
	// Level is a price level or a neckline, or else NaN.
	Level float64
	// Touches counts the swings on a level or trend line.
	Touches int
	// Entry, Stop and Target are the trade that it suggests. Without one, all are NaN.
	Entry, Stop, Target float64
	Note                string
}

// ID identifies a finding among those of its series, and stays the same as bars arrive.
func (f Finding) ID() string {
	kind := f.Kind
	if kind == support || kind == resistance {
		// A level changes its role when the price crosses it.
		kind = "level"
	}
	return fmt.Sprintf("%s-%d-%d", kind, f.From/1000, f.KnownAt/1000)
}

// plan sets the trade, unless the price is already past its stop or target, or either is beyond zero.
func (f *Finding) plan(s side, entry, stop, target float64) {
	if s.past(entry, stop) > 0 && s.past(target, entry) > 0 && math.Signbit(stop) == math.Signbit(target) {
		f.Entry, f.Stop, f.Target = entry, stop, target
	}
}

func oldestFirst(findings []Finding) []Finding {
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(a.KnownAt, b.KnownAt) })
	return findings
}

// strongestFirst sorts by touches, and then by the latest touch.
func strongestFirst(findings []Finding) []Finding {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(b.Touches, a.Touches), cmp.Compare(b.To, a.To))
	})
	return findings
}

// side lets one rule serve for a shape and for its mirror image.
type side float64

const (
	up   side = 1
	down side = -1
)

// past returns how far a lies beyond b, in the direction of s.
func (s side) past(a, b float64) float64 { return float64(s) * (a - b) }

// move returns price moved by distance in the direction of s.
func (s side) move(price, distance float64) float64 { return price + float64(s)*distance }

func (s side) pick(ifUp, ifDown string) string {
	if s == up {
		return ifUp
	}
	return ifDown
}

func (s side) bias() string { return s.pick(Bullish, Bearish) }
