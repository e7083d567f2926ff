package research

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"slices"
	"time"

	"wick/internal/market"
)

// The kinds of marker.
const (
	EarningsMarker    = "earnings"
	InsiderBuyMarker  = "insider_buy"
	InsiderSellMarker = "insider_sell"
	SplitMarker       = "split"
	EventMarker       = "event"
)

// Marker is something to show on a chart's time axis.
type Marker struct {
	// Time is in Unix milliseconds. It may be in the future, or between bars.
	Time  int64
	Kind  string
	Label string
	// Variable and Arg resolve to the marker's chip.
	Variable, Arg string
}

// Everything is the range of all rows.
var Everything = Range{Limit: math.MaxInt32}

// Markers returns a symbol's dated earnings, open-market insider trades, splits
// and the past year's high-impact events in its currencies, sorted by time.
func (r Reader) Markers(ctx context.Context, symbol market.Symbol) (markers []Marker, _ error) {
	subject := SubjectOf(symbol)
	if subject.Ticker == "" {
		return nil, nil // real events do not explain made-up or unidentified prices
	}
	reports, err1 := r.Earnings(ctx, EarningsQuery{Symbol: symbol, Range: Everything})
	trades, err2 := r.Insiders(ctx, InsiderQuery{Symbol: symbol, Kinds: OpenMarket, Range: Everything})
	splits, err3 := r.Splits(ctx, symbol)
	events, err4 := r.Events(ctx, EventQuery{From: r.now().AddDate(-1, 0, 0), Currencies: subject.Currencies, Impacts: []Impact{High}, Range: Everything})
	for _, report := range reports.Rows {
		if report.Date != "" {
			markers = append(markers, Marker{report.At.UnixMilli(), EarningsMarker, report.Label(), "earnings", report.ID})
		}
	}
	markers = append(markers, insiderMarkers(symbol, trades.Rows)...)
	for _, split := range splits.Rows {
		markers = append(markers, Marker{split.At.UnixMilli(), SplitMarker, split.Label(), "events", split.ID})
	}
	for _, event := range events.Rows {
		markers = append(markers, Marker{event.At.UnixMilli(), EventMarker, event.Currency + " " + event.Title, "events", event.ID})
	}
	slices.SortFunc(markers, func(a, b Marker) int { return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.Arg, b.Arg)) })
	return markers, errors.Join(err1, err2, err3, err4)
}

// Label words a report in a line.
func (r *Report) Label() string {
	switch {
	case r.Actual != nil && r.SurprisePercent != nil:
		return fmt.Sprintf("Earnings %s a share, %s against the estimate", r.Actual, market.AppendPercent(nil, float64(*r.SurprisePercent)))
	case r.Actual != nil:
		return fmt.Sprintf("Earnings %s a share", r.Actual)
	case r.DateEstimated:
		return "Earnings expected, date not confirmed"
	case r.Upcoming:
		return "Earnings due"
	}
	return "Earnings"
}

// insiderMarkers gives one marker to each day's buys, and one to its sales.
func insiderMarkers(symbol market.Symbol, trades []Trade) (markers []Marker) {
	days := map[string][]Trade{}
	for _, trade := range trades {
		days[trade.dayID(symbol)] = append(days[trade.dayID(symbol)], trade)
	}
	for id, same := range days {
		first := same[0]
		who, kind, verb, shares := first.Name, InsiderBuyMarker, "bought", "shares"
		if slices.ContainsFunc(same, func(t Trade) bool { return t.Name != who }) {
			who = "Insiders"
		}
		if first.Kind == Sale {
			kind, verb = InsiderSellMarker, "sold"
		}
		if total := TotalOf(same, first.Kind).Shares; total != nil {
			shares = string(market.AppendPrice(nil, float64(*total), total.Decimals())) + " shares"
		}
		markers = append(markers, Marker{first.At.UnixMilli(), kind, who + " " + verb + " " + shares, "insiders", id})
	}
	return markers
}

type markerSet struct {
	markers  []Marker
	version  uint64
	built    time.Time
	building bool
}

// Markers returns a symbol's markers on the real clock, as last built. It never blocks: markers that are
// out of date are rebuilt in the background, and Version rises if they differ. Do not change the slice.
func (l *Library) Markers(symbol market.Symbol) []Marker {
	now, version := l.config.Now(), l.Version()
	l.mu.Lock()
	defer l.mu.Unlock()
	set := l.markers[symbol]
	if set == nil {
		set = &markerSet{}
		l.markers[symbol] = set
	}
	if !set.building && (set.version != version || now.Sub(set.built) > time.Hour) {
		set.version, set.built = version, now
		set.building = l.spawn(func() { l.rebuild(symbol, set) })
	}
	return set.markers
}

func (l *Library) rebuild(symbol market.Symbol, set *markerSet) {
	markers, err := l.At(l.config.Now, nil).WithoutWaiting().Markers(l.life, symbol)
	if err != nil && l.life.Err() == nil {
		slog.Warn("building markers", "symbol", symbol, "error", err)
	}
	l.mu.Lock()
	differ := err == nil && !slices.Equal(markers, set.markers)
	if set.building = false; differ {
		set.markers = markers
	}
	outdated := set.version != l.Version()
	l.mu.Unlock()
	if differ {
		l.changed()
	} else if outdated {
		l.Markers(symbol) // data arrived meanwhile, and its signal found this build under way
	}
}
