package sources_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"wick/internal/market"
	"wick/internal/research"
	"wick/internal/research/forexfactory/forexfactorytest"
	rt "wick/internal/research/researchtest"
	"wick/internal/research/sec/sectest"
	"wick/internal/research/sources/sourcestest"
	"wick/internal/shareddata"
)

const apple market.Symbol = "yahoo:AAPL"

func recording(t *testing.T, name string) string { return string(shareddata.Read(t, "payloads", name)) }

func on(date string) setup {
	return setup{rt.Key, sectest.Contact, rt.Must(time.Parse(time.DateOnly, date))}
}

func expectCount(t *testing.T, what string, got, want int) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %d rows, want %d", what, got, want)
	}
}

func TestRecordedNews(t *testing.T) {
	world := sourcestest.Start(t)
	world.RSS.Reply("/arc/outboundfeeds/rss/", recording(t, "rss/coindesk.xml"))
	world.Finnhub.Reply("/company-news", recording(t, "finnhub/company_news_AAPL.json"))
	world.Alpaca.Reply("/v1beta1/news", recording(t, "alpaca/news_page1.json"))
	world.Alpaca.Reply("/v1beta1/news?page_token=MTYxNzQ2MzIxMjAwMDAwMDAwMHwyMDQ3MjUxMg==", recording(t, "alpaca/news_page2.json"))
	aapl, btc := research.Filter{Symbol: apple}, research.Filter{Symbol: "binance:BTC/USDT"}
	for _, c := range []struct {
		source, search               string
		filter                       research.Filter
		count                        int
		time, publisher, title, body string
	}{
		{"CoinDesk", "", research.Filter{Market: market.Crypto}, 2, "2026-09-25 14:41:53", "CoinDesk", "Circle and Tether", "can't be frozen"},
		{"Finnhub", "", aapl, 15, "2026-05-23 16:45:18", "Yahoo", "CDL’s $2.29", "Income investors"},
		{"Alpaca", "", research.Filter{Symbol: "alpaca:TSLA"}, 3, "2021-04-03 15:35:21", "Alpaca", "Leaves Waymo", "Waymo's chief"},
		{"Yahoo Finance", "AAPL", aapl, 3, "2025-02-25 06:00:58", "GuruFocus.com", "Intrinsic Value", ""},
		{"Yahoo Finance", "BTC-USD", btc, 2, "2025-02-24 18:17:19", "Yahoo Finance Video", "Domino's Pizza", ""},
		{source: "Yahoo Finance", search: "EUR", filter: research.Filter{Symbol: "yahoo:EURUSD=X"}},
		{source: "Yahoo Finance", search: "apple", filter: aapl},
	} {
		if c.search != "" {
			world.Yahoo.Reply("/v1/finance/search", recording(t, "yahoo/search_"+c.search+".json"))
		}
		page := rt.Must(on("2026-10-01").read(t, c.source).Stories(t.Context(), c.filter, research.Range{}))
		if expectCount(t, c.source+c.search, page.Total, c.count); c.count == 0 {
			rt.ExpectStatus(t, page.Status, research.NoData)
			continue
		}
		if s := page.Rows[0]; s.Time.Format(time.DateTime) != c.time || s.Publisher != c.publisher ||
			!strings.Contains(s.Title, c.title) || !strings.Contains(s.Body, c.body) || !strings.HasPrefix(s.Link, "https://") {
			t.Errorf("%s %s: got %+v", c.source, c.search, s)
		}
	}
}

func TestRecordedYahooCompanyData(t *testing.T) {
	yahoo := sourcestest.Start(t).Yahoo
	serving := func(status int, name string) research.Reader {
		yahoo.ReplyWith("/v10/finance/quoteSummary/AAPL", status, recording(t, "yahoo/quoteSummary_"+name+".json"))
		return on("2025-02-25").read(t, "Yahoo Finance")
	}
	rt.Expect(t, earnings(t, serving(http.StatusOK, "earningsHistory_AAPL"), apple).Rows,
		"|2024-12-31||2.34102|2.4|2.52", "|2024-09-30||0.94654|0.97|2.48", "|2024-06-30||1.34086|1.4|4.41", "|2024-03-31||1.49923|1.53|2.05")
	next := earnings(t, serving(http.StatusOK, "calendarEvents_AAPL"), apple).Rows
	rt.Expect(t, next, "2025-04-30|||1.61696|?|?")
	if r := next[0]; r.DateUntil != "2025-05-05" || !r.DateEstimated || !r.Upcoming || *r.RevenueEstimate != 94076168920 {
		t.Errorf("got %+v", r)
	}
	trades := insiders(t, serving(http.StatusOK, "insiderTransactions_AAPL"), apple).Rows
	expectCount(t, "trades", len(trades), 20)
	expectCount(t, "sales", research.TotalOf(trades, research.Sale).Trades, 9)
	expectCount(t, "gifts", research.TotalOf(trades, research.Gift).Trades, 1)
	rt.Expect(t, trades[:2], "2025-02-03|LEVINSON ARTHUR D|Director|sale|1516|?|343147", "2025-01-31|AUSTIN WANDA M|Director|other|1516|?|?")
	rt.ExpectStatus(t, earnings(t, serving(http.StatusNotFound, "error_404"), apple).Status, research.NotApplicable)

	yahoo.Reply("/v8/finance/chart/AAPL", recording(t, "yahoo/chart_AAPL_1d_split_dividend.json"))
	rt.Expect(t, rt.Must(keyless.read(t).Splits(t.Context(), apple)).Rows, "2020-08-31 13:30|Split 4:1|4")
}

func TestRecordedFinnhubCompanyData(t *testing.T) {
	finnhub := sourcestest.Start(t).Finnhub
	finnhub.Reply("/calendar/earnings", recording(t, "finnhub/calendar_earnings_AAPL.json"))
	finnhub.Reply("/stock/earnings", recording(t, "finnhub/stock_earnings_AAPL.json"))
	finnhub.Reply("/stock/insider-transactions", recording(t, "finnhub/insider_transactions_AAPL.json"))
	r := on("2026-05-24").read(t, "Finnhub")
	rt.Expect(t, earnings(t, r, apple).Rows, "2026-07-29||after_close|1.9316|?|?",
		"|2023-03-31||1.9744|1.88|-4.78", "|2022-12-31||1.2957|1.29|-0.44", "|2022-09-30||1.1855|1.2|1.22")
	trades := insiders(t, r, apple).Rows
	rt.Expect(t, trades[:2], "2026-05-08|Borders Ben||sale|1274|290|369460", "2026-05-06|LEVINSON ARTHUR D||gift|5000|?|?")
	if sales := research.TotalOf(trades, research.Sale); sales.Trades != 3 || *sales.Shares != 251274 || *sales.Value != 71559182.31 {
		t.Errorf("sales: %d, %v shares, worth %v", sales.Trades, sales.Shares, sales.Value)
	}
}

func TestRecordedCalendars(t *testing.T) {
	world := sourcestest.Start(t)
	world.Calendar.Reply(forexfactorytest.Path, recording(t, "calendar/ff_calendar_thisweek.json"))
	world.Finnhub.ReplyWith("/calendar/economic", http.StatusForbidden, recording(t, "finnhub/error_403_premium.json"))
	week := events(t, on("2022-08-15").read(t))
	expectCount(t, "Forex Factory", week.Total, 86)
	rt.Expect(t, week.Rows[:1], "2022-08-14 23:01|GBP|low|Rightmove HPI m/m||0.4%|")
	rt.Expect(t, []string{week.Ends.Format(time.DateTime)}, "2022-08-19 12:30:00")

	world.Finnhub.Reply("/calendar/economic", recording(t, "finnhub/calendar_economic.json"))
	r := on("2026-05-28").read(t, "Finnhub")
	expectCount(t, "Finnhub", events(t, r).Total, 80)
	rt.Expect(t, rt.Must(r.Events(t.Context(), research.EventQuery{Impacts: research.AtLeast(research.High)})).Rows[:2],
		"2026-06-01 14:00|USD|high|ISM Manufacturing PMI||52.7|", "2026-06-02 09:00|EUR|high|Inflation Rate YoY Flash||3%|")
}

func TestRecordedFilings(t *testing.T) {
	sec := sourcestest.Start(t).SEC
	sec.Reply("/files/company_tickers.json", recording(t, "sec/company_tickers.json"))
	sec.Reply("/submissions/CIK0001318605.json", recording(t, "sec/submissions_TSLA.json"))
	for cik, ticker := range map[int]string{1640147: "SNOW", 933972: "SCWO"} {
		sec.Reply(fmt.Sprintf("/submissions/CIK%010d.json", cik), `{"filings":{"recent":{"accessionNumber":["1-1"],"form":["4"],
			"filingDate":["2025-05-02"],"acceptanceDateTime":[""],"items":[""],"primaryDocument":["xslF345X03/doc.xml"]}}}`)
		sec.Reply(fmt.Sprintf("/Archives/edgar/data/%d/11/doc.xml", cik), recording(t, "sec/form4_"+ticker+".xml"))
	}
	r := keyed.read(t, "SEC EDGAR")
	// Tesla also files its deliveries under the item for results.
	rt.Expect(t, earnings(t, r, "yahoo:TSLA").Rows, "2022-10-19|||?|?|?", "2022-07-20|||?|?|?", "2022-04-20|||?|?|?", "2022-01-26|||?|?|?")

	snow := insiders(t, r, "yahoo:SNOW").Rows
	expectCount(t, "exercises", research.TotalOf(snow, research.Exercise).Trades, 2)
	if sales := research.TotalOf(snow, research.Sale); len(snow) != 7 || sales.Trades != 5 || *sales.Shares != 200000 {
		t.Errorf("%d lines, with %d sales of %v shares", len(snow), sales.Trades, sales.Shares)
	}
	slices.SortFunc(snow, func(a, b research.Trade) int { return int(*a.Shares - *b.Shares) })
	rt.Expect(t, snow[:1], "2022-12-13|Scarpelli Michael|Chief Financial Officer|sale|4441|154.76|687289.16")
	water := insiders(t, r, "yahoo:SCWO").Rows
	slices.SortFunc(water, func(a, b research.Trade) int { return int(*a.Shares - *b.Shares) })
	rt.Expect(t, water, "2025-04-30|Melkote Rajesh Ramaswamy|Chief Technology Officer|grant|757576|?|?",
		"2025-04-30|Melkote Rajesh Ramaswamy|Chief Technology Officer|grant|757756|?|?")
}
