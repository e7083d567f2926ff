package feed_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"wick/internal/market"
	"wick/internal/market/feed"
)

func TestAHundredQuotesShareTheChartsConnection(t *testing.T) {
	at(t, wednesday, func(t *testing.T) {
		v := newFake(market.Instrument{}, 10)
		f := newFeed(t, v)
		watch(f, market.Minute)
		var symbols []market.Symbol
		for i := range 100 {
			symbols = append(symbols, market.Symbol(fmt.Sprint("fake:C", i)))
		}
		q := f.WatchQuotes(symbols)
		pass(2 * time.Second)
		for i, quote := range q.Snapshot() {
			if quote.Symbol != symbols[i] || quote.Status.State != market.Live || quote.Ticker.Last == 0 || quote.Instrument.Source != "Fake" {
				t.Fatalf("row %d is %+v", i, quote)
			}
		}
		if v.connections() != 1 || len(v.topics()) != 101 {
			t.Errorf("%d connections with %d topics", v.connections(), len(v.topics()))
		}

		signalled(q.Changed())
		v.send(feed.Update{Kind: feed.KindTrade, Symbol: symbols[7], At: time.Now().UnixMilli(), Price: 500})
		v.send(feed.Update{Kind: feed.KindTrade, Symbol: symbols[7], At: time.Now().UnixMilli() - 5, Price: 499})
		if !signalled(q.Changed()) {
			t.Error("a trade gave no signal")
		}
		q.Set([]market.Symbol{symbols[7], symbols[0]})
		pass(time.Second)
		if quotes := q.Snapshot(); len(quotes) != 2 || quotes[0].Ticker.Last != 500 || quotes[0].Ticker.High != 500 || len(v.topics()) != 3 {
			t.Errorf("%+v with %d topics", quotes, len(v.topics()))
		}
		q.Close()
		if pass(time.Second); len(v.topics()) != 1 {
			t.Errorf("%v remain", v.topics())
		}
	})
}

func TestQuotesArePolledBehindASilentStreamAndFailAlone(t *testing.T) {
	at(t, wednesday, func(t *testing.T) {
		v := newFake(market.Instrument{}, 10)
		q := newFeed(t, v).WatchQuotes([]market.Symbol{coin, "fake:NOPE"})
		pass(time.Second)
		v.trade(150)
		pass(6 * time.Second)
		quotes := q.Snapshot()
		if quotes[0].Ticker.Last != 150 || quotes[0].Status.State != market.Live || !errors.Is(quotes[1].Status.Err, feed.ErrUnknownSymbol) {
			t.Errorf("%+v", quotes)
		}
		if pass(20 * time.Minute); q.Snapshot()[0].Status.State != market.Stale {
			t.Errorf("an old trade is %v", q.Snapshot()[0].Status.State)
		}
		v.fail(errDown)
		pass(6 * time.Second)
		if quote := q.Snapshot()[0]; quote.Ticker.Last != 150 || quote.Status.State != market.Offline {
			t.Errorf("offline: %+v", quote)
		}
	})
}

func TestAQuoteRestsWhileItsMarketIsShut(t *testing.T) {
	at(t, wednesday, func(t *testing.T) {
		v := newFake(usStock(), 2000)
		q := newFeed(t, v).WatchQuotes([]market.Symbol{coin})
		pass(5 * time.Minute)
		v.send(feed.Update{Kind: feed.KindTrade, Symbol: coin, At: time.Now().UnixMilli(), Price: 500, OffHours: true})
		var asked int
		v.change(func() { asked = v.tickers })
		if quote := q.Snapshot()[0]; quote.Status.State != market.Closed || quote.Ticker.Last == 500 || asked != 1 {
			t.Errorf("%+v after %d requests", quote, asked)
		}
	})
}
