package indicator

import "wick/internal/market"

var ichimoku = Definition{
	Name: "ichimoku", Title: "Ichimoku Cloud", Short: "Ichimoku",
	Params: []Param{
		lengthParam("conversion", "Conversion length", 9), lengthParam("base", "Base length", 26),
		lengthParam("span", "Span B length", 52), lengthParam("displacement", "Displacement", 26).within(1, 500),
	},
	Outputs: []Output{
		{Name: "conversion"}, {Name: "base", Tone: Second},
		{Name: "span_a", Tone: Up}, {Name: "span_b", Tone: Down}, {Name: "lagging", Tone: Third},
	},
	Fills: []Fill{{A: 2, B: 3, Signed: true}},
	warmup: func(a arguments, _ market.Interval) int {
		return max(a.length(0), a.length(1), a.length(2)) + a.length(3)
	},
	shift: func(a arguments, output int) int {
		// TradingView counts the current bar as the first of the displacement.
		bars := a.length(3) - 1
		return [...]int{0, 0, bars, bars, -bars}[output]
	},
	start: func(m *memory, a arguments) kernel {
		channels := []*extremes{newExtremes(m, a.length(0)), newExtremes(m, a.length(1)), newExtremes(m, a.length(2))}
		return func(r *run, out [][]float64) {
			conversion, base, spanA, spanB, lagging := out[0], out[1], out[2], out[3], out[4]
			highest, lowest := r.scratch(), r.scratch()
			for i, line := range [][]float64{conversion, base, spanB} {
				channels[i].run(highest, lowest, r.High, r.Low)
				midpoint(line, highest, lowest)
			}
			midpoint(spanA, conversion, base)
			copy(lagging, r.Close)
		}
	},
}
