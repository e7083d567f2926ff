package cli_test

import (
	"context"
	"io"
	"path/filepath"
	"sync"
	"testing"

	"wick/agent"
	"wick/agent/llm/llmtest"
	"wick/app"
	"wick/app/apptest"
)

func openWindow(t *testing.T) *apptest.Desk {
	return apptest.OpenWith(t, agent.SessionOptions{Attended: true})
}

func TestAskIsAnsweredByTheOwnerInAChatOfItsOwn(t *testing.T) {
	desk := openWindow(t)
	desk.Model.Reply(llmtest.Calls("", llmtest.Call{Name: "draw_indicator", Arguments: `{"indicator":"ema(33)"}`}), llmtest.Text("Drawn."))
	out, _ := succeeds(t, "ask", "Add an average", "--chart", "demo:BETA", "--json")
	contains(t, out, `"answer":"Drawn."`, "draw_indicator")
	contains(t, string(desk.Workspace.Snapshot().Encode()), "ema(33)")
	apptest.Equal(t, "symbol", desk.Scope().Symbol, "demo:BETA")
	apptest.Equal(t, "turns in the window's chat", len(desk.Session.Chat().Turns), 0)
	fails(t, "unknown variable", "ask", "#nothing")

	succeeds(t, "ask", "/add_indicator rsi", "--chart", write(t, t.TempDir(), "mine.csv", "date,close\n2024-01-02,1\n2024-01-03,2\n"))
	apptest.Equal(t, "symbol", desk.Scope().Symbol, "file:mine")
}

func TestAnOrderHandedToTheWindowIsStillAnsweredOnTheCommandLine(t *testing.T) {
	desk := openWindow(t)
	const order = `{"symbol":"demo:ALPHA","side":"buy","amount":1}`
	fails(t, "approval", "tool", "place_order", order)
	desk.Model.Reply(llmtest.Calls("", llmtest.Call{Name: "place_order", Arguments: order}), llmtest.Text("Not placed."))
	_, said := succeeds(t, "ask", "Buy one")
	contains(t, said, "needs the trader's approval")
	apptest.Equal(t, "positions", len(desk.Account().Positions), 0)
	out, _ := succeeds(t, "tool", "place_order", order, "--yes")
	contains(t, out, `"status":"filled"`)
	apptest.Equal(t, "positions", len(desk.Account().Positions), 1)
}

func TestInterruptingAskStopsTheOwnersAnswer(t *testing.T) {
	desk := openWindow(t)
	ctx, interrupt := context.WithCancel(t.Context())
	desk.Model.Reply(llmtest.Func(func(llmtest.Request) llmtest.Response { interrupt(); return llmtest.Hang("Well") }))
	apptest.Equal(t, "status", execute(ctx, "", io.Discard, io.Discard, "ask", "hello"), 130)
}

func TestCommandsStartedTogetherAllDoTheirWorkOnce(t *testing.T) {
	apptest.Isolate(t)
	var all sync.WaitGroup
	for _, spec := range []string{"sma(11)", "sma(12)", "sma(13)", "sma(14)"} {
		all.Go(func() {
			apptest.Equal(t, spec, execute(t.Context(), "", io.Discard, io.Discard, "tool", "draw_indicator", `{"indicator":"`+spec+`"}`), 0)
		})
	}
	all.Wait()
	out, _ := succeeds(t, "tool", "get_chart_state")
	contains(t, out, "sma(11)", "sma(12)", "sma(13)", "sma(14)")
}

func TestAnOwnerThatIsOnlineDoesNoOfflineWork(t *testing.T) {
	apptest.Isolate(t)
	desk, err := app.Open(app.Options{}) // it is never asked for anything, so it connects to nothing
	must(t, err)
	must(t, desk.Own(t.Context(), agent.SessionOptions{}))
	defer func() { must(t, desk.Close()) }()
	fails(t, "the running Wick is online", "ask", "/list")
	succeeds(t, "tool", "get_ticker", `{"symbol":"demo:ALPHA"}`)
}

func TestASecondWindowPassesItsLaunchToTheFirst(t *testing.T) {
	first := openWindow(t)
	t.Chdir(t.TempDir())
	second, err := app.Open(app.Options{Offline: true})
	must(t, err)
	owned, err := second.OwnWindow(t.Context(), app.Launch{Sources: []string{"prices.csv"}, Interval: "1d"}, func(string) {})
	must(t, err)
	must(t, second.Close())
	if launch := first.Relaunched(); owned || launch == nil || !filepath.IsAbs(launch.Sources[0]) || launch.Interval != "1d" {
		t.Errorf("owned: %v, passed on: %+v", owned, launch)
	}
}

func TestAWindowWaitsForACommandThatHasTheFolder(t *testing.T) {
	apptest.Isolate(t)
	command, err := app.Open(app.Options{Offline: true})
	must(t, err)
	must(t, command.Own(t.Context(), agent.SessionOptions{}))
	window, err := app.Open(app.Options{Offline: true})
	must(t, err)
	owned, err := window.OwnWindow(t.Context(), app.Launch{}, func(string) { must(t, command.Close()) })
	must(t, err)
	must(t, window.Close())
	apptest.Equal(t, "owned", owned, true)
}
