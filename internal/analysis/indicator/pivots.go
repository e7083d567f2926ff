package indicator

import "wick/internal/market"

var pivots = Definition{
	Name: "pivots", Title: "Pivot Points", Short: "Pivots", Aliases: []string{"pivot", "pivot point"},
	Params: []Param{
		choiceParam("period", "Period", "auto", "day", "week", "month", "year"),
		choiceParam("method", "Method", "traditional", "fibonacci", "camarilla"),
	},
	Outputs: []Output{
		{"p", Steps, Second},
		{"r1", Steps, Down}, {"s1", Steps, Up},
		{"r2", Steps, Down}, {"s2", Steps, Up},
		{"r3", Steps, Down}, {"s3", Steps, Up},
	},
	warmup: func(a arguments, interval market.Interval) int { return 2 * periodBars(a[0], interval) },
	start: func(m *memory, a arguments) kernel {
		session, levels := newPeriod(m, a[0]), gaps(m, 7)
		whole := keep(m, market.Bar{High: gap, Low: gap, Close: gap})
		return func(r *run, out [][]float64) {
			for i := range r.Len() {
				if session.begins(r, i) {
					next := pivotLevels(a[1], whole.High, whole.Low, whole.Close)
					copy(levels, next[:])
					*whole = r.At(i)
				}
				whole.High, whole.Low, whole.Close = max(whole.High, r.High[i]), min(whole.Low, r.Low[i]), r.Close[i]
				for output, level := range levels {
					out[output][i] = level
				}
			}
		}
	},
}

// pivotLevels returns the levels that a finished period sets for the next, in the order of the outputs.
func pivotLevels(method string, high, low, last float64) [7]float64 {
	p, span := (high+low+last)/3, high-low
	switch method {
	case "fibonacci":
		return [...]float64{p, p + 0.382*span, p - 0.382*span, p + 0.618*span, p - 0.618*span, p + span, p - span}
	case "camarilla":
		span *= 1.1
		return [...]float64{p, last + span/12, last - span/12, last + span/6, last - span/6, last + span/4, last - span/4}
	}
	return [...]float64{p, 2*p - low, 2*p - high, p + span, p - span, high + 2*(p-low), low - 2*(high-p)}
}
