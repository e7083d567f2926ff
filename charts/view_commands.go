package charts

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"wick/internal/command"
	"wick/internal/market"
	"wick/internal/scope"
)

type dateArgs struct {
	Date string `json:"date" jsonschema:"2026-05-14 or 2026-05-14T09:30:00Z"`
}

func (w *Workspace) viewCommands() []command.Command {
	const zoomStep, panShare = 1.5, 0.25
	return []command.Command{
		w.moveCommand("zoom_in", "Zoom in", func(v View, s *market.Series) View { return v.Zoom(s, 1/zoomStep, zoomPivot(v)) }),
		w.moveCommand("zoom_out", "Zoom out", func(v View, s *market.Series) View { return v.Zoom(s, zoomStep, zoomPivot(v)) }),
		w.moveCommand("pan_left", "Scroll to older bars", func(v View, s *market.Series) View { return v.Pan(s, -v.Bars*panShare) }),
		w.moveCommand("pan_right", "Scroll to newer bars", func(v View, s *market.Series) View { return v.Pan(s, v.Bars*panShare) }),
		command.New("go_to_date", "Go to date", command.Everyone, w.goToDate),
		w.resetCommand("go_to_now", "Jump to now", "Jumped to now", func(v View) View { return Latest(v.Bars) }),
		w.resetCommand("reset_view", "Reset view", "Reset the view", func(View) View { return DefaultView }),
		w.resetCommand("reset_price_axis", "Fit prices", "Fitted the prices", func(v View) View {
			v.Low, v.High = 0, 0
			return v
		}),
		command.New("set_view", "Move the view", command.Plumbing, func(_ context.Context, sc *scope.Scope, view View) (command.Result, error) {
			if view.Bars < MinBars || view.Bars > MaxBars {
				return command.Result{}, fmt.Errorf("a view holds from %d to %d bars", MinBars, MaxBars)
			}
			return w.move(sc, func(View) View { return view })
		}),
	}
}

// zoomPivot keeps the newest bar still while it is in sight, and otherwise the middle.
func zoomPivot(v View) float64 {
	if v.Anchor == 0 {
		return 1 - (v.Offset+0.5)/v.Bars
	}
	return 0.5
}

// move changes the view as the trader's hand does: a run of such moves is one undo step.
func (w *Workspace) move(sc *scope.Scope, change func(View) View) (command.Result, error) {
	return w.editChart(sc, func(d *draft, chart *Chart) error {
		if chart.Symbol != sc.Symbol || chart.Interval != sc.Interval {
			return nil // the move was meant for bars that are no longer showing
		}
		chart.View = change(chart.View)
		d.summarise("Moved the view")
		if sc.Agent == "" {
			d.result.Group = "view"
		}
		return nil
	})
}

func (w *Workspace) moveCommand(id, label string, change func(View, *market.Series) View) command.Command {
	return command.New(id, label, command.Everyone, func(ctx context.Context, sc *scope.Scope, _ struct{}) (command.Result, error) {
		series, err := w.Snapshot().Charts[sc.Chart].Series(ctx, sc, 0)
		if err != nil {
			return command.Result{}, err
		}
		return w.move(sc, func(view View) View { return change(view, &series) })
	})
}

// Series returns the scope's bars, reaching back over the chart's view and warmup bars more.
func (c Chart) Series(ctx context.Context, sc *scope.Scope, warmup int) (market.Series, error) {
	from := c.View.Anchor
	if from == 0 {
		from = sc.Now().UnixMilli()
	}
	return sc.OnChart(ctx, from, int(c.View.Bars)+warmup)
}

func (w *Workspace) resetCommand(id, label, summary string, change func(View) View) command.Command {
	return chartCommand(w, id, label, command.Everyone, func(d *draft, chart *Chart, _ struct{}) error {
		chart.View = change(chart.View)
		d.summarise("%s", summary)
		return nil
	})
}

// maxJump bounds the history that going to a date may load.
const maxJump = 1_000_000

func (w *Workspace) goToDate(ctx context.Context, sc *scope.Scope, args dateArgs) (command.Result, error) {
	instrument, err := sc.Instrument(ctx, "")
	if err != nil {
		return command.Result{}, err
	}
	t, err := sc.Time(instrument, args.Date)
	if err != nil {
		return command.Result{}, err
	}
	back := (sc.Now().UnixMilli() - t) / sc.Interval.Duration().Milliseconds()
	shown, status := sc.Market.Shown(sc.Symbol, sc.Interval)
	switch {
	case back < 0:
		return command.Result{}, errors.New("that date is in the future; choose an earlier one")
	case status.Complete && shown.Len() > 0 && t < sc.Interval.Add(shown.TimeAt(0), -1):
		return command.Result{}, fmt.Errorf("these bars begin at %s; choose a later date or a longer interval", market.Stamp(shown.TimeAt(0)))
	case !status.Complete && back > maxJump:
		return command.Result{}, fmt.Errorf("that is over %d bars back; choose a longer interval first", maxJump)
	}
	when := args.Date
	if strings.Contains(when, ":") && sc.Zone != nil {
		when = time.UnixMilli(t).In(sc.Zone).Format("2 Jan 2006 15:04 MST")
	}
	return w.editChart(sc, func(d *draft, chart *Chart) error {
		chart.View = View{Bars: chart.View.Bars, Anchor: t, Offset: chart.View.Bars / 2}
		d.summarise("Went to %s", when)
		return nil
	})
}
