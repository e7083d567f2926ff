package trading

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/market"
	"wick/internal/market/feed"
	"wick/internal/transport"
)

const (
	// tickPause bounds how often prices are taken in. A spike between two is caught by the minute's bar.
	tickPause = 250 * time.Millisecond
	// checkPeriod is how often a broker is asked about open orders, and a silent symbol looked at.
	checkPeriod = 5 * time.Second
)

// watcher follows the prices and brokers that the accounts depend on.
type watcher struct {
	*Service
	quotes  *feed.Quotes
	symbols []market.Symbol
	// busy holds the symbols and accounts that have a job running, so that a slow one holds up no other.
	busy sync.Map
	jobs sync.WaitGroup
}

// Watch fills paper orders as prices come, follows brokers and expires cards, until ctx
// ends. It begins by reconciling with each broker in use. With nothing held or open, it sleeps.
func (s *Service) Watch(ctx context.Context, source *feed.Feed) {
	w := &watcher{Service: s}
	defer w.jobs.Wait()
	defer w.follow(source, nil)
	for _, a := range s.current.Load().accounts {
		if a.link != nil && (a.Name == s.Snapshot().Name || len(a.Book.Quotes) > 0) {
			w.start(a.Name, func() error { return s.reconcile(ctx, a.Name, nil) })
		}
	}
	var checked time.Time
	for ctx.Err() == nil {
		var moved <-chan struct{}
		var due <-chan time.Time
		if w.follow(source, s.watched()); w.quotes != nil {
			if time.Since(checked) >= checkPeriod {
				checked = time.Now()
				w.askBrokers(ctx)
			}
			s.expireCards("", decimal.Zero)
			for _, quote := range w.quotes.Snapshot() {
				w.start(quote.Symbol, func() error { return w.takeQuote(ctx, quote) })
			}
			_ = transport.Sleep(ctx, tickPause) // the loop sees the end of ctx
			moved, due = w.quotes.Changed(), time.After(checkPeriod)
		}
		select {
		case <-ctx.Done():
		case <-s.wake:
		case <-moved:
		case <-due:
		}
	}
}

// watched lists the symbols with a position, an order or a pending card.
func (s *Service) watched() (symbols []market.Symbol) {
	st := s.current.Load()
	for _, a := range st.accounts {
		for symbol := range a.Book.Quotes {
			symbols = append(symbols, symbol)
		}
	}
	for _, card := range st.cards {
		if card.State == Pending {
			symbols = append(symbols, card.action.symbol)
		}
	}
	slices.Sort(symbols)
	return slices.Compact(symbols)
}

func (w *watcher) follow(source *feed.Feed, symbols []market.Symbol) {
	switch {
	case slices.Equal(symbols, w.symbols):
	case len(symbols) == 0:
		w.quotes.Close()
		w.quotes = nil
	case w.quotes == nil:
		w.quotes = source.WatchQuotes(symbols)
	default:
		w.quotes.Set(symbols)
	}
	w.symbols = symbols
}

// start runs a job, unless the last one under that key has not finished.
func (w *watcher) start(key any, job func() error) {
	if _, running := w.busy.LoadOrStore(key, true); running {
		return
	}
	w.jobs.Go(func() {
		defer w.busy.Delete(key)
		if err := job(); err != nil {
			slog.Warn("watching accounts", "for", key, "error", err)
		}
	})
}

func (w *watcher) askBrokers(ctx context.Context) {
	for _, a := range w.current.Load().accounts {
		if a.link != nil && len(a.Book.Quotes) > 0 {
			w.start(a.Name, func() error { return w.reconcileFor(ctx, a, nil) })
		}
	}
}

func (w *watcher) takeQuote(ctx context.Context, quote feed.Quote) (failure error) {
	if quote.Status.State == market.Loading {
		return nil
	}
	if quote.Status.State == market.Live {
		w.expireCards(quote.Symbol, decimal.NewFromFloat(quote.Ticker.Last))
	}
	for _, a := range w.current.Load().accounts {
		known, tracked := a.Book.Quotes[quote.Symbol]
		last := a.looks[quote.Symbol]
		// The same price is looked at again only now and then, as is one whose bars have failed.
		repeat := known.Price.InexactFloat64() == quote.Ticker.Last || last.trouble != ""
		if !tracked || repeat && w.options.Now().Sub(last.at).Abs() < lookPeriod/2 {
			continue
		}
		if !last.at.IsZero() && last.trouble == "" && w.options.Now().Sub(last.at) > a.Limits.PriceAge {
			failure = cmp.Or(failure, w.doubt(a.Name, quote.Symbol))
		}
		seen := sighting{symbol: quote.Symbol, now: w.options.Now(), stale: quote.Status.Err}
		if seen.stale == nil {
			seen = w.sight(ctx, a, quote.Symbol, &quote.Ticker)
		}
		if ctx.Err() != nil {
			return nil //nolint:nilerr // closing is no failure
		}
		failure = cmp.Or(failure, w.take(a.Name, seen))
	}
	if failure != nil {
		w.notify(failure.Error(), true)
	}
	return failure
}

// doubt marks a symbol's last price as old, for as long as it takes to fetch what was missed during a sleep.
func (s *Service) doubt(name string, symbol market.Symbol) error {
	_, err := s.update(name, func(a *account) error {
		if last, looked := a.looks[symbol]; looked {
			a.looks = maps.Clone(a.looks)
			a.looks[symbol] = look{last.at, "the last price is old, and Wick is fetching what it missed"}
		}
		return nil
	})
	return err
}
