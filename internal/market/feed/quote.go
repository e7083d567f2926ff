package feed

import (
	"context"
	"math"
	"time"

	"wick/internal/market"
)

// idleAfter is how old the last trade may be before a polled price counts as stale, as on a holiday that no calendar knows.
const idleAfter = 15 * time.Minute

// row is one symbol's state. The lock of its Quotes guards it.
type row struct {
	Quote
	quotes *Quotes
	// venue is set once the symbol is resolved, and leave once it is subscribed.
	venue *venue
	leave func()
	// sharing is how many rows ask the same venue.
	sharing int

	fetching, missed, dropped bool
	fetchedAt, heardAt        time.Time
	failure                   error
	retryAt                   time.Time
	retries                   retries
}

func (r *row) drop() {
	if r.dropped = true; r.leave != nil {
		r.leave()
		r.leave = nil
	}
}

// poll grows with the list, so that a dead stream costs a venue the same at any length.
func (r *row) poll() time.Duration { return r.venue.Poll * time.Duration(max(8, r.sharing)) / 8 }

func (r *row) fetchDue() bool {
	waited := time.Since(r.fetchedAt)
	switch {
	case r.fetching || isLasting(r.failure) || time.Now().Before(r.retryAt):
		return false
	case r.fetchedAt.IsZero() || r.failure != nil:
		return true
	case r.venue.archive != nil:
		return false
	case r.missed:
		return waited >= r.venue.Pace
	case r.quotes.feed.trading(r.Instrument) && time.Since(r.heardAt) >= r.poll():
		return waited >= r.poll()
	}
	return waited >= max(shutPeriod, r.poll())
}

func (r *row) fetch(ctx context.Context) {
	q, began := r.quotes, time.Now()
	var ticker market.Ticker
	instrument, err := q.feed.Resolve(ctx, string(r.Symbol))
	resolved := err == nil
	if resolved {
		ticker, err = q.feed.Ticker(ctx, instrument)
	}

	q.mu.Lock()
	defer q.mu.Unlock()
	q.busy[r.Symbol.Venue()]--
	signal(q.wake)
	if r.dropped || ctx.Err() != nil {
		return
	}
	if resolved && r.venue == nil {
		r.Instrument = instrument
		if r.venue, _ = q.feed.venue(instrument.Symbol.Venue()); r.venue.hub != nil {
			r.leave = r.venue.hub.subscribe(instrument, "", r)
		}
	}
	if r.fetching, r.missed, r.failure = false, false, err; err != nil {
		r.retryAt, ticker = time.Now().Add(r.retries.after(err)), r.Ticker
	} else {
		r.retries.Reset()
		r.fetchedAt = time.Now()
		if r.heardAt.After(began) && r.Ticker.At.After(ticker.At) {
			ticker = traded(ticker, r.Ticker.Last, r.Ticker.At)
		}
	}
	r.publish(ticker)
}

func (r *row) update(u *Update) {
	r.quotes.mu.Lock()
	defer r.quotes.mu.Unlock()
	ticker, at := u.Ticker, time.UnixMilli(u.At).UTC()
	if r.heardAt.After(r.fetchedAt) && at.Before(r.Ticker.At) {
		return
	}
	if u.Kind == KindTrade {
		ticker = traded(r.Ticker, u.Price, at)
		// A new day has a new close to measure from.
		if r.Instrument.BarStart(market.Day, u.At) > r.Ticker.At.UnixMilli() {
			r.missed = true
		}
	}
	r.heardAt = time.Now()
	r.publish(ticker)
}

func (r *row) link(error) {
	r.quotes.mu.Lock()
	defer r.quotes.mu.Unlock()
	r.heardAt = time.Time{}
}

func traded(ticker market.Ticker, price float64, at time.Time) market.Ticker {
	if ticker.At.IsZero() {
		ticker.High, ticker.Low, ticker.Volume = price, price, math.NaN()
	}
	ticker.Last, ticker.High, ticker.Low, ticker.At = price, max(ticker.High, price), min(ticker.Low, price), at
	return ticker
}

// publish signals only for what a watchlist shows: the price, its change and the status.
func (r *row) publish(ticker market.Ticker) {
	status := r.status()
	if ticker.Last != r.Ticker.Last || math.Float64bits(ticker.Reference) != math.Float64bits(r.Ticker.Reference) ||
		!sameStatus(status, r.Status) {
		signal(r.quotes.changed)
	}
	r.Ticker, r.Status = ticker, status
}

func (r *row) status() market.Status {
	streaming := r.venue != nil && time.Since(r.heardAt) < staleAfter+r.poll()
	switch {
	case r.failure != nil && !streaming:
		return market.Status{State: failedState(r.failure), Err: r.failure}
	case r.fetchedAt.IsZero() && !streaming:
		return market.Status{State: market.Loading}
	case r.venue.archive != nil:
		return market.Status{State: market.Static}
	case !r.quotes.feed.trading(r.Instrument):
		return market.Status{State: market.Closed}
	case !streaming && (time.Since(r.fetchedAt) > staleAfter+2*r.poll() ||
		r.quotes.feed.now().Sub(r.Ticker.At) > r.Instrument.Delay+idleAfter):
		return market.Status{State: market.Stale, Err: r.venue.overdue(r.Instrument)}
	}
	return market.Status{State: market.Live}
}
