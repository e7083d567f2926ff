package feed

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"wick/internal/market"
	"wick/internal/market/catalogue"
	"wick/internal/transport"
)

// A name may be listed later, so its absence is remembered only briefly.
const unknownFor = 5 * time.Minute

// venue is a provider with what the feed has learnt about it.
type venue struct {
	Venue
	feed     *Feed
	provider Provider
	// One of exchange and archive is set.
	exchange Exchange
	archive  Archive
	hub      *hub

	mu      sync.Mutex
	known   map[string]market.Instrument
	unknown map[string]time.Time
	// block is the refusal that the venue's last answer was, if it was a block.
	block     error
	blockedAt time.Time
}

func newVenue(f *Feed, provider Provider) *venue {
	v := &venue{
		Venue: provider.Venue(), feed: f, provider: provider,
		known: map[string]market.Instrument{}, unknown: map[string]time.Time{},
	}
	switch provider := provider.(type) {
	case Exchange:
		v.exchange, v.hub = provider, newHub(v)
	case Archive:
		v.archive = provider
	default:
		panic(fmt.Sprintf("provider %s is neither an Exchange nor an Archive", v.ID))
	}
	return v
}

func (v *venue) symbol(name string) market.Symbol { return market.Symbol(v.ID + ":" + name) }

func (v *venue) cache() Cache {
	if v.Local {
		return noCache{}
	}
	return v.feed.cache
}

// describe looks a spelled name up once. Out of the venue's reach, it answers from the cache.
func (v *venue) describe(ctx context.Context, name string) (market.Instrument, error) {
	if v.archive != nil {
		return v.archive.Describe(ctx, name) // A file can be replaced under its name.
	}
	v.mu.Lock()
	instrument, known := v.known[name]
	missedAt, missed := v.unknown[name]
	v.mu.Unlock()
	if known {
		return instrument, nil
	}
	if missed && time.Since(missedAt) < unknownFor {
		return instrument, ErrUnknownSymbol
	}

	instrument, err := v.provider.Describe(ctx, name)
	if err = v.note(err); err == nil {
		instrument = v.complete(instrument)
		v.cache().PutInstrument(instrument)
	} else if isUnreachable(err) {
		if cached, ok := v.cache().Instrument(v.symbol(name)); ok {
			instrument, err = cached, nil
		}
	}

	v.mu.Lock()
	defer v.mu.Unlock()
	if err == nil {
		v.known[name], v.known[instrument.Symbol.Name()] = instrument, instrument
	} else if errors.Is(err, ErrUnknownSymbol) {
		v.unknown[name] = time.Now()
	}
	return instrument, err
}

// complete adds what is the same for every provider.
func (v *venue) complete(instrument market.Instrument) market.Instrument {
	instrument.Source = v.Title
	if instrument.Title == "" {
		instrument.Title = catalogue.Title(instrument.Symbol.Name())
	}
	instrument.Intervals = v.chartable()
	return instrument
}

func (v *venue) chartable() []market.Interval {
	return slices.DeleteFunc(slices.Clone(market.Intervals), func(interval market.Interval) bool {
		return v.base(interval) == ""
	})
}

// base returns the venue's own interval that interval is built from, or "".
func (v *venue) base(interval market.Interval) market.Interval {
	for _, own := range slices.Backward(v.Intervals) {
		divides := interval.Duration()%own.Duration() == 0 && own.Intraday() == interval.Intraday()
		if own == interval || divides && own.Duration() <= market.Day.Duration() {
			return own
		}
	}
	return ""
}

// note records whether the venue is blocking us, and returns err with ErrBlocked added if so.
func (v *venue) note(err error) error {
	refusal, refused := errors.AsType[*transport.StatusError](err)
	blocked := refused && v.Fallback != "" &&
		(refusal.Status == http.StatusUnavailableForLegalReasons || refusal.Status == http.StatusForbidden)
	v.mu.Lock()
	defer v.mu.Unlock()
	if blocked {
		v.block, v.blockedAt = blockedError{err}, time.Now()
		return v.block
	}
	if err == nil {
		v.block = nil
	}
	return err
}

// blocked returns the venue's refusal if it has blocked us lately.
func (v *venue) blocked() error {
	v.mu.Lock()
	defer v.mu.Unlock()
	if time.Since(v.blockedAt) >= blockedPause {
		return nil
	}
	return v.block
}

// StandsInFor names the blocked venue whose fallback a symbol is on, or returns "".
func (f *Feed) StandsInFor(symbol market.Symbol) string {
	for _, v := range f.venues {
		if v.Fallback == symbol.Venue() && v.blocked() != nil {
			return v.Title
		}
	}
	return ""
}
