// Package indicator computes technical indicators for the chart, tools and rules.
//
// A Spec such as "ema(21)" names a Definition and its arguments. A Study runs
// the definition's kernel over a series and keeps up with it as bars arrive.
//
// To add an indicator, write a file like macd.go and list it in registry.go.
package indicator

import "wick/internal/market"

// Definition describes an indicator. It must not be modified.
type Definition struct {
	// Name is used in specs, Title in pickers and Short in legends: "bb", "Bollinger Bands", "BB".
	Name, Title, Short string
	Aliases            []string
	Params             []Param
	Outputs            []Output
	// OwnPane is set if the values do not belong on the price scale.
	OwnPane bool
	Unit    Unit
	// Guides are levels worth marking, such as 30 and 70 for RSI.
	Guides []float64
	// Bounds is nil, or the fixed minimum and maximum of the pane.
	Bounds []float64
	Fills  []Fill
	// Profile marks an indicator of a range of bars, which has no Outputs. See Spec.Profile.
	Profile bool
	// Cumulative marks a running total, whose level depends on where the history begins.
	Cumulative bool

	// start returns a kernel that has seen no bars, with all of its state in m.
	start func(m *memory, a arguments) kernel
	// warmup backs Spec.Warmup. Nil means none.
	warmup func(a arguments, interval market.Interval) int
	// shift backs Spec.Shift. Nil means none.
	shift func(a arguments, output int) int
}

// Unit says how an indicator's values are formatted.
type Unit int

// The units of an indicator.
const (
	Price Unit = iota
	Plain
	Volume
)

// Output is one column of an indicator.
type Output struct {
	Name  string
	Style Style
	Tone  Tone
}

// Style says how an output is drawn.
type Style int

// The styles of an output.
const (
	Line Style = iota
	Histogram
	Dots
	Steps
)

// Tone is the part that an output's colour plays. The theme picks the colour.
type Tone int

// The tones of an output.
const (
	Main Tone = iota
	Second
	Third
	Fourth
	Up
	Down
	Muted
	// Signed is Up above zero and Down below.
	Signed
)

// Fill shades the space between outputs A and B.
type Fill struct {
	A, B int
	// Signed asks for the up colour where A is on top and the down colour where B is.
	Signed bool
}
