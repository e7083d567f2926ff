package views_test

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"wick/agent/llm/llmtest"
	"wick/app/apptest"
	"wick/internal/alerts"
	"wick/views/dialogs"
	"wick/views/kit"
	"wick/views/shell"
	"wick/views/viewtest"
)

func TestAnAlertIsSetOnADrawingPausedAndOneOnARuleWakesAnAgent(t *testing.T) {
	ui := viewtest.Open(t)
	point, at := high(ui, 30)
	edited(ui, ui.Action("add_drawing", shell.Args{"kind": "horizontal_line", "price": point.Price, "label": "Top"}))
	ui.Grid.Active().TappedSecondary(&fyne.PointEvent{Position: at})
	ui.Tap("Alert…")
	ui.Tap("A 1h bar closes through")
	ui.Tap("Set alert")
	ui.Until("the alert", func() bool { return len(ui.Alerts.Snapshot().Alerts) == 1 && ui.Idle() })
	ui.Dock.Show("Alerts")
	ui.See("closes through “Top” on 1h")
	ui.Tap("Pause")
	ui.See("Start again")

	ui.Model.Reply(llmtest.Text("The level held."))
	ui.Grid.Active().TappedSecondary(&fyne.PointEvent{Position: fyne.NewPos(at.X, 3)})
	ui.Tap("Wake an agent at this price…")
	ui.Type("Say whether it held.")
	ui.Tap("A rule")
	ui.Type("close >")
	ui.Tap("As soon as it holds")
	ui.Tap("Set alert")
	ui.See("ends too soon")
	ui.Type(" 0")
	ui.Tap("Set alert")
	ui.Tap("Open the chat")
	ui.Until("the answer", func() bool {
		turns := ui.Session.Chat().Turns
		return len(turns) == 1 && turns[0].Answer() == "The level held."
	})
	ui.Tap("Fired")
	ui.See("Analyst answered")
}

func TestABacktestIsSetUpRunSweptAndCleared(t *testing.T) {
	ui := viewtest.Open(t)
	ui.Dock.Show("Backtest")
	ui.Tap("Set up…")
	entries := viewtest.All[*kit.Entry](ui)
	entries[0].SetText("crossover(sma(fast), sma(20))")
	ui.Press(fyne.KeyReturn)
	ui.See(`unknown name "fast"`)
	entries[8].SetText("fast=5,10")
	ui.Press(fyne.KeyReturn)
	ui.See("Ranked on the bars before")
	ui.See("fast=10")
	ui.Tap("Equity")
	ui.Dock.Show("Backtest")
	if words := ui.Words(); ui.Backtest.ClosedTrades == 0 || !strings.Contains(words, "2000 bars of 1h · simulated") {
		t.Errorf("%d trades, and the window says: %s", ui.Backtest.ClosedTrades, words)
	}
	ui.Tap("Clear")
	ui.See("Press Set up")
}

func TestATypedPriceReplacesTheOfferedOneAndIsSetOnce(t *testing.T) {
	ui := viewtest.Open(t)
	ui.AwaitChart()
	dialogs.NewAlert(ui.Shell, 0, alerts.Args{}, false)
	ui.Type("7000")
	price := viewtest.All[*kit.Entry](ui)[0]
	apptest.Equal(t, "the price", price.Text, "7000")
	price.OnSubmitted("")
	price.OnSubmitted("")
	ui.Until("the alert", func() bool { return len(ui.Alerts.Snapshot().Alerts) > 0 && ui.Idle() })
	apptest.Equal(t, "alerts", len(ui.Alerts.Snapshot().Alerts), 1)
}
