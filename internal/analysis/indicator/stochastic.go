package indicator

import "wick/internal/market"

var stoch = Definition{
	Name: "stoch", Title: "Stochastic", Short: "Stoch", Aliases: []string{"stochastics", "stochastic oscillator"},
	Params:  []Param{lengthParam("length", "%K length", 14), smoothKParam, smoothDParam},
	Outputs: stochasticOutputs,
	OwnPane: true, Unit: Plain, Guides: []float64{20, 80}, Bounds: []float64{0, 100},
	warmup: func(a arguments, _ market.Interval) int { return a.length(0) + a.length(1) + a.length(2) },
	start: func(m *memory, a arguments) kernel {
		position, k, d := newPosition(m, a.length(0)), newAverage(m, a.length(1)), newAverage(m, a.length(2))
		return func(r *run, out [][]float64) {
			raw := r.scratch()
			position.run(r, raw, r.High, r.Low, r.Close)
			k.run(out[0], raw)
			d.run(out[1], out[0])
		}
	},
}

var (
	smoothKParam      = lengthParam("k", "%K smoothing", 3)
	smoothDParam      = lengthParam("d", "%D smoothing", 3)
	stochasticOutputs = []Output{{Name: "k"}, {Name: "d", Tone: Second}}
)

// position is where a close lies in the range of the last n bars, from 0 to 100.
type position struct {
	channel *extremes
	// flat is the widest range that counts as none, and gives 50.
	flat float64
}

func newPosition(m *memory, n int) position { return position{channel: newExtremes(m, n)} }

func (p position) run(r *run, dst, highs, lows, closes []float64) {
	highest, lowest, closes := r.scratch()[:len(dst)], r.scratch()[:len(dst)], closes[:len(dst)]
	p.channel.run(highest, lowest, highs, lows)
	for i, low := range lowest {
		if span := highest[i] - low; span <= p.flat {
			dst[i] = 50
		} else {
			dst[i] = 100 * ((closes[i] - low) / span)
		}
	}
}
