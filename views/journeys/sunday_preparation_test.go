package journeys_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"wick/agent/llm/llmtest"
	"wick/app"
	"wick/app/apptest"
	"wick/internal/market"
	"wick/internal/market/yahoo"
	"wick/internal/trading/engine"
	"wick/views/viewtest"
)

// On a Sunday a trader pastes 25 tickers, has them screened, reviews three, and leaves two bracket orders for Monday.
func TestSundayPreparation(t *testing.T) {
	stocks := strings.Fields("NVDA AMZN GOOGL META TSLA AVGO JPM V MA UNH XOM LLY COST HD PG KO PEP MRK ABBV CRM AMD NFLX")
	clock := clockFrom(time.Date(2026, 5, 17, 15, 5, 0, 0, time.UTC))
	world := startVenues(t, clock.now, stocks...)
	stocks = append(stocks, "AAPL", "MSFT")
	var near []string
	for _, name := range stocks {
		days, sum := world.yahoo.Bars(name, market.Day), 0.0
		for _, day := range days[len(days)-50:] {
			sum += day.Close
		}
		if math.Abs(days[len(days)-1].Close/(sum/50)-1) < 0.03 {
			near = append(near, name)
		}
	}
	if len(near) < 5 {
		t.Fatalf("only %v are near their average", near)
	}
	reporting, unknown, chosen := near[0], near[1], near[2:5]
	world.describeCompany(reporting, clock.now().AddDate(0, 0, 4))
	for _, name := range chosen {
		world.describeCompany(name, clock.now().AddDate(0, 0, 40))
	}
	world.companies.ReplyWith("/v10/finance/quoteSummary/"+unknown, 400, "<html>Bad request</html>")

	ui := viewtest.OpenOn(t, clock.now, func(desk *app.Desk) { desk.Network.Shared(yahoo.Config()).Unlimit() })
	ui.Run("open_watchlist", map[string]string{"name": "Sunday"})
	ui.Tap("Add symbols")
	ui.Fill("A ticker", strings.Join(stocks, " ")+" ZZZZQ")
	ui.Tap("Add every symbol in this list")
	ui.See("Added 24 to the watchlist; could not add ZZZZQ")
	ui.Press(fyne.KeyReturn)

	var lookups []llmtest.Call
	for _, name := range near[:5] {
		lookups = append(lookups, llmtest.Call{Name: "get_stock_earnings", Arguments: `{"symbol":"yahoo:` + name + `"}`})
	}
	ui.Model.Reply(callingTool("scan_watchlist", `{"rule":"abs(close / sma(50) - 1) < 0.03"}`), llmtest.Calls("", lookups...), llmtest.Text("Three qualify."), llmtest.Text("Sunday screen"))
	ui.Send("Which are near the 50-day average with no earnings in ten trading days?")
	awaitAnswer(ui, "Three qualify.")
	ui.See("Sunday screen")
	calls := ui.Session.Chat().Turns[0].Calls()
	var scan struct {
		Matches []struct{ Symbol market.Symbol }
	}
	ui.Check(json.Unmarshal([]byte(calls[0].Result), &scan))
	var matches []string
	for _, match := range scan.Matches {
		matches = append(matches, match.Symbol.Name())
	}
	if !slices.Equal(matches, near) {
		t.Errorf("the scan found %v, want %v", matches, near)
	}
	apptest.Contains(t, calls[1].Result, `"next_report":"2026-05-21"`, `"trading_days_away":4`, `"eps_actual":null`)
	apptest.Contains(t, calls[2].Result, `"error"`, "Yahoo Finance refused the request") // which is not "no earnings"
	apptest.Contains(t, calls[3].Result, "2026-06-26")

	for _, name := range chosen {
		reviewStock(ui, name)
	}
	bracket := func(name string) llmtest.Response {
		last := world.yahoo.Day(name).Close
		return callingTool("place_order", `{"symbol":"yahoo:%s","side":"buy","amount":"10","stop_loss":"%.2f","take_profit":"%.2f"}`, name, last*0.95, last*1.1)
	}
	ui.Model.Reply(bracket(chosen[0]), bracket(chosen[1]), llmtest.Text("Both wait for Monday."))
	ui.Send("Buy the first two, with stops and targets")
	for _, name := range chosen[:2] {
		ui.Until("the card", func() bool {
			cards := ui.Account().Cards
			return len(cards) == 1 && cards[0].Order.Symbol.Name() == name
		})
		ui.Ctrl(fyne.KeyD)
		ui.AwaitCard()
		ui.See("the order waits for it to open")
		ui.Press(fyne.KeyReturn)
		ui.AwaitUncovered()
	}
	awaitAnswer(ui, "Both wait for Monday.")
	sent := ui.Model.Requests()[4].Last().Content
	apptest.Equal(t, "purchases sent", strings.Count(sent, `"kind":"buy","open_market":true,"shares":200,"price":null`), 3)
	apptest.Equal(t, "stories sent", strings.Count(sent, `"publisher":"Desert Wire"`), 3)
	apptest.Lacks(t, sent, "RUNNER RHODA")

	path := filepath.Join(t.TempDir(), "sunday.md")
	ui.Run("export_chat", nil)
	ui.See("Export chat")
	ui.Fill("A folder or file", path)
	ui.Press(fyne.KeyReturn)
	ui.See("Saved " + path)
	exported, err := os.ReadFile(path)
	ui.Check(err)
	apptest.Contains(t, string(exported), "Both wait for Monday.", "get_stock_earnings gave nothing for "+lookups[1].Arguments)
	for _, name := range chosen {
		apptest.Contains(t, string(exported), "  - yahoo:"+name+" 1d from Yahoo Finance, as of 2026-05-1",
			name+" insiders · 5 May 2026: yahoo:"+name+" from Yahoo Finance, as of 2026-05-17T", "Desert Wire, 2026-05-16T09:00:00Z: https://news.example/"+name)
	}

	ui.Restart()
	waiting := slices.DeleteFunc(slices.Clone(ui.Account().Orders), func(order engine.Order) bool { return order.Stop.IsZero() || order.Target.IsZero() })
	apptest.Equal(t, "brackets and trades on Sunday", fmt.Sprint(len(waiting), len(tradesSoFar(ui))), "2 0")
	ui.Dock.Show("Orders")
	ui.See("Market + exits")
	clock.skip(22*time.Hour + 30*time.Minute + 10*time.Second)
	for _, name := range chosen[:2] {
		tradeUntil(ui, world.yahoo, name, world.yahoo.Day(name).Close, "Monday's fill", func() bool { return positionIn(ui, market.Symbol("yahoo:"+name)).Protected.String() == "10" })
	}
}

// reviewStock looks at a stock's daily and weekly chart, and adds its headline and its insider's purchase to the chat.
func reviewStock(ui *viewtest.UI, name string) {
	ui.T.Helper()
	searchFor(ui, "yahoo:"+name)
	for _, interval := range []string{"1d", "1w"} {
		searchFor(ui, interval)
		apptest.Equal(ui.T, "the interval", string(ui.Scene(0).Series.Interval), interval)
	}
	ui.See("Market closed")
	ui.Tap("News")
	ui.RightClick(name + " opens an anvil plant")
	ui.Tap("Add this story to chat")
	ui.Tap("Company")
	ui.Tap("Grants and other")
	ui.See("RUNNER RHODA")
	apptest.Lacks(ui.T, ui.Words(), "COYOTE WILLA\nDirector")
	ui.Tap("Insider buys and sales")
	ui.See("COYOTE WILLA\nDirector\nBuy")
	apptest.Lacks(ui.T, ui.Words(), "RUNNER RHODA")
	ui.RightClick("COYOTE WILLA")
	ui.Tap("Add this trade to chat")
}
