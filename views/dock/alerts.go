package dock

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"wick/agent"
	"wick/agent/cycle"
	"wick/charts"
	"wick/internal/alerts"
	"wick/views/dialogs"
	"wick/views/kit"
	"wick/views/look"
	"wick/views/shell"
)

func (d *Dock) alertsPage() page {
	list := kit.NewTable(84, kit.Heading{Title: "ID", Share: 0.4}, kit.Heading{Title: "Symbol", Share: 1}, kit.Heading{Title: "Condition", Share: 3}, kit.Heading{Title: "Then", Share: 2}, kit.Heading{Title: "Status", Share: 0.9})
	history := kit.NewTable(84, kit.Heading{Title: "Reported", Share: 0.9}, kit.Heading{Title: "What happened", Share: 4.4}, kit.Heading{Title: "Agent", Share: 0.6})
	body := kit.Bounded(0, 0, list.Content, kit.Hidden(history.Content))
	bar := kit.Row(6, kit.Choices([]string{"Watching", "Fired"}, 0, func(i int) {
		kit.Show(list.Content, i == 0)
		kit.Show(history.Content, i == 1)
		kit.Relayout(body)
	}), kit.Grow(), kit.NewButton(kit.Inline, "Delete finished", d.Action("clear_alerts", nil)),
		kit.NewButton(kit.Inline, "New alert…", func() { dialogs.NewAlert(d.Shell, d.Workspace.Snapshot().Active, alerts.Args{}, false) }))
	var shown *alerts.Snapshot
	var cycles *cycle.Snapshot
	return page{kit.Column(0, kit.Pad(8, 2, bar), kit.Grow(body)), func() {
		now := d.Alerts.Snapshot()
		if now == shown && cycles == d.Cycles.Snapshot() {
			return
		}
		shown, cycles = now, d.Cycles.Snapshot()
		list.Set(len(now.Alerts), func(i int) kit.Line { return d.alertLine(now.Alerts[i]) }, alertsMessage(now.Alerts))
		history.Set(len(now.Reports), func(i int) kit.Line { return d.hitLine(now.Reports[i]) }, map[bool]string{true: "No alert has fired yet."}[len(now.Reports) == 0])
	}}
}

func alertsMessage(all []alerts.Alert) string {
	if len(all) == 0 {
		return "No alerts. Right-click a price or a drawing on the chart. They are watched while Wick is running."
	}
	for _, alert := range all {
		if alert.Trouble != "" {
			return kit.Sentence(fmt.Sprintf("Alert %s: %s", alert.ID(), alert.Trouble))
		}
	}
	return ""
}

func (d *Dock) alertLine(alert alerts.Alert) kit.Line {
	status, then := kit.Cell{Text: charts.Title(alert.State), Tone: look.Muted}, "Notify"
	if alert.State == alerts.Active {
		status = map[bool]kit.Cell{true: {Text: "Watching", Tone: look.Good}, false: {Text: "Waiting", Tone: look.Accent}}[alert.Trouble == ""]
	}
	if alert.Wake.Instruction != "" {
		then = "Wake " + cmp.Or(alert.Wake.Agent, agent.DefaultAgent)
	}
	if slices.ContainsFunc(d.Cycles.Snapshot().Cycles, func(c cycle.Status) bool { return strings.EqualFold(c.Trigger.Alert, alert.ID()) }) {
		then = "Wake a cycle"
	}
	condition := alert.Condition
	if alert.Note != "" {
		condition += " · " + alert.Note
	}
	items := dialogs.AlertItems(d.Shell, alert)
	return kit.Line{
		Cells: []kit.Cell{{Text: alert.ID(), Tone: look.Muted}, {Text: alert.Symbol.Name()}, {Text: condition}, {Text: then + map[bool]string{true: ", each time", false: " once"}[alert.Repeat]}, status},
		Open:  items[0].Action, Action: items[1],
		Menu: func() []*fyne.MenuItem {
			return append(items, fyne.NewMenuItem("Show the chart", d.chart(alert.Symbol)))
		},
	}
}

func (d *Dock) hitLine(report alerts.Report) kit.Line {
	text := report.Text(d.Settings().Zone())
	line := kit.Line{
		Cells: []kit.Cell{{Text: d.when(report.At), Tone: look.Muted}, {Text: text, Tone: map[bool]look.Tone{true: look.Accent}[report.Late]}, {Text: report.Outcome, Tone: look.Muted}},
		Open: func() {
			d.Sheet("Alert "+report.Alert.ID(), 500, 0, kit.Column(8, kit.Label(kit.Sentence(text)).Wrapping(), kit.Note(kit.Sentence(report.Outcome)))).Light = true
		},
	}
	if report.Chat != "" {
		line.Action = fyne.NewMenuItem("Open chat", d.Action("open_chat", shell.Args{"id": report.Chat}))
	}
	return line
}
