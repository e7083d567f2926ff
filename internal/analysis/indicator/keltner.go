package indicator

import "wick/internal/market"

var keltner = Definition{
	Name: "kc", Title: "Keltner Channels", Short: "KC", Aliases: []string{"keltner", "keltner channel"},
	Params:  []Param{lengthParam("length", "Length", 20), factorParam("multiplier", "Multiplier", 2), sourceParam("close")},
	Outputs: channelOutputs,
	Fills:   channelFills,
	warmup:  func(a arguments, _ market.Interval) int { return emaWarmup(a.length(0)) + 1 },
	start: func(m *memory, a arguments) kernel {
		basis, previous, meanRange := newEMA(m, a.length(0)), newLag(m, 1), newEMA(m, a.length(0))
		multiplier := a.factor(1)
		return func(r *run, out [][]float64) {
			width := r.scratch()
			basis.run(out[0], r.source(a[2]))
			for i, price := range r.Close {
				width[i] = trueRange(r.High[i], r.Low[i], previous.push(price))
			}
			meanRange.run(width, width)
			bands(out[1], out[2], out[0], width, multiplier)
		}
	},
}
