// Package extend holds the manual's Go tool and variable.
package extend

import (
	"context"
	"errors"
	"math"

	"wick/tools"
	"wick/variables"
)

type rangeArgs struct {
	Symbol string `json:"symbol,omitempty" jsonschema:"omit for the chart's"`
}

var rangePosition = tools.New("get_range_position", tools.Read, "Where the price is in its 24-hour range, from 0 to 100.",
	func(ctx context.Context, env *tools.Env, args rangeArgs) (tools.Result, error) {
		instrument, err := env.Instrument(ctx, args.Symbol)
		if err != nil {
			return tools.Result{}, err
		}
		day, err := env.Market.Ticker(ctx, instrument)
		if err != nil {
			return tools.Result{}, err
		}
		if !(day.High > day.Low) {
			return tools.Result{}, errors.New("it has had no range today; use get_ticker")
		}
		return tools.Result{Summary: "Placed the price in its range", Value: map[string]any{
			"symbol": instrument.Symbol, "source": instrument.Source, "as_of": day.At,
			"percent": math.Round(100 * (day.Last - day.Low) / (day.High - day.Low)),
		}}, nil
	})

var weekday = variables.Definition{
	Name: "weekday", Label: "Weekday", Icon: "calendar", Description: "The day of the week",
	Resolve: func(_ context.Context, r *variables.Request) (variables.Value, error) {
		return variables.Value{Text: r.Now().In(r.Zone).Weekday().String()}, nil
	},
}
