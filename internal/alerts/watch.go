package alerts

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"sync"

	"wick/internal/market"
	"wick/internal/market/feed"
)

// Wake has the alerts looked at again. Call it when drawings may have changed.
func (s *Service) Wake() { raise(s.changed) }

func raise(signal chan<- struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}

// Watch judges the active alerts until ctx ends, beginning with what they missed. Alerts on one series share its watch.
func (s *Service) Watch(ctx context.Context, source *feed.Feed) {
	type follower struct {
		stop context.CancelFunc
		wake chan struct{}
	}
	followers := map[feed.Topic]follower{}
	var running sync.WaitGroup
	for ctx.Err() == nil {
		err := s.locked(ctx, func() error {
			for topic, f := range followers {
				if raise(f.wake); s.active[topic] == nil {
					f.stop()
					delete(followers, topic)
				}
			}
			for topic := range s.active {
				if _, isOpen := followers[topic]; !isOpen {
					life, stop := context.WithCancel(ctx)
					f := follower{stop, make(chan struct{}, 1)}
					followers[topic] = f
					running.Go(func() { follow(life, source, topic, f.wake, func(v *view) { s.look(topic, v) }) })
				}
			}
			return nil
		})
		if err != nil && ctx.Err() == nil {
			s.options.OnError(err)
		}
		select {
		case <-s.changed:
		case <-ctx.Done():
		}
	}
	running.Wait()
	// This only shortens the next catching up, which from an older cursor comes to the same.
	s.mu.Lock()
	defer s.mu.Unlock()
	var active []*entry
	for _, entries := range s.active {
		active = append(active, entries...)
	}
	s.record(active, nil)
}

func (s *Service) look(topic feed.Topic, v *view) {
	reports, listeners := s.judge(topic, v)
	for _, report := range reports {
		for _, listener := range listeners {
			(*listener)(report)
		}
	}
}

func (s *Service) judge(topic feed.Topic, v *view) (reports []Report, listeners []*func(Report)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now, troubled := s.options.Now(), false
	var changed []*entry
	for _, e := range s.active[topic] {
		before := e.watcher.Cursor
		hit, err := v.show(e.watcher, now)
		// A rule that lacked a value is not judged again before the next close.
		if unjudged := err == nil && e.Trouble == ErrNoValue.Error() && before.Bar == e.watcher.Cursor.Bar; !unjudged && e.Trouble != textOf(err) {
			e.Trouble, troubled = textOf(err), true
		}
		switch {
		case hit != nil:
			if !e.Repeat {
				e.State, e.watcher = Done, nil
			}
			reports = append(reports, Report{At: now, Alert: e.Alert, Hit: *hit, Last: market.Number(v.series.Newest.Close)})
		case errors.Is(err, ErrRestated):
			e.State, e.watcher = Paused, nil
			s.options.OnError(fmt.Errorf("the alert “%s” is paused: %w", e.Title(), err))
		case before.Since == e.watcher.Cursor.Since:
			continue
		}
		changed = append(changed, e)
	}
	if s.record(changed, reports); troubled || changed != nil {
		s.publish()
		s.Wake()
	}
	return reports, s.listeners
}

// record saves entries together with their reports, so that a restart repeats none. A full disk does not silence them.
func (s *Service) record(entries []*entry, reports []Report) {
	if len(entries) == 0 {
		return
	}
	err := transact(s.options.DB, func(tx *sql.Tx) (err error) {
		for _, e := range entries {
			err = errors.Join(err, e.save(tx))
		}
		for i := range reports {
			err = errors.Join(err, put(tx, "alert_reports", &reports[i].Number, reports[i]))
		}
		_, failure := tx.Exec("DELETE FROM alert_reports WHERE number <= (SELECT max(number) FROM alert_reports) - ?", keptReports)
		return errors.Join(err, failure)
	})
	if err != nil {
		s.options.OnError(err)
	}
	if len(reports) > 0 {
		newest := slices.Clone(reports)
		slices.Reverse(newest)
		s.reports = append(newest, s.reports...)[:min(len(newest)+len(s.reports), keptReports)]
	}
}
