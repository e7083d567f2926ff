package binance_test

import (
	"flag"
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"

	"wick/internal/market"
	"wick/internal/market/binance"
	"wick/internal/market/binance/binancetest"
	"wick/internal/market/feed"
	"wick/internal/market/markettest"
	"wick/internal/transport"
)

var soak = flag.Duration("soak", 200*time.Millisecond, "how long TestAFloodLeavesNoBarWrong streams")

// flood streams updates through a real socket into a watch. A bar closes every 1,000 messages.
type flood struct {
	server *binancetest.Server
	watch  *feed.Watch
	bar    market.Bar
	sent   int
	closed []market.Bar
}

func newFlood(t testing.TB) *flood {
	server := binancetest.New(t)
	server.Setenv(t)
	f := feed.New(time.Now, binance.New(transport.New(true)))
	t.Cleanup(f.Close)
	bars := server.Bars("BTCUSDT", market.Second)
	fl := &flood{server: server, watch: f.Watch("binance:BTC/USDT", market.Second), bar: bars[len(bars)-1]}
	server.WaitForSubscriber("btcusdt")
	fl.catchUp(t)
	// From here on only the stream can make a bar right.
	server.Fail(503)
	return fl
}

func (f *flood) send() {
	f.sent++
	price := float64(60_000 + f.sent*7919%1000)
	f.bar = f.bar.Join(market.Bar{High: price, Low: price, Close: price, Volume: 1})
	final := f.sent%1000 == 999
	f.server.Broadcast(fmt.Appendf(nil,
		`{"stream":"btcusdt@kline_1s","data":{"e":"kline","E":%d,"s":"BTCUSDT","k":{"t":%[1]d,"T":%d,"s":"BTCUSDT","i":"1s","f":1,"L":2,`+
			`"o":"%v","c":"%v","h":"%v","l":"%v","v":"%v","n":30,"x":%t,"q":"9116.04600000","V":"58.00000000","Q":"20.46240000","B":"0"}}}`,
		f.bar.Time, f.bar.Time+999, f.bar.Open, f.bar.Close, f.bar.High, f.bar.Low, f.bar.Volume, final))
	if final {
		f.closed = append(f.closed, f.bar)
		f.bar = market.Bar{Time: f.bar.Time + 1000, Open: price, High: price, Low: price, Close: price}
		f.send()
	}
}

func (f *flood) catchUp(t testing.TB) (series market.Series) {
	markettest.Eventually(t, "the last message", func() bool {
		series, _ = f.watch.Snapshot()
		return series.Newest == f.bar
	})
	return series
}

func liveHeap() int64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestAFloodLeavesNoBarWrong(t *testing.T) {
	const perSecond = 20_000
	f := newFlood(t)
	before, began := liveHeap(), time.Now()
	for f.sent < int(soak.Seconds()*perSecond) {
		for range perSecond / 100 {
			f.send()
		}
		time.Sleep(time.Until(began.Add(time.Duration(f.sent) * time.Second / perSecond)))
	}
	series := f.catchUp(t)
	elapsed, growth := time.Since(began), liveHeap()-before
	t.Logf("%d messages in %v, %d bars closed, heap grew by %d KB", f.sent, elapsed.Round(time.Millisecond), len(f.closed), growth>>10)

	var got []market.Bar
	for i := series.Index(f.closed[0].Time); i < series.Closed; i++ {
		got = append(got, series.At(i))
	}
	if !slices.Equal(got, f.closed) || f.server.Connections() != 1 || growth > 2<<20 {
		t.Errorf("%d closed bars, or wrong ones, over %d connections; the heap grew by %d bytes", len(got), f.server.Connections(), growth)
	}
}

// BenchmarkStream times one message from the server's write to the watch's snapshot.
func BenchmarkStream(b *testing.B) {
	f := newFlood(b)
	b.ResetTimer()
	for range b.N {
		f.send()
	}
	f.catchUp(b)
}
