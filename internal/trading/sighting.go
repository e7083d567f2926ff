package trading

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"sync"
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/market"
	"wick/internal/trading/engine"
)

// sighting is what was fetched about one symbol. It is gathered without the lock, and applied under it.
type sighting struct {
	symbol     market.Symbol
	instrument market.Instrument
	now        time.Time
	// price is zero if it must not be used even to value the position.
	price float64
	at    time.Time
	rate  decimal.Decimal
	shut  bool
	// dayEnd is when a day order placed now would expire.
	dayEnd time.Time
	splits []engine.Split
	// missed holds the bars that open orders have not met. With settled, there are no others.
	missed  []missedBar
	settled bool
	// stale is why the price can fill nothing, and unsure why it can fill but supports no new position.
	stale, unsure error
}

// look is the trace that a sighting leaves.
type look struct {
	at      time.Time
	trouble string
}

// longestBreak is more than any weekend with its holidays.
const longestBreak = 5 * 24 * time.Hour

// sight fetches a symbol's price, unless one is given, and whatever else is needed to use it.
func (s *Service) sight(ctx context.Context, a account, symbol market.Symbol, ticker *market.Ticker) sighting {
	seen := sighting{symbol: symbol}
	instrument, err := s.options.Market.Resolve(ctx, string(symbol))
	if err == nil && ticker == nil {
		var fetched market.Ticker
		fetched, err = s.options.Market.Ticker(ctx, instrument)
		ticker = &fetched
	}
	if err == nil {
		err = usable(instrument, *ticker)
	}
	if seen.now, seen.stale = s.options.Now(), err; err != nil {
		return seen
	}
	// With a clock that is behind, orders would later meet bars from before they were placed.
	if engine.Ahead(ticker.At, seen.now) {
		seen.now = ticker.At
	}
	known, tracked := a.Book.Quotes[symbol]
	if seen.rate, seen.unsure = s.rate(ctx, instrument); seen.unsure != nil {
		if seen.rate = known.Rate; !tracked {
			seen.stale = seen.unsure
			return seen
		}
	}

	// A delayed venue's day runs that much behind.
	clock := seen.now.Add(-instrument.Delay).UnixMilli()
	_, dayEnd := instrument.BarSpan(market.Day, instrument.NextOpen(clock))
	seen.instrument, seen.price, seen.at = instrument, ticker.Last, ticker.At
	seen.shut, seen.dayEnd = !instrument.OpenAt(clock), time.UnixMilli(dayEnd).Add(instrument.Delay).UTC()

	behind := s.catchUp(ctx, a, &seen)
	if seen.stale = cmp.Or(behind, seen.tooOld(a.Limits)); tracked && instrument.Market == market.Stocks {
		if doubt := s.findSplits(ctx, known, &seen); doubt != nil {
			return sighting{symbol: symbol, now: seen.now, stale: doubt}
		}
	}
	return seen
}

func usable(instrument market.Instrument, ticker market.Ticker) error {
	if !(ticker.Last > 0) || math.IsInf(ticker.Last, 0) {
		return fmt.Errorf("%s gave no usable price for %s", instrument.Source, instrument.Symbol.Name())
	}
	return nil
}

func (seen sighting) tooOld(limits engine.Limits) error {
	age, most := seen.now.Sub(seen.at)-seen.instrument.Delay, limits.PriceAge
	if seen.shut {
		most = longestBreak
	}
	if age > most {
		return fmt.Errorf("the last price of %s is %s old by this computer's clock, and the most is %s", seen.symbol, market.Age(age), market.Age(most))
	}
	// Just after the bell, the last price may still be from before it.
	if at := seen.at.UnixMilli(); !seen.shut && !seen.instrument.OpenAt(at) {
		return fmt.Errorf("%s has not traded since the market opened", seen.symbol)
	}
	return nil
}

// outdated reports whether the computer has slept, or another request has hung, since the sighting.
func (seen sighting) outdated(now time.Time, limits engine.Limits) bool {
	return now.Sub(seen.now) > limits.PriceAge
}

// tradable reports whether the price may fill paper orders.
func (seen sighting) tradable(now time.Time, limits engine.Limits) bool {
	return seen.price > 0 && seen.stale == nil && !seen.shut && !seen.outdated(now, limits)
}

// track gives a book the price, unless it has a newer one.
func (seen sighting) track(book *engine.Book) {
	if seen.price > 0 && !seen.at.Before(book.Quotes[seen.symbol].At) {
		book.Mark(engine.ContractOf(seen.instrument), decimal.NewFromFloat(seen.price), seen.rate, seen.at, seen.now)
	}
}

// tick runs the orders against the book's price, which is this sighting's or a newer one.
func (seen sighting) tick(book *engine.Book, now time.Time) {
	book.Tick(seen.symbol, book.Quotes[seen.symbol].Price.InexactFloat64(), now)
}

// take applies a sighting to an account: splits first, since the bars are adjusted for them, then the bars, then the price.
func (s *Service) take(name string, seen sighting) error {
	changes, err := s.update(name, func(a *account) error {
		a.looks = maps.Clone(a.looks)
		maps.DeleteFunc(a.looks, func(_ market.Symbol, l look) bool { return seen.now.Sub(l.at) > time.Hour })
		if a.looks == nil {
			a.looks = map[market.Symbol]look{}
		}
		a.looks[seen.symbol] = look{seen.now, wording(seen.stale)}
		if s.options.ReadOnly {
			if len(seen.splits) == 0 { // until the owner has applied a split, the new price would misvalue the position
				seen.track(a.Book)
			}
			return nil
		}
		if seen.price > 0 {
			a.Book.Rewind(seen.symbol, seen.now)
		}
		for _, split := range seen.splits {
			a.Book.Split(split)
		}
		seen.track(a.Book)
		for _, bar := range seen.missed {
			a.Book.Step(seen.symbol, bar.Bar, bar.end)
		}
		if seen.settled {
			a.Book.Settle(seen.symbol, seen.now)
		}
		if seen.tradable(s.options.Now(), a.Limits) {
			seen.tick(a.Book, seen.now)
		}
		return nil
	})
	if err == nil {
		s.announce(name, changes)
	}
	return err
}

func wording(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

// lookPeriod is how long a price that values a position is good for.
const lookPeriod = 5 * time.Second

// Refresh brings an account up to date: its prices, its missed bars and its broker's word. It asks for nothing that
// is already fresh. A source that fails shows in the snapshot's Trouble; the error is for a failure to save.
func (s *Service) Refresh(ctx context.Context, name string) (*Snapshot, error) {
	a, err := s.account(name)
	if err != nil {
		return nil, err
	}
	err = s.refreshPrices(ctx, a.Name)
	if a.link != nil && !s.options.ReadOnly && err == nil {
		_ = s.reconcileFor(ctx, a, nil) // shown in Trouble
		err = s.refreshPrices(ctx, a.Name)
	}
	st := s.current.Load()
	return s.snapshotOf(st, a.Name, st.snapshot.Version), cmp.Or(err, ctx.Err())
}

func (s *Service) refreshPrices(ctx context.Context, name string) error {
	a, err := s.account(name)
	var group sync.WaitGroup
	failures := make(chan error, len(a.Book.Quotes))
	for symbol := range a.Book.Quotes {
		if s.options.Now().Sub(a.looks[symbol].at).Abs() >= lookPeriod {
			group.Go(func() {
				if seen := s.sight(ctx, a, symbol, nil); ctx.Err() == nil {
					failures <- s.take(name, seen)
				}
			})
		}
	}
	group.Wait()
	for len(failures) > 0 {
		err = cmp.Or(err, <-failures)
	}
	return err
}
