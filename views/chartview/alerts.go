package chartview

import (
	"fyne.io/fyne/v2"

	"wick/charts"
	"wick/charts/paint"
	"wick/internal/alerts"
	"wick/internal/command"
	"wick/internal/market"
	"wick/views/dialogs"
)

// alertLayer shows a line for each active alert on a price, and a badge on each drawing that has one.
func (v *View) alertLayer() func() *layer {
	var made *layer
	var shown *alerts.Snapshot
	var symbol market.Symbol
	var version uint64
	return func() *layer {
		now, workspace := v.shell.Alerts.Snapshot(), v.shell.Workspace.Snapshot()
		if now == shown && symbol == v.scene.Chart.Symbol && version == workspace.Version {
			return made
		}
		shown, symbol, version, made = now, v.scene.Chart.Symbol, workspace.Version, &layer{}
		for _, alert := range now.Alerts {
			if alert.Symbol == symbol && alert.State == alerts.Active {
				v.markAlert(made, alert, workspace.Drawings[alert.Drawing])
			}
		}
		if len(made.levels)+len(made.badges) == 0 {
			made = nil
		}
		return made
	}
}

func (v *View) markAlert(made *layer, alert alerts.Alert, drawing charts.Drawing) {
	label, menu := "Alert", func() []*fyne.MenuItem { return dialogs.AlertItems(v.shell, alert) }
	if alert.Wake.Instruction != "" {
		label = "Wakes an agent"
	}
	edit := func() { menu()[0].Action() }
	if drawing.ID != "" {
		_, end := drawing.Span()
		badge := paint.Badge{Time: end, Letter: "A", Label: label + ": " + alert.Condition, Color: "purple"}
		made.badges = append(made.badges, mark[paint.Badge]{drawn: badge, open: edit, menu: menu})
	} else if alert.Price != 0 {
		level := paint.Level{Price: alert.Price, Label: label, Color: "purple", Dashed: true}
		made.levels = append(made.levels, mark[paint.Level]{drawn: level, menu: menu, move: func(price float64, done func()) {
			args := alerts.EditArgs{ID: alert.ID(), Args: alerts.ArgsOf(alert)}
			args.Price = &price
			v.shell.RunOn(v.slot, command.With("edit_alert", args), func(result command.Result, err error) {
				v.shell.Report(result, err)
				done()
			})
		}})
	}
}

func (v *View) alertItems(args alerts.Args, plain, waking string) []*fyne.MenuItem {
	if v.scene.Chart.Symbol.Venue() == "file" {
		return nil
	}
	return []*fyne.MenuItem{
		fyne.NewMenuItem(plain, func() { dialogs.NewAlert(v.shell, v.slot, args, false) }),
		fyne.NewMenuItem(waking, func() { dialogs.NewAlert(v.shell, v.slot, args, true) }),
		fyne.NewMenuItemSeparator(),
	}
}

func (v *View) priceAlertItems(price float64) []*fyne.MenuItem {
	return v.alertItems(alerts.Args{Price: new(v.scene.Series.Instrument.Round(price))}, "Alert at this price…", "Wake an agent at this price…")
}

func (v *View) drawingAlertItems(drawing *charts.Drawing) []*fyne.MenuItem {
	if !alerts.Watchable(drawing.Kind) {
		return nil
	}
	return v.alertItems(alerts.Args{Drawing: drawing.ID}, "Alert…", "Wake an agent…")
}
