package app_test

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"wick/agent"
	"wick/agent/llm/llmtest"
	"wick/app"
	"wick/app/apptest"
	"wick/internal/alerts"
	"wick/internal/command"
	"wick/internal/market"
	"wick/internal/market/markettest"
	"wick/tools"
)

// laterLevel returns a price that the simulated symbol reaches within the next span of time, and has left by its end.
func laterLevel(t *testing.T, symbol string, span time.Duration) market.Number {
	future, err := app.Open(app.Options{Folder: t.TempDir(), Offline: true, Now: func() time.Time { return apptest.Start.Add(span) }})
	apptest.Must(t, err)
	defer func() { apptest.Must(t, future.Close()) }()
	instrument, err := future.Feed.Resolve(t.Context(), symbol)
	apptest.Must(t, err)
	series, err := future.Feed.History(t.Context(), instrument, market.Minute, int(span/time.Minute))
	apptest.Must(t, err)
	half := series.Settled.Slice(0, series.Len()/2)
	if high := slices.Max(half.High); high > half.High[0] {
		return market.Number(high)
	}
	return market.Number(slices.Min(half.Low))
}

func awaitReport(t *testing.T, d *apptest.Desk, ready func(alerts.Report) bool) alerts.Report {
	t.Helper()
	markettest.Eventually(t, "a report", func() bool {
		reports := d.Alerts.Snapshot().Reports
		return len(reports) > 0 && ready(reports[0])
	})
	return d.Alerts.Snapshot().Reports[0]
}

func TestAnAlertThatWasSleptThroughReportsOnceAndLate(t *testing.T) {
	for _, sleep := range []time.Duration{40 * time.Minute, 72 * time.Hour} {
		d, level := apptest.Open(t), laterLevel(t, "demo:MICRO", sleep)
		d.Run("add_alert", fmt.Sprintf(`{"symbol": "demo:MICRO", "price": %s, "repeat": true, "note": "my level"}`, level))
		d.Advance(sleep)
		if sleep > time.Hour {
			d.Restart()
		}
		d.Follow()
		report := awaitReport(t, d, func(alerts.Report) bool { return d.Notice() != nil && d.Notice().Offer != "" })
		apptest.Contains(t, d.Notice().Text, "Late: MICRO touches "+level.String(), "simulated", "my level")
		if !report.Late || report.Bar > apptest.Start.Add(sleep/2).UnixMilli() {
			t.Errorf("after %v: %+v", sleep, report)
		}

		// A second alert shows when the restarted desk has looked at the series.
		d.Restart()
		d.Run("add_alert", `{"symbol": "demo:MICRO", "rule": "close > 0", "interval": "1m", "on": "touch"}`)
		d.Follow()
		awaitReport(t, d, func(r alerts.Report) bool { return r.Alert.Rule != "" })
		apptest.Equal(t, "reports", len(d.Alerts.Snapshot().Reports), 2)
		apptest.Equal(t, "model calls", len(d.Model.Requests()), 0)
	}
}

const wakeAtOnce = `{"rule": "close > 0", "on": "touch", "symbol": "demo:BETA", "instruction": "/halt or buy one", "agent": "Trader", "note": "#odd @text"}`

func concluded(r alerts.Report) bool { return r.Outcome != "" }

func TestAWokenAgentHasItsOwnChatAndCannotTradeUnasked(t *testing.T) {
	d := apptest.Open(t)
	d.Run("add_alert", wakeAtOnce)
	d.Model.Reply(llmtest.Calls("", llmtest.Call{ID: "1", Name: "place_order", Arguments: `{"symbol": "demo:BETA", "side": "buy", "amount": 1}`}), llmtest.Text("It needs your approval."))
	d.Follow()
	report := awaitReport(t, d, concluded)
	apptest.Equal(t, "outcome", report.Outcome, "Trader answered")
	chat, err := d.Session.Load(t.Context(), report.Chat)
	apptest.Must(t, err)
	apptest.Contains(t, chat.Title+chat.Turns[0].Answer(), "Alert: BETA meets close > 0", "It needs your approval.")
	apptest.Contains(t, fmt.Sprint(d.Model.Requests()[0].Messages), "/halt or buy one", `"symbol":"demo:BETA"`, "#odd @text")
	if account := d.Account(); len(d.Session.Chat().Turns) > 0 || account.Halted || len(account.Positions)+len(account.Orders) > 0 {
		t.Error("the open chat or the account was touched")
	}
}

func TestAWokenAgentsOrderWaitsOnACardUntilHalt(t *testing.T) {
	d := apptest.OpenWith(t, agent.SessionOptions{Attended: true})
	d.Run("add_alert", wakeAtOnce)
	d.Model.Reply(llmtest.Calls("", llmtest.Call{ID: "1", Name: "place_order", Arguments: `{"symbol": "demo:BETA", "side": "buy", "amount": 1}`}), llmtest.Hang(""))
	d.Follow()
	markettest.Eventually(t, "the card", func() bool { return len(d.Account().Cards) == 1 })
	d.Run("halt", "{}")
	apptest.Contains(t, awaitReport(t, d, concluded).Outcome, "stopped")
	apptest.Equal(t, "positions", len(d.Account().Positions), 0)
}

func TestHaltAndTheDailyCapKeepAnAgentAsleep(t *testing.T) {
	for want, prepare := range map[string]func(*apptest.Desk){
		"halted": func(d *apptest.Desk) { d.Run("halt", "{}") },
		"cap": func(d *apptest.Desk) {
			d.Model.Reply(llmtest.Text("Hello."))
			d.Ask("hi")
			d.Configure(func(s *app.Settings) { s.Model.DailyCapUSD = 1e-9 })
		},
	} {
		d := apptest.Open(t)
		d.Run("add_alert", wakeAtOnce)
		prepare(d)
		calls := len(d.Model.Requests())
		d.Follow()
		apptest.Contains(t, awaitReport(t, d, concluded).Outcome, "Trader did not answer", want)
		apptest.Equal(t, "model calls", len(d.Model.Requests()), calls)
	}
}

func TestOnlyAnAlertThatWakesNeedsApproval(t *testing.T) {
	d := apptest.Open(t)
	env := &tools.Env{Scope: d.Scope(), Workspace: d.Workspace, Commands: d.Commands}
	env.Agent = "Analyst"
	plain := d.Tools.Call(t.Context(), env, "create_alert", `{"symbol": "demo:BETA", "price": "70"}`)
	apptest.Contains(t, plain.JSON, "BETA touches 70", `"id":"a1"`, `"symbol":"demo:BETA"`)
	apptest.Refused(t, d.Tools.Call(t.Context(), env, "create_alert", wakeAtOnce).Err, "approv")
	apptest.Refused(t, d.Tools.Call(t.Context(), env, "run_chart_command", `{"command": "add_alert", "args": `+wakeAtOnce+`}`).Err, "approval")
	env.Approve = func(context.Context, tools.Tool, string) bool { return true }
	apptest.Must(t, d.Tools.Call(t.Context(), env, "create_alert", wakeAtOnce).Err)

	apptest.Must(t, d.Commands.Revert(t.Context(), d.Scope(), *plain.Change))
	d.Run("remove_alert", `{"id": "a2"}`)
	d.Run("undo", "{}")
	d.Run("pause_alert", `{"id": "a2"}`)
	d.Restart()
	apptest.Equal(t, "the list", d.Run("list_alerts", "{}").Report, "- a2, paused: `BETA meets close > 0 during a 1h bar`")
}

func TestBadAlertsAreRefused(t *testing.T) {
	d := apptest.Open(t)
	d.Run("add_drawing", `{"kind": "text", "points": [{"time": "2026-05-14", "price": 600}], "label": "note"}`)
	for args, want := range map[string]string{
		`{}`:                                                   "give a price, a drawing or a rule",
		`{"price": 1, "rule": "true"}`:                         "one thing",
		`{"price": -5}`:                                        "above zero",
		`{"rule": "rsi(14) < smaa"}`:                           "column 11",
		`{"drawing": "d9"}`:                                    "no drawing",
		`{"drawing": "d1"}`:                                    "no level to reach",
		`{"price": 1, "interval": "7x"}`:                       "not an interval",
		`{"price": 1, "symbol": "demo:NOPE"}`:                  "NOPE",
		`{"price": 1, "agent": "Chart"}`:                       "what the agent should do",
		`{"price": 1, "instruction": "#nope"}`:                 "nope",
		`{"price": 1, "instruction": "go", "agent": "Nobody"}`: "Nobody",
	} {
		_, err := d.Commands.Run(t.Context(), d.Scope(), command.Call{ID: "add_alert", Args: []byte(args)})
		apptest.Refused(t, err, want)
	}
	apptest.Equal(t, "alerts", len(d.Alerts.Snapshot().Alerts), 0)
}

func TestAScanNamesMatchesAndWhatItCouldNotJudge(t *testing.T) {
	d := apptest.Open(t)
	env := &tools.Env{Scope: d.Scope(), Workspace: d.Workspace}
	apptest.Contains(t, d.Tools.Call(t.Context(), env, "scan_watchlist", `{"rule": "sma(50) < 0.01"}`).JSON,
		`"matches":[{"symbol":"demo:MICRO","interval":"1d"`, `"sma(50)":0.0000`, `"no_match":["demo:ALPHA","demo:BETA","demo:GAMMA","demo:DELTA"]`)
	apptest.Contains(t, d.Tools.Call(t.Context(), env, "scan_watchlist", `{"rule": "sma(5000) > 0", "interval": "1M", "symbols": ["demo:NOPE", "demo:BETA"]}`).JSON,
		`"demo:NOPE":`, `"demo:BETA":"a value that the rule needs is missing`)
}
