package sources

import (
	"context"
	"math"
	"testing"
	"time"

	"wick/internal/market"
	"wick/internal/market/alpaca/alpacatest"
	"wick/internal/market/feed"
	"wick/internal/market/markettest"
	"wick/internal/transport"
)

// FuzzVenues gives every venue's client the same bytes, as a stream's frames and as the reply to each request.
func FuzzVenues(f *testing.F) {
	for _, seed := range []string{
		`{"data":{"e":"kline","E":5,"s":"AB","k":{"t":60000,"i":"1m","o":"1","h":"2","l":"1","c":"2","v":"3","x":true}}}`,
		`{"type":"match","product_id":"A-B","trade_id":4,"time":"2026-01-02T03:04:05Z","price":"1.5","size":"2"}`,
		`[{"T":"b","S":"AB","t":"2026-01-02T15:04:00Z","o":1,"h":2,"l":1,"c":2,"v":3}]`,
		`{"message":"CgJBQhUAAMA/GAQ4AdgBBA=="}`,
		`[[60000,"1","2","1","2","3",119999],[120000,1,2]]`,
		`{"chart":{"result":[{"meta":{"symbol":"AB","exchangeTimezoneName":"UTC"},"timestamp":[60,120],"indicators":{"quote":[{"open":[1],"high":[2,null],"low":[1],"close":[2],"volume":[]}]}}]}}`,
		`{"bars":[{"t":"2026-01-02T15:04:00Z","o":1,"h":2,"l":1,"c":"NaN"}]}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		signedIn := []byte(`[{"T":"success","msg":"authenticated"}]` + "\n")
		network := transport.New(true)
		defer network.Close()
		for _, service := range []string{"BINANCE", "COINBASE", "YAHOO", "ALPACA"} {
			markettest.Replay{Reply: markettest.Always(content), Frames: append(signedIn, content...), Eager: true}.Serve(t, service)
		}
		ctx, stop := context.WithTimeout(t.Context(), 5*time.Second)
		defer stop()
		for _, provider := range Standard(network, time.Now, alpacatest.Secret, t.TempDir()) {
			exchange, live := provider.(feed.Exchange)
			if !live || provider.Venue().Local {
				continue
			}
			instrument := market.Instrument{Symbol: market.Symbol(provider.Venue().ID + ":A/B")}
			page, _ := exchange.Bars(ctx, feed.Request{Instrument: instrument, Interval: market.Minute, Limit: 10})
			var prices []float64
			if ticker, err := exchange.Ticker(ctx, instrument); err == nil {
				prices = append(prices, ticker.Last)
			}
			updates, _ := markettest.Drain(t, exchange, instrument.Symbol)
			for _, u := range updates {
				page.Bars, prices = append(page.Bars, u.Bar), append(prices, u.Price, u.Ticker.Last)
			}
			for _, bar := range page.Bars {
				prices = append(prices, bar.Open, bar.High, bar.Low, bar.Close)
			}
			for _, price := range prices {
				if math.IsNaN(price) || math.IsInf(price, 0) {
					t.Fatalf("%s gave the price %v", provider.Venue().Title, price)
				}
			}
		}
	})
}
