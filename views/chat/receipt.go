package chat

import (
	"context"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"wick/agent/trace"
	"wick/charts"
	"wick/internal/market"
	"wick/views/dialogs"
	"wick/views/kit"
	"wick/views/shell"
)

// showFigure says where a figure came from, and marks its bar for a few seconds.
func (p *Panel) showFigure(figure trace.Figure, at fyne.Position) {
	sh := p.shell
	line := func(text string) *fyne.MenuItem { return &fyne.MenuItem{Label: text} }
	source, known := p.chat.Source(figure)
	var items []*fyne.MenuItem
	switch figure.Status {
	case trace.NotFound:
		items = append(items, line(figure.Text+" is not in the data that the model was given"))
	case trace.Derived:
		items = append(items, line("Worked out from traced figures: "+figure.Note))
	default:
		fact := strings.TrimSpace(figure.Field + " " + figure.Value)
		if !figure.Time.IsZero() {
			fact += " at " + figure.Time.In(sh.Settings().Zone()).Format("2 Jan 2006 15:04")
		}
		items = append(items, line(fact))
	}
	if known {
		items = append(items, fyne.NewMenuItem("Open its source: "+source.Label, func() {
			dialogs.Data(sh, source.Label, "The data that "+figure.Text+" was found in.", func(context.Context) (string, error) { return dialogs.Readable(source.Content), nil })
		}))
	}
	if !figure.Time.IsZero() {
		place := charts.Place{Symbol: market.Symbol(figure.Symbol), From: figure.Time.UnixMilli(), To: figure.Time.UnixMilli()}
		sh.Highlight = place
		sh.Sync()
		sh.After(6*time.Second, func() {
			if sh.Highlight == place {
				sh.Highlight = charts.Place{}
				sh.Sync()
			}
		})
		if place.Symbol == sh.Workspace.Snapshot().Chart().Symbol {
			items = append(items, fyne.NewMenuItem("Scroll to its bar", sh.Action("go_to_date", shell.Args{"date": market.Stamp(place.From)})))
		}
	}
	kit.ShowMenu(p.Content, at.AddXY(0, 12), items...)
}
