package feed

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"wick/internal/market"
	"wick/internal/market/catalogue"
)

const (
	defaultMatches = 10
	searchTimeout  = 3 * time.Second
)

// Search finds symbols by ticker, name or tag ("tech stocks"), best first, in the
// built-in catalogue and on every venue that answers within three seconds.
// The market is "", stocks, forex or crypto. An empty query gives popular symbols.
func (f *Feed) Search(ctx context.Context, query, marketName string, limit int) ([]market.Match, error) {
	marketName = strings.ToLower(strings.TrimSpace(marketName))
	if !slices.Contains([]string{"", market.Stocks, market.Forex, market.Crypto}, marketName) {
		return nil, fmt.Errorf("%q is not a market; use stocks, forex or crypto, or leave it out", marketName)
	}
	matches := f.search(ctx, query, marketName, limit, f.venues)
	if len(matches) == 0 && (strings.Contains(query, ":") || slices.ContainsFunc(f.venues, func(v *venue) bool { return v.blocked() != nil })) {
		// A venue that has no list to search can still confirm a symbol given in full, and a blocked one's pair may have a stand-in.
		if found, err := f.Resolve(ctx, query); err == nil && (marketName == "" || found.Market == marketName) {
			matches = []market.Match{{Symbol: found.Symbol, Title: found.Title, Source: found.Source, Market: found.Market}}
		}
	}
	return matches, ctx.Err()
}

// Suggest is Search in the catalogue alone. It answers at once, so it suits each keystroke.
func (f *Feed) Suggest(query, marketName string, limit int) []market.Match {
	return f.search(context.Background(), query, marketName, limit, nil)
}

func (f *Feed) search(ctx context.Context, query, marketName string, limit int, venues []*venue) []market.Match {
	if limit < 1 {
		limit = defaultMatches
	}
	var only *venue
	if id, rest, prefixed := strings.Cut(query, ":"); prefixed {
		if v, err := f.venue(strings.TrimSpace(id)); err == nil {
			only, query = v, rest
		}
	}
	query = strings.TrimSpace(query)
	// A venue would take "tech stocks" for a company's name.
	browsing := only == nil && catalogue.IsBrowsing(query)
	venues = slices.DeleteFunc(slices.Clone(venues), func(v *venue) bool {
		return browsing && !v.Local || only != nil && v != only || v.blocked() != nil
	})

	var matches []market.Match
	for _, match := range catalogue.Search(query, ask(ctx, venues, query)) {
		v, err := f.venue(match.Symbol.Venue())
		if err != nil || only != nil && v != only || only == nil && v.blocked() != nil ||
			marketName != "" && match.Market != marketName {
			continue
		}
		match.Source = v.Title
		if matches = append(matches, match); len(matches) == limit {
			break
		}
	}
	return matches
}

// ask searches venues side by side. One that fails adds nothing.
func ask(ctx context.Context, venues []*venue, query string) []market.Match {
	ctx, cancel := context.WithTimeout(ctx, searchTimeout)
	defer cancel()
	found := make([][]market.Match, len(venues))
	var asking sync.WaitGroup
	for i, v := range venues {
		asking.Go(func() {
			var err error
			if found[i], err = v.provider.Search(ctx, query); err != nil {
				_ = v.note(err)
			}
		})
	}
	asking.Wait()
	return slices.Concat(found...)
}
