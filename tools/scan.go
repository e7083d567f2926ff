package tools

import (
	"context"
	"errors"
	"fmt"
	"math"

	"golang.org/x/sync/errgroup"

	"wick/charts/readout"
	"wick/internal/analysis/rule"
	"wick/internal/market"
)

// maxScan keeps a scan within a tool's time and the venues' rate limits.
const maxScan = 200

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
		} else if len(args.Symbols) > maxScan {
			return Result{}, fmt.Errorf("a scan takes at most %d symbols; give them in parts", maxScan)
		}

		rows, failures := make([]scanRow, len(args.Symbols)), make([]error, len(args.Symbols))
		var scans errgroup.Group
		scans.SetLimit(6)
		for i, symbol := range args.Symbols {
			scans.Go(func() error {
				rows[i], failures[i] = scanOne(ctx, env, condition, SeriesArgs{symbol, args.Interval})
				return ctx.Err()
			})
		}
		if err := scans.Wait(); err != nil {
			return Result{}, err
		}
		result := scanResult{condition.String(), []scanRow{}, []market.Symbol{}, map[string]string{}}
		for i, row := range rows {
			switch {
			case failures[i] != nil:
				result.Missing[args.Symbols[i]] = failures[i].Error()
			case row.holds:
				result.Matches = append(result.Matches, row)
			default:
				result.Others = append(result.Others, row.Symbol)
			}
		}
		summary := fmt.Sprintf("Scanned %d symbols: %d match", len(rows), len(result.Matches))
		if len(result.Missing) > 0 {
			summary += fmt.Sprintf(", %d could not be judged", len(result.Missing))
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
