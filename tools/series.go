package tools

import (
	"cmp"
	"context"
	"fmt"

	"wick/internal/market"
	"wick/internal/scope"
)

// SeriesArgs name a run of bars. Both default to the chart's.
type SeriesArgs struct {
	Symbol   string `json:"symbol,omitempty"`
	Interval string `json:"interval,omitempty"`
}

// load returns at least the number of bars that count gives for the interval, where that many exist.
func (a SeriesArgs) load(ctx context.Context, env *Env, fallback market.Interval, count func(market.Interval) int) (*market.Series, error) {
	instrument, err := env.Instrument(ctx, a.Symbol)
	if err != nil {
		return nil, err
	}
	interval, err := scope.IntervalFor(instrument, a.Interval, fallback)
	if err != nil {
		return nil, err
	}
	series, err := env.Recent(ctx, instrument, interval, count(interval))
	return &series, err
}

func bars(count int) func(market.Interval) int {
	return func(market.Interval) int { return count }
}

func checkLimit(given *int, usual, most int) (int, error) {
	limit := *cmp.Or(given, &usual)
	if limit < 1 || limit > most {
		return 0, fmt.Errorf("limit runs from 1 to %d, not %d", most, limit)
	}
	return limit, nil
}

func nameOf(series *market.Series) string {
	return series.Instrument.Symbol.Name() + " " + string(series.Interval)
}
