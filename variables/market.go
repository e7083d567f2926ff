package variables

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"wick/charts/readout"
	"wick/internal/analysis/indicator"
	"wick/internal/market"
	"wick/internal/scope"
)

func suggestSymbols(ctx context.Context, r *Request) (suggestions []Suggestion) {
	matches, _ := r.Market.Search(ctx, r.Arg, "", 8) // completion simply offers less
	for _, match := range matches {
		suggestions = append(suggestions, Suggestion{string(match.Symbol), match.Title})
	}
	return suggestions
}

// provenance says where and when a figure is from, since it goes into the text without a chip.
func provenance(instrument market.Instrument, asOf time.Time) string {
	note := fmt.Sprintf("%s, %s", instrument.Symbol, asOf.UTC().Format(time.RFC3339))
	if instrument.Symbol.Simulated() {
		note += ", simulated"
	}
	if instrument.Delay > 0 {
		note += ", delayed"
	}
	return note
}

func priceValue(instrument market.Instrument, price float64, asOf time.Time) Value {
	return Value{Text: fmt.Sprintf("%s (%s)", market.Number(price), provenance(instrument, asOf))}
}

var currentPrice = Definition{
	Name: "currentPrice", Label: "Current price", Icon: "price", Description: "The last price", Argument: "a symbol", Suggest: suggestSymbols,
	Resolve: func(ctx context.Context, r *Request) (Value, error) {
		instrument, err := r.Instrument(ctx, r.Arg)
		if err != nil {
			return Value{}, err
		}
		ticker, err := r.Market.Ticker(ctx, instrument)
		return priceValue(instrument, ticker.Last, ticker.At), err
	},
}

// priceOnChart answers from a live chart, which needs no request and matches what the trader sees.
var priceOnChart = Resolver{
	Score: func(r *Request) int {
		if _, status := r.Market.Shown(r.Symbol, r.Interval); r.Arg == "" && status.State == market.Live {
			return 2
		}
		return 0
	},
	Resolve: func(ctx context.Context, r *Request) (Value, error) {
		series, err := r.OnChart(ctx, r.Now().UnixMilli(), 1)
		return priceValue(series.Instrument, series.Newest.Close, series.AsOf), err
	},
}

var currentSymbol = Definition{
	Name: "currentSymbol", Label: "Current symbol", Icon: "search", Description: "The chart's symbol",
	Resolve: func(_ context.Context, r *Request) (Value, error) { return Value{Text: string(r.Symbol)}, nil },
}

var technicalIndicators = Definition{
	Name: "technicalIndicators", Label: "Technical indicators", Icon: "indicator", Argument: "a symbol", Suggest: suggestSymbols,
	Description: "Latest values of the chart's indicators, or of a standard set",
	Resolve: func(ctx context.Context, r *Request) (Value, error) {
		var specs []indicator.Spec
		for _, added := range r.Workspace.Charts[r.Chart].OrderedIndicators() {
			if !added.Hidden && !added.Spec.Definition().Profile {
				specs = append(specs, added.Spec)
			}
		}
		if len(specs) == 0 {
			for _, standard := range []string{"sma(50)", "ema(21)", "rsi(14)", "macd", "bb"} {
				specs = append(specs, indicator.MustParse(standard))
			}
		}
		instrument, err := r.Instrument(ctx, r.Arg)
		if err != nil {
			return Value{}, err
		}
		interval, _ := scope.IntervalFor(instrument, "", r.Interval)
		series, err := r.Recent(ctx, instrument, interval, readout.BarsFor(1, interval, r.Now().UnixMilli(), specs...))
		if err != nil {
			return Value{}, err
		}
		values := readout.Values(&series, series.Len()-1, specs...)
		parts := []string{"close = " + market.Number(series.Newest.Close).String()}
		for _, name := range slices.Sorted(maps.Keys(values)) {
			if value := values[name].String(); value != "" {
				parts = append(parts, name+" = "+value)
			}
		}
		return Value{Text: fmt.Sprintf("%s (%s bars, %s)", strings.Join(parts, "; "), interval, provenance(instrument, series.AsOf))}, nil
	},
}
