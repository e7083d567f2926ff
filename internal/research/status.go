package research

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// State says why a source, or an answer as a whole, has the data that it has.
type State string

// The states.
const (
	Ready         State = "ok"
	Loading       State = "loading"
	NoData        State = "no_data"
	NotApplicable State = "not_applicable"
	NeedsKey      State = "needs_key"
	Down          State = "source_down"
)

// Status says how far an answer can be relied on.
type Status struct {
	State State `json:"status"`
	// Message is for the trader and the model alike. It is "" when there is nothing to add.
	Message string `json:"message,omitempty"`
	// AsOf is when a source last answered, or zero if none has.
	AsOf    time.Time      `json:"as_of,omitzero"`
	Sources []SourceStatus `json:"-"`
}

// SourceStatus is how one source stands. Its State is never NoData.
type SourceStatus struct {
	Name    string
	State   State
	Message string
	AsOf    time.Time
	// optional means that no key is set, which is worth a mention only when data is missing.
	optional bool
}

// Answered names the sources that have ever answered.
func (s Status) Answered() string {
	var names []string
	for _, source := range s.Sources {
		if !source.AsOf.IsZero() {
			names = append(names, source.Name)
		}
	}
	return strings.Join(names, ", ")
}

// Err returns the message as an error if no source has ever answered, and otherwise nil.
func (s Status) Err() error {
	if s.AsOf.IsZero() && (s.State == Down || s.State == NeedsKey || s.State == Loading) {
		return errors.New(s.Message)
	}
	return nil
}

func (s Status) has(state State) bool {
	return slices.ContainsFunc(s.Sources, func(source SourceStatus) bool { return source.State == state })
}

func (p progress) state() State {
	_, wantsKey := errors.AsType[*KeyError](p.err)
	switch {
	case wantsKey:
		return NeedsKey
	case p.err != nil:
		return Down
	case p.fetched.IsZero():
		return Loading
	case p.notApplicable:
		return NotApplicable
	}
	return Ready
}

var nouns = map[Kind]string{News: "news", Earnings: "earnings", Insiders: "insider trades", Splits: "splits", Events: "economic events"}

// status sums up the sources of an answer that has found some rows, or none.
func (r Reader) status(kind Kind, found, filtered bool, subjects ...Subject) Status {
	what := nouns[kind]
	if name := subjects[0].Symbol.Name(); name != "" {
		what += " for " + name
	}
	if !subjects[0].has(kind) {
		return Status{State: NotApplicable, Message: notApplicable(what, subjects[0])}
	}
	s := Status{Sources: r.sourceStatuses(kind, subjects)}
	var notes, hints []string
	for _, source := range s.Sources {
		if source.AsOf.After(s.AsOf) {
			s.AsOf = source.AsOf
		}
		switch {
		case source.Message == "" || source.State == NotApplicable:
		case !source.optional:
			notes = append(notes, source.Message)
		case !found:
			hints = append(hints, source.Message)
		}
	}
	notes = append(notes, hints...) // what went wrong comes before what a key would add
	switch {
	case found && s.has(Ready):
		s.State = Ready
	case !found && s.has(NotApplicable):
		s.State, notes = NotApplicable, []string{notApplicable(what, subjects[0])}
	case s.has(Loading):
		s.State = Loading
	case s.has(Down): // with a source down, an empty answer does not show that there is nothing
		s.State = Down
	case s.has(NeedsKey) && !s.has(Ready):
		s.State = NeedsKey
	case found:
		s.State = Ready
	case filtered:
		s.State, notes = NoData, []string{fmt.Sprintf("No data: the filter matches no %s.", what)}
	default:
		s.State, notes = NoData, slices.Insert(notes, 0, fmt.Sprintf("No data: the sources have no %s.", what))
	}
	s.Message = strings.Join(notes, " ")
	return s
}

func notApplicable(what string, subject Subject) string {
	reason := "which is not a company's stock"
	if subject.Symbol.Simulated() {
		reason = "which is simulated"
	} else if subject.Ticker == "" {
		reason = "which is an imported file"
	}
	return fmt.Sprintf("Not applicable to this symbol: there can be no %s, %s.", what, reason)
}

// sourceStatuses lists each source once, with its first trouble if it serves several subjects.
func (r Reader) sourceStatuses(kind Kind, subjects []Subject) (statuses []SourceStatus) {
	l, now := r.library, r.now()
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, subject := range subjects {
		for _, source := range l.sourcesOf(kind, subject) {
			status := r.describe(source.Name(), l.progress[job{source.Name(), kind, subject.topic()}], now)
			if i := slices.IndexFunc(statuses, func(other SourceStatus) bool { return other.Name == status.Name }); i < 0 {
				statuses = append(statuses, status)
			} else if statuses[i].State == Ready {
				statuses[i] = status
			}
		}
	}
	return statuses
}

func (r Reader) describe(name string, p progress, now time.Time) SourceStatus {
	s := SourceStatus{Name: name, State: p.state()}
	if !p.fetched.IsZero() {
		s.AsOf = earlier(p.fetched, now).UTC().Truncate(time.Second)
	}
	switch s.State {
	case Loading:
		s.Message = fmt.Sprintf("Still loading from %s; look again shortly.", name)
	case NotApplicable:
		s.Message = fmt.Sprintf("Not applicable to this symbol, says %s.", name)
	case NeedsKey:
		key, _ := errors.AsType[*KeyError](p.err)
		s.Message, s.optional = fmt.Sprintf("Needs a key: %v.", p.err), !key.Refused
	case Down:
		showing := ""
		if !s.AsOf.IsZero() {
			showing = ", showing data from " + r.clockTime(s.AsOf, now)
		}
		s.Message = fmt.Sprintf("Source down%s: %v.", showing, p.err)
	case Ready, NoData:
	}
	return s
}

// clockTime words a time in the trader's zone, with its date unless that is today.
func (r Reader) clockTime(t, now time.Time) string {
	t, now = t.In(r.zone), now.In(r.zone)
	if t.Format(time.DateOnly) == now.Format(time.DateOnly) {
		return t.Format("15:04 MST")
	}
	return t.Format("2 Jan 2006 15:04 MST")
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}
