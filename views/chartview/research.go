package chartview

import (
	"strings"

	"fyne.io/fyne/v2"

	"wick/charts/paint"
	"wick/internal/market"
	"wick/internal/research"
)

var badges = map[string]paint.Badge{
	research.EarningsMarker: {Letter: "E", Color: "blue"}, research.SplitMarker: {Letter: "÷", Color: "amber"}, research.EventMarker: {Letter: "!", Color: "purple"},
	research.InsiderBuyMarker: {Letter: "B", Color: "green"}, research.InsiderSellMarker: {Letter: "S", Color: "red"},
}

// researchLayer marks earnings, insider trades, splits and major events.
func (v *View) researchLayer() func() *layer {
	var made *layer
	var symbol market.Symbol
	var version uint64
	return func() *layer {
		if symbol == v.scene.Chart.Symbol && version == v.shell.Research.Version() {
			return made
		}
		symbol, version, made = v.scene.Chart.Symbol, v.shell.Research.Version(), nil
		var marks []mark[paint.Badge]
		for _, marker := range v.shell.Research.Markers(symbol) {
			badge := badges[marker.Kind]
			badge.Time, badge.Label = marker.Time, marker.Label
			marks = append(marks, mark[paint.Badge]{drawn: badge, menu: func() []*fyne.MenuItem {
				return []*fyne.MenuItem{v.chatItem("this "+strings.NewReplacer("_", " ", "earnings", "earnings report").Replace(marker.Kind), marker.Variable, marker.Arg), {Label: marker.Label}}
			}})
		}
		if marks != nil {
			made = &layer{badges: marks}
		}
		return made
	}
}
