package cycle

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"wick/internal/alerts"
	"wick/internal/market"
	"wick/internal/scope"
)

// Watched returns what a cycle's bar_close and rule watch: the first symbol's closes, and the rule on every symbol.
func (d Definition) Watched(ctx context.Context, source scope.Market) (triggers []alerts.Trigger, err error) {
	for i, typed := range d.Symbols {
		closes := d.Trigger.BarClose && i == 0
		if !closes && d.Trigger.Rule == "" {
			break
		}
		instrument, err := source.Resolve(ctx, typed)
		if err == nil {
			_, err = scope.IntervalFor(instrument, string(d.Interval), d.Interval)
		}
		if err != nil {
			return nil, err
		}
		trigger := alerts.Trigger{Symbol: instrument.Symbol, Interval: d.Interval, Rule: d.Trigger.Rule, On: alerts.Close}
		if closes {
			trigger.Rule = "" // the rule could only fire on the same closes
		}
		triggers = append(triggers, trigger)
	}
	return triggers, nil
}

// EventOf returns the event of a hit. Triggers that hit on one bar of one symbol give one event.
func EventOf(trigger alerts.Trigger, hit alerts.Hit, condition string) Event {
	return Event{
		Key: fmt.Sprintf("%s %s %s %d", trigger.On, trigger.Symbol, trigger.Interval, hit.Latest), Symbol: trigger.Symbol,
		Reason: fmt.Sprintf("%s %s (the bar of %s)", trigger.Symbol.Name(), condition, market.Stamp(hit.Latest)),
	}
}

// keepWatch follows the market for a cycle that is woken by it. A watch that cannot start is tried again at the next tick.
func (s *Service) keepWatch(ctx context.Context, name string) {
	s.mu.Lock()
	m, err := s.find(name)
	if err != nil || s.Feed == nil || m.unwatch != nil || m.Paused != "" || cmp.Or(m.Err, m.trouble) != nil {
		s.mu.Unlock()
		return
	}
	definition := m.Definition
	ctx, m.unwatch = context.WithCancel(ctx)
	s.mu.Unlock()
	triggers, err := definition.Watched(ctx, s.Scope().Market)
	if s.troubled(ctx, name, err); err != nil {
		_ = s.change(name, func(m *member) { m.stopWatching() }) // the cycle may have been deleted meanwhile
		return
	}
	for _, trigger := range triggers {
		s.watching.Go(func() { s.follow(ctx, name, trigger) })
	}
}

// alerted wakes the cycles that name an alert. After a start, one can report what it missed before the folder has been read.
func (s *Service) alerted(report alerts.Report) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.background(func(context.Context) {
		if !s.Snapshot().Loaded {
			s.Reload(s.life)
		}
		for _, status := range s.Snapshot().Cycles {
			if status.Active() && strings.EqualFold(report.Alert.ID(), status.Trigger.Alert) {
				s.hit(status.Name, report.Alert.Trigger, report.Hit, report.Alert.Condition)
			}
		}
	})
}

// silenced says why a cycle's alert cannot fire, or is "".
func (s *Service) silenced(ctx context.Context, d Definition) string {
	if d.Trigger.Alert == "" || d.Err != nil || s.Alerts == nil {
		return ""
	}
	switch alert, err := s.Alerts.Find(ctx, d.Trigger.Alert); {
	case err != nil:
		return err.Error()
	case alert.State != alerts.Active:
		return fmt.Sprintf("alert %s is %s; start it again in the Alerts tab, and have it repeat", alert.ID(), alert.State)
	case alert.Trouble != "":
		return fmt.Sprintf("alert %s: %s", alert.ID(), alert.Trouble)
	}
	return ""
}

// follow carries on where the last hit left off, so that a rule which held before a restart does not fire again.
func (s *Service) follow(ctx context.Context, name string, trigger alerts.Trigger) {
	key := fmt.Sprintf("%s/%s/%s/%s", name, trigger.Symbol, trigger.Interval, trigger.Rule)
	var cursor alerts.Cursor
	s.report(s.Journal.load(key, &cursor))
	watcher, err := alerts.NewWatcher(trigger, cursor, nil)
	if s.report(err); err != nil {
		return
	}
	alerts.Follow(ctx, s.Feed, watcher, s.now, func(hit alerts.Hit) {
		s.hit(name, trigger, hit, trigger.Describe(""))
		s.report(s.Journal.save(key, watcher.Cursor))
	}, func(err error) { s.troubled(ctx, name, err) })
}

// hit fires for a trigger. What happened while Wick was away is logged, and not acted on.
func (s *Service) hit(name string, trigger alerts.Trigger, hit alerts.Hit, condition string) {
	event := EventOf(trigger, hit, condition)
	ended := time.UnixMilli(trigger.Interval.Add(hit.Latest, 1))
	if hit.Late && s.now().Sub(ended) > min(max(trigger.Interval.Duration(), 2*time.Minute), lateness) {
		event.Skip = "Wick was not watching then"
	}
	s.Fire(name, event)
}

// troubled shows and logs why a cycle's trigger cannot be judged, or with nil that it can again.
func (s *Service) troubled(ctx context.Context, name string, err error) {
	if ctx.Err() != nil {
		return
	}
	_ = s.change(name, func(m *member) { // the cycle may have been deleted meanwhile
		if err != nil && err.Error() != fmt.Sprint(m.unwatched) {
			s.log(Entry{Cycle: name, Kind: Failure, Text: "it cannot watch the market: " + err.Error()})
		}
		m.unwatched = err
	})
}

func (m *member) stopWatching() {
	if m.unwatch != nil {
		m.unwatch()
		m.unwatch = nil
	}
}
