package journeys_test

import (
	"regexp"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"wick/agent/cycle"
	"wick/agent/llm/llmtest"
	"wick/app/apptest"
	"wick/views/viewtest"
)

// The reviewer objects once on the first Monday, and twice on the second.
func TestAWeeklyRebalance(t *testing.T) {
	monday := time.Date(2026, 5, 11, 14, 0, 1, 0, time.UTC)
	clock := clockFrom(monday.Add(-20 * time.Minute))
	world := startVenues(t, clock.now)
	world.describeCompany("MSFT", monday.AddDate(0, 0, 20))
	trade := func() {
		world.yahoo.PushPrice("AAPL", 400)
		world.yahoo.PushPrice("MSFT", 300)
	}
	trade()
	ui := viewtest.OpenOn(t, clock.now)
	searchFor(ui, "yahoo:AAPL")
	ui.Ctrl(fyne.KeyT)
	ui.Type("75")
	ui.Press(fyne.KeyReturn)
	ui.AwaitUncovered()
	pickFromPalette(ui, "add a cycle", "weekly")
	fillLabelled(ui, "Symbols", "MSFT, AAPL", "Rebalance", "40%")
	ui.Tap("Save and start")
	ui.See("10:00 New York, Mondays")

	submit := func(microsoft, apple int) {
		ui.Model.Reply(callingTool("submit_weights", `{"reason":"An insider is buying.","weights":[{"symbol":"MSFT","percent":%d},{"symbol":"AAPL","percent":%d},{"symbol":"cash","percent":%d}]}`,
			microsoft, apple, 100-microsoft-apple), llmtest.Text("Submitted."))
	}
	wakeAt := func(at time.Time) {
		clock.skip(at.Sub(clock.now()))
		trade()
		ui.Cycles.Wake()
	}
	reads := []llmtest.Call{{Name: "get_portfolio_status", Arguments: "{}"}}
	for _, name := range []string{"get_stock_news", "get_stock_earnings", "get_stock_insider_trades"} {
		reads = append(reads, llmtest.Call{Name: name, Arguments: `{"symbol":"MSFT"}`})
	}
	ui.Model.Reply(llmtest.Calls("", reads...))
	submit(40, 10)
	ui.Model.Reply(llmtest.Text("NO. Forty percent is too much for one insider's purchase."))
	submit(25, 10)
	ui.Model.Reply(llmtest.Text("YES, no holding dominates."))
	wakeAt(monday)
	ui.See("The rebalance of weekly-rebalance waits for your approval.")
	asked, models := ui.Model.Requests(), ui.Settings().Model
	apptest.Equal(t, "who objects", asked[3].Model, models.CheapModel())
	apptest.Equal(t, "who tries again", asked[4].Model, models.MainModel())
	apptest.Contains(t, asked[4].Last().Content, "Forty percent is too much")
	apptest.Equal(t, "trades before the approval", len(tradesSoFar(ui)), 1)

	ui.Ctrl(fyne.KeyD)
	ui.See("turned the first weights down: Forty percent")
	if preview := ui.Words(); !regexp.MustCompile(`(?s)Sell\nAAPL\n50\n.*Buy\nMSFT\n83\n`).MatchString(preview) {
		t.Fatalf("the preview does not sell first:\n%s", preview)
	}
	ui.Canvas().FocusNext()
	ui.Canvas().FocusNext()
	ui.Press(fyne.KeyReturn)
	awaitLogged(ui, cycle.Fill, "buy 83 MSFT")
	ui.AwaitUncovered()
	apptest.Lacks(t, ui.Words(), "waits for your approval")
	trades := tradesSoFar(ui)
	apptest.Equal(t, "the order of the trades", trades[1].Symbol.Name()+" then "+trades[0].Symbol.Name(), "AAPL then MSFT")

	cash := ui.Account().Cash.String()
	submit(5, 40)
	ui.Model.Reply(llmtest.Text("NO. It undoes last week."))
	submit(10, 35)
	ui.Model.Reply(llmtest.Text("NO. It still does."))
	wakeAt(monday.AddDate(0, 0, 7))
	awaitLogged(ui, cycle.Skip, "said no twice, so the account is untouched")
	apptest.Equal(t, "the cash after two objections", ui.Account().Cash.String(), cash)
	apptest.Equal(t, "trades and open orders", len(tradesSoFar(ui))+len(ui.Account().Orders), 3)
	apptest.Equal(t, "a proposal waits", ui.Cycles.Snapshot().Cycles[0].Waits(), false)

	// The source has dropped its story since, so only the receipt can have it.
	world.companies.Reply("/v1/finance/search?q=MSFT", `{"news":[]}`)
	ui.Restart()
	ui.Tap("Trades")
	for symbol, price := range map[string]string{"AAPL": "399.92", "MSFT": "300.06"} {
		ui.Tap(price)
		ui.Tap("What the model had")
		ui.See("Run 1 of weekly-rebalance")
		had := fyne.CurrentApp().Clipboard().Content
		ui.Until("the receipt", func() bool { ui.Tap("Copy"); return had() != "Loading…" })
		apptest.Contains(t, had(), `"yahoo:AAPL": 75`, "MSFT opens an anvil plant", "2026-05-31", "COYOTE WILLA", "Forty percent is too much")
		ui.Tap("Chart as it was")
		ui.See("Replay · scratch account · " + symbol)
		ui.See("8 May 2026 · bar 0 of")
		for range 3 {
			ui.Press(fyne.KeyEscape)
		}
	}
}
