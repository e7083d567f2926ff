package charts

import (
	"math"

	"wick/internal/market"
)

// View is the part of a series that a chart shows. It is anchored to a time,
// so it stays put when older history loads.
type View struct {
	// Bars is how many bars fit across the chart.
	Bars float64 `json:"bars"`
	// Anchor is the time of a bar, or 0 to follow the newest.
	Anchor int64 `json:"anchor"`
	// Offset is the distance in bars from the anchor to the right edge.
	Offset float64 `json:"offset"`
	// Low and High fix the price axis. While they are equal it fits the bars.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Limits of zooming.
const (
	MinBars = 8
	MaxBars = 20_000_000
)

// DefaultView follows the newest bar, with a little room to its right.
var DefaultView = Latest(110)

// Latest returns a view of about the last count bars.
func Latest(count float64) View {
	bars := min(max(count, MinBars), MaxBars)
	return View{Bars: bars, Offset: math.Round(bars * 0.05)}
}

// FixedPrices reports whether the trader has scaled the price axis by hand.
func (v View) FixedPrices() bool { return v.Low < v.High }

// Right returns the position of the right edge. Bar i is centred on position i.
func (v View) Right(series *market.Series) float64 {
	anchor := float64(series.Len() - 1)
	if v.Anchor != 0 {
		anchor = PositionOf(series, v.Anchor)
	}
	// A few bars always stay in sight.
	return min(max(anchor+v.Offset+0.5, 2.5), float64(series.Len())+v.Bars-3.5)
}

// Visible returns the bars that the view shows, from first up to end.
func (v View) Visible(series *market.Series) (first, end int) {
	right := v.Right(series)
	end = min(series.Len(), int(math.Ceil(right+0.5)))
	return min(end, max(0, int(math.Floor(right-v.Bars+0.5)))), end
}

// withRight moves the right edge. While the newest bar is in sight, the view follows it.
func (v View) withRight(series *market.Series, right float64) View {
	newest := series.Len() - 1
	v.Anchor, v.Offset = 0, right-0.5-float64(newest)
	right = v.Right(series)
	if v.Offset = right - 0.5 - float64(newest); v.Offset < 0 && newest > 0 {
		bar := min(max(int(right-0.5), 0), newest)
		v.Anchor, v.Offset = series.TimeAt(bar), right-0.5-float64(bar)
	}
	return v
}

// Pan moves the view toward newer bars, or older ones if bars is negative.
func (v View) Pan(series *market.Series, bars float64) View {
	return v.withRight(series, v.Right(series)+bars)
}

// Zoom multiplies the number of bars, and keeps still the point that lies a share of the way across.
func (v View) Zoom(series *market.Series, factor, across float64) View {
	right, before := v.Right(series), v.Bars
	// Zooming out stops soon after everything loaded is in sight; older history then raises the limit.
	limit := min(max(1.25*float64(series.Len()), before, 2*DefaultView.Bars), MaxBars)
	v.Bars = min(max(before*factor, MinBars), limit)
	return v.withRight(series, right+(1-across)*(v.Bars-before))
}
