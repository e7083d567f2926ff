package indicator

import (
	"math"

	"wick/internal/market"
)

var heikinAshi = Definition{
	Name:    "heikinashi",
	Outputs: []Output{{Name: "open"}, {Name: "high"}, {Name: "low"}, {Name: "close"}},
	warmup:  func(arguments, market.Interval) int { return fadeTime(0.5) },
	start: func(m *memory, _ arguments) kernel {
		next := keep(m, gap)
		return func(r *run, out [][]float64) {
			if math.IsNaN(*next) {
				*next = (r.Open[0] + r.Close[0]) / 2
			}
			for i, mean := range r.source("ohlc4") {
				open := *next
				out[0][i], out[1][i], out[2][i], out[3][i] = open, max(r.High[i], open, mean), min(r.Low[i], open, mean), mean
				*next = (open + mean) / 2
			}
		}
	},
}

// HeikinAshi turns a series into its Heikin-Ashi bars. Only one goroutine may use it at a time.
type HeikinAshi struct {
	study *Study
	// The result has its own epoch, so that a Study never takes it for the plain series.
	epoch uint64
}

// NewHeikinAshi returns a transformer that has seen no bars.
func NewHeikinAshi() *HeikinAshi { return &HeikinAshi{study: NewStudy(Spec{definition: &heikinAshi})} }

// Update returns a snapshot with the same times and volumes as series. While the series keeps
// its epoch, so does the result, and only new bars are computed.
func (h *HeikinAshi) Update(series *market.Series) market.Series {
	result := *series
	if series.Len() == 0 {
		return result
	}
	if !h.study.continues(series) {
		h.epoch = market.NewEpoch()
	}
	columns := h.study.Update(series)
	settled, newest := &result.Settled, &result.Newest
	settled.Open, settled.High, settled.Low, settled.Close = columns[0].Settled, columns[1].Settled, columns[2].Settled, columns[3].Settled
	newest.Open, newest.High, newest.Low, newest.Close = columns[0].Newest, columns[1].Newest, columns[2].Newest, columns[3].Newest
	result.Epoch = h.epoch
	return result
}
