package indicator

import (
	"math"

	"wick/internal/market"
)

var vwap = Definition{
	Name: "vwap", Title: "Volume Weighted Average Price", Short: "VWAP",
	Params:  []Param{vwapMultiplier, choiceParam("period", "Period", "day", "week", "month", "year"), sourceParam("hlc3")},
	Outputs: vwapOutputs,
	Fills:   channelFills,
	warmup:  func(a arguments, interval market.Interval) int { return periodBars(a[1], interval) },
	start: func(m *memory, a arguments) kernel {
		session, mean, multiplier := newPeriod(m, a[1]), keep(m, volumeMean{}), a.factor(0)
		return func(r *run, out [][]float64) {
			width := r.scratch()
			for i, price := range r.source(a[2]) {
				if session.begins(r, i) {
					*mean = volumeMean{}
				}
				out[0][i], width[i] = mean.add(price, r.Volume[i])
			}
			bands(out[1], out[2], out[0], width, multiplier)
		}
	},
}

var anchoredVWAP = Definition{
	Name: "avwap", Title: "Anchored VWAP", Short: "AVWAP",
	Params:  []Param{{Name: "anchor", Label: "Anchor", Kind: Time}, vwapMultiplier, sourceParam("hlc3")},
	Outputs: vwapOutputs,
	Fills:   channelFills,
	start: func(m *memory, a arguments) kernel {
		mean, anchor, multiplier := keep(m, volumeMean{}), a.time(0), a.factor(1)
		return func(r *run, out [][]float64) {
			// Begin with the bar that holds the anchor. Intraday bars need not lie on the UTC grid.
			from, width := r.interval.Floor(anchor), r.scratch()
			if r.interval.Intraday() {
				from = r.interval.Add(anchor, -1) + 1
			}
			for i, price := range r.source(a[2]) {
				out[0][i], width[i] = gap, gap
				if r.Time[i] >= from {
					out[0][i], width[i] = mean.add(price, r.Volume[i])
				}
			}
			bands(out[1], out[2], out[0], width, multiplier)
		}
	},
}

var (
	vwapMultiplier = factorParam("multiplier", "Deviations", 1).asMinor()
	vwapOutputs    = []Output{{Name: "vwap"}, {Name: "upper", Tone: Muted}, {Name: "lower", Tone: Muted}}
)

// volumeMean is a running mean and deviation of prices, weighted by volume.
// It uses Welford's method, which keeps its precision when prices barely move.
type volumeMean struct{ volume, mean, squares float64 }

// add returns gaps for a bar of unknown volume, and until something has traded.
func (v *volumeMean) add(price, volume float64) (mean, deviation float64) {
	if math.IsNaN(volume) || v.volume+volume <= 0 {
		return gap, gap
	}
	share, distance := volume/(v.volume+volume), price-v.mean
	v.squares += v.volume * share * distance * distance
	v.mean += share * distance
	v.volume += volume
	return v.mean, math.Sqrt(v.squares / v.volume)
}
