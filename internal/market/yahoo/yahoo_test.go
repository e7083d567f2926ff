package yahoo

import (
	"encoding/json"
	"fmt"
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

func serve(t *testing.T, content []byte) *Provider {
	markettest.Replay{Reply: markettest.Always(content), Frames: content}.Serve(t, "YAHOO")
	return New(transport.New(true), time.Now)
}

func recording(t *testing.T, name string) []byte {
	return shareddata.Read(t, "payloads", "yahoo", name+".json")
}

func load(t *testing.T, content []byte, interval market.Interval) (market.Instrument, []market.Bar) {
	t.Helper()
	p := serve(t, content)
	instrument, err := p.Describe(t.Context(), "X")
	if err != nil {
		t.Fatal(err)
	}
	page, err := p.Bars(t.Context(), feed.Request{Instrument: instrument, Interval: interval, Limit: 10})
	if err != nil {
		t.Fatal(err)
	}
	return instrument, page.Bars
}

// reply makes a chart whose rows each have one price and a volume of 10.
func reply(meta, stamps, prices string) []byte {
	volumes := strings.Repeat("10,", strings.Count(prices, ",")) + "10"
	return fmt.Appendf(nil, `{"chart":{"result":[{"meta":{%s},"timestamp":[%s],"indicators":{"quote":[
		{"open":[%[3]s],"high":[%[3]s],"low":[%[3]s],"close":[%[3]s],"volume":[%s]}]}}]}}`, meta, stamps, prices, volumes)
}

const (
	usEquity = `"instrumentType":"EQUITY","exchangeTimezoneName":"America/New_York","priceHint":2`
	bell     = 1788379200 // 16:00 in New York on 2 September 2026.
)

func TestNullRowsGoAndTheLiveRowJoinsItsBar(t *testing.T) {
	for _, c := range []struct {
		interval market.Interval
		stamps   [3]int
		want     market.Bar
	}{
		{market.Minute, [3]int{bell - 120, bell - 60, bell - 23}, market.Bar{Time: (bell - 60) * 1000, Volume: 20}},
		{market.Minute, [3]int{bell - 120, bell - 60, bell}, market.Bar{Time: (bell - 60) * 1000, Volume: 20}},
		{market.Day, [3]int{bell - 99000, bell - 23400, bell + 1}, market.Bar{Time: (bell - 16*3600) * 1000, Volume: 10}},
	} {
		stamps := fmt.Sprintf("%d,%d,%d", c.stamps[0], c.stamps[1], c.stamps[2])
		_, bars := load(t, reply(usEquity, stamps, "null,19.739999771118164,20.17"), c.interval)
		c.want.Open, c.want.High, c.want.Low, c.want.Close = 19.74, 20.17, 19.74, 20.17
		if !slices.Equal(bars, []market.Bar{c.want}) {
			t.Errorf("%v: got %v, want %v", c.stamps, bars, c.want)
		}
	}
}

func TestASubCentPriceSurvivesTheHint(t *testing.T) {
	meta := `"instrumentType":"CRYPTOCURRENCY","priceHint":5,"regularMarketPrice":8.12e-6`
	instrument, bars := load(t, reply(meta, "86400", "8.119999802147504e-6"), market.Day)
	if market.Number(bars[0].Close).String() != "0.00000812" || instrument.Digits < 8 {
		t.Errorf("got %v at %d digits", bars, instrument.Digits)
	}
}

func TestEachKindOfInstrumentHasItsHoursAndDelay(t *testing.T) {
	for meta, want := range map[string]market.Instrument{
		usEquity: {Hours: market.Hours{Calendar: market.USStocks, HasExtended: true}},
		`"instrumentType":"INDEX","exchangeTimezoneName":"America/New_York"`: {Hours: market.Hours{Calendar: market.USStocks}},
		`"instrumentType":"FUTURE"`:   {Hours: market.Hours{Calendar: market.FuturesWeek}, Delay: 10 * time.Minute},
		`"instrumentType":"CURRENCY"`: {Hours: market.Hours{Calendar: market.ForexWeek}},
		`"exchangeTimezoneName":"Asia/Tokyo","currentTradingPeriod":{"regular":{"start":0,"end":21600}}`: {
			Hours: market.Hours{Calendar: market.Weekdays, Open: 9 * time.Hour, Close: 15 * time.Hour}, Delay: 15 * time.Minute,
		},
	} {
		if got, _ := load(t, reply(meta, "1", "1"), market.Day); got.Hours != want.Hours || got.Delay != want.Delay {
			t.Errorf("%s: got %+v, %v", meta, got.Hours, got.Delay)
		}
	}
}

func TestBarsOfAnotherLengthAreRefused(t *testing.T) {
	_, err := serve(t, reply(`"dataGranularity":"60m"`, "1", "1")).Bars(t.Context(), feed.Request{Interval: market.Minutes15, Limit: 1})
	if err == nil || !strings.Contains(err.Error(), "sent 1h bars when asked for 15m") {
		t.Errorf("got %v", err)
	}
}

func TestSpell(t *testing.T) {
	for text, want := range map[string]string{
		"aapl": "AAPL", "eur/usd": "EURUSD=X", "EURUSD=X": "EURUSD=X", "brk.b": "BRK-B", "OCDO.L": "OCDO.L",
		"^gspc": "^GSPC", "btcusd": "BTC-USD", "BTC/EUR": "BTC-EUR", "GBTC": "GBTC", "gc=f": "GC=F",
	} {
		if got, claimed := new(Provider).Spell(text); got != want || !claimed {
			t.Errorf("%s: got %s, %v", text, got, claimed)
		}
	}
}

func TestACutPricingMessageIsNeverMisread(t *testing.T) {
	whole := []byte("\x22\x03USD\x89\x02\x00\x00\x00\x00\x00\x00\x00\x00\x15\x00\x00\xc0\x3f\x18\xd0\x0f\x0a\x04AAPL")
	if got, ok := readPricing(whole); !ok || got != (pricing{symbol: "AAPL", price: 1.5, at: 1000, hint: 4}) {
		t.Errorf("got %+v, %v", got, ok)
	}
	for n := range len(whole) {
		if got, ok := readPricing(whole[:n]); ok {
			t.Errorf("%d bytes gave %+v", n, got)
		}
	}
}

func TestRecordedCharts(t *testing.T) {
	for _, c := range []struct {
		name     string
		interval market.Interval
		bars     int
		last     string
	}{
		{"AAPL_1d_6mo", market.Day, 127, "2025-10-29 00:00"},
		{"AAPL_1d_split_dividend", market.Day, 49, "2020-11-06 00:00"},
		{"AAPL_1m", market.Minute, 390, "2018-05-29 15:59"},
		{"AAPL_1m_empty", market.Minute, 0, ""},
		{"BTC-USD_1d", market.Day, 3, "2020-01-03 00:00"},
		{"EURUSD_1d", market.Day, 3, "2020-01-03 00:00"},
		{"GS2C.DE_1d_live_last_row", market.Day, 5, "2025-10-29 00:00"},
		{"OCDO.L_1d_pence", market.Day, 1, "2020-01-02 00:00"},
		{"USDGBP_1m_nulls", market.Minute, 199 - 61, "2018-05-30 03:14"},
		{"WSU.DE_1d_null_row", market.Day, 2, "2023-08-08 00:00"},
	} {
		instrument, bars := load(t, recording(t, "chart_"+c.name), c.interval)
		last := ""
		for _, bar := range bars {
			last = time.UnixMilli(bar.Time).In(instrument.Zone).Format("2006-01-02 15:04")
			if bar.Low <= 0 || bar.Low > bar.High || market.Number(bar.Close).Decimals() > instrument.Digits {
				t.Errorf("%s: %v", c.name, bar)
			}
		}
		if len(bars) != c.bars || last != c.last {
			t.Errorf("%s: %d bars until %s, want %d until %s", c.name, len(bars), last, c.bars, c.last)
		}
	}
	if _, bars := load(t, recording(t, "chart_AAPL_1d_split_dividend"), market.Day); bars[0].Close != 129.04 {
		t.Errorf("on the day of its split AAPL closed at %v", bars[0].Close)
	}
}

func TestRecordedTicker(t *testing.T) {
	got, err := serve(t, recording(t, "chart_AAPL_1m_empty")).Ticker(t.Context(), market.Instrument{Digits: 2})
	want := market.Ticker{Last: 244.87, Reference: 244.47, High: 246.01, Low: 243.16, Volume: 32129951, At: time.Unix(1739998801, 0).UTC()}
	if err != nil || got != want {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestRecordedSearches(t *testing.T) {
	for query, want := range map[string]market.Match{
		"AAPL":    {Symbol: "yahoo:AAPL", Title: "Apple Inc.", Market: market.Stocks},
		"apple":   {Symbol: "yahoo:AAPL", Title: "Apple Inc.", Market: market.Stocks},
		"EUR":     {Symbol: "yahoo:EURUSD=X", Title: "EUR/USD", Market: market.Forex},
		"BTC-USD": {Symbol: "yahoo:BTC-USD", Title: "Bitcoin USD", Market: market.Crypto},
	} {
		matches, err := serve(t, recording(t, "search_"+query)).Search(t.Context(), query)
		nameless := slices.ContainsFunc(matches, func(m market.Match) bool { return m.Symbol.Name() == "" })
		if err != nil || matches[0] != want || nameless {
			t.Errorf("%s: got %+v, %v", query, matches, err)
		}
	}
}

func TestRecordedStream(t *testing.T) {
	frame, _ := json.Marshal(json.RawMessage(recording(t, "ws_pricing_BTC-USD")))
	updates, _ := markettest.Drain(t, serve(t, frame), "yahoo:BTC-USD")
	if want := (feed.Update{Kind: feed.KindTrade, Symbol: "yahoo:BTC-USD", At: 1761785160000, Price: 110429.42}); !slices.Equal(updates, []feed.Update{want}) {
		t.Errorf("got %+v", updates)
	}
}
