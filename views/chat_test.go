package views_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"github.com/zalando/go-keyring"

	"wick/agent"
	"wick/agent/llm/llmtest"
	"wick/app"
	"wick/charts"
	"wick/tools"
	"wick/views/kit"
	"wick/views/viewtest"
)

func typed(ui *viewtest.UI) string { return viewtest.All[*kit.Entry](ui)[0].Text }

func TestADraggedRangeBecomesAChipThatShowsWhatIsSent(t *testing.T) {
	ui := viewtest.Open(t)
	first, from := high(ui, 30)
	last, to := high(ui, 7)
	ui.Drag(from, to, fyne.KeyModifierShift)
	ui.Grid.Active().TappedSecondary(&fyne.PointEvent{Position: to})
	ui.Tap("Add these 24 bars to chat")
	ui.See("24 bars · 1h · simulated")

	for _, pill := range viewtest.All[*kit.Pressable](ui) {
		if pill.OnHover != nil {
			pill.MouseIn(&desktop.MouseEvent{})
		}
	}
	if want := (charts.Place{Symbol: "demo:ALPHA", From: first.Time, To: last.Time}); ui.Highlight != want {
		t.Errorf("the chip highlights %+v, want %+v", ui.Highlight, want)
	}
	ui.Tap("24 bars")
	ui.See("exactly what will be sent")
	ui.See(`"bars": 24`)
	ui.Tap("Copy")
	shown := strings.Join(strings.Fields(fyne.CurrentApp().Clipboard().Content()), "")
	ui.Tap("Pin")

	ui.Model.Reply(llmtest.Text("Quiet."))
	ui.Send("and?")
	ui.See("Quiet.")
	if sent := ui.Model.Requests()[0].Last().Content; !strings.Contains(sent, shown) {
		t.Errorf("showed %s\nbut sent %s", shown, sent)
	}
	ui.Until("the box to clear", func() bool { return typed(ui) == "" })
	if count := strings.Count(ui.Words(), "24 bars"); count != 2 {
		t.Errorf("the pinned chip shows %d times, want once sent and once waiting", count)
	}
	if ui.Tap("Remove"); strings.Count(ui.Words(), "24 bars") != 1 {
		t.Error("the chip was not removed")
	}
}

func TestMarkersAreCompletedAndAnUnknownOneStopsTheMessage(t *testing.T) {
	ui := viewtest.Open(t)
	ui.Chat.Focus()
	ui.Type("is #currentsy")
	ui.See("demo:ALPHA") // the preview
	ui.Press(fyne.KeyTab)
	ui.Type("up? #tody x")
	ui.Press(fyne.KeyReturn)
	ui.See("did you mean #today?")
	if text := typed(ui); text != "is #currentSymbol up? #tody x" || len(ui.Model.Requests()) > 0 {
		t.Errorf("the box holds %q", text)
	}
}

func TestAFailedOrStoppedAnswerCanBeRetried(t *testing.T) {
	ui := viewtest.Open(t)
	ui.Model.Reply(llmtest.Error(402, "Insufficient credits"), llmtest.Hang("So far"), llmtest.Text("All of it."))
	ui.Send("why *this*?")
	ui.See("Insufficient credits")
	ui.Tap("Retry")
	ui.See("So far")
	ui.Tap("Stop")
	ui.See("Stopped.")
	ui.Tap("Retry")
	ui.See("All of it.")
	if words := ui.Words(); strings.Contains(words, "So far") || strings.Count(words, `why \*this\*\?`) != 1 {
		t.Errorf("the chat shows:\n%s", words)
	}
}

func TestAToolSetToAskWaitsAndItsRowUndoes(t *testing.T) {
	ui := viewtest.Open(t)
	ui.Check(ui.ChangeSettings(func(settings *app.Settings) {
		settings.Tools = map[string]tools.Permission{"draw_indicator": tools.Ask}
	}))
	ui.Model.Reply(llmtest.Calls("", llmtest.Call{Name: "draw_indicator", Arguments: `{"indicator":"rsi"}`}), llmtest.Text("Added."))
	ui.Send("add rsi")
	ui.See(`"indicator": "rsi"`)
	if len(ui.Workspace.Snapshot().Chart().Indicators) > 0 {
		t.Fatal("it ran before it was allowed")
	}
	ui.Tap("Allow")
	ui.See("Added.")
	ui.Tap("Undo")
	ui.See("Undone")
	if len(ui.Workspace.Snapshot().Chart().Indicators) > 0 {
		t.Error("it was not undone")
	}
	ui.Tap("Receipt")
	ui.See("Tool draw_indicator")
}

func TestChatsAreFoundRenamedAndDeleted(t *testing.T) {
	ui := viewtest.Open(t)
	ui.Model.Reply(llmtest.Text("A rare aardvark."))
	ui.Send("first")
	ui.See("Receipt")
	ui.Tap("New chat")
	ui.See("Ask about this chart")
	ui.Tap("History")
	ui.Type("AARDVARK")
	ui.Tap("Rename")
	viewtest.All[*kit.Entry](ui)[0].SetText("Animals")
	ui.Tap("Rename")
	ui.Tap("Animals")
	ui.See("A rare aardvark.")
	ui.Tap("History")
	ui.Tap("Delete")
	ui.Tap("Delete")
	ui.See("No chat holds that text.")
}

func TestWithoutAKeyringAKeyIsKeptInMemoryAndInNoFile(t *testing.T) {
	const key = "sk-or-typed-into-the-window"
	ui := viewtest.Open(t)
	t.Setenv("OPENROUTER_API_KEY", "")
	keyring.MockInitWithError(errors.New("the keyring is locked"))
	ui.Model.RequireKey(key)
	ui.Send("hello")
	ui.See("No model is connected")
	ui.Tap("Settings")
	ui.See("Main model")
	viewtest.All[*kit.Entry](ui)[0].SetText(key)
	ui.Tap("Save")
	ui.See("The key was not saved")
	ui.Tap("Keep it for this run")
	ui.Tap("Test")
	ui.See("OpenRouter")
	ui.Until("the test", func() bool { return !strings.Contains(ui.Words(), "Testing") })
	ui.Tap("Close")
	ui.Model.Reply(llmtest.Text("Connected."))
	ui.Tap("Retry")
	ui.See("Receipt")
	ui.See("Connected.")
	ui.Restart()
	ui.Check(filepath.WalkDir(ui.Folder, func(path string, _ fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); strings.Contains(string(content), key) {
			t.Errorf("%s holds the key", path)
		}
		return err
	}))
}

// BenchmarkOpenChat loads a chat of 1,000 messages and lays it out.
func BenchmarkOpenChat(b *testing.B) {
	ui := viewtest.Open(b)
	for range 500 {
		ui.Check(ui.Session.Send(context.Background(), ui.Scope(), agent.Draft{Text: "/analyze"}))
		ui.Session.Wait()
	}
	id := ui.Session.Chat().ID
	for b.Loop() {
		for _, open := range []string{"", id} {
			ui.Check(ui.Session.Open(context.Background(), open))
			ui.Sync()
		}
	}
}

// BenchmarkShowToken is the UI thread's work for one more token of an answer, before painting.
func BenchmarkShowToken(b *testing.B) {
	for _, size := range []int{1 << 10, 64 << 10} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			const paragraph = "Price holds **above** the average, and sellers wait near the top of the range.\n\n"
			ui := viewtest.Open(b)
			text := strings.Repeat(paragraph, 2*size/len(paragraph))
			show := func(length int) {
				turn := &agent.Turn{Typed: "go on", Agent: "Analyst", State: agent.Running, Rounds: []agent.Round{{Text: text[:length]}}}
				ui.Chat.Show(&agent.Chat{ID: "streaming", Turns: []*agent.Turn{turn}})
			}
			for i := 0; b.Loop(); i++ {
				if i%200 == 0 {
					b.StopTimer()
					show(size)
					b.StartTimer()
				}
				show(size + 4 + i%200*4)
			}
		})
	}
}

func TestADrawingToolsPermissionCoversTheSameCommand(t *testing.T) {
	ui := viewtest.Open(t)
	ui.Check(ui.ChangeSettings(func(settings *app.Settings) {
		settings.Tools = map[string]tools.Permission{"draw_indicator": tools.Off}
	}))
	ui.Model.Reply(llmtest.Calls("", llmtest.Call{Name: "run_chart_command", Arguments: `{"Command":"addIndicator","args":{"indicator":"rsi"}}`}), llmtest.Text("Refused."))
	ui.Send("add rsi")
	ui.See("turned draw_indicator off")
	ui.See("Refused.")
	if len(ui.Workspace.Snapshot().Chart().Indicators) > 0 {
		t.Error("it was drawn all the same")
	}
}

func TestATypedTimeIsInTheZoneOfTheAxis(t *testing.T) {
	ui := viewtest.OpenAt(t, time.Date(2026, 5, 14, 9, 0, 0, 0, time.UTC))
	ui.Check(ui.ChangeSettings(func(settings *app.Settings) { settings.TimeZone = "America/New_York" }))
	view := edited(ui, func() { ui.Send("/go_to_date 12 May 2026 09:00") }).Chart().View
	if want := time.Date(2026, 5, 12, 13, 0, 0, 0, time.UTC); view.Anchor != want.UnixMilli() {
		t.Errorf("went to %v", time.UnixMilli(view.Anchor).UTC())
	}
}

func TestTheSimulationNoticeGoesWithItsSymbol(t *testing.T) {
	ui := viewtest.Open(t)
	ui.See("The prices are made up")
	if edited(ui, func() { ui.Tap("BETA") }); ui.Notice() != nil {
		t.Errorf("it still says %q", ui.Notice().Text)
	}
}
