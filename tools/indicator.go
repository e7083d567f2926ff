package tools

import (
	"context"
	"fmt"

	"wick/charts/readout"
	"wick/internal/analysis/indicator"
	"wick/internal/market"
)

type indicatorArgs struct {
	Indicator string `json:"indicator" jsonschema:"such as rsi(14), ema(21), sma(50), macd, bb(20,2), atr(14)"`
	SeriesArgs
	Limit *int `json:"limit,omitempty" jsonschema:"rows; default 5"`
}

type indicatorResult struct {
	readout.Header
	readout.Indicator
}

var calculateIndicator = New("calculate_indicator", Read, "An indicator's current value. Does not draw it.",
	func(ctx context.Context, env *Env, args indicatorArgs) (Result, error) {
		spec, err := indicator.Parse(args.Indicator)
		if err != nil {
			return Result{}, err
		}
		usual := 5
		if spec.Definition().Profile {
			usual = 200
		}
		limit, err := checkLimit(args.Limit, usual, 5000)
		if err != nil {
			return Result{}, err
		}
		series, err := args.load(ctx, env, env.Interval, func(interval market.Interval) int {
			return readout.BarsFor(limit, interval, env.Now().UnixMilli(), spec)
		})
		if err != nil {
			return Result{}, err
		}
		return Result{
			Summary: fmt.Sprintf("Calculated %s on %s", spec.Label(), nameOf(series)),
			Value:   indicatorResult{readout.HeaderOf(series), readout.IndicatorOver(series, spec, series.Len()-limit, series.Len())},
		}, nil
	})
