package journeys_test

import (
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"wick/agent/cycle"
	"wick/agent/llm/llmtest"
	"wick/app"
	"wick/app/apptest"
	"wick/views/kit"
	"wick/views/viewtest"
)

// In mid-March New York has moved its clocks and Berlin has not. A holding reports overnight, and opens far below its stop.
func TestAnEarningsMorningInBerlin(t *testing.T) {
	utc := func(month time.Month, day, hour, minute int) time.Time {
		return time.Date(2026, month, day, hour, minute, 1, 0, time.UTC)
	}
	clock := clockFrom(utc(time.March, 16, 19, 50))
	world := startVenues(t, clock.now)
	world.describeCompany("AAPL", utc(time.March, 17, 11, 0))
	world.yahoo.PushPrice("AAPL", 400)
	clock.skip(5 * time.Minute)
	world.yahoo.PushPrice("AAPL", 400)
	ui := viewtest.OpenOn(t, clock.now, func(desk *app.Desk) {
		apptest.Must(t, desk.ChangeSettings(func(settings *app.Settings) { settings.TimeZone = "Europe/Berlin" }))
	})
	searchFor(ui, "yahoo:AAPL")
	ui.Ctrl(fyne.KeyT)
	ui.Type("50")
	ui.Fill("Stop", "390")
	ui.Press(fyne.KeyReturn)
	ui.AwaitUncovered()

	pickFromPalette(ui, "add a cycle", "morning")
	fillLabelled(ui, "Symbols", "AAPL MSFT", "At", "9.75", "Time zone", "new york")
	besideLabel[*kit.Select](ui, "At").SetSelected("Every day")
	tickBox(ui, "Trading days", true)
	ui.Tap("Save and start")
	ui.See(`At: "9.75" is not a time`)
	fillLabelled(ui, "At", "09:00")
	ui.Tap("Save and start")
	ui.See("09:00 New York, trading days")
	ui.See("Next Tue 17 Mar 14:00")

	ui.Model.Reply(callingTool("get_stock_earnings", `{"symbol":"AAPL"}`), llmtest.Text("## Brief\n\n**AAPL** reported this morning."))
	skipTo(ui, clock, utc(time.March, 17, 13, 0))
	ui.See("The cycle morning-brief says: Brief AAPL reported this morning.")
	apptest.Contains(t, ui.Model.Requests()[1].Last().Content, "2026-03-17")
	ui.Tap("Read")
	ui.See("Tuesday 17 March 2026, 14:00 CET")
	ui.Press(fyne.KeyEscape)
	apptest.Equal(t, "trades before the open", len(tradesSoFar(ui)), 1)

	skipTo(ui, clock, utc(time.March, 17, 13, 30))
	tradeUntil(ui, world.yahoo, "AAPL", 360, "the stop to fill", func() bool { return len(ui.Account().Positions) == 0 })
	// 50 at 400.08 and a fee of 20.004 cost 20,024.004; 50 at 360 less a fee of 18 bring 17,982.
	sale := tradesSoFar(ui)[0]
	apptest.Equal(t, "the stop's price", sale.Price.String(), "360")
	apptest.Equal(t, "the loss", sale.Profit.StringFixed(2), "-2042.00")
	ui.Model.Reply(callingTool("get_recent_trades", `{}`), llmtest.Text("The stop sold at the open."), llmtest.Text("A title"))
	ui.Send("Show my recent trades, with the profit on sells.")
	awaitAnswer(ui, "The stop sold at the open.")
	ui.See("A title")
	trades := ui.Model.Requests()[3].Last().Content
	apptest.Contains(t, trades, `"profit":-2042`)
	apptest.Equal(t, "trades with a profit", strings.Count(trades, `"profit":`), 1)
	ui.Tap("Trades")
	ui.Tap("−2,042.00")
	ui.See("17 Mar 2026 14:30:0")
	ui.See("That is −10.20% on the 20,024.00 USD that it cost")
	ui.Press(fyne.KeyEscape)

	// By Easter Berlin has moved its clocks too.
	ui.Model.Reply(llmtest.Text("Thursday's brief."))
	skipTo(ui, clock, utc(time.April, 2, 13, 0))
	ui.See("Thursday's brief.")
	pickFromPalette(ui, "cycles' log")
	skipTo(ui, clock, utc(time.April, 3, 13, 0))
	awaitLogged(ui, cycle.Skip, "it is not a trading day for AAPL (it was scheduled for 2026-04-03 09:00")
	ui.See("3 Apr 15:00:0")
	apptest.Equal(t, "requests after Good Friday", len(ui.Model.Requests()), 6)
	ui.Model.Reply(llmtest.Text("Monday's brief."))
	skipTo(ui, clock, utc(time.April, 6, 13, 0))
	awaitLogged(ui, cycle.Answer, "Monday's brief.")
}
