package charts

import (
	"cmp"
	"slices"

	"wick/internal/market"
)

// Point anchors a drawing to a time, in Unix milliseconds, and a price.
type Point struct {
	Time  int64   `json:"time"`
	Price float64 `json:"price"`
}

// Drawing belongs to a symbol, and shows on all its charts and intervals.
type Drawing struct {
	ID     string        `json:"id"`
	Symbol market.Symbol `json:"symbol"`
	Kind   Kind          `json:"kind"`
	Points []Point       `json:"points"`
	Label  string        `json:"label,omitempty"`
	Color  Color         `json:"color,omitempty"`
	// Width is the line's width from 1 to 4, or 0 for the thinnest.
	Width  int  `json:"width,omitempty"`
	Dashed bool `json:"dashed,omitempty"`
	Locked bool `json:"locked,omitempty"`
	Hidden bool `json:"hidden,omitempty"`
	// Agent names who drew it, or is "" for the trader.
	Agent string `json:"agent,omitempty"`
	// Finding is the id of the analysis finding that it shows, if any.
	Finding string `json:"finding,omitempty"`
}

// Author returns who drew it.
func (d Drawing) Author() string { return cmp.Or(d.Agent, "you") }

// Name returns its label, or else its kind.
func (d Drawing) Name() string { return cmp.Or(d.Label, Title(d.Kind)) }

// Kind is a drawing's shape.
type Kind string

// The kinds of drawing.
const (
	TrendLine      Kind = "trend_line"
	Ray            Kind = "ray"
	HorizontalLine Kind = "horizontal_line"
	VerticalLine   Kind = "vertical_line"
	Rectangle      Kind = "rectangle"
	// Channel runs from the first point to the second, with a parallel through the third.
	Channel        Kind = "channel"
	FibRetracement Kind = "fib_retracement"
	// FibExtension projects the move between the first two points from the third.
	FibExtension Kind = "fib_extension"
	Arrow        Kind = "arrow"
	Text         Kind = "text"
	Ruler        Kind = "ruler"
	// Position has an entry, a stop and a target. It is long when the target is above the entry.
	Position Kind = "position"
	// Path outlines a pattern through any number of points.
	Path Kind = "path"
)

// Kinds lists the kinds that are drawn by hand.
var Kinds = []Kind{TrendLine, Ray, HorizontalLine, VerticalLine, Rectangle, Channel, FibRetracement, FibExtension, Arrow, Text, Ruler, Position}

// Points returns how many points a kind takes; for a path, at least how many.
func (k Kind) Points() int {
	switch k {
	case HorizontalLine, VerticalLine, Text:
		return 1
	case Channel, FibExtension, Position:
		return 3
	}
	return 2
}

// Level is one price of a Fibonacci drawing.
type Level struct{ Ratio, Price float64 }

var (
	retracementRatios = []float64{0, 0.236, 0.382, 0.5, 0.618, 0.786, 1}
	extensionRatios   = []float64{0, 0.382, 0.618, 1, 1.272, 1.618, 2.618}
)

// AppendLevels adds the levels of a Fibonacci drawing; other kinds have none.
func (d *Drawing) AppendLevels(levels []Level) []Level {
	switch d.Kind {
	case FibRetracement:
		for _, ratio := range retracementRatios {
			levels = append(levels, Level{ratio, d.Points[1].Price + ratio*(d.Points[0].Price-d.Points[1].Price)})
		}
	case FibExtension:
		for _, ratio := range extensionRatios {
			levels = append(levels, Level{ratio, d.Points[2].Price + ratio*(d.Points[1].Price-d.Points[0].Price)})
		}
	}
	return levels
}

// RewardToRisk returns a position's distance to its target over the distance to its stop.
func (d *Drawing) RewardToRisk() float64 {
	entry, stop, target := d.Points[0].Price, d.Points[1].Price, d.Points[2].Price
	return (target - entry) / (entry - stop)
}

// Span returns the earliest and latest time of its points.
func (d *Drawing) Span() (from, to int64) {
	byTime := func(a, b Point) int { return cmp.Compare(a.Time, b.Time) }
	return slices.MinFunc(d.Points, byTime).Time, slices.MaxFunc(d.Points, byTime).Time
}

// Place is a spot on a chart that can be highlighted.
type Place struct {
	Symbol market.Symbol `json:"symbol,omitempty"`
	// From is the start of the first bar and To the start of the last. Both are 0 if it has no bars.
	From int64 `json:"from,omitempty"`
	To   int64 `json:"to,omitempty"`
	// Object is the id of an indicator or drawing.
	Object string `json:"object,omitempty"`
}
