package tools

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"golang.org/x/sync/errgroup"

	"wick/charts"
	"wick/charts/readout"
	"wick/internal/analysis/rule"
	"wick/internal/market"
)

type scanArgs struct {
	Rule     string   `json:"rule" jsonschema:"such as abs(close / sma(50) - 1) < 0.02 and rsi(14) < 70; also crossover(a, b), close[1], macd.signal, highest(high, 20)"`
	Interval string   `json:"interval,omitempty" jsonschema:"default 1d"`
	Symbols  []string `json:"symbols,omitempty" jsonschema:"default: the watchlist"`
}

type scanRow struct {
	readout.Header
	Bar     string                   `json:"bar"`
	Forming bool                     `json:"still_forming,omitempty"`
	Values  map[string]market.Number `json:"values"`
	holds   bool
}

type scanResult struct {
	Rule    string    `json:"rule"`
	Matches []scanRow `json:"matches"`
	// Others do not match. Missing holds, by symbol, why one could not be judged.
	Others  []market.Symbol   `json:"no_match"`
	Missing map[string]string `json:"not_judged,omitempty"`
	// Unreached are those that the venues' rate limits left no time for.
	Unreached []string `json:"out_of_time_scan_these_again,omitempty"`
}

var scanWatchlist = New("scan_watchlist", Read, "Which symbols of the watchlist meet a rule on their newest bar.",
	func(ctx context.Context, env *Env, args scanArgs) (Result, error) {
		condition, err := rule.Compile(args.Rule)
		if err != nil {
			return Result{}, fmt.Errorf("rule: %w", err)
		}
		if workspace := env.Workspace.Snapshot(); len(args.Symbols) == 0 {
			for _, symbol := range workspace.Watchlists[workspace.Watchlist] {
				args.Symbols = append(args.Symbols, string(symbol))
			}
		}
		if len(args.Symbols) == 0 {
			return Result{}, errors.New("the watchlist is empty; give symbols")
		} else if len(args.Symbols) > charts.MaxWatched {
			return Result{}, fmt.Errorf("a scan takes at most %d symbols; give them in parts", charts.MaxWatched)
		}

		rows, failures := make([]scanRow, len(args.Symbols)), make([]error, len(args.Symbols))
		late := make([]bool, len(args.Symbols))
		// It ends before the call's time does, so that what was judged is not lost.
		deadline, _ := ctx.Deadline() // the dispatcher always sets one
		timely, cancel := context.WithTimeout(ctx, time.Until(deadline)*4/5)
		defer cancel()
		var scans errgroup.Group
		scans.SetLimit(6)
		for i, symbol := range args.Symbols {
			scans.Go(func() error {
				rows[i], failures[i] = scanOne(timely, env, condition, SeriesArgs{symbol, args.Interval})
				late[i] = failures[i] != nil && timely.Err() != nil
				return ctx.Err()
			})
		}
		if err := scans.Wait(); err != nil {
			return Result{}, err
		}
		result := scanResult{condition.String(), []scanRow{}, []market.Symbol{}, map[string]string{}, nil}
		for i, row := range rows {
			switch {
			case late[i]:
				result.Unreached = append(result.Unreached, args.Symbols[i])
			case failures[i] != nil:
				result.Missing[args.Symbols[i]] = failures[i].Error()
			case row.holds:
				result.Matches = append(result.Matches, row)
			default:
				result.Others = append(result.Others, row.Symbol)
			}
		}
		summary := fmt.Sprintf("Scanned %d symbols: %d match", len(rows)-len(result.Unreached), len(result.Matches))
		if len(result.Missing) > 0 {
			summary += fmt.Sprintf(", %d could not be judged", len(result.Missing))
		}
		if len(result.Unreached) > 0 {
			summary += fmt.Sprintf("; there was no time for %d more", len(result.Unreached))
		}
		return Result{Value: result, Summary: summary}, nil
	})

func scanOne(ctx context.Context, env *Env, condition *rule.Rule, args SeriesArgs) (scanRow, error) {
	series, err := args.load(ctx, env, market.Day, func(interval market.Interval) int { return condition.Bars(1, interval, env.Now()) })
	if err != nil {
		return scanRow{}, err
	}
	newest, evaluator := series.Len()-1, condition.Evaluator()
	holds, known := evaluator.At(series, newest)
	if !known {
		return scanRow{}, fmt.Errorf("a value that the rule needs is missing; there are %d bars of %s", series.Len(), series.Interval)
	}
	bar := readout.BarAt(series, newest)
	row := scanRow{readout.HeaderOf(series), bar.Time, bar.Forming, map[string]market.Number{"close": bar.Close}, holds}
	for name, value := range evaluator.Readings(newest) {
		if !math.IsNaN(value) {
			row.Values[name] = readout.Round(value, series.Instrument.Digits+2)
		}
	}
	return row, nil
}
