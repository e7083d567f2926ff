package sources

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"wick/internal/market"
	"wick/internal/market/demo"
	"wick/internal/market/feed"
	"wick/internal/market/markettest"
)

func TestWhatPeopleTypeResolves(t *testing.T) {
	w := newWorld(t)
	for text, want := range map[string]market.Symbol{
		"btcusdt": "binance:BTC/USDT", " BTC/USDT ": "binance:BTC/USDT", "Binance:eth-usdt": "binance:ETH/USDT",
		"BTC-USD": "coinbase:BTC/USD", "coinbase:ethusd": "coinbase:ETH/USD",
		"aapl": "yahoo:AAPL", "EURUSD": "yahoo:EURUSD=X", "eur/usd": "yahoo:EURUSD=X", "alpaca:msft": "alpaca:MSFT", "demo:alpha": "demo:ALPHA",
	} {
		if got := w.resolve(t, text).Symbol; got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestAnythingElseGetsCandidatesAndNeverAGuess(t *testing.T) {
	w := newWorld(t)
	for text, want := range map[string]string{
		"btc": "binance:BTC/USDT (Bitcoin), coinbase:BTC/USD", "bitcoin": "binance:BTC/USDT", "apple": "yahoo:AAPL", "APPL": "yahoo:AAPL",
		"alpha": "demo:ALPHA", "demo:alpah": "demo:ALPHA", "": "binance:BTC/USDT", "null": "binance:BTC/USDT", "zzzzzz": "search for it",
		"nyse:IBM": "use one of binance, coinbase, yahoo", "../prices.csv": "unknown symbol", "yahoo:../../v7": "unknown symbol",
		"/tmp/prices.csv": "unknown symbol", strings.Repeat("é", 5000): "é…",
	} {
		if _, err := w.Resolve(t.Context(), text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", text, err, want)
		}
	}
	if asked := strings.Join(w.servers["yahoo"].Requests(), " "); strings.Contains(asked, "..") || strings.Contains(asked, "tmp") {
		t.Errorf("a path reached a venue: %s", asked)
	}
}

func TestWhereBinanceIsBlockedCoinbaseStandsIn(t *testing.T) {
	for _, status := range []int{451, 403} {
		w := newWorld(t)
		w.servers["binance"].Fail(status)
		_, got := await(t, w.Watch("binance:ETH/USDT", market.Hour), "the block", func(_ market.Series, s market.Status) bool { return s.Err != nil })
		other, err := w.Alternative(t.Context(), "binance:ETH/USDT")
		if !errors.Is(got.Err, feed.ErrBlocked) || got.State != market.Offline || err != nil || other.Symbol != "coinbase:ETH/USD" {
			t.Errorf("%+v; the alternative is %s, %v", got, other.Symbol, err)
		}
		asked := len(w.servers["binance"].Requests())
		matches, _ := w.Search(t.Context(), "bitcoin", "", 1)
		if bare := w.resolve(t, "btcusdt").Symbol; bare != "coinbase:BTC/USD" || matches[0].Symbol != bare || len(w.servers["binance"].Requests()) != asked {
			t.Errorf("btcusdt is %s and the search gave %v, or Binance was asked again", bare, matches)
		}
		if matches, _ := w.Search(t.Context(), "btcusdt", "", 1); len(matches) != 1 || matches[0].Symbol != "coinbase:BTC/USD" {
			t.Errorf("the search for the blocked pair gave %v", matches)
		}
		if _, err := w.Resolve(t.Context(), "pepeusdt"); !errors.Is(err, feed.ErrBlocked) {
			t.Errorf("a coin that Coinbase lacks gave %v", err)
		}
	}
}

func TestSearch(t *testing.T) {
	for _, failing := range []bool{false, true} {
		w := newWorld(t)
		if failing {
			for _, server := range w.servers {
				server.Fail(404)
			}
		}
		for _, c := range []struct {
			query, market string
			want          []market.Symbol
		}{
			{"tech stocks", "", []market.Symbol{"yahoo:AAPL", "yahoo:MSFT"}},
			{"top technology companies", "stocks", []market.Symbol{"yahoo:AAPL", "yahoo:MSFT"}},
			{"forex pairs", "", []market.Symbol{"yahoo:EURUSD=X", "yahoo:GBPUSD=X"}},
			{"banks", "", []market.Symbol{"yahoo:JPM", "yahoo:BAC"}},
			{"", "", []market.Symbol{"binance:BTC/USDT", "binance:ETH/USDT", "yahoo:AAPL"}},
			{"", "Forex", []market.Symbol{"yahoo:EURUSD=X"}},
			{"eth", "crypto", []market.Symbol{"binance:ETH/USDT", "coinbase:ETH/USD"}},
			{"EUR/USD", "", []market.Symbol{"yahoo:EURUSD=X"}},
			{"micros", "", []market.Symbol{"yahoo:MSFT"}},
			{"mircosoft", "", []market.Symbol{"yahoo:MSFT"}},
			{"mcrsft", "", []market.Symbol{"yahoo:MSFT"}},
			{"s&p 500", "", []market.Symbol{"yahoo:^GSPC"}},
			{"gold", "", []market.Symbol{"yahoo:GC=F"}},
			{"demo:", "", []market.Symbol{"demo:ALPHA", "demo:BETA"}},
		} {
			matches, err := w.Search(t.Context(), c.query, c.market, len(c.want))
			same := slices.EqualFunc(matches, c.want, func(m market.Match, s market.Symbol) bool { return m.Symbol == s && m.Source != "" })
			if err != nil || !same {
				t.Errorf("%q in %q, venues failing %v: got %v, %v", c.query, c.market, failing, matches, err)
			}
		}
		if _, err := w.Search(t.Context(), "a", "bonds", 5); err == nil {
			t.Error("an unknown market was accepted")
		}
	}
}

func TestSearchReachesPastTheCatalogueAndAFailingVenue(t *testing.T) {
	w := newWorld(t, markettest.Listing{Name: "RAREUSDT"})
	w.servers["coinbase"].Fail(404)
	w.servers["yahoo"].Fail(404)
	for query, want := range map[string]market.Symbol{"rare": "binance:RARE/USDT", "alpaca:aapl": "alpaca:AAPL"} {
		if matches, err := w.Search(t.Context(), query, "", 1); err != nil || len(matches) != 1 || matches[0].Symbol != want {
			t.Errorf("%s: got %v, %v", query, matches, err)
		}
	}
}

func TestAHundredCoinsStreamOnOneConnection(t *testing.T) {
	var coins []markettest.Listing
	var symbols []market.Symbol
	for i := range 100 {
		coins = append(coins, markettest.Listing{Name: fmt.Sprintf("C%dUSDT", i), Walk: demo.Walk{Price: 5, Digits: 2, Volatility: 0.01}})
		symbols = append(symbols, market.Symbol(fmt.Sprintf("binance:C%d/USDT", i)))
	}
	w := newWorld(t, coins...)
	q, server := w.WatchQuotes(symbols), w.servers["binance"]
	for _, coin := range coins {
		server.WaitForSubscriber(coin.Name)
		server.PushPrice(coin.Name, 777)
	}
	markettest.Eventually(t, "every price", func() bool {
		return !slices.ContainsFunc(q.Snapshot(), func(quote feed.Quote) bool { return quote.Ticker.Last != 777 })
	})
	if server.Connections() != 1 {
		t.Errorf("%d connections", server.Connections())
	}
}
