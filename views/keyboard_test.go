package views_test

import (
	"context"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"wick/agent/llm/llmtest"
	"wick/app"
	"wick/app/apptest"
	"wick/internal/market"
	"wick/tools"
	"wick/views/cycles"
	"wick/views/dialogs"
	"wick/views/viewtest"
)

func palette(ui *viewtest.UI, words string) {
	ui.Ctrl(fyne.KeyK)
	ui.Type(words)
	ui.Press(fyne.KeyReturn)
}

func TestATradeIsAnsweredProtectedAndClosedByKeyboard(t *testing.T) {
	ui := viewtest.Open(t)
	const order = `{"symbol":"demo:ALPHA","side":"buy","amount":"10"}`
	proposeOrder(ui, order)
	ui.Ctrl(fyne.KeyD)
	ui.Press(fyne.KeyReturn) // too soon to have read it
	ui.AwaitCard()
	ui.Canvas().FocusNext()
	ui.Canvas().FocusNext()
	ui.Press(fyne.KeyReturn)
	ui.See("Noted.")
	apptest.Contains(t, ui.Model.Requests()[1].Last().Content, "rejected")

	ui.Until("the answer to end", func() bool { return !ui.Session.Chat().Busy() })
	proposeOrder(ui, order)
	ui.Ctrl(fyne.KeyD)
	ui.AwaitCard()
	ui.Press(fyne.KeyReturn)
	holding(ui, "10")
	ui.AwaitUncovered()

	palette(ui, "set a position")
	ui.Type(share(ui, 0.9))
	ui.Press(fyne.KeyReturn)
	ui.AwaitUncovered()
	apptest.Equal(t, "protected", holding(ui, "10").Protected.String(), "10")
	palette(ui, "cancel an order")
	ui.See("Stop 10")
	ui.Press(fyne.KeyReturn)
	ui.Until("the stop to go", func() bool { return len(ui.Account().Orders) == 0 })
	palette(ui, "close a position")
	ui.Type("lots")
	ui.Press(fyne.KeyReturn)
	ui.See(`"lots"`)
	ui.Fill("All of it", "")
	apptest.Lacks(t, ui.Words(), `"lots"`)
	ui.Press(fyne.KeyReturn)
	holding(ui, "0")
}

func TestAToolIsDeniedByKeyboard(t *testing.T) {
	ui := viewtest.Open(t)
	ui.Check(ui.ChangeSettings(func(settings *app.Settings) {
		settings.Tools = map[string]tools.Permission{"draw_indicator": tools.Ask}
	}))
	ui.Model.Reply(llmtest.Calls("", llmtest.Call{Name: "draw_indicator", Arguments: `{"indicator":"rsi"}`}), llmtest.Text("Left out."))
	ui.Send("add rsi")
	ui.See("Allow draw_indicator?")
	ui.Ctrl(fyne.KeyD)
	ui.Press(fyne.KeyReturn)
	ui.See("Left out.")
	apptest.Equal(t, "indicators", len(ui.Workspace.Snapshot().Chart().Indicators), 0)
}

func TestTheWatchlistIsSteppedThroughAndAChipAddedByKeyboard(t *testing.T) {
	ui := viewtest.Open(t)
	for _, step := range []struct {
		key  fyne.KeyName
		want market.Symbol
	}{{fyne.KeyLeftBracket, "demo:MICRO"}, {fyne.KeyRightBracket, "demo:ALPHA"}, {fyne.KeyRightBracket, "demo:BETA"}} {
		apptest.Equal(t, "the chart", edited(ui, func() { ui.Ctrl(step.key) }).Chart().Symbol, step.want)
	}
	edited(ui, func() { ui.Run("add_indicator", map[string]string{"indicator": "rsi"}) })
	ui.Ctrl(fyne.KeyE)
	ui.Type("rsi")
	ui.Press(fyne.KeyReturn)
	ui.Model.Reply(llmtest.Text("Seen."))
	ui.Type("and?")
	ui.Press(fyne.KeyReturn)
	ui.See("Seen.")
	apptest.Contains(t, ui.Model.Requests()[0].Last().Content, `"symbol":"demo:BETA"`, `"indicator":"rsi(14)"`)
}

func TestLongDataScrollsByKeyboard(t *testing.T) {
	ui := viewtest.Open(t)
	dialogs.Data(ui.Shell, "Receipt", "", func(context.Context) (string, error) { return "first\n" + strings.Repeat("more\n", 500) + "last", nil })
	ui.See("first")
	ui.Press(fyne.KeyEnd)
	ui.See("last")
	ui.Press(fyne.KeyHome)
	ui.See("first")
	ui.Press(fyne.KeyEscape)
	ui.AwaitUncovered()
}

func TestEnterOnACyclesNameEditsIt(t *testing.T) {
	ui := viewtest.Open(t)
	saveCycle(ui, "weekly-rebalance", "instruction = \"Look.\"\nsymbols = [\"demo:BETA\"]\n[trigger]\nschedule = \"0 0 1 1 *\"")
	cycles.PickAction(ui.Shell, "weekly")
	ui.Press(fyne.KeyReturn)
	ui.See("What it is asked")
}
