package chat

import (
	"context"
	"fmt"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"wick/agent"
	"wick/agent/trace"
	"wick/charts"
	"wick/internal/market"
	"wick/views/dialogs"
	"wick/views/kit"
	"wick/views/shell"
)

func showReceipt(sh *shell.Shell, chatID string, position int, turn *agent.Turn) {
	description := fmt.Sprintf("%s on %s · %s · %d tokens in, %d out · %.1f s · %s", turn.Agent, turn.Model,
		turn.Asked.In(sh.Settings().Zone()).Format("2 Jan 2006 15:04:05"), turn.Cost.PromptTokens, turn.Cost.CompletionTokens, turn.Took.Seconds(), costText(turn.Cost))
	dialogs.Data(sh, "Receipt", description, func(ctx context.Context) (string, error) {
		var text strings.Builder
		section := func(heading, body string) { fmt.Fprintf(&text, "── %s\n%s\n\n", heading, dialogs.Readable(body)) }
		section("Message", turn.Text)
		for _, chip := range turn.Chips {
			section(fmt.Sprintf("Chip %s, sent %s", chip.Label, chip.Form), chip.Body())
		}
		for _, round := range turn.Rounds {
			if round.Reasoning != nil && round.Reasoning.Text != "" {
				section("Reasoning", round.Reasoning.Text)
			}
			for _, call := range round.Calls {
				section("Tool "+call.Name+" "+call.Arguments, call.Result)
			}
		}
		requests, err := sh.Session.Requests(ctx, chatID, position)
		for i, request := range requests {
			section(fmt.Sprintf("Request %d of %d, exactly as sent", i+1, len(requests)), string(request))
		}
		return text.String(), err
	})
}

// showFigure says where a figure came from, and marks its bar for a few seconds.
func (p *Panel) showFigure(figure trace.Figure, at fyne.Position) {
	sh := p.shell
	line := func(text string) *fyne.MenuItem { return &fyne.MenuItem{Label: text} }
	source, known := p.chat.Source(figure)
	var items []*fyne.MenuItem
	switch {
	case figure.Status == trace.NotFound:
		items = append(items, line(figure.Text+" is not in the data that the model was given"))
	case figure.Status == trace.Derived:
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
