package tools

import (
	"context"
	"fmt"

	"wick/charts/readout"
	"wick/internal/trading/backtest"
)

type backtestArgs struct {
	SeriesArgs
	backtest.Args
	Limit *int `json:"limit,omitempty" jsonschema:"bars to test; default 2000, or all of a file"`
}

type backtestResult struct {
	readout.Header
	backtest.Report
}

var runBacktest = New("run_backtest", Read, "Test entry and exit rules on past bars: long only, all in, filled at the next open.",
	func(ctx context.Context, env *Env, args backtestArgs) (Result, error) {
		const tradesShown, variantsShown = 30, 5
		test, err := args.Check()
		if err != nil {
			return Result{}, err
		}
		result, err := test.RunOn(ctx, env.Scope, args.Symbol, args.Interval, args.Limit, nil)
		if err != nil {
			return Result{}, err
		}
		return Result{
			Summary: fmt.Sprintf("Backtested %s: %s in %d trades", nameOf(result.Series), backtest.Percent(result.Return), result.ClosedTrades),
			Value:   backtestResult{readout.HeaderOf(result.Series), result.Report(tradesShown, variantsShown)},
		}, nil
	})
