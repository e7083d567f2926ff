package coinbase

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"wick/internal/market"
	"wick/internal/market/feed"
	"wick/internal/market/markettest"
	"wick/internal/shareddata"
	"wick/internal/transport"
)

var bitcoin = market.Instrument{Symbol: "coinbase:BTC/USD"}

func serve(t *testing.T, replay markettest.Replay) *Provider {
	replay.Serve(t, "COINBASE")
	return New(transport.New(true))
}

func recorded(t *testing.T, name string) *Provider {
	content := shareddata.Read(t, "payloads", "coinbase", "exchange_"+name)
	return serve(t, markettest.Replay{Reply: markettest.Always(content), Frames: content})
}

func TestPagingCrossesAStretchWithoutTrades(t *testing.T) {
	now := time.Date(2026, time.September, 2, 10, 0, 0, 0, time.UTC)
	traded := []time.Time{now.Add(-time.Minute), now.Add(-20 * time.Hour), now.AddDate(0, 0, -90)}
	requests := 0
	f := feed.New(time.Now, serve(t, markettest.Replay{Reply: func(r *http.Request) []byte {
		requests++
		length, _ := time.ParseDuration(r.FormValue("granularity") + "s")
		end, err := time.Parse(time.RFC3339, r.FormValue("end"))
		if err != nil {
			end = now
		}
		var rows []string
		for _, at := range traded {
			if at = at.Truncate(length); !at.After(end) && end.Sub(at) < pageSize*length {
				rows = append(rows, fmt.Sprintf("[%d,1,4,2,3,5]", at.Unix()))
			}
		}
		return []byte("[" + strings.Join(rows, ",") + "]")
	}}))
	defer f.Close()
	series, err := f.History(t.Context(), bitcoin, market.Minute, 100)
	want := market.Bar{Time: traded[2].UnixMilli(), Open: 2, High: 4, Low: 1, Close: 3, Volume: 5}
	if err != nil || series.Len() != 3 || series.At(0) != want || requests > 30 {
		t.Errorf("got %+v after %d requests, %v", series, requests, err)
	}
}

func TestTradeNumbersShowRepeatsAndLosses(t *testing.T) {
	var frames []byte
	for i, id := range []int{10, 11, 11, 13, 12} {
		kind := map[bool]string{true: "last_match", false: "match"}[i == 0]
		frames = fmt.Appendf(frames, `{"type":%q,"trade_id":%d,"product_id":"BTC-USD","price":"%[2]d","size":"1","time":"2026-09-02T10:00:00.5Z"}`+"\n", kind, id)
	}
	updates, _ := markettest.Drain(t, serve(t, markettest.Replay{Frames: frames}), bitcoin.Symbol)
	if len(updates) != 3 || updates[0].Price != 11 || updates[1].Kind != feed.KindLoss || updates[2].Price != 13 {
		t.Errorf("got %+v", updates)
	}
}

func TestRecordedCandles(t *testing.T) {
	page, err := recorded(t, "candles_BTC-USDT_3600.json").Bars(t.Context(), feed.Request{Instrument: bitcoin, Interval: market.Hour})
	want := market.Bar{Time: 1710327600000, Open: 73243.33, High: 73402.47, Low: 73241.5, Close: 73370.65, Volume: 1.56794406}
	if err != nil || !slices.Equal(page.Bars, []market.Bar{want}) {
		t.Errorf("got %+v, %v", page, err)
	}

	pages := [][]byte{
		shareddata.Read(t, "payloads", "coinbase", "exchange_candles_BTC-USD_60_page2.json"),
		shareddata.Read(t, "payloads", "coinbase", "exchange_candles_BTC-USD_60_page1.json"),
	}
	f := feed.New(time.Now, serve(t, markettest.Replay{Reply: func(r *http.Request) []byte { return pages[min(1, len(r.FormValue("end")))] }}))
	defer f.Close()
	series, err := f.History(t.Context(), bitcoin, market.Minute, 1000)
	if err != nil || series.Len() != 600 || !slices.IsSorted(series.Settled.Time) {
		t.Errorf("got %d bars, %v", series.Len(), err)
	}
}

func TestRecordedProducts(t *testing.T) {
	got, err := recorded(t, "products.json").Describe(t.Context(), "SKL/EUR")
	if err != nil || got.Symbol != "coinbase:SKL/EUR" || got.Digits != 4 || got.Step.String() != "0.1" || got.MinValue.String() != "5" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestRecordedStreams(t *testing.T) {
	content := string(shareddata.Read(t, "payloads", "coinbase", "exchange_ws_ticker_matches.jsonl"))
	updates, _ := markettest.Drain(t, recorded(t, "ws_ticker_matches.jsonl"), bitcoin.Symbol)
	kinds := map[feed.Kind]int{}
	for _, u := range updates {
		kinds[u.Kind]++
	}
	if first := updates[0].Ticker; kinds[feed.KindTrade] != 97 || kinds[feed.KindTicker] != strings.Count(content, `"type":"ticker"`) ||
		kinds[feed.KindLoss] != 0 || first.Last != 14.7775 || first.Reference != 14.6647 {
		t.Errorf("got %v, beginning with %+v", kinds, first)
	}
	if updates, _ := markettest.Drain(t, recorded(t, "ws_heartbeat.json"), bitcoin.Symbol); len(updates) > 0 {
		t.Errorf("a heartbeat counted as data: %+v", updates)
	}
	if _, err := markettest.Drain(t, recorded(t, "ws_error.json"), bitcoin.Symbol); !strings.Contains(err.Error(), "No channels provided") {
		t.Errorf("got %v", err)
	}
}
