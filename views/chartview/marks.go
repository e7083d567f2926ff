package chartview

import (
	"wick/charts/paint"
	"wick/internal/market"
	"wick/internal/research"
)

// marking holds what the chart's marks were made from, index for index.
type marking struct {
	marked   market.Symbol
	research uint64
	markers  []research.Marker
}

var badges = map[string]paint.Badge{
	research.EarningsMarker: {Letter: "E", Color: "blue"}, research.SplitMarker: {Letter: "÷", Color: "amber"}, research.EventMarker: {Letter: "!", Color: "purple"},
	research.InsiderBuyMarker: {Letter: "B", Color: "green"}, research.InsiderSellMarker: {Letter: "S", Color: "red"},
}

// syncMarks reports whether the marks have changed.
func (v *View) syncMarks() bool {
	if v.scene == nil {
		return false
	}
	symbol, version := v.scene.Chart.Symbol, v.shell.Research.Version()
	if symbol == v.marked && version == v.research {
		return false
	}
	had := len(v.markers)
	v.marked, v.research, v.markers, v.frame.Marks.Badges = symbol, version, v.shell.Research.Markers(symbol), nil
	for _, marker := range v.markers {
		badge := badges[marker.Kind]
		badge.Time, badge.Label = marker.Time, marker.Label
		v.frame.Marks.Badges = append(v.frame.Marks.Badges, badge)
	}
	return had+len(v.markers) > 0
}
