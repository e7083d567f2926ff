package views_test

import (
	"fmt"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"wick/agent/cycle"
	"wick/agent/llm/llmtest"
	"wick/app/apptest"
	"wick/internal/store"
	"wick/views/kit"
	"wick/views/shell"
	"wick/views/viewtest"
)

// saveCycle makes a cycle in the editor, starting from an example.
func saveCycle(ui *viewtest.UI, example, text string) {
	ui.Tap("Cycles")
	ui.See("No cycles")
	ui.Tap("Add a cycle")
	ui.Tap(example)
	ui.Tap("Text")
	editor := viewtest.All[*kit.Entry](ui)[1]
	editor.SetText(text + "\nbudget = 1")
	ui.Tap("Save")
	ui.See("unknown key")
	apptest.Equal(ui.T, "the cursor's line", editor.CursorRow, strings.Count(text, "\n")+1)
	editor.SetText(text)
	ui.Tap("Save")
	ui.See("1 cycle running")
}

func TestARebalanceIsPreviewedApprovedAndLogged(t *testing.T) {
	ui := viewtest.Open(t)
	saveCycle(ui, "weekly-rebalance", "instruction = \"Weigh.\"\nsymbols = [\"demo:BETA\"]\n[trigger]\nschedule = \"0 0 1 1 *\"\n[rebalance]\nmax_weight = 50")
	ui.Model.Reply(llmtest.Calls("", llmtest.Call{Name: "submit_weights", Arguments: `{"reason":"It is calm.","weights":[{"symbol":"BETA","percent":40},{"symbol":"cash","percent":60}]}`}),
		llmtest.Text("Sent."), llmtest.Text("Yes, modest."))
	ui.RightClick("weekly-rebalance")
	ui.Tap("Run now")
	ui.Tap("Review…")
	ui.See("The reviewer agrees: modest.")
	ui.Tap("Approve these orders")
	ui.Until("the position", func() bool { return len(ui.Account().Positions) == 1 && ui.Cycles.Snapshot().Cycles[0].Proposal == nil })
	ui.Tap("Pause")
	ui.Until("the count to go", func() bool { return !strings.Contains(ui.Words(), "cycle running") })
	ui.Tap("Log")
	ui.Tap("entry: buy")
	ui.See("Run 1 of weekly-rebalance")
	ui.Tap("Chart as it was")
	ui.See("bar 0 of")
}

func TestReplayByHandLeavesTheAccountAlone(t *testing.T) {
	ui := viewtest.Open(t)
	ui.Tap("Replay")
	ui.Type("next year")
	ui.Tap("Start")
	ui.See("next year")
	viewtest.All[*kit.Entry](ui)[1].SetText("")
	ui.Tap("Start")
	ui.See("bar 0 of 500")
	ui.Canvas().Focus(viewtest.All[*kit.Entry](ui)[0])
	ui.Type("2")
	ui.Tap("Buy")
	ui.Tap("Buy") // the second half of a double click
	ui.See("Bought 2")
	ui.Press(fyne.KeySpace)
	ui.See("bar 1 of 500")
	ui.Tap("Step")
	ui.See("bar 2 of 500")
	ui.Tap("Close all")
	ui.See("Sold 2")
	ui.Tap("Scorecard")
	ui.See("You, by hand")
	ui.See("Holding")
	apptest.Equal(t, "the paper account's cash", ui.Account().Cash.String(), "100000")

	ui.Press(fyne.KeyEscape)
	ui.Press(fyne.KeyEscape)
	ui.See("End this replay?")
	ui.Press(fyne.KeyEscape)
	ui.See("bar 2 of 500")
	ui.Press(fyne.KeyEscape)
	ui.Tap("End the replay")
	ui.AwaitUncovered()
	ui.Tap("Replay")
	ui.See("Traded by")
}

func TestAReplayMakesWayForALiveCard(t *testing.T) {
	ui := viewtest.Open(t)
	saveCycle(ui, "level-watcher", "instruction = \"Buy.\"\nsymbols = [\"demo:BETA\"]\n[trigger]\nschedule = \"0 0 1 1 *\"")
	ui.Tap("Replay")
	ui.Tap("Start")
	ui.Tap("Step")
	ui.See("bar 1 of 500")
	ui.Model.Reply(llmtest.Calls("", llmtest.Call{Name: "place_order", Arguments: `{"symbol":"BETA","side":"buy","amount":"1"}`}), llmtest.Text("Done."))
	ui.Cycles.Fire("level-watcher", cycle.Event{Key: "now"})
	ui.Tap("Show me")
	ui.AwaitCard()
	ui.See("asked by Trader, cycle run 1")
	receipt, err := ui.Cycles.Journal.Receipt(1)
	ui.Check(err)
	apptest.Equal(t, "requests in the receipt while the card waits", len(receipt.Requests), 1)
	ui.Tap("Approve")
	ui.Until("the run to end", func() bool { return len(ui.Account().Positions) == 1 && !ui.Cycles.Snapshot().Cycles[0].Working })
	ui.Tap("Replay")
	ui.See("bar 1 of 500")
	apptest.Lacks(t, ui.Words(), "Show me")
}

func TestTheCycleFormLosesNothing(t *testing.T) {
	const text = "# Mine.\ninstruction = \"Look.\"\nsymbols = [\"demo:BETA\"]\nrounds = 3\n[trigger]\nschedule = \"0 0 1 1 *\""
	ui := viewtest.Open(t)
	saveCycle(ui, "level-watcher", text)
	saved := func() string {
		ui.Tap("Save")
		ui.AwaitUncovered()
		return ui.Cycles.Snapshot().Cycles[0].Source
	}
	ui.Tap("level-watcher")
	ui.See("Once started")
	apptest.Equal(t, "the file after an untouched form", saved(), text)

	ui.Tap("level-watcher")
	ui.Fill("such as crossover", "rsi(14) <")
	ui.Tap("Save")
	ui.See("Rule: ")
	ui.Fill("such as crossover", "rsi(14) < 1")
	ui.Press(fyne.KeyEscape)
	ui.Restart()
	ui.See("level-watcher")
	ui.Tap("level-watcher")
	ui.See("not saved yet")
	apptest.Contains(t, saved(), "# Mine.\ninstruction", `rule = "rsi(14) < 1"`, "rounds = 3", `schedule = "0 0 1 1 *"`)
}

func TestACycleIsReplayedAfterItsCostIsShown(t *testing.T) {
	ui := viewtest.Open(t)
	saveCycle(ui, "level-watcher", "instruction = \"Look.\"\nsymbols = [\"demo:BETA\"]\n[trigger]\nschedule = \"0 0 * * MON\"")
	ui.RightClick("level-watcher")
	ui.Tap("Replay…")
	ui.Tap("Start")
	ui.See("likely to cost")
	apptest.Equal(t, "requests before Run", len(ui.Model.Requests()), 0)
	ui.Model.Reply(llmtest.Text("Wait.").Times(3))
	ui.Tap("Run")
	ui.See("1: level-watcher")
	ui.Tap("Play again")
	ui.See("Identical")
}

func TestACycleSaysThatItsLineIsGone(t *testing.T) {
	ui := viewtest.Open(t)
	ui.Run("add_drawing", shell.Args{"kind": "horizontal_line", "points": []shell.Args{{"price": 700}}})
	ui.Run("add_alert", shell.Args{"drawing": "d1", "repeat": true})
	ui.Until("the alert", func() bool { return ui.Idle() && len(ui.Alerts.Snapshot().Alerts) == 1 })
	saveCycle(ui, "level-watcher", "instruction = \"Look.\"\nsymbols = [\"demo:ALPHA\"]\n[trigger]\nalert = \"a1\"")
	ui.Run("remove_drawing", shell.Args{"id": "d1"})
	ui.Until("the cycle to notice", func() bool {
		ui.Cycles.Wake()
		return strings.Contains(ui.Words(), "its drawing has been deleted")
	})
	ui.See("1 cycle running, 1 not watching")
	ui.See("The cycle level-watcher cannot be woken by alert a1")
}

func TestOldEditsDoNotUndoAChangeToTheFile(t *testing.T) {
	const text = "instruction = \"Look.\"\nsymbols = [\"demo:BETA\"]\napproval = %v\n[trigger]\nschedule = \"0 0 1 1 *\""
	ui := viewtest.Open(t)
	saveCycle(ui, "level-watcher", fmt.Sprintf(text, false))
	ui.Tap("level-watcher")
	ui.Fill("such as crossover", "rsi(14) < 1")
	ui.Canvas().Focus(viewtest.All[*kit.Check](ui)[0])
	ui.Press(fyne.KeyEscape)
	ui.AwaitUncovered()
	ui.RestartAfter(func() {
		ui.Check(store.WriteFile(ui.CycleFolder().Path("level-watcher"), fmt.Appendf(nil, text, true)))
	})
	ui.Tap("level-watcher")
	ui.See("from before the file changed")
	ui.Tap("Save")
	ui.AwaitUncovered()
	apptest.Equal(t, "the file", ui.Cycles.Snapshot().Cycles[0].Source, fmt.Sprintf(text, true))
}
