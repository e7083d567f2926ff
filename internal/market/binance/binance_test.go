package binance

import (
	"encoding/json"
	"errors"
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

var bitcoin = market.Instrument{Symbol: "binance:BTC/USDT"}

func serve(t *testing.T, replay markettest.Replay) (*Provider, *markettest.Server) {
	replay.Eager = true
	server := replay.Serve(t, "BINANCE")
	return New(transport.New(true)), server
}

func recorded(t *testing.T, name string) *Provider {
	content := shareddata.Read(t, "payloads", "binance", name)
	p, _ := serve(t, markettest.Replay{Reply: markettest.Always(content), Frames: content})
	return p
}

func TestAServerWithOnlyKlinesIsEnough(t *testing.T) {
	p, _ := serve(t, markettest.Replay{Reply: func(r *http.Request) []byte {
		if r.URL.Path != "/api/v3/klines" {
			return nil
		}
		return []byte(`[[60000,"0.00000812","0.0000082","0.000008","0.0000081","5"],[120000,8.1e-6,8.1e-6,8.1e-6,8.1e-6,0]]`)
	}})
	f := feed.New(time.Now, p)
	defer f.Close()
	instrument, err := f.Resolve(t.Context(), "pepeusdt")
	if err != nil || instrument.Symbol != "binance:PEPE/USDT" || instrument.Digits != 8 {
		t.Fatalf("got %+v, %v", instrument, err)
	}
	series, err := f.History(t.Context(), instrument, market.Minute, 2000)
	if err != nil || series.Len() != 2 || series.At(0) != (market.Bar{Time: 60000, Open: 8.12e-6, High: 8.2e-6, Low: 8e-6, Close: 8.1e-6, Volume: 5}) {
		t.Errorf("got %+v, %v", series, err)
	}
}

func TestABrokenRowIsRefused(t *testing.T) {
	for _, body := range []string{`[null]`, `[[60000,"1",null,"1","1","1"]]`, `[[60000,"1"]]`, `[[60000,"NaN","1","1","1","1"]]`, `{}`} {
		p, _ := serve(t, markettest.Replay{Reply: markettest.Always([]byte(body))})
		if _, err := p.Bars(t.Context(), feed.Request{Instrument: bitcoin}); err == nil || !strings.HasPrefix(err.Error(), "Binance sent data") {
			t.Errorf("%s: got %v", body, err)
		}
	}
}

func TestKeysThatDifferOnlyInCaseAreKeptApart(t *testing.T) {
	const event = `{"e":"kline","E":9,"s":"BTCUSDT","k":{"t":60000,"T":119999,"i":"1m","o":"2","h":"4","l":"1","L":77,"c":"3","v":"5","V":"6","x":true}}`
	p, _ := serve(t, markettest.Replay{Frames: []byte(event + "\nnot JSON\n" + `{"stream":"x","data":` + event + "}\n" +
		`{"e":"kline","s":"BTCUSDT","k":{"t":60000,"o":null}}` + "\n" + `{"error":{"code":2,"msg":"Invalid request"}}`)})
	updates, err := markettest.Drain(t, p, bitcoin.Symbol)
	want := feed.Update{Symbol: bitcoin.Symbol, At: 9, Interval: "1m", Final: true, Bar: market.Bar{Time: 60000, Open: 2, High: 4, Low: 1, Close: 3, Volume: 5}}
	if !slices.Equal(updates, []feed.Update{want, want}) || !strings.Contains(err.Error(), "Invalid request") {
		t.Errorf("got %+v, %v", updates, err)
	}
}

func TestRecordedKlines(t *testing.T) {
	for _, name := range []string{"1m", "5m_latest", "1d_2019", "1h_page1", "1h_page2"} {
		name = "klines_BTCUSDT_" + name + ".json"
		page, err := recorded(t, name).Bars(t.Context(), feed.Request{Instrument: bitcoin})
		var rows [][]json.Number
		if err := errors.Join(err, json.Unmarshal(shareddata.Read(t, "payloads", "binance", name), &rows)); err != nil || len(rows) != len(page.Bars) {
			t.Fatalf("%s: %d of %d rows, %v", name, len(page.Bars), len(rows), err)
		}
		for i, bar := range page.Bars {
			for column, got := range []float64{float64(bar.Time), bar.Open, bar.High, bar.Low, bar.Close, bar.Volume} {
				if want, _ := rows[i][column].Float64(); got != want {
					t.Fatalf("%s: row %d, column %d is %v, want %v", name, i, column, got, want)
				}
			}
		}
	}
}

func TestRecordedExchangeInfo(t *testing.T) {
	for _, c := range []struct {
		file, name, symbol, minValue string
		digits, trading              int
	}{
		{"exchangeInfo.json", "BTC/USDT", "BTC/USDT", "5", 2, 12},
		{"exchangeInfo.json", "LRCBTC", "LRC/BTC", "0.0001", 8, 12},
		{"us_exchangeInfo.json", "OMGBUSD", "OMG/BUSD", "10", 4, 5},
	} {
		p := recorded(t, c.file)
		got, err := p.Describe(t.Context(), c.name)
		matches, _ := p.Search(t.Context(), "")
		if err != nil || got.Symbol.Name() != c.symbol || got.Digits != c.digits || got.MinValue.String() != c.minValue ||
			!got.Step.IsPositive() || len(matches) != c.trading {
			t.Errorf("%+v: got %+v and %d pairs, %v", c, got, len(matches), err)
		}
	}
}

func TestRecordedTickers(t *testing.T) {
	got, err := recorded(t, "ticker24hr_BTCUSDT.json").Ticker(t.Context(), bitcoin)
	if change := got.ChangePercent(); err != nil || got.Last != 6705.82 || change < -2.4275 || change > -2.4265 || got.At.UnixMilli() != 1586991278494 {
		t.Errorf("got %+v, %v", got, err)
	}
	// Each item of the list has the form of a single reply.
	var items []json.RawMessage
	if err := json.Unmarshal(shareddata.Read(t, "payloads", "binance", "ticker24hr_multi.json"), &items); err != nil || len(items) != 2 {
		t.Fatal(err)
	}
	for _, item := range items {
		p, _ := serve(t, markettest.Replay{Reply: markettest.Always(item)})
		if got, err := p.Ticker(t.Context(), bitcoin); err != nil || !strings.Contains(string(item), `"lastPrice":"`+market.Number(got.Last).String()) {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

func TestRecordedUnknownSymbol(t *testing.T) {
	body := shareddata.Read(t, "payloads", "binance", "error_invalid_symbol.json")
	p, server := serve(t, markettest.Replay{})
	server.FailWith(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, string(body), http.StatusBadRequest) })
	if _, err := p.Describe(t.Context(), "NOPE/USDT"); !errors.Is(err, feed.ErrUnknownSymbol) {
		t.Errorf("got %v", err)
	}
}

func TestRecordedStreams(t *testing.T) {
	updates, _ := markettest.Drain(t, recorded(t, "ws_combined_kline_aggTrade.jsonl"), "binance:NKN/USDT", "binance:LRC/BTC")
	want := market.Bar{Time: 1633998480000, Open: 0.3527, High: 0.3528, Low: 0.3522, Close: 0.3528, Volume: 25877}
	if len(updates) != 2 || updates[0].Bar != want || updates[1].Symbol != "binance:LRC/BTC" || updates[1].Bar.Low != 0.00000638 {
		t.Errorf("got %+v", updates)
	}

	updates, _ = markettest.Drain(t, recorded(t, "us_ws_combined_kline_aggTrade.jsonl"), "binance:OMG/BUSD")
	final := slices.IndexFunc(updates, func(u feed.Update) bool { return u.Final })
	if final < 1 || updates[final].Bar.Time != 1633998240000 || updates[len(updates)-1].Bar.Time != 1633998300000 {
		t.Errorf("got %+v", updates)
	}

	updates, err := markettest.Drain(t, recorded(t, "ws_doc_frames.jsonl"), "binance:BNB/BTC")
	ticker := market.Ticker{Last: 0.0025, Reference: 0.001, High: 0.0025, Low: 0.001, Volume: 10000, At: time.UnixMilli(1672515782136).UTC()}
	if len(updates) != 2 || updates[0].Ticker != ticker || updates[1] != updates[0] || !strings.Contains(err.Error(), "restarting") {
		t.Errorf("got %+v, %v", updates, err)
	}
}
