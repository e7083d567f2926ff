// Package charts holds the workspace (charts, indicators, drawings, watchlists),
// the commands that change it, and the scene that package paint draws.
package charts

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"wick/internal/analysis/indicator"
	"wick/internal/market"
)

// MaxCharts is the largest grid.
const MaxCharts = 4

// State is everything that is saved and can be undone. Treat one that you were given as read-only.
// Objects sit in maps keyed by id, so that an undo touches only what its command did.
type State struct {
	Layout
	Drawings map[string]Drawing `json:"drawings"`
	Colors   Colors             `json:"colors"`
	// Layouts are the saved ones, by name.
	Layouts    map[string]Layout          `json:"layouts"`
	Watchlists map[string][]market.Symbol `json:"watchlists"`
	// Watchlist names the one that is showing.
	Watchlist string `json:"watchlist"`
}

// Layout is an arrangement of charts.
type Layout struct {
	// Grid is how many charts are showing: 1, 2 or 4. The others keep their settings.
	Grid          int           `json:"grid"`
	Charts        map[int]Chart `json:"charts"`
	LinkSymbol    bool          `json:"link_symbol"`
	LinkCrosshair bool          `json:"link_crosshair"`
}

// Chart is one chart's settings.
type Chart struct {
	Symbol     market.Symbol        `json:"symbol"`
	Interval   market.Interval      `json:"interval"`
	Type       Type                 `json:"type"`
	Scale      Scale                `json:"scale"`
	View       View                 `json:"view"`
	Indicators map[string]Indicator `json:"indicators"`
	Compared   []market.Symbol      `json:"compared,omitempty"`
}

// Type is how bars are drawn.
type Type string

// The chart types.
const (
	Candles    Type = "candles"
	Hollow     Type = "hollow_candles"
	OHLCBars   Type = "bars"
	HeikinAshi Type = "heikin_ashi"
	Line       Type = "line"
	Area       Type = "area"
)

// Scale is how prices are spread along the axis.
type Scale string

// The price scales.
const (
	Linear      Scale = "linear"
	Logarithmic Scale = "log"
	Percent     Scale = "percent"
)

// Title words an id for people: "hollow_candles" becomes "Hollow candles".
func Title[T ~string](id T) string {
	if id == T(HeikinAshi) {
		return "Heikin-Ashi"
	}
	if id == "" {
		return ""
	}
	return strings.ToUpper(string(id[:1])) + strings.ReplaceAll(string(id[1:]), "_", " ")
}

// Indicator is an indicator on a chart.
type Indicator struct {
	ID   string         `json:"id"`
	Spec indicator.Spec `json:"spec"`
	// Order sorts legend rows and panes.
	Order int `json:"order"`
	// Hue picks the first of the theme's colours. Colors overrides them, one per output, where not empty.
	Hue    int     `json:"hue"`
	Colors []Color `json:"colors,omitempty"`
	Hidden bool    `json:"hidden,omitempty"`
	// Height is its pane's height as a share of the price pane's, or 0 for the usual.
	Height float64 `json:"height,omitempty"`
	// Agent names who added it, or is "" for the trader.
	Agent string `json:"agent,omitempty"`
}

// OrderedIndicators returns the chart's indicators from top to bottom.
func (c Chart) OrderedIndicators() []Indicator {
	return slices.SortedFunc(maps.Values(c.Indicators), func(a, b Indicator) int {
		return cmp.Or(cmp.Compare(a.Order, b.Order), compareIDs(a.ID, b.ID))
	})
}

// DrawingsOn returns a symbol's drawings, oldest first.
func (s *State) DrawingsOn(symbol market.Symbol) []Drawing {
	var drawings []Drawing
	for _, drawing := range s.Drawings {
		if drawing.Symbol == symbol {
			drawings = append(drawings, drawing)
		}
	}
	slices.SortFunc(drawings, func(a, b Drawing) int { return compareIDs(a.ID, b.ID) })
	return drawings
}

// An id is a letter and a rising number, so the shorter one is the older.
func compareIDs(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }

// NewState returns a workspace with one chart and one watchlist.
func NewState(symbol market.Symbol, watchlist ...market.Symbol) State {
	const name = "Watchlist"
	return State{
		Grid: 1, Charts: map[int]Chart{0: newChart(symbol, market.Hour)}, LinkCrosshair: true,
		Drawings:   map[string]Drawing{},
		Layouts:    map[string]Layout{},
		Watchlists: map[string][]market.Symbol{name: append([]market.Symbol{}, watchlist...)},
		Watchlist:  name,
	}
}

func newChart(symbol market.Symbol, interval market.Interval) Chart {
	return Chart{Symbol: symbol, Interval: interval, Type: Candles, Scale: Linear, View: DefaultView, Indicators: map[string]Indicator{}}
}

// clone copies the maps. Slices stay shared, so an edit replaces them instead of writing into them.
func (s *State) clone() *State {
	copied := *s
	copied.Layout = s.Layout.clone()
	copied.Drawings = maps.Clone(s.Drawings)
	copied.Layouts = maps.Clone(s.Layouts)
	copied.Watchlists = maps.Clone(s.Watchlists)
	return &copied
}

func (l Layout) clone() Layout {
	l.Charts = maps.Clone(l.Charts)
	for slot, chart := range l.Charts {
		chart.Indicators = maps.Clone(chart.Indicators)
		l.Charts[slot] = chart
	}
	return l
}
