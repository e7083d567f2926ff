// Package demo is a simulated market that needs no network. The same time
// gives the same bar in every process.
package demo

import (
	"context"
	"slices"
	"strings"
	"time"

	"wick/internal/market"
	"wick/internal/market/feed"
)

type listing struct {
	name, title string
	walk        Walk
}

var listings = []listing{
	{"ALPHA", "Simulated market", Walk{Seed: 1, Price: 640, Digits: 2, Volatility: 0.025, Volume: 12e6}},
	{"BETA", "Simulated calm market", Walk{Seed: 2, Price: 84, Digits: 3, Volatility: 0.011, Volume: 5e6}},
	{"GAMMA", "Simulated wild market", Walk{Seed: 3, Price: 42000, Digits: 1, Volatility: 0.042, Volume: 2e6}},
	{"DELTA", "Simulated currency", Walk{Seed: 4, Price: 1.1, Digits: 5, Volatility: 0.005, Volume: 9e7}},
	{"MICRO", "Simulated sub-cent coin", Walk{Seed: 5, Price: 0.00000812, Digits: 8, Volatility: 0.03, Volume: 4e11}},
}

// Provider serves the demo: symbols.
type Provider struct{ now func() time.Time }

// New returns the simulated market, which shows nothing later than now.
func New(now func() time.Time) *Provider { return &Provider{now} }

// Venue implements feed.Provider.
func (*Provider) Venue() feed.Venue {
	return feed.Venue{
		ID: "demo", Title: "Demo", Intervals: market.Intervals, PageSize: 50_000,
		Poll: 5 * time.Second, Pace: time.Second, Local: true,
	}
}

// Spell implements feed.Provider. It claims nothing, so that no one gets made-up prices by accident.
func (*Provider) Spell(text string) (string, bool) { return strings.ToUpper(text), false }

// Describe implements feed.Provider.
func (*Provider) Describe(_ context.Context, name string) (market.Instrument, error) {
	l, err := find(name)
	return market.Instrument{Symbol: l.symbol(), Title: l.title, Digits: l.walk.Digits, Market: market.Crypto, Currency: "USD"}, err
}

// Search implements feed.Provider.
func (*Provider) Search(context.Context, string) (matches []market.Match, _ error) {
	for _, l := range listings {
		matches = append(matches, market.Match{Symbol: l.symbol(), Title: l.title, Market: market.Crypto})
	}
	return matches, nil
}

// Bars implements feed.Exchange.
func (p *Provider) Bars(ctx context.Context, request feed.Request) (feed.Page, error) {
	l, err := find(request.Instrument.Symbol.Name())
	if err != nil {
		return feed.Page{}, err
	}
	now := p.now().UnixMilli()
	newest := request.Interval.Floor(now)
	if request.Before != 0 {
		// The bar at Before comes too, unfinished, and the feed drops it.
		now, newest = min(now, request.Before), min(newest, request.Interval.Floor(request.Before-1))
	}
	from := request.Interval.Add(newest, 1-request.Limit)
	return feed.Page{Bars: l.walk.Bars(request.Interval, from, now), Last: from <= genesis}, ctx.Err()
}

// Ticker implements feed.Exchange.
func (p *Provider) Ticker(_ context.Context, instrument market.Instrument) (market.Ticker, error) {
	l, err := find(instrument.Symbol.Name())
	if err != nil {
		return market.Ticker{}, err
	}
	return l.walk.ticker(p.now().UnixMilli()), nil
}

func (w Walk) ticker(now int64) market.Ticker {
	var whole market.Bar
	for i, bar := range w.Bars(market.Minutes15, now-day, now) {
		if i == 0 {
			whole = bar
		} else {
			whole = whole.Join(bar)
		}
	}
	return whole.Ticker(now)
}

func (l listing) symbol() market.Symbol { return market.Symbol("demo:" + l.name) }

func find(name string) (listing, error) {
	i := slices.IndexFunc(listings, func(l listing) bool { return l.name == name })
	if i < 0 {
		return listing{}, feed.ErrUnknownSymbol
	}
	return listings[i], nil
}
