package cycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/alerts"
	"wick/internal/market"
)

// Snapshot is the cycles at one moment. It never changes.
type Snapshot struct {
	Cycles []Status
	// Loaded is set once the folder has been read.
	Loaded bool
}

// Status is how one cycle stands.
type Status struct {
	Definition
	// Problem is why it cannot run, and Paused why it was told not to. Both may be "".
	Problem, Paused string
	// Unwatched is why its bars or its alert cannot be followed yet, or "".
	Unwatched string
	// Doubt is why one of its symbols could not be looked up, or "". It still runs on the others.
	Doubt   string
	Working bool
	// Next is its next scheduled time, or zero.
	Next       time.Time
	SpentToday decimal.Decimal
	// Proposal is a rebalance that waits for approval or for a fill, or nil.
	Proposal *Proposal
	since    time.Time
}

// Active reports whether the cycle's trigger is being followed.
func (s Status) Active() bool { return s.Problem == "" && s.Paused == "" }

// Waits reports whether a rebalance waits for the trader's answer.
func (s Status) Waits() bool { return s.Proposal != nil && s.Proposal.Approval == "" }

// State words how the cycle stands, with times in a zone.
func (s Status) State(zone *time.Location) string {
	switch {
	case s.Problem != "":
		return "off: " + s.Problem
	case s.Waits():
		return fmt.Sprintf("run %d waits for approval", s.Proposal.Run)
	case s.Working:
		return "working"
	case s.Proposal != nil:
		return "a rebalance waits for its sales to fill"
	case s.Paused != "":
		return "paused: " + s.Paused
	case s.Unwatched != "":
		return "not watching: " + s.Unwatched
	case s.Doubt != "":
		return "check its symbols: " + s.Doubt
	case !s.Next.IsZero():
		return "next " + s.Next.In(zone).Format("Mon 2 Jan 15:04")
	}
	return "watching"
}

// Spending words today's spending against the budget.
func (s Status) Spending() string {
	return fmt.Sprintf("$%s of $%s", s.SpentToday.StringFixed(4), s.Budget.StringFixed(2))
}

// Active counts the cycles whose triggers are being followed.
func (s *Snapshot) Active() (count int) {
	for _, status := range s.Cycles {
		if status.Active() {
			count++
		}
	}
	return count
}

// Unwatched counts the active cycles whose triggers cannot fire at present.
func (s *Snapshot) Unwatched() (count int) {
	for _, status := range s.Cycles {
		if status.Active() && status.Unwatched != "" {
			count++
		}
	}
	return count
}

// Find returns how the cycle with exactly this name stands.
func (s *Snapshot) Find(name string) (Status, bool) {
	if i := slices.IndexFunc(s.Cycles, func(status Status) bool { return status.Name == name }); i >= 0 {
		return s.Cycles[i], true
	}
	return Status{}, false
}

// Snapshot returns the cycles as they stand.
func (s *Service) Snapshot() *Snapshot { return s.snapshot.Load() }

// publish makes a new snapshot. The caller holds mu.
func (s *Service) publish() {
	snapshot := &Snapshot{Loaded: true}
	for _, m := range s.members {
		status := Status{Definition: m.Definition, Paused: m.Paused, Working: len(m.turn) > 0, Proposal: m.Proposal, Doubt: m.doubt, since: m.Since}
		if err := cmp.Or(m.Err, m.trouble); err != nil {
			status.Problem = err.Error()
		} else {
			status.Next = m.Trigger.Next(m.Since)
		}
		if status.Unwatched = m.silent; m.unwatched != nil {
			status.Unwatched = m.unwatched.Error()
		}
		status.SpentToday, _, _ = s.Journal.spent(m.Name, m.Midnight(s.now())) // a run reports the failure
		snapshot.Cycles = append(snapshot.Cycles, status)
	}
	s.snapshot.Store(snapshot)
	s.changed()
}

// Midnight returns when the budget's day began.
func (d Definition) Midnight(now time.Time) time.Time {
	now = now.In(cmp.Or(d.Trigger.zone, time.UTC))
	return time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location())
}

// find returns a member by name. The caller holds mu.
func (s *Service) find(name string) (*member, error) {
	all := make([]Definition, len(s.members))
	for i, m := range s.members {
		all[i] = m.Definition
	}
	found, err := Find(all, name)
	if err != nil {
		return nil, err
	}
	return s.members[indexOf(all, found.Name)], nil
}

// change edits a member, on disk too.
func (s *Service) change(name string, edit func(*member)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	m, err := s.find(name)
	if err != nil {
		return err
	}
	before := m.state
	if edit(m); m.state != before {
		if err = s.Journal.save(m.Name, m.state); err != nil {
			m.state = before
		}
	}
	s.publish()
	return err
}

// Reload reads the cycles again. One that cannot run is named once, with the reason.
func (s *Service) Reload(ctx context.Context) {
	s.reloading.Lock()
	defer s.reloading.Unlock()
	all, before := s.Definitions(), s.Snapshot().Cycles
	if !s.started && len(all) > 0 {
		s.started = true
		s.report(s.Journal.endInterrupted(s.now()))
	}
	troubles, silences := make([]error, len(all)), make([]string, len(all))
	for i := range all {
		all[i].CheckNames(ctx, s.Assistant)
		silences[i] = s.silenced(ctx, all[i])
		// The keyring is asked again only for a cycle that has changed or cannot run.
		if !slices.ContainsFunc(before, func(old Status) bool {
			return old.Name == all[i].Name && old.Source == all[i].Source && old.Problem == ""
		}) {
			troubles[i] = all[i].CheckSecrets(ctx, s.Secret)
		}
	}
	if ctx.Err() != nil {
		return // a check that was cut short says nothing
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	var members []*member
	for i, definition := range all {
		members = append(members, s.admit(definition, troubles[i]))
		if m := members[i]; m.silent != silences[i] && m.Paused == "" && strings.HasSuffix(silences[i], alerts.ErrNoDrawing.Error()) {
			s.warn("The cycle %s cannot be woken by %s.", m.Name, silences[i])
		}
		members[i].silent = silences[i]
	}
	for _, m := range s.members {
		if !slices.Contains(members, m) {
			m.stopWatching()
		}
	}
	s.members = members
	s.publish()
}

func (s *Service) admit(definition Definition, trouble error) *member {
	m, err := s.find(definition.Name)
	if err != nil || m.Name != definition.Name {
		m = &member{turn: make(chan struct{}, 1), busy: map[market.Symbol]bool{}}
		definition.fail(s.Journal.load(definition.Name, &m.state))
	}
	problem := cmp.Or(definition.Err, trouble)
	if problem != nil && problem.Error() != fmt.Sprint(cmp.Or(m.Err, m.trouble)) {
		s.log(Entry{Cycle: definition.Name, Kind: Pause, Text: problem.Error()})
		s.warn("The cycle %s is off. %v", definition.Name, problem)
	}
	if m.Source != definition.Source || problem != nil {
		m.stopWatching()
		m.unwatched, m.doubt, m.lookedUp = nil, "", time.Time{}
	}
	// A new schedule starts from now, and does not look for what it would have run earlier.
	if schedule := definition.Trigger.Schedule + definition.Trigger.TimeZone; definition.Err == nil && schedule != m.Schedule {
		m.Schedule, m.Since = schedule, s.now()
		s.report(s.Journal.save(definition.Name, m.state))
	}
	m.Definition, m.trouble = definition, trouble
	return m
}

// CheckSecrets names every required secret that find fails on. Find may be nil.
func (d Definition) CheckSecrets(ctx context.Context, find func(context.Context, string) error) error {
	if find == nil || d.Err != nil {
		return nil
	}
	var missing []string
	var cause error
	for _, name := range d.Secrets {
		if err := find(ctx, name); err != nil {
			missing, cause = append(missing, name), cmp.Or(cause, err)
		}
	}
	if cause == nil {
		return nil
	}
	return fmt.Errorf(`it needs %s (%w); run "wick key set %s", or set that in the environment`, strings.Join(missing, " and "), cause, missing[0])
}

// Pause keeps a cycle from waking until it is resumed, even after a restart. A run that is under way ends as usual.
func (s *Service) Pause(name, why string) error {
	return s.change(name, func(m *member) {
		m.Paused = why
		m.stopWatching()
		s.log(Entry{Cycle: m.Name, Kind: Pause, Text: "paused: " + why})
	})
}

// Resume follows a cycle's trigger again, from now.
func (s *Service) Resume(name string) error {
	defer s.Wake()
	return s.change(name, func(m *member) {
		m.Paused, m.Failures, m.Since = "", 0, s.now()
		s.log(Entry{Cycle: m.Name, Kind: Pause, Text: "resumed"})
	})
}

// ErrHalted is why nothing runs after a Halt.
var ErrHalted = errors.New("agents are halted; resume them first")
