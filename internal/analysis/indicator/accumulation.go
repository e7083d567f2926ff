package indicator

import "wick/internal/market"

var accumulation = Definition{
	Name: "ad", Title: "Accumulation/Distribution", Short: "A/D", Aliases: []string{"accdist", "adl"},
	Outputs: []Output{{Name: "ad"}},
	OwnPane: true, Unit: Volume, Cumulative: true,
	start: func(m *memory, _ arguments) kernel {
		sum := keep(m, total(0))
		return func(r *run, out [][]float64) {
			for i := range r.Len() {
				out[0][i] = sum.add(moneyFlow(r.At(i)))
			}
		}
	},
}

// moneyFlow counts a bar's volume in full for a close at its high, and against for one at its low.
func moneyFlow(bar market.Bar) float64 {
	return ratio((bar.Close-bar.Low)-(bar.High-bar.Close), bar.High-bar.Low, 0) * bar.Volume
}
