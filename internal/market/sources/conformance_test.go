package sources

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"wick/internal/market"
	"wick/internal/market/feed"
	"wick/internal/market/markettest"
	"wick/internal/transport"
)

// subject is a venue under test, with two of its symbols and their names on the wire.
type subject struct {
	symbol, other   market.Symbol
	wire, otherWire string

	*world
	server     *markettest.Server
	instrument market.Instrument
}

var subjects = []subject{
	{symbol: "binance:BTC/USDT", wire: "BTCUSDT", other: "binance:PEPE/USDT", otherWire: "PEPEUSDT"},
	{symbol: "coinbase:BTC/USD", wire: "BTC-USD", other: "coinbase:SHIB/USD", otherWire: "SHIB-USD"},
	{symbol: "yahoo:AAPL", wire: "AAPL", other: "yahoo:EURUSD=X", otherWire: "EURUSD=X"},
	{symbol: "alpaca:AAPL", wire: "AAPL", other: "alpaca:MSFT", otherWire: "MSFT"},
}

// conform runs a test against every venue.
func conform(t *testing.T, test func(*testing.T, subject)) {
	for _, s := range subjects {
		t.Run(s.symbol.Venue(), func(t *testing.T) {
			s.world = newWorld(t)
			s.server, s.instrument = s.servers[s.symbol.Venue()], s.resolve(t, strings.ToLower(string(s.symbol)))
			t.Cleanup(s.Close)
			test(t, s)
		})
	}
}

// truth returns the server's newest bars, as a chart of the instrument should show them.
func (s subject) truth(wire string, series market.Series) []market.Bar {
	part := series.Interval
	if part.Intraday() && part.Duration() > market.Minutes30.Duration() && series.Instrument.Hours.Calendar != market.AlwaysOpen {
		part = market.Minutes30
	}
	bars := s.server.Bars(wire, part)
	if part.Intraday() {
		bars = slices.DeleteFunc(bars, func(bar market.Bar) bool { return !series.Instrument.OpenAt(bar.Time) })
	}
	resampler := market.Resampler{Interval: series.Interval}
	bars = rows(resampler.Apply(market.NewSeries(series.Instrument, part, market.BarsOf(bars...), time.Time{}), true))
	return bars[max(0, len(bars)-max(1, series.Len())):]
}

func (s subject) matches(series market.Series, status market.Status) bool {
	return status.State == market.Live && series.Closed == series.Len()-1 && slices.Equal(rows(series), s.truth(s.wire, series))
}

func (s subject) watch(t *testing.T) *feed.Watch {
	w := s.Watch(s.symbol, market.Minute)
	await(t, w, "history", live)
	s.server.WaitForSubscriber(s.wire)
	return w
}

func TestEveryVenueIsUnderTest(t *testing.T) {
	for _, provider := range Standard(transport.New(true), time.Now, nil, "") {
		if venue := provider.Venue(); !venue.Local && !slices.ContainsFunc(subjects, func(s subject) bool { return s.symbol.Venue() == venue.ID }) {
			t.Errorf("%s is missing from subjects", venue.ID)
		}
	}
}

func TestSymbolsAreDescribed(t *testing.T) {
	conform(t, func(t *testing.T, s subject) {
		if got := s.instrument; got.Symbol != s.symbol || got.Digits != 2 || got.Source == "" || got.Title == "" || got.Market == "" || len(got.Intervals) < 9 {
			t.Errorf("got %+v", got)
		}
		asked := len(s.server.Requests())
		if s.resolve(t, string(s.symbol)); len(s.server.Requests()) != asked {
			t.Error("a known symbol was looked up again")
		}
		_, err := s.Resolve(t.Context(), string(s.symbol)+"Q")
		if !errors.Is(err, feed.ErrUnknownSymbol) || !strings.Contains(err.Error(), s.symbol.Name()+" (") {
			t.Errorf("a slip gave %v", err)
		}
	})
}

func TestHistoryIsTheVenuesAtEveryInterval(t *testing.T) {
	conform(t, func(t *testing.T, s subject) {
		check := func(wire string, instrument market.Instrument, interval market.Interval, count int) {
			series, err := s.History(t.Context(), instrument, interval, count)
			if diff := cmp.Diff(s.truth(wire, series), rows(series)); err != nil || diff != "" || series.Len() != count || series.Closed != count-1 {
				t.Errorf("%s %s: %d bars, %d closed, %v\n%.1000s", wire, interval, series.Len(), series.Closed, err, diff)
			}
		}
		for _, interval := range s.instrument.Intervals {
			check(s.wire, s.instrument, interval, 5)
		}
		check(s.wire, s.instrument, market.Minute, 1300)
		check(s.otherWire, s.resolve(t, string(s.other)), market.Day, 50)
	})
}

func TestHistoryEnds(t *testing.T) {
	conform(t, func(t *testing.T, s subject) {
		series, err := s.History(t.Context(), s.instrument, market.Day, 1_000_000)
		if want := s.server.Bars(s.wire, market.Day); err != nil || !slices.Equal(rows(series), want) {
			t.Errorf("got %d of %d bars, %v", series.Len(), len(want), err)
		}
	})
}

func TestTradesMoveAndCloseBarsAndAReconnectLosesNone(t *testing.T) {
	conform(t, func(t *testing.T, s subject) {
		w := s.watch(t)
		s.server.PushPrice(s.wire, 123.45)
		first, _ := await(t, w, "the price", func(series market.Series, _ market.Status) bool { return series.Newest.Close == 123.45 })
		s.advance(time.Minute)
		s.server.PushPrice(s.wire, 124)
		await(t, w, "the bar to close", s.matches)

		s.server.Mute(true)
		for i := range 5 {
			s.advance(time.Minute)
			s.server.PushPrice(s.wire, float64(125+i))
		}
		s.server.DropConnections()
		s.server.Mute(false)
		await(t, w, "the backfill", s.matches)
		s.server.WaitForSubscriber(s.wire)
		w.LoadOlder()
		await(t, w, "older bars", func(series market.Series, status market.Status) bool {
			return series.Len() >= 2*first.Len() && s.matches(series, status)
		})
	})
}

func TestQuotesShareTheChartsConnection(t *testing.T) {
	conform(t, func(t *testing.T, s subject) {
		s.watch(t)
		q := s.WatchQuotes([]market.Symbol{s.other})
		day := s.server.Day(s.otherWire)
		markettest.Eventually(t, "the ticker", func() bool { return q.Snapshot()[0].Status.State == market.Live })
		if got := q.Snapshot()[0].Ticker; got.Last != day.Close || got.High != day.High || got.Reference <= 0 || !got.At.Equal(s.now()) {
			t.Errorf("got %+v, want %+v", got, day)
		}
		s.server.WaitForSubscriber(s.otherWire)
		s.server.PushPrice(s.otherWire, 1.25)
		markettest.Eventually(t, "the trade", func() bool { return q.Snapshot()[0].Ticker.Last == 1.25 })
		q.Close()
		markettest.Eventually(t, "the subscription to end", func() bool { return !s.server.Subscribed(s.otherWire) })
		if s.server.Connections() != 1 || !s.server.Subscribed(s.wire) {
			t.Errorf("%d connections", s.server.Connections())
		}
	})
}

func TestAFaultNamesTheVenueAndTheLastGoodChartStays(t *testing.T) {
	for cause, fault := range map[string]http.HandlerFunc{
		"not available in this region": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(451) },
		"try again in 5m0s": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "300")
			w.WriteHeader(429)
		},
		`a web page titled "Sign in"`: func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html><title>Sign in</title>") },
	} {
		conform(t, func(t *testing.T, s subject) {
			w := s.watch(t)
			before, _ := w.Snapshot()
			s.server.FailWith(fault)
			s.server.DropConnections()
			series, status := await(t, w, "the fault", func(_ market.Series, status market.Status) bool { return status.Err != nil })
			if message := status.Err.Error(); !strings.Contains(message, s.instrument.Source) || !strings.Contains(message, cause) ||
				status.State == market.Live || !slices.Equal(rows(series), rows(before)) {
				t.Errorf("%v with %d bars: %s", status.State, series.Len(), message)
			}
		})
	}
}

func TestJunkIsSkippedAndAnOversizedFrameReported(t *testing.T) {
	conform(t, func(t *testing.T, s subject) {
		w := s.watch(t)
		for _, junk := range []string{"", "null", "[null]", "{}", "<html>", `{"type":"match","e":"kline","k":null,"message":"AAAA"}`} {
			s.server.Broadcast([]byte(junk))
		}
		s.server.PushPrice(s.wire, 123.45)
		await(t, w, "the price", func(series market.Series, _ market.Status) bool { return series.Newest.Close == 123.45 })
		s.server.Broadcast(bytes.Repeat([]byte(" "), transport.MaxFrameBytes+1))
		series, status := await(t, w, "the warning", func(_ market.Series, status market.Status) bool { return status.Warning != nil })
		if !strings.HasPrefix(status.Warning.Error(), s.instrument.Source+" sent a stream message larger") || series.Len() < 1000 {
			t.Errorf("%d bars: %v", series.Len(), status.Warning)
		}
	})
}

func TestExtendedHoursAreOptional(t *testing.T) {
	conform(t, func(t *testing.T, s subject) {
		w := s.Watch(s.symbol, market.Hour)
		await(t, w, "history", s.matches)
		s.SetExtendedHours(true)
		series, _ := await(t, w, "the reload", func(series market.Series, status market.Status) bool {
			return series.Instrument.Hours.Extended == (s.instrument.Market == market.Stocks) && s.matches(series, status)
		})
		if !slices.ContainsFunc(rows(series), func(bar market.Bar) bool { return time.UnixMilli(bar.Time).In(market.NewYork()).Hour() == 5 }) {
			t.Error("no bar starts at 05:00 in New York")
		}
	})
}

func TestAfterTheBellAStockIsClosed(t *testing.T) {
	conform(t, func(t *testing.T, s subject) {
		s.advance(6 * time.Hour)
		s.server.PushPrice(s.wire, 123.45)
		series, status := await(t, s.Watch(s.symbol, market.Day), "history", func(_ market.Series, status market.Status) bool { return status.State != market.Loading })
		if stock := s.instrument.Market == market.Stocks; stock != (status.State == market.Closed) || stock != (series.Closed == series.Len()) {
			t.Errorf("%+v with %d of %d closed", status, series.Closed, series.Len())
		}
	})
}
