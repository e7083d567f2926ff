// Package scope says on whose behalf, and against which data and clock, a
// tool, variable or command runs. None of them reads those from anywhere else.
package scope

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"wick/internal/market"
	"wick/internal/market/feed"
)

// Market is a source of prices.
type Market interface {
	Resolve(ctx context.Context, text string) (market.Instrument, error)
	Search(ctx context.Context, query, marketName string, limit int) ([]market.Match, error)
	Ticker(ctx context.Context, instrument market.Instrument) (market.Ticker, error)
	History(ctx context.Context, instrument market.Instrument, interval market.Interval, count int) (market.Series, error)
	// Shown returns the series that an open chart holds, which is empty if none does.
	Shown(symbol market.Symbol, interval market.Interval) (market.Series, market.Status)
}

// Scope belongs to one caller at a time. A command that changes the chart's
// symbol or interval updates it, so that the caller's later steps follow.
type Scope struct {
	// Agent is the name of the calling agent, or "" for the trader.
	Agent string
	// Account is the one that orders go to.
	Account string
	// Chat and Turn name the message that is being answered, for receipts. Chat is "" outside one.
	Chat string
	Turn int
	// Chart is the chart that commands act on, counted from 0.
	Chart    int
	Symbol   market.Symbol
	Interval market.Interval
	// Zone is the trader's display zone.
	Zone   *time.Location
	Now    func() time.Time
	Market Market
	// Research is a *research.Library, which this package may not import, or nil to withhold news. Read it with research.In.
	Research any
}

// Instrument resolves a typed symbol; an empty one is the scope's.
func (s *Scope) Instrument(ctx context.Context, typed string) (market.Instrument, error) {
	typed = strings.TrimSpace(typed)
	// The bare name on the chart means the chart's venue, not another that lists the same name.
	if typed == "" || strings.EqualFold(typed, s.Symbol.Name()) {
		typed = string(s.Symbol)
	}
	return s.Market.Resolve(ctx, typed)
}

// IntervalFor checks a typed interval against an instrument. If none was typed
// it returns fallback, or the nearest longer interval that the instrument has.
func IntervalFor(instrument market.Instrument, typed string, fallback market.Interval) (market.Interval, error) {
	offered := instrument.Intervals
	if strings.TrimSpace(typed) == "" {
		for _, interval := range offered {
			if interval.Duration() >= fallback.Duration() {
				return interval, nil
			}
		}
		return offered[len(offered)-1], nil
	}
	interval, err := market.ParseInterval(typed)
	if err == nil && !slices.Contains(offered, interval) {
		err = fmt.Errorf("%s has no %s bars; use one of %s", instrument.Symbol, interval, market.JoinIntervals(offered))
	}
	return interval, err
}

// Recent returns a series that ends now and holds at least count bars, if that
// many exist. It is the chart's own where that is current, so both give the same figures.
func (s *Scope) Recent(ctx context.Context, instrument market.Instrument, interval market.Interval, count int) (market.Series, error) {
	shown, status := s.Market.Shown(instrument.Symbol, interval)
	current := status.State == market.Live || status.State == market.Closed || status.State == market.Static
	if current && shown.Len() > 0 && (shown.Len() >= count || status.Complete) {
		return shown, nil
	}
	series, err := s.Market.History(ctx, instrument, interval, count)
	if err == nil && series.Len() == 0 {
		err = fmt.Errorf("%s has no %s bars for %s; try another interval", instrument.Source, interval, instrument.Symbol.Name())
	}
	return series, err
}

// OnChart returns the scope's series as the trader sees it, even if stale. With
// no open chart it fetches enough to hold the bar at from and count bars before it.
func (s *Scope) OnChart(ctx context.Context, from int64, count int) (market.Series, error) {
	if shown, status := s.Market.Shown(s.Symbol, s.Interval); shown.Len() > 0 && (shown.TimeAt(0) <= from || status.Complete) {
		return shown, nil
	}
	instrument, err := s.Instrument(ctx, "")
	if err != nil {
		return market.Series{}, err
	}
	since := max(0, s.Now().UnixMilli()-from) / s.Interval.Duration().Milliseconds()
	// A file may have ended long ago, so the clock says nothing about how much of it is needed.
	if instrument.Symbol.Venue() == "file" {
		return s.Recent(ctx, instrument, s.Interval, feed.MaxBars)
	}
	if since > maxReach {
		return market.Series{}, fmt.Errorf("%s is over %d bars of %s ago; use a longer interval", market.Stamp(from), maxReach, s.Interval)
	}
	return s.Recent(ctx, instrument, s.Interval, int(since)+count+2)
}

// maxReach bounds the history that one mistyped date can ask a venue for.
const maxReach = 1_000_000

// Time reads a typed time, or "now". A bare date is a day of the instrument's
// venue. A time without an offset is in the zone that its writer reads: the axis's for the trader, UTC for an agent.
func (s *Scope) Time(instrument market.Instrument, typed string) (int64, error) {
	typed = strings.TrimSpace(typed)
	if typed == "" || strings.EqualFold(typed, "now") {
		return s.Now().UnixMilli(), nil
	}
	if !strings.Contains(typed, ":") {
		return market.ParseTime(typed, instrument.Location())
	}
	if s.Agent == "" && s.Zone != nil {
		return market.ParseTime(typed, s.Zone)
	}
	return market.ParseTime(typed, time.UTC)
}
