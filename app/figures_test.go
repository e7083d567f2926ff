package app_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"wick/app/apptest"
	"wick/internal/market"
	"wick/internal/market/markettest"
	"wick/internal/market/pricefile"
	"wick/internal/market/yahoo/yahootest"
	"wick/tools"
)

func callTool(t *testing.T, desk *apptest.Desk, name, arguments string) tools.Outcome {
	return desk.Tools.Call(t.Context(), &tools.Env{Scope: desk.Scope(), Workspace: desk.Workspace, Commands: desk.Commands, Trading: desk.Trading}, name, arguments)
}

func chartFile(t *testing.T, desk *apptest.Desk, content string) market.Series {
	series, _, err := desk.Imports.Import(t.Context(), []string{desk.Write("mine.csv", content)}, pricefile.Options{})
	apptest.Must(t, err)
	desk.Run("set_symbol", `{"symbol":"file:mine"}`)
	return series
}

func TestAnIndicatorFollowsTheBarsThatAnOutageHid(t *testing.T) {
	s := openSkewed(t, "binance:BTC/USDT")
	s.Run("set_symbol", `{"symbol":"binance:BTC/USDT","interval":"1m"}`)
	s.Run("add_indicator", `{"indicator":"sma(6)"}`)
	s.Follow()
	average := func(want float64) func() bool {
		return func() bool {
			scene := s.Scene(0)
			return scene != nil && len(scene.Studies) == 1 && scene.Series.Len() > 0 && scene.Studies[0].Outputs[0].Newest == want
		}
	}
	for range 6 {
		s.trade(time.Minute, 100)
	}
	markettest.Eventually(t, "the average before the outage", average(100))
	s.venue.WaitForSubscriber("btcusdt@kline_1m")

	// The bar that was forming closes at 160 unseen, and five more follow.
	s.venue.Mute(true)
	s.trade(20*time.Second, 160)
	for range 5 {
		s.trade(time.Minute, 130)
	}
	s.venue.Mute(false)
	s.venue.DropConnections()
	markettest.Eventually(t, "the average after it", average((160+5*130)/6.0))
}

func TestDailyBarsOfAStockAreAdjustedAfterASplitInTheCacheToo(t *testing.T) {
	desk := apptest.Open(t)
	desk.Advance(time.Date(2020, 8, 28, 19, 0, 0, 0, time.UTC).Sub(apptest.Start))
	venue := yahootest.NewAt(t, desk.Scope().Now)
	venue.Setenv(t)
	oldest := func() market.Bar {
		desk.Restart()
		instrument, err := desk.Feed.Resolve(t.Context(), "yahoo:AAPL")
		apptest.Must(t, err)
		series, err := desk.Feed.History(t.Context(), instrument, market.Day, 100)
		apptest.Must(t, err)
		return series.At(series.Index(time.Date(2020, 6, 1, 18, 0, 0, 0, time.UTC).UnixMilli()))
	}
	before := oldest()
	desk.Advance(72 * time.Hour)
	venue.Split("AAPL", 4)
	venue.PushPrice("AAPL", venue.Day("AAPL").Close)
	after := oldest()
	if ratio := before.Close / after.Close; after.Time != before.Time || ratio < 3.999 || ratio > 4.001 {
		t.Errorf("%v became %v", before, after)
	}
	venue.FailWith(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	apptest.Equal(t, "the bar from the cache", oldest(), after)
}

func TestAFileIsReadByItsHeader(t *testing.T) {
	series := chartFile(t, apptest.Open(t), "Date,Price,Open,High,Low,Vol.\n2025-01-03,13,11,14,10,1.5M\n2025-01-02,11,10,12,9,68.18K\n")
	apptest.Equal(t, "the first bar", series.At(0), market.Bar{Time: time.Date(2025, 1, 2, 0, 0, 0, 0, time.UTC).UnixMilli(), Open: 10, High: 12, Low: 9, Close: 11, Volume: 68180})
}

func TestFlatPricesGiveTheModelNumbersOrGaps(t *testing.T) {
	desk, rows := apptest.Open(t), ""
	for i := range 300 {
		rows += fmt.Sprintf("%d,100,100,100,100,10\n", 1735689600+3600*i)
	}
	chartFile(t, desk, rows)
	for name := range strings.FieldsSeq("rsi stoch stochrsi cci willr mfi adx bb cmf ultosc") {
		outcome := callTool(t, desk, "calculate_indicator", fmt.Sprintf(`{"indicator":%q,"limit":300}`, name))
		if outcome.Err != nil || !json.Valid([]byte(outcome.JSON)) || strings.Contains(outcome.JSON, "NaN") {
			t.Errorf("%s: %v: %.300s", name, outcome.Err, outcome.JSON)
		}
	}
}

func TestVWAPKeepsTheVenuesDayWhateverZoneIsShown(t *testing.T) {
	desk := apptest.Open(t)
	chartFile(t, desk, "time,open,high,low,close,volume\n2026-03-02T22:00Z,10,10,10,10,1\n2026-03-02T23:00Z,20,20,20,20,1\n2026-03-03T00:00Z,60,60,60,60,1\n")
	for _, zone := range []string{"UTC", "Asia/Tokyo", "America/New_York"} {
		desk.Run("set_time_zone", fmt.Sprintf(`{"zone":%q}`, zone))
		apptest.Contains(t, callTool(t, desk, "calculate_indicator", `{"indicator":"vwap"}`).JSON, `T23:00:00Z",20,15,`, `"vwap.vwap":60`)
	}
}

func TestARangeIsNoPriceForAnOrder(t *testing.T) {
	desk := apptest.Open(t)
	outcome := callTool(t, desk, "place_order", `{"symbol":"demo:ALPHA","side":"buy","amount":1,"order_type":"limit","price":"64,000-64,500"}`)
	apptest.Refused(t, outcome.Err, "price", "one plain number")
}
