package charts_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"wick/charts"
	"wick/internal/command"
	"wick/internal/market"
	"wick/internal/market/demo"
	"wick/internal/market/feed"
	"wick/internal/scope"
)

func now() time.Time { return time.Date(2026, 5, 14, 9, 30, 0, 0, time.UTC) }

type noCharts struct{ *feed.Feed }

func (noCharts) Shown(market.Symbol, market.Interval) (market.Series, market.Status) {
	return market.Series{}, market.Status{}
}

type failer interface {
	Helper()
	Fatalf(string, ...any)
}

// bench is a workspace on the simulated market.
type bench struct {
	*charts.Workspace
	commands *command.Registry
	market   scope.Market
	agent    string
}

func simulated(t *testing.T) scope.Market {
	prices := feed.New(now, demo.New(now))
	t.Cleanup(prices.Close)
	return noCharts{prices}
}

func newBench(prices scope.Market) *bench {
	b := &bench{Workspace: charts.NewWorkspace(charts.NewState("demo:ALPHA", "demo:ALPHA"), func() {}), commands: command.NewRegistry(), market: prices}
	b.Register(b.commands)
	return b
}

func (b *bench) scope() *scope.Scope {
	snapshot := b.Snapshot()
	return &scope.Scope{Agent: b.agent, Chart: snapshot.Active, Symbol: snapshot.Chart().Symbol, Interval: snapshot.Chart().Interval, Zone: time.UTC, Now: now, Market: b.market}
}

// try runs a command written as in the chat, without its slash.
func (b *bench) try(line string) (command.Result, error) {
	id, words, _ := strings.Cut(line, " ")
	found, err := b.commands.Find(id, false)
	if err != nil {
		return command.Result{}, err
	}
	args, err := found.Schema.FromWords(words)
	if err != nil {
		return command.Result{}, err
	}
	return b.commands.Run(context.Background(), b.scope(), command.Call{ID: id, Args: args})
}

func (b *bench) run(t failer, lines ...string) (result command.Result) {
	t.Helper()
	for _, line := range lines {
		var err error
		if result, err = b.try(line); err != nil {
			t.Fatalf("%s: %v", line, err)
		}
	}
	return result
}

func (b *bench) state() string {
	encoded, _ := json.Marshal(b.Snapshot().State)
	return string(encoded)
}

const trendLine = `add_drawing {"kind":"trend_line","points":[{"time":"2026-05-12","price":600},{"time":"2026-05-20","price":650}]}`

// anyCommand draws from every kind of command, with arguments that often name something that exists.
func anyCommand(t *rapid.T) string {
	pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "choice") }
	symbol, number, name := pick("demo:ALPHA", "demo:BETA", "demo:MICRO"), pick("1", "2", "3", "4"), pick("Swing", "Day")
	return pick(
		"set_symbol "+symbol, "set_interval "+pick("5m", "1d"), "set_chart_type "+pick("line", "heikin_ashi"), "set_scale "+pick("log", "percent"),
		"compare "+symbol, "remove_comparison", "set_colors "+pick("color_blind", "standard", "up=#00ff00"),
		"zoom_in", "pan_left", "go_to_now", "reset_view", "go_to_date 2026-05-01", "analyze",
		"add_indicator "+pick("ema(21)", "rsi", "macd", "bb"), "remove_indicator i"+number, "edit_indicator i"+number+" "+pick("hidden=true", "indicator=sma(9)"),
		"move_pane rsi "+pick("up", "down"), `resize_panes {"heights":{"rsi":0.5}}`, "clear_indicators",
		trendLine, "add_drawing horizontal_line price=61"+number, "remove_drawing d"+number, "edit_drawing d"+number+" "+pick("locked=true", "color=red", "label=Hi"), "clear_drawings",
		"set_grid "+pick("1", "2", "4"), "link_charts "+pick("symbol=on", "crosshair=off"), "save_layout "+name, "load_layout "+name, "delete_layout "+name,
		"watch "+symbol, "unwatch "+symbol, "move_watched "+symbol+" "+number, "open_watchlist "+name, "delete_watchlist",
	)
}

func TestAnyRunOfCommandsUndoesAndRedoes(t *testing.T) {
	prices := simulated(t)
	rapid.Check(t, func(t *rapid.T) {
		b := newBench(prices)
		start := b.state()
		for range rapid.IntRange(1, 25).Draw(t, "commands") {
			b.Activate(rapid.IntRange(0, 3).Draw(t, "chart"))
			before := b.state()
			if _, err := b.try(anyCommand(t)); err != nil && b.state() != before {
				t.Fatalf("a command that failed (%v) changed the workspace", err)
			}
		}
		end := b.state()
		reopened, err := charts.OpenWorkspace(b.Snapshot().Encode(), func() {})
		if err != nil || (&bench{Workspace: reopened}).state() != end {
			t.Fatalf("the workspace did not reopen whole: %v", err)
		}
		for undo, _ := b.commands.Next(); undo != ""; undo, _ = b.commands.Next() {
			b.run(t, "undo")
		}
		if diff := cmp.Diff(start, b.state()); diff != "" {
			t.Fatalf("after undoing everything:\n%s", diff)
		}
		for _, redo := b.commands.Next(); redo != ""; _, redo = b.commands.Next() {
			b.run(t, "redo")
		}
		if diff := cmp.Diff(end, b.state()); diff != "" {
			t.Fatalf("after redoing everything:\n%s", diff)
		}
	})
}

func TestRevertingInAnyOrderLeavesAWorkspaceThatReopens(t *testing.T) {
	prices := simulated(t)
	rapid.Check(t, func(t *rapid.T) {
		b := newBench(prices)
		var changes []command.Change
		for range 15 {
			b.Activate(rapid.IntRange(0, 3).Draw(t, "chart"))
			if result, _ := b.try(anyCommand(t)); result.Change != nil {
				changes = append(changes, *result.Change)
			}
		}
		for _, change := range rapid.Permutation(changes).Draw(t, "order") {
			_ = b.commands.Revert(context.Background(), b.scope(), change) // some can no longer be undone
			if _, err := charts.OpenWorkspace(b.Snapshot().Encode(), func() {}); err != nil {
				t.Fatalf("after reverting %q: %v", change.Summary, err)
			}
		}
	})
}

func TestOneChangeIsRevertedAfterLaterOnes(t *testing.T) {
	b := newBench(simulated(t))
	line := b.run(t, "add_drawing horizontal_line price=612.345")
	recolour := b.run(t, "edit_drawing d1 color=red")
	b.run(t, "edit_drawing d1 label=Support", "add_indicator 21 EMA")
	revert := func(result command.Result) error { return b.commands.Revert(t.Context(), b.scope(), *result.Change) }

	if err := revert(recolour); err != nil {
		t.Fatal(err)
	}
	want := charts.Drawing{ID: "d1", Symbol: "demo:ALPHA", Kind: charts.HorizontalLine, Label: "Support", Points: []charts.Point{{Time: now().UnixMilli(), Price: 612.35}}}
	if diff := cmp.Diff(want, b.Snapshot().Drawings["d1"]); diff != "" {
		t.Error(diff)
	}
	if err := revert(line); err != nil || len(b.Snapshot().Drawings) != 0 || len(b.Snapshot().Chart().Indicators) != 1 {
		t.Errorf("reverting the line gave %v and %s", err, b.state())
	}
	if id := b.run(t, trendLine).Object; id != "d3" {
		t.Errorf("a new drawing got the id %s, which another object had", id)
	}
}

func TestUndoingAnEditOfARemovedDrawingDoesNotBringHalfOfItBack(t *testing.T) {
	b := newBench(simulated(t))
	b.run(t, "add_drawing horizontal_line price=600 color=red")
	edit := b.run(t, "edit_drawing d1 color=green")
	b.run(t, "remove_drawing d1")
	err := b.commands.Revert(t.Context(), b.scope(), *edit.Change)
	if err == nil || !strings.Contains(err.Error(), "since been removed") || len(b.Snapshot().Drawings) > 0 {
		t.Errorf("got %v and %s", err, b.state())
	}
}

func TestARunOfViewMovesIsOneUndoStep(t *testing.T) {
	b := newBench(simulated(t))
	b.run(t, "add_indicator rsi", "zoom_in", "pan_left", "pan_left", "undo")
	if chart := b.Snapshot().Chart(); chart.View != charts.DefaultView || len(chart.Indicators) != 1 {
		t.Errorf("got %+v", chart)
	}
}

func TestBadInputIsRefusedWithItsCause(t *testing.T) {
	for line, cause := range map[string]string{
		"add_indicator ema(0)":                                          "length",
		"add_indicator emma":                                            "ema",
		"set_interval 7m":                                               "has no 7m bars",
		"set_symbol demo:NOPE":                                          "NOPE",
		"set_chart_type lines":                                          "did you mean line?",
		"set_grid 3":                                                    "1, 2 or 4",
		"add_drawing trend_line price=5":                                "takes 2 point(s)",
		"add_drawing horizontal_line price=64,000":                      "one plain number",
		"add_drawing horizontal_line price=1e300":                       "needs a price",
		"add_drawing horizontal_line price=5 color=mauve":               "not a colour",
		`add_drawing {"kind":"ray","points":[{"price":1},{"price":2}]}`: "needs a time",
		`add_drawing {"kind":"text","points":[{"time":"soon","price":1}],"label":"x"}`:         "not a time",
		`add_drawing {"kind":"position","points":[{"price":100},{"price":110},{"price":120}]}`: "opposite sides",
		"remove_drawing d9":     "no drawing",
		"remove_indicator rsi":  "no indicators",
		"go_to_date 2030-01-01": "future",
		"go_to_date 1700-01-01": "longer interval",
		"compare demo:ALPHA":    "already shows",
		"load_layout Swing":     "no layout is saved",
		"delete_watchlist":      "only watchlist",
		"undo":                  "nothing to undo",
	} {
		if _, err := newBench(simulated(t)).try(line); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want it to say %q", line, err, cause)
		}
	}
}

func TestAnAgentCannotTouchALockedDrawingOrTheTradersCommands(t *testing.T) {
	b := newBench(simulated(t))
	b.run(t, trendLine, "edit_drawing d1 locked=true")
	b.agent = "Analyst"
	before := b.state()
	for _, line := range []string{"remove_drawing d1", "edit_drawing d1 locked=false", "undo", "delete_watchlist", `restore {"patch":"{}"}`} {
		if _, err := b.try(line); err == nil {
			t.Errorf("%s was allowed", line)
		}
	}
	if b.run(t, "clear_drawings"); b.state() != before {
		t.Error("the locked drawing changed")
	}
	if id := b.run(t, trendLine).Object; b.Snapshot().Drawings[id].Author() != "Analyst" {
		t.Error("the drawing does not name its agent")
	}
}

func TestDrawingsFollowTheirSymbolAndKeepItsDigits(t *testing.T) {
	b := newBench(simulated(t))
	b.run(t, trendLine, "set_symbol demo:MICRO")
	if summary := b.run(t, "add_drawing horizontal_line price=8.12e-6").Summary; summary != "Drew horizontal line at 0.00000812" {
		t.Error(summary)
	}
	b.run(t, "set_interval 1d")
	for symbol, kind := range map[market.Symbol]charts.Kind{"demo:ALPHA": charts.TrendLine, "demo:MICRO": charts.HorizontalLine} {
		if on := b.Snapshot().DrawingsOn(symbol); len(on) != 1 || on[0].Kind != kind {
			t.Errorf("%s has %v", symbol, on)
		}
	}
}

func TestLinkedChartsShareTheSymbolButKeepTheirIntervals(t *testing.T) {
	b := newBench(simulated(t))
	b.run(t, "set_grid 2", "link_charts symbol=on", "set_symbol demo:BETA")
	if got := fmt.Sprintf("%s %s", b.Snapshot().Charts[1].Symbol, b.Snapshot().Charts[1].Interval); got != "demo:BETA 1d" {
		t.Error(got)
	}
}

func TestAPastedListKeepsWhatResolvesAndNamesTheRest(t *testing.T) {
	b := newBench(simulated(t))
	result, err := b.commands.Run(t.Context(), b.scope(), command.With("watch", map[string]string{"symbols": "###Mine,demo:beta\r\n\"demo:MICRO\"; demo:NOPE\tdemo:ALPHA"}))
	if err != nil || result.Summary != "Added 2 to the watchlist; could not add demo:NOPE" {
		t.Fatal(result.Summary, err)
	}
	b.run(t, "move_watched micro 1")
	if diff := cmp.Diff([]market.Symbol{"demo:MICRO", "demo:ALPHA", "demo:BETA"}, b.Snapshot().Watchlists["Watchlist"]); diff != "" {
		t.Error(diff)
	}
}

func TestAnalyzeDrawsWhatItReportsOnceAndUndoesAsOneStep(t *testing.T) {
	b := newBench(simulated(t))
	report := b.run(t, "analyze").Report
	drawings := b.Snapshot().DrawingsOn("demo:ALPHA")
	levels := 0
	for _, drawing := range drawings {
		if price := (market.Instrument{Digits: 2}).Format(drawing.Points[0].Price); drawing.Kind == charts.HorizontalLine {
			if levels++; !strings.Contains(report, " at "+price) {
				t.Errorf("the level at %s is not in the report:\n%s", price, report)
			}
		}
	}
	if levels == 0 || !strings.Contains(report, "simulated") {
		t.Errorf("%d levels, and the report:\n%s", levels, report)
	}
	if b.run(t, "analyze"); len(b.Snapshot().Drawings) != len(drawings) {
		t.Error("a second analysis drew them again")
	}
	if b.run(t, "undo"); len(b.Snapshot().Drawings) != 0 {
		t.Error("undo left some")
	}
}
