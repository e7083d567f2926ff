package tools

import (
	"context"
	"fmt"

	"wick/charts/readout"
	"wick/internal/market"
)

type klinesArgs struct {
	Symbol   string `json:"symbol,omitempty"`
	Interval string `json:"interval,omitempty" jsonschema:"1m 5m 15m 30m 1h 4h 1d 1w 1M; default 1h"`
	Limit    *int   `json:"limit,omitempty" jsonschema:"default 100"`
}

type klinesResult struct {
	readout.Header
	Summary readout.Summary `json:"summary"`
	readout.Table
}

var getKlines = New("get_klines", Read, "The latest bars (open, high, low, close, volume), with their highest and lowest price.",
	func(ctx context.Context, env *Env, args klinesArgs) (Result, error) {
		limit, err := checkLimit(args.Limit, 100, 5000)
		if err != nil {
			return Result{}, err
		}
		series, err := SeriesArgs{args.Symbol, args.Interval}.load(ctx, env, market.Hour, bars(limit))
		if err != nil {
			return Result{}, err
		}
		from, to := max(0, series.Len()-limit), series.Len()
		return Result{
			Summary: fmt.Sprintf("Read %d bars of %s", to-from, nameOf(series)),
			Value:   klinesResult{readout.HeaderOf(series), readout.Summarise(series, from, to), readout.Bars(series, from, to)},
		}, nil
	})
