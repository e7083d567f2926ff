package tools

import (
	"context"
	"fmt"
	"time"

	"wick/internal/market"
)

type searchArgs struct {
	Query  string `json:"query" jsonschema:"a ticker, name or sector"`
	Market string `json:"market,omitempty" enum:"stocks forex crypto"`
	Limit  *int   `json:"limit,omitempty"`
}

type searchMatch struct {
	Symbol    market.Symbol `json:"symbol"`
	Name      string        `json:"name,omitempty"`
	Market    string        `json:"market,omitempty"`
	Source    string        `json:"source"`
	Simulated bool          `json:"simulated,omitempty"`
}

var searchSymbols = New("search_symbols", Read, "Find symbols.",
	func(ctx context.Context, env *Env, args searchArgs) (Result, error) {
		limit, err := checkLimit(args.Limit, 10, 100)
		if err != nil {
			return Result{}, err
		}
		found, err := env.Market.Search(ctx, args.Query, args.Market, limit)
		if err != nil && len(found) == 0 {
			return Result{}, err
		}
		matches := []searchMatch{}
		for _, match := range found {
			matches = append(matches, searchMatch{match.Symbol, match.Title, match.Market, match.Source, match.Symbol.Simulated()})
		}
		return Result{
			Summary: fmt.Sprintf("Found %d symbols for “%s”", len(matches), args.Query),
			Value:   map[string]any{"query": args.Query, "as_of": env.Now().UTC().Format(time.RFC3339), "matches": matches},
		}, nil
	})
