//go:build unix

package alerts_test

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"wick/agent"
	"wick/app"
	"wick/app/apptest"
	"wick/internal/command"
	"wick/internal/market/binance/binancetest"
	"wick/internal/market/demo"
	"wick/internal/market/markettest"
)

func processorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	apptest.Must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkThousandAlerts watches ten alerts on each of 100 symbols, through a socket that moves every price once in two
// seconds, as Binance does. The share of a core includes the feed, and also the test server. Run it with -benchtime 30x.
func BenchmarkThousandAlerts(b *testing.B) {
	var listings []markettest.Listing
	for i := range 100 {
		listings = append(listings, markettest.Listing{Name: fmt.Sprintf("C%dUSDT", i), Walk: demo.Walk{Seed: uint64(i), Price: 100, Digits: 2, Volatility: 0.01, Volume: 1e6}})
	}
	apptest.Isolate(b)
	server := binancetest.NewAt(b, time.Now, listings...)
	server.Setenv(b)
	desk, err := app.Open(app.Options{Offline: true})
	apptest.Must(b, err)
	apptest.Must(b, desk.Own(b.Context(), agent.SessionOptions{}))
	run := func(id, format string, args ...any) string {
		result, err := desk.Commands.Run(b.Context(), desk.Scope(), command.Call{ID: id, Args: fmt.Appendf(nil, format, args...)})
		apptest.Must(b, err)
		return result.Object
	}
	for i := range listings {
		symbol := fmt.Sprintf("binance:C%d/USDT", i)
		line := run("add_drawing", `{"symbol": %q, "kind": "trend_line", "points": [{"time": %q, "price": 9000}, {"time": "now", "price": 9001}]}`, symbol, time.Now().Add(-time.Hour).Format(time.RFC3339))
		for _, what := range slices.Concat(slices.Repeat([]string{`"price": 9000`}, 5), []string{
			`"drawing": "` + line + `"`, `"on": "close", "drawing": "` + line + `"`, `"rule": "crossover(sma(10), sma(20)) and rsi(14) > 100"`,
			`"rule": "rsi(14) > 100", "on": "touch"`, `"rule": "close > 9 * bb(20,2).upper", "on": "touch"`,
		}) {
			run("add_alert", `{"symbol": %q, "interval": "1m", %s}`, symbol, what)
		}
	}
	ctx, stop := context.WithCancel(b.Context())
	var watching sync.WaitGroup
	watching.Go(func() { desk.WatchAlerts(ctx) })
	tick := func(round int) {
		for _, listing := range listings {
			server.PushPrice(listing.Name, 100+float64(round%7))
		}
		time.Sleep(2 * time.Second)
	}
	for round := range 15 { // until all the history is in
		tick(round)
	}
	began, spent := time.Now(), processorTime(b)
	for round := 0; b.Loop(); round++ {
		tick(round)
	}
	b.ReportMetric(100*float64(processorTime(b)-spent)/float64(time.Since(began)), "%core")

	// Every symbol must really have been watched.
	for _, listing := range listings {
		server.PushPrice(listing.Name, 9500)
	}
	markettest.Eventually(b, "the hits", func() bool { return len(desk.Alerts.Snapshot().Reports) >= 600 })
	stop()
	watching.Wait()
	apptest.Must(b, desk.Close())
}
