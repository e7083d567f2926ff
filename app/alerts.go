package app

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"wick/agent"
	"wick/charts"
	"wick/internal/alerts"
	"wick/internal/command"
	"wick/internal/market"
	"wick/internal/scope"
	"wick/variables"
)

// maxAwake bounds the agents that one sharp move can set to work at once. The others wait their turn.
const maxAwake = 3

// waking holds the agents that alerts have woken.
type waking struct {
	// awake maps an alert's number to the function that stops its agent.
	awake     sync.Map
	wakeTurns chan struct{}
}

func (d *Desk) openAlerts() {
	d.wakeTurns = make(chan struct{}, maxAwake)
	d.Alerts = alerts.New(alerts.Options{
		DB: d.store.DB(), Now: d.clock, Workspace: d.Workspace, OnChange: d.changed.raise,
		OnError: func(err error) { d.Notify(Notice{Text: err.Error(), Failure: true}) },
		CheckWake: func(ctx context.Context, sc *scope.Scope, wake alerts.Wake) error {
			_, err := d.Assistant.Prepare(ctx, sc, wakingDraft(wake))
			return err
		},
	})
	d.Commands.Add(d.Alerts.Commands()...)
}

// WatchAlerts judges the alerts until ctx ends, announces their hits and wakes their agents. Follow calls it.
func (d *Desk) WatchAlerts(ctx context.Context) {
	var agents sync.WaitGroup
	defer agents.Wait()
	defer d.Alerts.Subscribe(func(report alerts.Report) {
		d.announceHit(report)
		if report.Alert.Wake.Instruction != "" {
			agents.Go(func() { d.wakeAgent(ctx, report) })
		}
	})()
	d.Alerts.Watch(ctx, d.Feed)
}

const showAlerts = "show_alerts"

func (d *Desk) announceHit(report alerts.Report) {
	notice := Notice{Text: report.Text(d.Settings().Zone()), Lasting: true, Offer: "Alerts", Call: command.Call{ID: showAlerts}}
	if slices.ContainsFunc(d.Notices(), func(unread *Notice) bool { return unread.Call.ID == showAlerts }) {
		notice.Offer = "See earlier alerts too"
	}
	d.Notify(notice)
}

// wakingDraft never begins with the instruction, which therefore cannot be a /command run as the trader.
func wakingDraft(wake alerts.Wake) agent.Draft {
	return agent.Draft{Text: "My alert has fired. " + wake.Instruction, Agent: cmp.Or(wake.Agent, agent.DefaultAgent)}
}

// wakeAgent puts an alert's instruction to its agent in a chat of its own, and records how that went.
func (d *Desk) wakeAgent(ctx context.Context, report alerts.Report) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	chat, err := "", errors.New("it was still busy with the hit before")
	if _, busy := d.awake.LoadOrStore(report.Alert.Number, stop); !busy {
		defer d.awake.Delete(report.Alert.Number)
		chat, err = d.askAbout(ctx, report)
	}
	name := wakingDraft(report.Alert.Wake).Agent
	outcome := name + " answered"
	if err != nil {
		outcome = fmt.Sprintf("%s did not answer: %v", name, err)
	}
	notice := Notice{Text: report.Text(d.Settings().Zone()) + ". " + outcome, Failure: err != nil}
	if chat != "" {
		notice.Offer, notice.Call = "Open the chat", command.With("open_chat", map[string]string{"id": chat})
	}
	d.Notify(notice)
	if err := d.Alerts.Conclude(context.WithoutCancel(ctx), report.Number, chat, outcome); err != nil {
		d.Notify(Notice{Text: err.Error(), Failure: true})
	}
}

var errStopped = errors.New("it was stopped")

func (d *Desk) askAbout(ctx context.Context, report alerts.Report) (chat string, err error) {
	select {
	case d.wakeTurns <- struct{}{}:
		defer func() { <-d.wakeTurns }()
	case <-ctx.Done():
		return "", errStopped
	}
	if d.Account().Halted {
		return "", errors.New("agents are halted")
	}
	alert, sc, workspace := report.Alert, d.Scope(), d.Workspace.Snapshot()
	for slot := range workspace.Grid {
		if workspace.Charts[slot].Symbol == alert.Symbol {
			sc.Chart = slot
		}
	}
	sc.Symbol, sc.Interval, sc.Account = alert.Symbol, alert.Wake.ChartInterval, alert.Wake.Account
	draft := wakingDraft(alert.Wake)
	draft.Chips = []variables.Chip{hitChip(report)}

	session := d.Session.Unattended()
	defer session.Close()
	if err := session.Send(ctx, sc, draft); err != nil {
		return "", err
	}
	defer context.AfterFunc(ctx, session.Stop)()
	chat = session.Chat().ID
	err = session.Rename(context.WithoutCancel(ctx), chat, "Alert: "+alert.Title())
	switch turn := session.Wait(); turn.State {
	case agent.Stopped:
		return chat, errStopped
	case agent.Failed:
		return chat, errors.New(turn.Error)
	}
	return chat, err
}

func hitChip(report alerts.Report) variables.Chip {
	alert := report.Alert
	content, _ := json.Marshal(map[string]any{ // text and finite numbers always encode
		"symbol": alert.Symbol, "simulated": alert.Symbol.Simulated(), "condition": alert.Condition, "drawing_id": alert.Drawing, "note": alert.Note,
		"hit_price": report.Price, "hit_in_bar": market.Stamp(report.Bar), "reported_late": report.Late, "price_now": report.Last, "now": market.Stamp(report.At.UnixMilli()),
	})
	return variables.Chip{
		ID: fmt.Sprint("alert-", report.Number), Label: "Alert " + alert.ID(), Variable: "alert", Symbol: alert.Symbol, Interval: alert.Wake.ChartInterval,
		Content: string(content), AsOf: report.At, Place: charts.Place{Symbol: alert.Symbol, From: report.Bar, To: report.Bar, Object: alert.Drawing},
	}
}

func (w *waking) stopWoken() {
	for _, stop := range w.awake.Range {
		stop.(context.CancelFunc)()
	}
}
