// Package replayview is the replay sheet. It has a chart and an account of its own, so that nothing in it can be mistaken for the live ones.
package replayview

import (
	"cmp"
	"context"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"wick/agent/replay"
	"wick/charts"
	"wick/internal/market"
	"wick/internal/scope"
	"wick/views/dialogs"
	"wick/views/kit"
	"wick/views/shell"
)

// Args are the arguments of the command that opens a replay.
type Args struct {
	From     string `json:"from,omitempty" jsonschema:"the bar to start at; a form asks if it is empty"`
	Symbol   string `json:"symbol,omitempty"`
	Interval string `json:"interval,omitempty"`
	Cycle    string `json:"cycle,omitempty" jsonschema:"a cycle to trade it, instead of you"`
}

const (
	byHand   = "Me, by hand"
	timeForm = "2006-01-02 15:04"
)

// last is the latest stretch, which the form offers again so that runs can be compared. It is touched only on the UI thread.
var last stretch

type stretch struct {
	folder, from, to, symbols string
	rule                      replay.Rule
	blind                     bool
}

// Open starts a replay, asking first for what the arguments leave out.
func Open(sh *shell.Shell, args Args) {
	if args == (Args{}) && resume(sh) {
		return
	}
	sc := sh.Scope()
	if args.From != "" && args.Cycle == "" {
		openByHand(sh, func(ctx context.Context) (replay.Setup, error) { return setupOf(ctx, sc, args, "") }, sh.Fail)
		return
	}
	if last.folder != sh.Folder {
		last = stretch{folder: sh.Folder}
	}
	names := []string{byHand}
	for _, status := range sh.Cycles.Snapshot().Cycles {
		names = append(names, status.Name)
	}
	from, to := kit.NewEntry("500 bars before the end", cmp.Or(args.From, last.from)), kit.NewEntry("The newest close", last.to)
	symbols := kit.NewEntry("", cmp.Or(args.Symbol, last.symbols))
	rule := cmp.Or(last.rule, replay.DefaultRule)
	entry, exit := kit.NewEntry("", rule.Entry), kit.NewEntry("", rule.Exit)
	blind := kit.NewCheck("Hide symbols and dates, and rescale prices", nil)
	blind.Checked = last.blind
	fromChart := kit.NewButton(kit.Filled, "The chart's", func() {
		symbols.SetText(string(sc.Symbol))
		from.SetText("") // the last stretch may not be in these bars
		to.SetText("")
	})
	who := kit.NewSelect(names, func(name string) {
		symbols.SetPlaceHolder(map[bool]string{true: sc.Symbol.Name() + ", from the chart", false: "The cycle's own"}[name == byHand])
	})
	who.SetSelected(cmp.Or(args.Cycle, byHand))
	rows := []fyne.CanvasObject{
		kit.Field("Traded by", kit.Framed(who)), kit.Field("Symbol", kit.Row(8, kit.Grow(symbols), fromChart)), kit.Field("From", from), kit.Field("To", to), kit.Field("Blind", blind),
		kit.Field("Plain rule buys", entry), kit.Field("and sells", exit),
		kit.Row(8, kit.Grow(kit.Note("Times are like 2026-03-01 14:00. You can also right-click a bar on the chart. Trades go to a scratch account.")),
			kit.NewButton(kit.Filled, "Earlier replays", func() { showSaved(sh) })),
	}
	var working *shell.Task
	form := dialogs.ShowForm(sh, "Replay", "Start", rows, []*kit.Entry{from, to, symbols, entry, exit}, func(form *dialogs.Form) {
		last.from, last.to, last.symbols = from.Text, to.Text, symbols.Text
		typed, until, name := Args{From: from.Text, Symbol: symbols.Text, Interval: args.Interval}, to.Text, who.Selected
		rule, hidden := replay.Rule{Entry: entry.Text, Exit: exit.Text}, blind.Checked
		last.rule, last.blind = rule, hidden
		read := func(ctx context.Context) (replay.Setup, error) {
			setup, err := setupOf(ctx, sc, typed, until)
			if setup.Rule, setup.Blind = rule, hidden; name != byHand && strings.TrimSpace(typed.Symbol) == "" {
				setup.Symbols = nil
			}
			return setup, err
		}
		if working.Stop(); name == byHand {
			working = openByHand(sh, read, form.Finish)
		} else {
			working = prepareTrial(sh, name, read, form.Finish)
		}
	})
	form.OnClosed = func() { working.Stop() }
}

func setupOf(ctx context.Context, sc *scope.Scope, args Args, to string) (setup replay.Setup, err error) {
	setup = replay.Setup{Symbols: []string{string(sc.Symbol)}, Interval: sc.Interval, Account: sc.Account}
	instrument := market.Instrument{}
	if strings.TrimSpace(args.Symbol) != "" {
		if instrument, err = sc.Instrument(ctx, args.Symbol); err != nil {
			return setup, err
		}
		setup.Symbols[0] = string(instrument.Symbol)
		if setup.Interval, err = scope.IntervalFor(instrument, args.Interval, sc.Interval); err != nil {
			return setup, err
		}
	}
	for typed, into := range map[*string]*time.Time{&args.From: &setup.From, &to: &setup.To} {
		if strings.TrimSpace(*typed) != "" {
			at, err := sc.Time(instrument, *typed)
			if err != nil {
				return setup, err
			}
			*into = time.UnixMilli(at).UTC()
		}
	}
	return setup, nil
}

// keepStretch has the form offer the same bars next time.
func keepStretch(sh *shell.Shell, setup replay.Setup) {
	zone := sh.Settings().Zone()
	if last.folder != sh.Folder {
		last = stretch{folder: sh.Folder}
	}
	last.from, last.to = setup.From.In(zone).Format(timeForm), setup.To.In(zone).Format(timeForm)
}

// lookOf returns the replay's workspace with the indicators and colours of the trader's chart.
func lookOf(session *replay.Session, live *charts.Snapshot) *charts.Snapshot {
	state := *session.Assistant.Workspace.Snapshot().State
	own, theirs := state.Charts[0], live.Chart()
	own.Type, own.Scale, own.Indicators = theirs.Type, theirs.Scale, theirs.Indicators
	state.Charts, state.Colors = map[int]charts.Chart{0: own}, live.Colors
	return &charts.Snapshot{State: &state, Version: 1}
}
