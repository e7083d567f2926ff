package indicator

import "wick/internal/market"

var stochRSI = Definition{
	Name: "stochrsi", Title: "Stochastic RSI", Short: "Stoch RSI", Aliases: []string{"srsi"},
	Params: []Param{
		lengthParam("rsi", "RSI length", 14), lengthParam("length", "Stochastic length", 14),
		smoothKParam, smoothDParam, sourceParam("close"),
	},
	Outputs: stochasticOutputs,
	OwnPane: true, Unit: Plain, Guides: []float64{20, 80}, Bounds: []float64{0, 100},
	warmup: func(a arguments, _ market.Interval) int {
		// Dividing by a narrow range magnifies what is left of the RSI's seed.
		return wilderWarmup(a.length(0))*5/4 + a.length(1) + a.length(2) + a.length(3)
	},
	start: func(m *memory, a arguments) kernel {
		strength, position := newStrength(m, a.length(0)), newPosition(m, a.length(1))
		k, d := newAverage(m, a.length(2)), newAverage(m, a.length(3))
		// While prices stand still, RSI moves only by rounding.
		position.flat = 1e-9
		return func(r *run, out [][]float64) {
			values, raw := r.scratch(), r.scratch()
			strength.run(values, r.source(a[4]))
			position.run(r, raw, values, values, values)
			k.run(out[0], raw)
			d.run(out[1], out[0])
		}
	},
}
