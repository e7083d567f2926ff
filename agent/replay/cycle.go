package replay

import (
	"context"
	"errors"
	"slices"
	"time"

	"wick/agent/cycle"
	"wick/charts"
	"wick/internal/alerts"
	"wick/internal/market"
	"wick/internal/scope"
)

// Trial is a cycle that is ready to be replayed. Its triggers have been judged, which is free; no model has been called.
type Trial struct {
	*Session
	Definition cycle.Definition
	// events holds those of each stop of the clock.
	events map[int][]cycle.Event
}

// Prepare opens a replay of a cycle, on its own symbols unless the setup names others. Close it when done.
func Prepare(ctx context.Context, live Live, d cycle.Definition, setup Setup) (*Trial, error) {
	if d.CheckNames(ctx, live.Assistant); d.Err != nil && setup.Start == nil {
		return nil, d.Err
	}
	if setup.Interval, setup.Account = d.Interval, d.Account; len(setup.Symbols) == 0 {
		setup.Symbols = d.Symbols
	}
	session, err := Open(ctx, live, setup)
	if err != nil {
		return nil, err
	}
	t := &Trial{Session: session, Definition: d, events: map[int][]cycle.Event{}}
	if _, bars := t.Progress(); bars == 0 {
		err = errors.New("no bar has closed since that start; start earlier")
	} else if d.Trigger.Alert != "" && setup.Start == nil {
		err = t.copyAlert(ctx)
	}
	if err == nil {
		err = t.judge(ctx)
	}
	if err != nil {
		session.Close()
		return nil, err
	}
	return t, nil
}

// copyAlert takes the cycle's alert and its drawing. On other symbols than the cycle's, both move to the first.
func (t *Trial) copyAlert(ctx context.Context) error {
	alert, err := t.live.Alerts.Find(ctx, t.Definition.Trigger.Alert)
	if err != nil {
		return err
	}
	if alert.Interval.Duration() < t.Setup.Interval.Duration() {
		alert.Interval = t.Setup.Interval
	}
	if !slices.Contains(t.Setup.Symbols, string(alert.Symbol)) {
		alert.Symbol = market.Symbol(t.Setup.Symbols[0])
	}
	if drawing, exists := t.live.Alerts.Drawing(alert.Drawing); exists {
		drawing.Symbol = alert.Symbol
		t.Setup.Start.Drawings[drawing.ID] = drawing
	}
	t.Setup.Start.Alert, t.Assistant.Workspace = &alert, t.workspace()
	return nil
}

// judge finds when the cycle wakes. It moves the clock as the run will, so each trigger sees only its past, and on the real names and prices.
func (t *Trial) judge(ctx context.Context) error {
	defer t.past.clock.Store(t.closes[0])
	d := t.Definition
	d.Symbols = t.Setup.Symbols
	triggers, err := d.Watched(ctx, t.past)
	alert := t.Setup.Start.Alert
	if alert != nil {
		triggers = append(triggers, alert.Trigger)
	}
	for i := 0; i < len(triggers) && err == nil; i++ {
		if condition := triggers[i].Describe(""); alert == nil || i < len(triggers)-1 {
			err = t.watch(ctx, triggers[i], condition, true)
		} else {
			err = t.watch(ctx, triggers[i], alert.Condition, alert.Repeat)
		}
	}
	sc := &scope.Scope{Now: t.past.now, Market: t.past}
	for stop := 1; stop < len(t.closes) && err == nil; stop++ {
		t.past.clock.Store(t.closes[stop])
		if event, due := d.Due(ctx, sc, time.UnixMilli(t.closes[stop-1]), patience); due {
			t.add(stop, event, "it was its scheduled time")
		}
	}
	return errors.Join(err, ctx.Err())
}

// patience lets a scheduled time wait for the next close, however far off.
const patience = 1<<63 - 1

func (t *Trial) watch(ctx context.Context, trigger alerts.Trigger, condition string, repeats bool) error {
	instrument, err := t.past.Resolve(ctx, string(trigger.Symbol))
	if err != nil {
		return err
	}
	trigger.Symbol = instrument.Symbol
	watcher, err := alerts.NewWatcher(trigger, alerts.Cursor{}, func(id string) (charts.Drawing, bool) {
		drawing, exists := t.Setup.Start.Drawings[id]
		return drawing, exists
	})
	if err != nil {
		return err
	}
	for stop, at := range t.closes {
		t.past.clock.Store(at)
		series, err := t.past.known(ctx, instrument, trigger.Interval)
		if err != nil {
			return err
		}
		hit, err := watcher.Check(&series, t.past.now())
		if err != nil && !errors.Is(err, alerts.ErrNoValue) {
			return err
		}
		if hit != nil && stop > 0 {
			t.add(stop, cycle.EventOf(trigger, *hit, condition), "its trigger fired on "+t.shown(trigger.Symbol).Name())
			if !repeats {
				break
			}
		}
	}
	return nil
}

// add keeps an event. A blind replay gets a reason with no name, date or price.
func (t *Trial) add(stop int, event cycle.Event, blindReason string) {
	if event.Symbol = t.shown(event.Symbol); t.blind != nil {
		event.Reason, event.Skip = blindReason, t.blind.text(event.Skip)
	}
	if !slices.ContainsFunc(t.events[stop], func(other cycle.Event) bool { return other.Key == event.Key }) {
		t.events[stop] = append(t.events[stop], event)
	}
}
