package views_test

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"wick/agent/llm/llmtest"
	"wick/app"
	"wick/app/apptest"
	"wick/views/viewtest"
)

func TestLeavingAChatAsksBeforeItWithdrawsACard(t *testing.T) {
	ui := viewtest.Open(t)
	proposeOrder(ui, `{"symbol":"demo:ALPHA","side":"buy","amount":"10"}`)
	ui.Press(fyne.KeyEscape)
	ui.Ctrl(fyne.KeyN)
	ui.See("Leave this chat?")
	ui.Press(fyne.KeyReturn) // on Cancel
	ui.Tap("History")
	ui.Tap("trade it")
	ui.AwaitCard()
	apptest.Equal(t, "waiting cards", len(ui.Account().Cards), 1)

	ui.Tap("New chat")
	ui.Tap("Withdraw and leave")
	ui.See("Ask about this chart")
	apptest.Equal(t, "cards and positions", len(ui.Account().Cards)+len(ui.Account().Positions), 0)
}

func TestAPictureWarnsOfAModelThatCannotSee(t *testing.T) {
	const warning = "cannot see pictures"
	ui := viewtest.Open(t)
	choose := func(model string) {
		ui.Check(ui.ChangeSettings(func(settings *app.Settings) { settings.Model.Main = model }))
		ui.Sync()
	}
	choose(llmtest.TextModel)
	ui.Chat.Add(0, "picture", "")
	ui.See(warning)
	for _, model := range []string{llmtest.Model, "not/listed"} {
		choose(model)
		apptest.Lacks(t, ui.Words(), warning)
	}
	choose(llmtest.TextModel)
	ui.Tap("Remove")
	ui.Until("the warning to go", func() bool { return !strings.Contains(ui.Words(), warning) })
	ui.Type("what of #picture ?")
	ui.See(warning)
	apptest.Equal(t, "messages sent", len(ui.Model.Requests()), 0)
}
