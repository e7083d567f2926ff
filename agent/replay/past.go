// Package replay runs a stretch of the past bar by bar, for the trader or for a cycle. It swaps only a
// scope's clock, data source and account, so the tools, the order path and the fill engine are the live ones.
package replay

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/market"
	"wick/internal/market/feed"
	"wick/internal/scope"
)

const (
	// MaxBars bounds a replay's length, and how far back a venue is asked for it.
	MaxBars = 100_000
	// warmup is how many bars before the start are kept. It is fixed, so that a replay gives the same figures on any day.
	warmup = 2000
	// fileVenue stands in for that of a price file, which an account refuses to trade.
	fileVenue = "replay:"
)

// past is a source of prices that ends at its clock. It gives only bars that have closed.
type past struct {
	live *scope.Scope
	// step is the replay's interval, and the shortest that is offered.
	step market.Interval
	from time.Time
	// clock is in Unix milliseconds.
	clock atomic.Int64

	mu     sync.Mutex
	loaded map[feed.Topic]*market.Series
}

func newPast(live *scope.Scope, step market.Interval, from time.Time) *past {
	p := &past{live: live, step: step, from: from, loaded: map[feed.Topic]*market.Series{}}
	p.clock.Store(from.UnixMilli())
	return p
}

func (p *past) now() time.Time { return time.UnixMilli(p.clock.Load()).UTC() }

func replayed(symbol market.Symbol) market.Symbol {
	if symbol.Venue() == "file" {
		return market.Symbol(fileVenue + symbol.Name())
	}
	return symbol
}

func original(typed string) string {
	if name, isFile := strings.CutPrefix(typed, fileVenue); isFile {
		return "file:" + name
	}
	return typed
}

// Resolve implements scope.Market.
func (p *past) Resolve(ctx context.Context, typed string) (market.Instrument, error) {
	instrument, err := p.live.Market.Resolve(ctx, original(typed))
	if err != nil {
		return instrument, err
	}
	if instrument.Symbol.Venue() == "file" {
		instrument.Currency, instrument.Step = "USD", decimal.New(1, -8)
	}
	shortest, _ := scope.IntervalFor(instrument, "", p.step) // it fails only on one that was typed
	instrument.Intervals = instrument.Intervals[slices.Index(instrument.Intervals, shortest):]
	instrument.Symbol, instrument.Delay = replayed(instrument.Symbol), 0
	return instrument, nil
}

// Search implements scope.Market. Today's listings would give the future away.
func (p *past) Search(context.Context, string, string, int) ([]market.Match, error) {
	return nil, errNoSearch
}

var errNoSearch = errors.New("a replay cannot search, since today's listings tell of its future; name the symbol")

// Shown implements scope.Market.
func (p *past) Shown(market.Symbol, market.Interval) (market.Series, market.Status) {
	return market.Series{}, market.Status{}
}

// whole returns a series with its future, which must never leave this package.
func (p *past) whole(ctx context.Context, instrument market.Instrument, interval market.Interval) (*market.Series, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	topic := feed.Topic{Symbol: instrument.Symbol, Interval: interval}
	if series, known := p.loaded[topic]; known {
		return series, nil
	}
	live, err := p.live.Market.Resolve(ctx, original(string(instrument.Symbol)))
	if err != nil {
		return nil, err
	}
	count := feed.MaxBars
	if live.Symbol.Venue() != "file" {
		if count = int(max(0, p.live.Now().Sub(p.from)) / interval.Duration()); count > MaxBars {
			return nil, fmt.Errorf("that is over %d bars of %s ago; start later, use a longer interval, or import a file", MaxBars, interval)
		}
		count += warmup + 10
	}
	series, err := p.live.Market.History(ctx, live, interval, count)
	if err != nil {
		return nil, err
	}
	series.Instrument = instrument
	series = series.Tail(series.Len() - closedBy(&series, p.from.UnixMilli()) + warmup)
	p.loaded[topic] = &series
	return &series, nil
}

// endOf returns when a bar closed. A file's bars may lie off the calendar's grid.
func endOf(series *market.Series, i int) int64 {
	start, end := series.Instrument.BarSpan(series.Interval, series.TimeAt(i))
	if start != series.TimeAt(i) {
		return series.Interval.Add(series.TimeAt(i), 1)
	}
	return end
}

// closedBy counts the bars that had closed at a time.
func closedBy(series *market.Series, t int64) int {
	count := min(series.Index(t)+1, series.Closed)
	for count > 0 && endOf(series, count-1) > t {
		count--
	}
	return count
}

// known returns the bars that have closed by the clock. Its epoch stays, since it only grows.
func (p *past) known(ctx context.Context, instrument market.Instrument, interval market.Interval) (market.Series, error) {
	whole, err := p.whole(ctx, instrument, interval)
	if err != nil {
		return market.Series{}, err
	}
	known := market.Series{Instrument: instrument, Interval: interval}
	if count := closedBy(whole, p.clock.Load()); count > 0 {
		known.Settled, known.Newest, known.Epoch, known.Closed = whole.Settled.Slice(0, count-1), whole.At(count-1), whole.Epoch, count
		known.AsOf = time.UnixMilli(endOf(whole, count-1)).UTC()
	}
	return known, nil
}

// History implements scope.Market.
func (p *past) History(ctx context.Context, instrument market.Instrument, interval market.Interval, count int) (market.Series, error) {
	series, err := p.known(ctx, instrument, interval)
	return series.Tail(count), err
}

// Ticker implements scope.Market.
func (p *past) Ticker(ctx context.Context, instrument market.Instrument) (market.Ticker, error) {
	return tickerOf(ctx, p, instrument)
}

func tickerOf(ctx context.Context, source scope.Market, instrument market.Instrument) (market.Ticker, error) {
	interval := instrument.Intervals[0]
	series, err := source.History(ctx, instrument, interval, int(market.Day.Duration()/interval.Duration())+2)
	if err == nil && series.Len() == 0 {
		err = fmt.Errorf("%s has no price yet at this point of the replay", instrument.Symbol.Name())
	}
	ticker := feed.LastDay(series)
	ticker.At = series.AsOf
	return ticker, err
}
