package sources_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"wick/internal/market"
	"wick/internal/research"
	rt "wick/internal/research/researchtest"
	"wick/internal/research/rss"
	"wick/internal/research/sec/sectest"
	"wick/internal/research/sources"
	"wick/internal/research/sources/sourcestest"
	"wick/internal/transport"
)

const acme market.Symbol = "yahoo:ACME"

// setup says what a reader has. With no names it has every source.
type setup struct {
	key, contact string
	now          time.Time
}

var (
	keyed   = setup{rt.Key, sectest.Contact, rt.Now}
	keyless = setup{now: rt.Now}
)

func (s setup) read(t *testing.T, names ...string) research.Reader {
	network := transport.New(true)
	t.Cleanup(network.Close)
	all := sources.Standard(network, rt.Secret(s.key), func() string { return s.contact })
	return rt.Read(t, s.now, slices.DeleteFunc(all, func(source research.Source) bool {
		return len(names) > 0 && !slices.Contains(names, source.Name())
	})...)
}

func news(t *testing.T, r research.Reader, symbol market.Symbol) research.Page[research.Story] {
	return rt.Must(r.Stories(t.Context(), research.Filter{Symbol: symbol}, research.Range{}))
}

func earnings(t *testing.T, r research.Reader, symbol market.Symbol) research.Page[research.Report] {
	return rt.Must(r.Earnings(t.Context(), research.EarningsQuery{Symbol: symbol}))
}

func insiders(t *testing.T, r research.Reader, symbol market.Symbol) research.Page[research.Trade] {
	return rt.Must(r.Insiders(t.Context(), research.InsiderQuery{Symbol: symbol}))
}

func events(t *testing.T, r research.Reader) research.Calendar {
	return rt.Must(r.Events(t.Context(), research.EventQuery{}))
}

func TestEachNewsSource(t *testing.T) {
	sourcestest.Start(t)
	for name, want := range map[string][]string{
		"Yahoo Finance":     {"2026-05-14 11:30|Desert Wire|Acme opens an anvil plant|https://news.example/anvil|"},
		"Yahoo Finance RSS": {"2026-05-14 11:30|news.example|Acme opens an anvil plant|https://news.example/anvil?.tsrc=rss|It will employ 400 people."},
		"Finnhub": {
			"2026-05-14 11:31|Ledger|Acme Opens an Anvil Plant!|https://relay.example/1|",
			"2026-05-13 11:00|Ledger|Acme recalls its rocket skates|https://news.example/skates|Brakes were left out.",
		},
		"Alpaca": {
			"2026-05-12 10:00|wire|Acme's magnet sells out|https://news.example/magnet|All gone.\n\nMore are coming.",
			"2026-05-11 10:00|Alpaca|Acme hires a safety officer|https://news.example/safety|At last.",
		},
	} {
		rt.Expect(t, news(t, keyed.read(t, name), acme).Rows, want...)
	}
}

func TestSourcesTogetherGiveEachFactOnce(t *testing.T) {
	world := sourcestest.Start(t)
	r := keyed.read(t)
	if page := news(t, r, "alpaca:ACME"); page.Total != 4 || page.Rows[0].Body != "It will employ 400 people." || page.Message != "" {
		t.Errorf("want four stories, the first with the one body that it has, got %+v", page)
	}
	reports := earnings(t, r, acme).Rows
	rt.Expect(t, reports, "2026-07-29||after_close|1.25|?|?", "2026-04-28|2026-03-31|before_open|1.05|1.12|6.67", "|2025-12-31||?|0.9|?")
	// Memorial Day, Juneteenth and 3 July fall among the 54 weekdays.
	if away := reports[0].TradingDaysAway; !reports[0].Upcoming || away == nil || *away != 51 {
		t.Errorf("the next report: %+v", reports[0])
	}
	rt.Expect(t, insiders(t, r, acme).Rows[3:],
		"2026-04-01|Coyote Willa|Director|gift|40|?|?", "2026-03-02|COYOTE WILLA|Director|buy|200|?|9000", "2026-02-02|COYOTE WILLA|Director|other|70|?|?")
	rt.Expect(t, rt.Must(r.Markers(t.Context(), acme)),
		"2020-06-01 13:30|split|Split 1:10", "2026-03-02 14:30|insider_buy|COYOTE WILLA bought 200 shares", "2026-03-09 13:30|split|Split 3:2",
		"2026-04-28 14:30|earnings|Earnings 1.12 a share, +6.67% against the estimate", "2026-05-05 14:30|insider_sell|Runner Rhoda B. sold 1,500 shares",
		"2026-05-12 12:30|event|USD CPI m/m", "2026-07-29 19:59|earnings|Earnings due")
	if sent := strings.Join(world.Requests(), " "); strings.Contains(sent, rt.Key) {
		t.Errorf("a key is in a URL: %s", sent)
	}
}

func TestEverythingWorksWithoutAKey(t *testing.T) {
	world := sourcestest.Start(t)
	r := keyless.read(t)
	for _, status := range []research.Status{news(t, r, acme).Status, earnings(t, r, acme).Status, insiders(t, r, acme).Status, events(t, r).Status} {
		if status.State != research.Ready || status.Message != "" {
			t.Errorf("got %+v", status)
		}
	}
	rt.Expect(t, earnings(t, r, acme).Rows, "2026-07-29||after_close|1.3|?|?", "|2026-03-31||1|1.1|10", "|2025-12-31||?|0.9|?")
	rt.Expect(t, events(t, r).Rows, "2026-05-12 12:30|USD|high|CPI m/m|0.3%|0.2%|", "2026-05-13 08:00|ALL|medium|Ministers Meet|||",
		"2026-05-14 06:00|CHF|holiday|Bank Holiday|||", "2026-05-15 09:00|EUR|high|Flash GDP q/q|0.1%|0.0%|")
	for _, name := range research.Markets {
		if page := rt.Must(r.Latest(t.Context(), research.Filter{Market: name}, 9)); page.Total != 1 || page.Rows[0].Title != "A calm day for "+name {
			t.Errorf("%s: %+v", name, page.Rows)
		}
	}
	rt.Expect(t, slices.Concat(world.Finnhub.Requests(), world.Alpaca.Requests()))
}

func TestFilings(t *testing.T) {
	world := sourcestest.Start(t)
	r := keyed.read(t, "SEC EDGAR", "Yahoo Finance")
	trades := insiders(t, r, acme).Rows[:3]
	slices.SortFunc(trades, func(a, b research.Trade) int { return int(*b.Shares - *a.Shares) })
	rt.Expect(t, trades, "2026-05-05|Runner Rhoda B.|CEO, Director|sale|1000|50|50000",
		"2026-05-05|Runner Rhoda B.|CEO, Director|sale|500|50.5|25250", "2026-05-05|Runner Rhoda B.|CEO, Director|grant|300.5|?|?")
	if first := trades[0]; !first.Planned || !first.OpenMarket || trades[2].OpenMarket || first.Public.Format(time.RFC3339) != "2026-05-07T21:05:00Z" {
		t.Errorf("got %+v", trades)
	}
	// The filing dates Yahoo's result, and the early figures of 3 April are not a report of their own.
	rt.Expect(t, earnings(t, r, acme).Rows[1:], "2026-04-28|2026-03-31||1|1.1|10", "|2025-12-31||?|0.9|?")
	if requests := world.SEC.Requests(); len(requests) != 4 {
		t.Errorf("want the two lists and the two forms once each, got %q", requests)
	}

	world.SEC.Reply(sectest.FormPath, "<html>Maintenance</html>")
	rt.ExpectStatus(t, insiders(t, keyed.read(t, "SEC EDGAR"), acme).Status, research.Down, "not a Form 4")
}

func TestTheFourMessages(t *testing.T) {
	world := sourcestest.Start(t)
	rt.ExpectStatus(t, news(t, keyed.read(t), "yahoo:QUIET").Status, research.NoData, "No data: the sources have no news for QUIET")
	rt.ExpectStatus(t, earnings(t, keyed.read(t), "yahoo:FUND").Status, research.NotApplicable, "Not applicable to this symbol")
	rt.ExpectStatus(t, news(t, keyless.read(t, "Finnhub"), acme).Status, research.NeedsKey, "Needs a key", "FINNHUB_API_KEY")
	rt.ExpectStatus(t, insiders(t, keyless.read(t, "SEC EDGAR"), acme).Status, research.NeedsKey, "sec_contact")
	rt.ExpectStatus(t, events(t, keyed.read(t, "Finnhub")).Status, research.NeedsKey, "paid plans")
	rt.ExpectStatus(t, news(t, setup{"wrong", "", rt.Now}.read(t), acme).Status, research.Ready, "Finnhub refused the key", "Alpaca refused the key")
	world.Calendar.Fail(http.StatusOK)
	rt.ExpectStatus(t, events(t, keyless.read(t)).Status, research.Down, "Source down: ", "Request Denied", "Needs a key")
}

func TestACompanyWithoutInsiderDataIsNotAFund(t *testing.T) {
	sourcestest.Start(t).Yahoo.Reply("/v10/finance/quoteSummary/ACME.DE?modules=calendarEvents", `{"quoteSummary":{"result":[{}]}}`)
	rt.ExpectStatus(t, insiders(t, keyless.read(t), "yahoo:ACME.DE").Status, research.NoData)
}

func TestEachSourceFailsAlone(t *testing.T) {
	world := sourcestest.Start(t)
	world.Yahoo.Fail(http.StatusNotFound)
	world.RSS.Reply(rss.Feeds[0].Path, "<rss><channel><item><title>Cut sho")
	page := news(t, keyed.read(t), acme)
	rt.ExpectStatus(t, page.Status, research.Ready, "Yahoo Finance refused", "Yahoo Finance RSS sent data that Wick cannot read")
	if page.Total != 4 {
		t.Errorf("got %d stories from the other sources, want 4", page.Total)
	}
}

func TestYahooSession(t *testing.T) {
	for crumb, asked := range map[string]int{"Too Many Requests": 0, "<html>consent</html>": 0, "expired": 2} {
		yahoo := sourcestest.Start(t).Yahoo
		yahoo.Reply("/v1/test/getcrumb", crumb)
		rt.ExpectStatus(t, earnings(t, keyless.read(t, "Yahoo Finance"), acme).Status, research.Down, "gave no session", "Finnhub key")
		if got := strings.Count(strings.Join(yahoo.Requests(), " "), "quoteSummary"); got != asked {
			t.Errorf("crumb %q was used %d times, want %d", crumb, got, asked)
		}
	}
}

func TestFinnhubCalendarWinsWhereItHasTheDay(t *testing.T) {
	sourcestest.Start(t).Finnhub.Reply("/calendar/economic", `{"economicCalendar":[
		{"event":"Inflation Rate MoM","country":"US","impact":"high","time":"2026-05-12 12:30:00","unit":"%","actual":0,"estimate":null,"prev":0.2},
		{"event":"Elsewhere","country":"IS","impact":"high","time":"2026-05-12 12:30:00"}]}`)
	calendar := rt.Must(keyed.read(t).Events(t.Context(), research.EventQuery{Impacts: research.AtLeast(research.High)}))
	rt.Expect(t, calendar.Rows, "2026-05-12 12:30|USD|high|Inflation Rate MoM||0.2%|0%", "2026-05-15 09:00|EUR|high|Flash GDP q/q|0.1%|0.0%|")
}

func TestSimulatedAndImportedSymbolsGoNowhere(t *testing.T) {
	world := sourcestest.Start(t)
	r := keyed.read(t)
	for symbol, reason := range map[market.Symbol]string{"demo:ACME": "simulated", "file:ACME": "imported file"} {
		splits := rt.Must(r.Splits(t.Context(), symbol))
		for _, status := range []research.Status{news(t, r, symbol).Status, earnings(t, r, symbol).Status, insiders(t, r, symbol).Status, splits.Status} {
			rt.ExpectStatus(t, status, research.NotApplicable, reason)
		}
		rt.Expect(t, rt.Must(r.Markers(t.Context(), symbol)))
	}
	rt.ExpectStatus(t, earnings(t, r, "binance:BTC/USDT").Status, research.NotApplicable, "not a company")
	rt.Expect(t, world.Requests())
}
