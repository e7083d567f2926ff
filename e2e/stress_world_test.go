//go:build linux

package e2e

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"wick/agent/llm/llmtest"
	"wick/app/apptest"
	"wick/internal/market"
	"wick/internal/market/alpaca/alpacatest"
	"wick/internal/market/binance/binancetest"
	"wick/internal/market/coinbase/coinbasetest"
	"wick/internal/market/demo"
	"wick/internal/market/markettest"
	"wick/internal/market/yahoo/yahootest"
	"wick/internal/research/finnhub/finnhubtest"
	"wick/internal/research/researchtest"
	"wick/internal/trading/broker/binance"
	binancebroker "wick/internal/trading/broker/binance/binancetest"
	"wick/internal/trading/broker/brokertest"
)

// stressKeys are the keys of the model, Finnhub, Alpaca and Binance.
var stressKeys = []string{apptest.Key, researchtest.Key, alpacatest.KeyID, alpacatest.SecretKey, brokertest.Key, brokertest.Secret}

// world is every outside service on loopback, with moving prices and a rota of faults.
type world struct {
	folder  string
	model   *llmtest.Server
	venues  []*markettest.Server
	watched []string
	// fault, while it is set, answers for Finnhub and the broker.
	fault    atomic.Pointer[http.HandlerFunc]
	requests atomic.Int64
}

func newWorld(b *testing.B) *world {
	w := &world{watched: strings.Fields(`binance:BTC/USDT coinbase:BTC/USD binance:ETH/USDT binance:PEPE/USDT coinbase:ETH/USD coinbase:SHIB/USD
		yahoo:AAPL yahoo:MSFT yahoo:EURUSD=X alpaca:AAPL alpaca:MSFT`)}
	w.folder, w.model = apptest.Isolate(b)
	var coins []markettest.Listing
	for i := len(w.watched); i < 100; i++ {
		coins = append(coins, markettest.Listing{Name: fmt.Sprintf("C%dUSDT", i), Walk: demo.Walk{Seed: uint64(i), Price: 50, Digits: 3, Volatility: 0.03, Volume: 1e5}})
		w.watched = append(w.watched, fmt.Sprintf("binance:C%d/USDT", i))
	}
	w.venues = []*markettest.Server{
		binancetest.NewAt(b, time.Now, coins...).Server, coinbasetest.NewAt(b, time.Now).Server, yahootest.NewAt(b, time.Now).Server, alpacatest.NewAt(b, time.Now).Server,
	}
	for _, venue := range w.venues {
		venue.Setenv(b)
	}
	finnhubtest.Start(b)
	binancebroker.Start(b, binance.Testnet).SetPrice("BTCUSDT", 64000)
	apptest.Intercept(b, "WICK_FINNHUB_URL", w.faulty)
	apptest.Intercept(b, "WICK_BINANCE_TESTNET_URL", w.faulty)
	b.Setenv("FINNHUB_API_KEY", researchtest.Key)
	b.Setenv("ALPACA_API_KEY_ID", alpacatest.KeyID)
	b.Setenv("ALPACA_API_SECRET_KEY", alpacatest.SecretKey)
	w.model.RequireKey(apptest.Key)
	w.model.Reply(llmtest.Func(w.answer).Times(1 << 30))
	return w
}

func (w *world) faulty(*http.Request) http.HandlerFunc {
	if fault := w.fault.Load(); fault != nil {
		return *fault
	}
	return nil
}

// run moves prices and causes faults until ctx ends.
func (w *world) run(ctx context.Context) {
	var running sync.WaitGroup
	for _, venue := range w.venues {
		running.Go(func() { trade(ctx, venue) })
	}
	throttle := func(reply http.ResponseWriter, _ *http.Request) {
		reply.Header().Set("Retry-After", "2")
		http.Error(reply, "slow down", http.StatusTooManyRequests)
	}
	cut := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	// A nil fault drops the streams and nothing more. There are seven, so that each meets each of the four venues.
	faults := []http.HandlerFunc{nil, throttle, apptest.Echo(http.StatusBadRequest), cut, apptest.Echo(http.StatusServiceUnavailable), throttle, nil}
	for turn := 0; pause(ctx, 2*time.Second); turn++ {
		venue, fault := w.venues[turn%len(w.venues)], faults[turn%len(faults)]
		if venue.FailWith(fault); fault != nil {
			w.fault.Store(&fault)
		}
		venue.DropConnections()
		pause(ctx, 2*time.Second)
		venue.FailWith(nil)
		w.fault.Store(nil)
	}
	running.Wait()
}

func pause(ctx context.Context, length time.Duration) (goOn bool) {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
	return ctx.Err() == nil
}

// trade moves each symbol once a second, as Binance's tickers do, and Bitcoin ten times.
func trade(ctx context.Context, venue *markettest.Server) {
	names, random := venue.Names(), rand.New(rand.NewPCG(1, 2))
	for tick := 0; pause(ctx, 100*time.Millisecond); tick++ {
		for i, name := range names {
			if listing, _ := venue.Listing(name); i%10 == tick%10 || strings.HasPrefix(name, "BTC") {
				price := venue.Day(name).Close * (1 + random.NormFloat64()/5000)
				venue.PushPrice(name, market.Instrument{Digits: listing.Walk.Digits}.Round(price))
			}
		}
	}
}

const longAnswer = "## Bitcoin now\n\nThe last bars hold **above the average**, and the range is narrow. A close under 63,250.00 would change that.\n\n" +
	"| Level | Price | Why |\n|---|---|---|\n| Resistance | 64,900.00 | three touches |\n| Support | 63,250.00 | the last swing low |\n\n" +
	"- Momentum is *flat*, with `rsi(14)` near the middle.\n- Volume is falling, so a break needs more of it.\n- The account has room for one more position.\n\n"

// answer plays the model: tools first, then words at about a hundred a second. One request in seven goes wrong.
func (w *world) answer(request llmtest.Request) llmtest.Response {
	const pace = 10 * time.Millisecond
	number := w.requests.Add(1)
	if number%7 == 0 {
		return []llmtest.Response{
			llmtest.RateLimited(time.Second), llmtest.Cut(longAnswer).Paced(pace),
			llmtest.Error(http.StatusBadRequest, "echoed "+request.Authorization), llmtest.RateLimited(0),
			llmtest.StreamError("Well, ", "echoed "+request.Authorization),
		}[number/7%5]
	}
	call := func(name, arguments string) llmtest.Call { return llmtest.Call{Name: name, Arguments: arguments} }
	order := call("place_order", fmt.Sprintf(`{"symbol":"binance:BTC/USDT","side":%q,"amount":0.001}`, []string{"buy", "sell"}[number%2]))
	switch last := request.Last(); {
	case len(request.Tools) == 0:
		return llmtest.Text("Bitcoin was discussed.")
	case last.Role == "tool":
		return llmtest.Text(strings.Repeat(longAnswer, 1+int(number%6))).Paced(pace)
	case strings.Contains(last.Content, "Trade a little"):
		return llmtest.Calls("", call("get_portfolio_status", `{}`), order)
	}
	return llmtest.Calls("Let me look.", call("get_klines", `{"limit":50}`), call("get_ticker", `{"symbol":"alpaca:AAPL"}`), []llmtest.Call{
		call("get_stock_news", `{"symbol":"yahoo:AAPL"}`), call("find_levels", `{}`), call("get_stock_earnings", `{"symbol":"yahoo:MSFT"}`),
		call("calculate_indicator", `{"indicator":"macd","symbol":"coinbase:ETH/USD"}`),
	}[number%4]).Paced(pace)
}
