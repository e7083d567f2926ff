package indicator

import "wick/internal/market"

var ultimate = Definition{
	Name: "ultosc", Title: "Ultimate Oscillator", Short: "UO", Aliases: []string{"ultimate"},
	Params: []Param{
		lengthParam("fast", "Fast length", 7), lengthParam("middle", "Middle length", 14), lengthParam("slow", "Slow length", 28),
	},
	Outputs: []Output{{Name: "ultosc"}},
	OwnPane: true, Unit: Plain, Guides: []float64{30, 70}, Bounds: []float64{0, 100},
	warmup: func(a arguments, _ market.Interval) int { return max(a.length(0), a.length(1), a.length(2)) },
	start: func(m *memory, a arguments) kernel {
		previous := newLag(m, 1)
		fast, middle, slow := newQuotient(m, a.length(0), 0.5), newQuotient(m, a.length(1), 0.5), newQuotient(m, a.length(2), 0.5)
		return func(r *run, out [][]float64) {
			pressure, spans := r.scratch(), r.scratch()
			for i, price := range r.Close {
				last := previous.push(price)
				pressure[i], spans[i] = price-min(r.Low[i], last), trueRange(r.High[i], r.Low[i], last)
			}
			short, medium, long := r.scratch(), r.scratch(), r.scratch()
			fast.run(r, short, pressure, spans)
			middle.run(r, medium, pressure, spans)
			slow.run(r, long, pressure, spans)
			for i := range short {
				out[0][i] = 100 * (4*short[i] + 2*medium[i] + long[i]) / 7
			}
		}
	},
}
