package alerts

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"wick/charts"
	"wick/internal/market/feed"
	"wick/internal/scope"
)

// Options are what a Service needs.
type Options struct {
	DB        *sql.DB
	Now       func() time.Time
	Workspace *charts.Workspace
	// CheckWake returns why an agent could not be woken with an instruction.
	CheckWake func(context.Context, *scope.Scope, Wake) error
	// OnChange is called when the snapshot has changed, and OnError when watching has a failure to tell. Neither may block.
	OnChange func()
	OnError  func(error)
}

// Service owns the trader's alerts. It is safe for concurrent use; only Snapshot and Wake never block.
type Service struct {
	options  Options
	snapshot atomic.Pointer[Snapshot]
	changed  chan struct{}

	mu      sync.Mutex
	loaded  bool
	entries map[int64]*entry
	// active holds the entries that are being watched, by series.
	active    map[feed.Topic][]*entry
	reports   []Report
	listeners []*func(Report)
}

// entry is an alert with its watcher, which is nil unless it is active.
type entry struct {
	Alert
	watcher *Watcher
}

// New returns a service, which reads the database when it is first used.
func New(options Options) *Service {
	s := &Service{options: options, changed: make(chan struct{}, 1), entries: map[int64]*entry{}}
	s.snapshot.Store(&Snapshot{})
	return s
}

// Snapshot returns the alerts and their reports. The pointer changes when they do.
func (s *Service) Snapshot() *Snapshot { return s.snapshot.Load() }

// Subscribe has a listener called with each report once that is saved. It must not block.
func (s *Service) Subscribe(listener func(Report)) (cancel func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.listeners = append(s.listeners, &listener)
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.listeners = slices.DeleteFunc(slices.Clone(s.listeners), func(other *func(Report)) bool { return other == &listener })
	}
}

// Drawing finds a drawing in the workspace. It serves as a watcher's Drawings.
func (s *Service) Drawing(id string) (charts.Drawing, bool) {
	drawing, exists := s.options.Workspace.Snapshot().Drawings[id]
	return drawing, exists
}

// locked runs work with the alerts loaded and held still.
func (s *Service) locked(ctx context.Context, work func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.loaded {
		if err := s.load(ctx); err != nil {
			return err
		}
		s.loaded = true
		s.publish()
	}
	return work()
}

// load pauses an alert that cannot be read, and keeps the others going.
func (s *Service) load(ctx context.Context) error {
	s.reports = nil
	return errors.Join(
		readAll(ctx, s.options.DB, "alerts", func(number int64, saved record, err error) {
			e := &entry{Alert: saved.Alert}
			if e.Number, s.entries[number] = number, e; err == nil && e.State == Active {
				e.Trouble = ""
				e.watcher, err = NewWatcher(e.Trigger, saved.Cursor, s.Drawing)
			}
			if err != nil {
				e.State, e.Trouble = Paused, fmt.Sprintf("it cannot be read (%v); edit or delete it", err)
			}
		}),
		readAll(ctx, s.options.DB, "alert_reports", func(number int64, report Report, damage error) {
			if report.Number = number; damage == nil {
				s.reports = append(s.reports, report)
			}
		}))
}

func (s *Service) publish() {
	snapshot := &Snapshot{Alerts: make([]Alert, 0, len(s.entries)), Reports: s.reports}
	s.active = map[feed.Topic][]*entry{}
	for _, e := range s.entries {
		if snapshot.Alerts = append(snapshot.Alerts, e.Alert); e.watcher != nil {
			s.active[e.topic()] = append(s.active[e.topic()], e)
		}
	}
	slices.SortFunc(snapshot.Alerts, newestFirst)
	s.snapshot.Store(snapshot)
	s.options.OnChange()
}

func (e *entry) save(tx *sql.Tx) error {
	saved := record{Alert: e.Alert}
	if e.watcher != nil {
		saved.Cursor = e.watcher.Cursor
	}
	return put(tx, "alerts", &e.Number, saved)
}

// Find returns an alert by its id.
func (s *Service) Find(ctx context.Context, id string) (found Alert, err error) {
	err = s.locked(ctx, func() error {
		for _, e := range s.entries {
			if e.ID() == id {
				found = e.Alert
				return nil
			}
		}
		return fmt.Errorf("there is no alert %.20q; list_alerts gives their ids", id)
	})
	return found, err
}

// replace saves entries and removes those with the given numbers. It returns what would put things back.
func (s *Service) replace(ctx context.Context, entries []*entry, remove []int64) (undo restoreArgs, err error) {
	err = s.locked(ctx, func() error {
		err := transact(s.options.DB, func(tx *sql.Tx) (err error) {
			for _, e := range entries {
				err = errors.Join(err, e.save(tx))
			}
			for _, number := range remove {
				_, failure := tx.Exec("DELETE FROM alerts WHERE number = ?", number)
				err = errors.Join(err, failure)
			}
			return err
		})
		if err != nil {
			return err
		}
		for _, e := range entries {
			if old := s.entries[e.Number]; old != nil {
				undo.keep(old.Alert)
			} else {
				undo.Remove = append(undo.Remove, e.Number)
			}
			s.entries[e.Number] = e
		}
		for _, number := range remove {
			if old := s.entries[number]; old != nil {
				undo.keep(old.Alert)
			}
			delete(s.entries, number)
		}
		s.publish()
		s.Wake()
		return nil
	})
	return undo, err
}

// Conclude records how waking an agent for a report went.
func (s *Service) Conclude(ctx context.Context, number int64, chat, outcome string) error {
	return s.locked(ctx, func() error {
		i := slices.IndexFunc(s.reports, func(r Report) bool { return r.Number == number })
		if i < 0 {
			return nil
		}
		s.reports = slices.Clone(s.reports)
		s.reports[i].Chat, s.reports[i].Outcome = chat, outcome
		s.publish()
		return transact(s.options.DB, func(tx *sql.Tx) error { return put(tx, "alert_reports", &number, s.reports[i]) })
	})
}
