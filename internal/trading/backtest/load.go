package backtest

import (
	"context"
	"fmt"

	"wick/internal/market/feed"
	"wick/internal/scope"
)

// mostFetched bounds the bars that a chat or the window asks a venue for.
const mostFetched = 100_000

// RunOn loads bars through a scope and tests them. An empty symbol or interval is the scope's, and a nil count is the usual one.
func (t *Test) RunOn(ctx context.Context, sc *scope.Scope, symbol, typedInterval string, count *int, progress func()) (*Result, error) {
	instrument, err := sc.Instrument(ctx, symbol)
	if err != nil {
		return nil, err
	}
	interval, err := scope.IntervalFor(instrument, typedInterval, sc.Interval)
	if err != nil {
		return nil, err
	}
	bars, most := DefaultBars, mostFetched
	if instrument.Symbol.Venue() == "file" {
		bars, most = feed.MaxBars, feed.MaxBars
	}
	if count != nil {
		if bars = *count; bars < 2 || bars > most {
			return nil, fmt.Errorf("a backtest here takes 2 to %d bars, not %d; wick backtest --last takes more", most, bars)
		}
	}
	series, err := sc.Recent(ctx, instrument, interval, min(t.Bars(bars, interval, sc.Now()), feed.MaxBars))
	if err != nil {
		return nil, err
	}
	return t.Run(ctx, &series, bars, progress)
}
