package feed

import (
	"context"
	"slices"
	"sync"
	"time"

	"wick/internal/market"
)

// requestsPerVenue keeps a long watchlist from queueing ahead of a chart's requests.
const requestsPerVenue = 2

// Quote is one row of a watchlist.
type Quote struct {
	// Symbol is as it was given to WatchQuotes or Set.
	Symbol     market.Symbol
	Instrument market.Instrument
	// Ticker has a zero At until a price has come.
	Ticker market.Ticker
	Status market.Status
}

// Quotes is a list of live prices. It is safe for concurrent use, and no method blocks.
type Quotes struct {
	feed    *Feed
	end     context.CancelFunc
	changed chan struct{}
	wake    chan struct{}

	mu    sync.Mutex
	order []market.Symbol
	rows  map[market.Symbol]*row
	// busy counts the requests in flight to each venue.
	busy map[string]int
}

// WatchQuotes follows the prices of symbols until it is closed, on the connections that charts use.
func (f *Feed) WatchQuotes(symbols []market.Symbol) *Quotes {
	ctx, end := context.WithCancel(f.life)
	q := &Quotes{feed: f, end: end, changed: make(chan struct{}, 1), wake: make(chan struct{}, 1), busy: map[string]int{}}
	q.Set(symbols)
	f.spawn(func() { q.run(ctx) })
	return q
}

// Changed receives when a price or status has changed. Signals are merged, and the channel is never closed.
func (q *Quotes) Changed() <-chan struct{} { return q.changed }

// Snapshot returns a quote for each symbol, in the order given.
func (q *Quotes) Snapshot() []Quote {
	q.mu.Lock()
	defer q.mu.Unlock()
	quotes := make([]Quote, len(q.order))
	for i, symbol := range q.order {
		quotes[i] = q.rows[symbol].Quote
	}
	return quotes
}

// Set replaces the list. Symbols that stay keep their prices and subscriptions.
func (q *Quotes) Set(symbols []market.Symbol) {
	q.mu.Lock()
	defer q.mu.Unlock()
	rows := make(map[market.Symbol]*row, len(symbols))
	for _, symbol := range symbols {
		if rows[symbol] = q.rows[symbol]; rows[symbol] == nil {
			rows[symbol] = &row{Symbol: symbol, Instrument: market.Instrument{Symbol: symbol}, quotes: q, retries: newRetries()}
		}
	}
	for symbol, r := range q.rows {
		if rows[symbol] == nil {
			r.drop()
		}
	}
	q.order, q.rows = slices.Clone(symbols), rows
	signal(q.changed)
	signal(q.wake)
}

// Close stops the quotes. The last snapshot stays readable.
func (q *Quotes) Close() { q.end() }

func (q *Quotes) run(ctx context.Context) {
	check := time.NewTicker(checkPeriod)
	defer check.Stop()
	for ctx.Err() == nil {
		q.check(ctx)
		select {
		case <-ctx.Done():
		case <-check.C:
		case <-q.wake:
		}
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, r := range q.rows {
		r.drop()
	}
}

func (q *Quotes) check(ctx context.Context) {
	q.mu.Lock()
	defer q.mu.Unlock()
	sharing := map[string]int{}
	for symbol := range q.rows {
		sharing[symbol.Venue()]++
	}
	for _, symbol := range q.order {
		r, id := q.rows[symbol], symbol.Venue()
		r.sharing = sharing[id]
		if q.busy[id] < requestsPerVenue && r.fetchDue() {
			r.fetching = true
			q.busy[id]++
			q.feed.spawn(func() { r.fetch(ctx) })
		}
		r.publish(r.Ticker)
	}
}
