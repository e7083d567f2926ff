package sources

import (
	"sync/atomic"
	"testing"
	"time"

	"wick/internal/market"
	"wick/internal/market/alpaca/alpacatest"
	"wick/internal/market/binance/binancetest"
	"wick/internal/market/coinbase/coinbasetest"
	"wick/internal/market/feed"
	"wick/internal/market/markettest"
	"wick/internal/market/yahoo/yahootest"
	"wick/internal/transport"
)

// world is the standard feed with every venue on loopback, on a clock that only the test moves.
type world struct {
	*feed.Feed
	servers map[string]*markettest.Server
	clock   atomic.Int64
}

// brisk shortens a venue's pauses, which the feed's own tests cover.
type brisk struct{ feed.Exchange }

func (b brisk) Venue() feed.Venue {
	venue := b.Exchange.Venue()
	venue.Pace = 0
	return venue
}

// newWorld begins at 11:02:30 in New York on a Wednesday.
func newWorld(t *testing.T, coins ...markettest.Listing) *world {
	w := &world{}
	w.clock.Store(time.Date(2026, time.September, 2, 15, 2, 30, 0, time.UTC).UnixMilli())
	binance, coinbase := binancetest.NewAt(t, w.now, coins...), coinbasetest.NewAt(t, w.now)
	yahoo, alpaca := yahootest.NewAt(t, w.now), alpacatest.NewAt(t, w.now)
	binance.Setenv(t)
	coinbase.Setenv(t)
	yahoo.Setenv(t)
	alpaca.Setenv(t)
	w.servers = map[string]*markettest.Server{"binance": binance.Server, "coinbase": coinbase.Server, "yahoo": yahoo.Server, "alpaca": alpaca.Server}

	providers := Standard(transport.New(true), w.now, alpacatest.Secret, t.TempDir())
	for i, provider := range providers {
		if exchange, ok := provider.(feed.Exchange); ok {
			providers[i] = brisk{exchange}
		}
	}
	w.Feed = feed.New(w.now, providers...)
	t.Cleanup(w.Close)
	return w
}

func (w *world) now() time.Time { return time.UnixMilli(w.clock.Load()).UTC() }

func (w *world) advance(d time.Duration) { w.clock.Add(d.Milliseconds()) }

func (w *world) resolve(t *testing.T, text string) market.Instrument {
	t.Helper()
	instrument, err := w.Resolve(t.Context(), text)
	if err != nil {
		t.Fatal(err)
	}
	return instrument
}

func await(t *testing.T, watch *feed.Watch, what string, holds func(market.Series, market.Status) bool) (series market.Series, status market.Status) {
	t.Helper()
	markettest.Eventually(t, what, func() bool {
		series, status = watch.Snapshot()
		return holds(series, status)
	})
	return series, status
}

func live(_ market.Series, status market.Status) bool { return status.State == market.Live }

func rows(series market.Series) (bars []market.Bar) {
	for i := range series.Len() {
		bars = append(bars, series.At(i))
	}
	return bars
}
