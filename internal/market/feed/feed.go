// Package feed turns providers into series that can be trusted. It resolves
// symbols, pages history, shares one stream per venue, merges by time,
// reconnects, backfills and judges freshness.
package feed

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"wick/internal/market"
)

// Feed serves every provider's data. It is safe for concurrent use.
type Feed struct {
	// now is the time on the market's calendar. Pauses and timeouts run on the system's own timers.
	now      func() time.Time
	venues   []*venue
	cache    Cache
	extended atomic.Bool

	life    context.Context
	end     context.CancelFunc
	closing sync.Mutex
	workers sync.WaitGroup
}

// New returns a feed, and opens nothing until it is used. A name typed without
// a venue goes to the first provider that claims and lists it.
func New(now func() time.Time, providers ...Provider) *Feed {
	f := &Feed{now: now, cache: noCache{}}
	f.life, f.end = context.WithCancel(context.Background())
	for _, provider := range providers {
		f.venues = append(f.venues, newVenue(f, provider))
	}
	return f
}

// UseCache keeps bars in cache. Call it before anything else, and close the cache after the feed.
func (f *Feed) UseCache(cache Cache) { f.cache = cache }

// SetExtendedHours says whether intraday bars of US stocks include trading
// before and after the regular session. Open watches reload within a second.
func (f *Feed) SetExtendedHours(on bool) { f.extended.Store(on) }

// Close ends every watch and connection, and waits for them.
func (f *Feed) Close() {
	f.closing.Lock()
	f.end()
	f.closing.Unlock()
	f.workers.Wait()
}

// Ticker returns the latest price. Its At is the time of that price, which is old while a market is shut.
func (f *Feed) Ticker(ctx context.Context, instrument market.Instrument) (market.Ticker, error) {
	v, err := f.venue(instrument.Symbol.Venue())
	if err != nil {
		return market.Ticker{}, err
	}
	if v.archive != nil {
		series, err := v.archive.Load(ctx, instrument.Symbol.Name())
		return LastDay(series), err
	}
	ticker, err := v.exchange.Ticker(ctx, instrument)
	if err == nil && ticker.At.IsZero() {
		ticker.At = f.now()
	}
	return ticker, v.note(err)
}

// spawn runs work in the background, unless the feed is closed.
func (f *Feed) spawn(work func()) {
	f.closing.Lock()
	defer f.closing.Unlock()
	if f.life.Err() == nil {
		f.workers.Go(work)
	}
}

func (f *Feed) venue(id string) (*venue, error) {
	var ids []string
	for _, v := range f.venues {
		if strings.EqualFold(v.ID, id) {
			return v, nil
		}
		ids = append(ids, v.ID)
	}
	return nil, lasting{fmt.Errorf("%q is not a source; use one of %s", id, strings.Join(ids, ", "))}
}

// trading reports whether data about an instrument is due now.
func (f *Feed) trading(instrument market.Instrument) bool {
	return instrument.OpenAt(f.now().Add(-instrument.Delay).UnixMilli())
}

// signal wakes whoever reads a channel of capacity 1, and never blocks.
func signal(channel chan<- struct{}) {
	select {
	case channel <- struct{}{}:
	default:
	}
}
