package views_test

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"wick/agent/llm/llmtest"
	"wick/app"
	"wick/app/apptest"
	"wick/internal/owner"
	"wick/internal/store"
	"wick/tools"
	"wick/views/kit"
	"wick/views/viewtest"
)

func withPythonTool(t *testing.T) *viewtest.UI {
	ui, python := viewtest.Open(t), apptest.Python(t)
	ui.Check(ui.ChangeSettings(func(settings *app.Settings) { settings.Python = python }))
	ui.Check(store.WriteFile(filepath.Join(ui.ToolsFolder(), "mine.py"), []byte("async def send(n: int) -> dict:\n    'Sends.\\nArgs:\\n n: How many.'\n    return {'sent': 12 // n}")))
	return ui
}

// another opens the desk as a second process would.
func another(ui *viewtest.UI) *app.Desk {
	desk, err := app.Open(app.Options{Folder: ui.Folder, Offline: true})
	ui.Check(err)
	ui.T.Cleanup(func() { ui.Check(desk.Close()) })
	return desk
}

const limitsWarning = "trading limits cannot see inside it"

func TestAnOutsideWriteToolWarnsInTheChat(t *testing.T) {
	ui := withPythonTool(t)
	ui.Model.Reply(llmtest.Calls("", llmtest.Call{Name: "send", Arguments: `{"n":3}`}), llmtest.Text("Sent."))
	ui.Send("Send")
	ui.See(limitsWarning)
	ui.Tap("Allow")
	ui.See("Ran send from mine.py")
}

func TestAClientsCallIsReviewedInTheWindow(t *testing.T) {
	ui := withPythonTool(t)
	results := make(chan string, 1)
	start := func(ctx context.Context) {
		client := another(ui)
		go func() {
			result, _ := client.CallTool(ctx, owner.Caller{Say: func(string) {}}, app.ToolCall{Name: "send", Arguments: `{"n":4}`, Client: "Cursor"})
			results <- result
		}()
		ui.See("Cursor asks to run send.")
		ui.Tap("Review")
		ui.See(limitsWarning)
		ui.See(`"n": 4`)
	}
	ctx, leave := context.WithCancel(t.Context())
	start(ctx)
	leave()
	ui.Until("the question to go", func() bool { return !strings.Contains(ui.Words(), "Cursor") })
	apptest.Equal(t, "result", <-results, "")
	start(t.Context())
	ui.Tap("Allow once")
	apptest.Equal(t, "result", <-results, `{"sent":3}`)
}

// tapFirst taps the first button with a label, which on the tools page is the first outside tool's.
func tapFirst(ui *viewtest.UI, label string) {
	for _, button := range viewtest.All[*kit.Button](ui) {
		if button.Name() == label {
			button.Tapped(nil)
			return
		}
	}
	ui.T.Fatalf("no %q in %s", label, ui.Words())
}

func TestTheToolsPageTriesAndTrusts(t *testing.T) {
	ui := withPythonTool(t)
	ui.Tap("Settings")
	ui.Tap("Tools")
	ui.See("write · mine.py")
	tapFirst(ui, "Try")
	ui.See(limitsWarning)
	for _, try := range [][2]string{{`{"n": 6}`, `"sent": 2`}, {`{"n": 0}`, "ZeroDivisionError"}} {
		viewtest.All[*kit.Entry](ui)[0].SetText(try[0])
		ui.Tap("Run")
		ui.See(try[1])
	}
	kit.Escape(ui.Canvas())
	ui.See("Last error: mine.py:3: ZeroDivisionError")

	tapFirst(ui, "Trust")
	ui.See("runs without asking")
	apptest.Equal(t, "permissions before the warning is accepted", len(ui.Settings().Tools), 0)
	ui.Tap("Trust it")
	ui.Until("trust", func() bool { return ui.Settings().Tools["mine.py:send"] == tools.Trusted })
}

func TestAServerIsAddedAndRemovedInSettings(t *testing.T) {
	ui := viewtest.Open(t)
	ui.Tap("Settings")
	ui.Tap("Python and MCP")
	ui.See("There is no tool file yet.")
	ui.Tap("Add a server")
	text := viewtest.All[*kit.Entry](ui)[1]
	text.SetText(`{"mcpServers": {"mine": {"command": "no-such-program"`)
	ui.Tap("Add")
	ui.See("mistake on line 1")
	text.SetText(text.Text + "}}}")
	ui.Tap("Add")
	ui.See("no-such-program was not found")
	ui.Tap("Remove")
	ui.See("Remove mine?")
	ui.Tap("Remove")
	ui.See("There is no server yet.")
}

func TestANewServerIsScrolledIntoSight(t *testing.T) {
	ui := viewtest.Open(t)
	_, err := ui.AddServers(t.Context(), "", `{"a": {"command": "none"}, "b": {"command": "none"}, "c": {"command": "none"},
		"d": {"command": "none"}, "e": {"command": "none"}, "f": {"command": "none"}, "g": {"command": "none"}}`, true)
	ui.Check(err)
	ui.Tap("Settings")
	ui.Tap("Python and MCP")
	ui.Tap("Add a server")
	viewtest.All[*kit.Entry](ui)[1].SetText(`{"mine": {"command": "no-such-program"}}`)
	ui.Tap("Add")
	ui.See("Added mine")
	ui.See("no-such-program was not found")
	page := viewtest.All[*kit.Scroll](ui)[0]
	if below := page.Content.Size().Height - page.Size().Height - page.Offset.Y; page.Offset.Y == 0 || below > 1 {
		t.Errorf("scrolled by %v, with %v below", page.Offset.Y, below)
	}
}

func TestASecondStartOpensItsSymbolInTheFirstWindow(t *testing.T) {
	ui := viewtest.Open(t)
	owned, err := another(ui).OwnWindow(t.Context(), app.Launch{Sources: []string{"demo:GAMMA"}, Interval: "4h"}, func(string) {})
	ui.Check(err)
	apptest.Equal(t, "owned", owned, false)
	ui.Until("the symbol", func() bool { return ui.Scope().Symbol == "demo:GAMMA" && ui.Scope().Interval == "4h" })
}
