package app_test

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"wick/agent"
	"wick/agent/llm/llmtest"
	"wick/app"
	"wick/app/apptest"
	"wick/internal/alerts"
	"wick/internal/command"
	"wick/internal/market"
	"wick/internal/market/binance/binancetest"
	"wick/internal/market/coinbase/coinbasetest"
	"wick/internal/market/markettest"
	"wick/internal/trading"
)

const year = 365 * 24 * time.Hour

// skewed is a desk whose clock can be set wrong while a venue keeps the true time.
type skewed struct {
	*apptest.Desk
	venue  *markettest.Server
	symbol string
	passed atomic.Int64
}

func openSkewed(t *testing.T, symbol string) *skewed {
	s := &skewed{Desk: apptest.Open(t), symbol: symbol}
	now := func() time.Time { return apptest.Start.Add(time.Duration(s.passed.Load())) }
	if s.venue = coinbasetest.NewAt(t, now).Server; strings.HasPrefix(symbol, "binance") {
		s.venue = binancetest.NewAt(t, now).Server
	}
	s.venue.Setenv(t)
	s.Restart()
	s.trade(time.Minute, 100)
	return s
}

func onEachVenue(t *testing.T, test func(*testing.T, *skewed)) {
	for _, symbol := range []string{"binance:BTC/USDT", "coinbase:BTC/USD"} {
		t.Run(symbol, func(t *testing.T) { test(t, openSkewed(t, symbol)) })
	}
}

// trade lets true time pass, and then moves the price.
func (s *skewed) trade(after time.Duration, price float64) {
	s.passed.Add(int64(after))
	s.Advance(after)
	s.venue.PushPrice(s.venue.Names()[0], price)
}

func (s *skewed) buy(t *testing.T, stop float64) error {
	args := fmt.Sprintf(`{"symbol":%q,"side":"buy","amount":1,"stop_loss":%v}`, s.symbol, stop)
	_, err := s.Commands.Run(t.Context(), s.Scope(), command.Call{ID: "place_order", Args: []byte(args)})
	return err
}

func refresh(t *testing.T, desk *apptest.Desk) *trading.Snapshot {
	account, err := desk.Trading.Refresh(t.Context(), "")
	apptest.Must(t, err)
	return account
}

// A monotonic reading stands still while the computer sleeps, and would make old prices look fresh on waking.
func TestAgesAreMeasuredByTheClockOnTheWall(t *testing.T) {
	apptest.Isolate(t)
	desk, err := app.Open(app.Options{Offline: true})
	apptest.Must(t, err)
	apptest.Must(t, desk.Visit(t.Context()))
	now := desk.Scope().Now()
	apptest.Equal(t, "the time", now, now.Round(0))
	apptest.Must(t, desk.Close())
}

func TestAClockThatWasBehindFillsNothingOnPricesFromBeforeTheOrder(t *testing.T) {
	onEachVenue(t, func(t *testing.T, s *skewed) {
		s.trade(10*time.Minute, 90)
		s.trade(10*time.Minute, 100)
		s.Advance(-15 * time.Minute)
		apptest.Must(t, s.buy(t, 95))
		s.trade(2*time.Minute, 101)
		apptest.Equal(t, "positions with the clock behind", len(refresh(t, s.Desk).Positions), 1)
		s.Advance(15 * time.Minute)
		s.trade(2*time.Minute, 102)
		apptest.Equal(t, "positions with the clock put right", len(refresh(t, s.Desk).Positions), 1)
	})
}

func TestAClockThatIsAheadIsNamedAndMissesNoStop(t *testing.T) {
	onEachVenue(t, func(t *testing.T, s *skewed) {
		apptest.Must(t, s.buy(t, 95))
		s.Advance(3 * time.Hour)
		apptest.Refused(t, s.buy(t, 95), "stale data", "this computer's clock")
		apptest.Contains(t, refresh(t, s.Desk).Trouble, "this computer's clock")

		// The clock is put right while nothing looks, and the price dips through the stop and comes back.
		s.Advance(-3 * time.Hour)
		s.trade(10*time.Minute, 90)
		s.trade(10*time.Minute, 100)
		apptest.Equal(t, "positions", len(refresh(t, s.Desk).Positions), 0)
		apptest.Must(t, s.buy(t, 95))
	})
}

func TestAnAccountRecoversFromAClockThatWasFarAhead(t *testing.T) {
	desk := apptest.Open(t)
	desk.Run("set_limits", `{"orders_per_hour":1}`)
	desk.Advance(year)
	desk.Run("place_order", `{"symbol":"demo:ALPHA","side":"buy","amount":1}`)
	desk.Advance(-year)
	refresh(t, desk)
	desk.Advance(25 * time.Hour)
	desk.Run("set_limits", `{"daily_loss":0}`)
	desk.Run("place_order", `{"symbol":"demo:ALPHA","side":"buy","amount":1}`)

	instrument, err := desk.Feed.Resolve(t.Context(), "demo:ALPHA")
	apptest.Must(t, err)
	ticker, err := desk.Feed.Ticker(t.Context(), instrument)
	apptest.Must(t, err)
	trades, err := desk.Trading.Trades(t.Context(), "", trading.Page{Limit: 1})
	apptest.Must(t, err)
	if off := trades[0].Price.InexactFloat64()/ticker.Last - 1; off < 0 || off > 0.002 {
		t.Errorf("bought at %s with the market at %v", trades[0].Price, ticker.Last)
	}
}

func TestAnAlertFiresOnceWhateverTheClockDoes(t *testing.T) {
	for _, jump := range []time.Duration{3 * time.Hour, -3 * time.Hour} {
		t.Run(jump.String(), func(t *testing.T) {
			s := openSkewed(t, "binance:BTC/USDT")
			s.Run("add_alert", fmt.Sprintf(`{"symbol":%q,"price":110,"repeat":true}`, s.symbol))
			s.Follow()
			s.venue.WaitForSubscriber("btc")
			s.trade(2*time.Second, 100)
			s.Advance(jump)
			s.trade(time.Minute, 111)
			awaitReport(t, s.Desk, func(alerts.Report) bool { return true })
			s.Advance(-jump)
			s.trade(10*time.Minute, 112)
			s.trade(time.Minute, 109)
			awaitReport(t, s.Desk, func(report alerts.Report) bool { return report.Last == market.Number(109) })
			apptest.Equal(t, "reports for two crossings", len(s.Alerts.Snapshot().Reports), 2)
		})
	}
}

func TestTheDailyCapOutlastsAStepBackAndNotAWrongYear(t *testing.T) {
	desk := apptest.Open(t)
	desk.Configure(func(s *app.Settings) { s.Model.DailyCapUSD = llmtest.CostUSD })
	desk.Model.Reply(llmtest.Text("Hello.").Times(2))
	desk.Advance(year)
	apptest.Equal(t, "next year", desk.Ask("hello").State, agent.Done)
	desk.Advance(-year)
	apptest.Equal(t, "with the year put right", desk.Ask("hello").State, agent.Done)
	desk.Advance(-24 * time.Hour)
	apptest.Contains(t, desk.Ask("hello").Error, "has reached the cap")
}

func TestAScheduleRepeatsNothingAndGoesOnAfterTheClockIsSetBack(t *testing.T) {
	desk := apptest.Open(t)
	desk.Write("cycles/hourly.toml", "instruction = 'Look.'\nsymbols = ['demo:ALPHA']\ndaily_budget_usd = 0.5\n[trigger]\nschedule = '0 * * * *'")
	desk.Model.Reply(llmtest.Text("Nothing.").Times(10))
	for _, step := range []struct {
		jump time.Duration
		runs int
	}{{0, 0}, {time.Hour, 1}, {-time.Hour, 1}, {time.Hour, 1}, {year, 2}, {-year, 2}, {time.Hour, 3}} {
		desk.Advance(step.jump)
		desk.Cycles.Tick(t.Context())
		desk.Cycles.Wait()
		apptest.Equal(t, fmt.Sprint("runs after a jump of ", step.jump), len(desk.Model.Requests()), step.runs)
	}
	apptest.Equal(t, "spent today", desk.Cycles.Snapshot().Cycles[0].SpentToday.InexactFloat64(), 2*llmtest.CostUSD)
	log, _, err := desk.Cycles.Journal.Log("", 0, 100)
	apptest.Must(t, err)
	apptest.Contains(t, fmt.Sprint(log), "the clock was set back")
}
