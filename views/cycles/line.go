package cycles

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"wick/charts"
	"wick/internal/alerts"
	"wick/internal/command"
	"wick/internal/market"
	"wick/internal/scope"
	"wick/views/kit"
	"wick/views/shell"
)

// lineChoice offers the trader's alerts, and a close through any line that they drew.
func lineChoice(sh *shell.Shell, work *unsavedCycle) *kit.Select {
	type pick struct {
		alert string
		line  string
	}
	labels, picks := []string{"None"}, []pick{{}}
	drawings := sh.Workspace.Snapshot().Drawings
	for _, id := range slices.Sorted(maps.Keys(drawings)) {
		if drawing := drawings[id]; alerts.Watchable(drawing.Kind) {
			labels, picks = append(labels, describeLine(drawing)), append(picks, pick{line: id})
		}
	}
	for _, alert := range sh.Alerts.Snapshot().Alerts {
		labels, picks = append(labels, fmt.Sprintf("Alert %s: %s", alert.ID(), alert.Title())), append(picks, pick{alert: alert.ID()})
	}
	now := pick{strings.ToLower(work.draft.Alert), work.line}
	if !slices.Contains(picks, now) {
		labels, picks = append(labels, "Alert "+now.alert), append(picks, now)
	}
	choice := kit.NewSelect(labels, nil)
	choice.Selected = labels[slices.Index(picks, now)]
	choice.OnChanged = func(string) {
		chosen := picks[choice.SelectedIndex()]
		work.draft.Alert, work.line = chosen.alert, chosen.line
	}
	return choice
}

// describeLine ends in the id, which tells two alike apart.
func describeLine(line charts.Drawing) string {
	name := strings.ToLower(line.Name())
	if line.Kind == charts.HorizontalLine && line.Label == "" {
		name = market.Number(line.Points[0].Price).String()
	}
	return fmt.Sprintf("A close through %s on %s (%s)", name, line.Symbol.Name(), line.ID)
}

// alertOn returns the id of an alert that repeats at each close through a line, and sets one unless there is one.
func alertOn(ctx context.Context, sh *shell.Shell, sc *scope.Scope, line, interval string) (string, error) {
	for _, alert := range sh.Alerts.Snapshot().Alerts {
		if alert.Drawing == line && string(alert.Interval) == interval && alert.On == alerts.Close && alert.Direction == "" && alert.Repeat && alert.State == alerts.Active {
			return alert.ID(), nil
		}
	}
	result, err := sh.Commands.Run(ctx, sc, command.With("add_alert", alerts.Args{
		Symbol: string(sh.Workspace.Snapshot().Drawings[line].Symbol), Drawing: line, Interval: interval, On: alerts.Close, Repeat: true,
	}))
	return result.Object, err
}
