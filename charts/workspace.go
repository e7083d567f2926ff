package charts

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"wick/internal/analysis/indicator"
	"wick/internal/command"
	"wick/internal/scope"
)

// Snapshot is the workspace at one moment. It never changes.
type Snapshot struct {
	*State
	// Active is the chart that has the trader's attention.
	Active int
	// Version rises with every change.
	Version uint64
	lastID  int
}

// Chart returns the active chart.
func (s *Snapshot) Chart() Chart { return s.Charts[s.Active] }

// Workspace owns the state. Commands change it; everyone else reads snapshots, which never blocks.
type Workspace struct {
	writing sync.Mutex
	current atomic.Pointer[Snapshot]
	// lastID only rises, even on undo, so that no id ever names two objects.
	lastID   int
	onChange func()
}

// NewWorkspace starts from a state. OnChange is called after each change, and must not block.
func NewWorkspace(state State, onChange func()) *Workspace {
	w := &Workspace{onChange: onChange}
	w.current.Store(&Snapshot{State: &state, Version: 1})
	return w
}

type stored struct {
	State  *State `json:"state"`
	Active int    `json:"active"`
	LastID int    `json:"last_id"`
}

// Encode returns the snapshot in its stored form.
func (s *Snapshot) Encode() []byte { return encode(stored{s.State, s.Active, s.lastID}) }

// OpenWorkspace starts from what Encode returned.
func OpenWorkspace(encoded []byte, onChange func()) (*Workspace, error) {
	var saved stored
	if err := json.Unmarshal(encoded, &saved); err != nil {
		return nil, err
	}
	state := saved.State
	if state == nil || !state.complete() {
		return nil, errIncomplete
	}
	w := &Workspace{onChange: onChange, lastID: saved.LastID}
	w.current.Store(&Snapshot{state, min(max(saved.Active, 0), state.Grid-1), 1, saved.LastID})
	return w, nil
}

var errIncomplete = errors.New("what it changed has since been removed")

// complete is false for the half objects that undoing an edit of a removed object would leave.
func (s *State) complete() bool {
	_, hasList := s.Watchlists[s.Watchlist]
	whole := hasList && s.whole() && s.Drawings != nil && s.Layouts != nil
	for _, layout := range s.Layouts {
		whole = whole && layout.whole()
	}
	for _, drawing := range s.Drawings {
		whole = whole && drawing.ID != "" && len(drawing.Points) >= drawing.Kind.Points()
	}
	return whole
}

func (l Layout) whole() bool {
	for _, chart := range l.Charts {
		if chart.Symbol == "" || chart.Indicators == nil || chart.View.Bars < MinBars {
			return false
		}
		for _, added := range chart.Indicators {
			if added.ID == "" || added.Spec == (indicator.Spec{}) {
				return false
			}
		}
	}
	for slot := range l.Grid {
		if _, exists := l.Charts[slot]; !exists {
			return false
		}
	}
	return l.Grid >= 1 && l.Grid <= MaxCharts
}

// Snapshot returns the current state.
func (w *Workspace) Snapshot() *Snapshot { return w.current.Load() }

// Activate gives a chart the trader's attention. That is not an edit, so it has no undo.
func (w *Workspace) Activate(chart int) {
	w.writing.Lock()
	next := *w.Snapshot()
	next.Active, next.Version = min(max(chart, 0), next.Grid-1), next.Version+1
	w.current.Store(&next)
	w.writing.Unlock()
	w.onChange()
}

// draft is a private copy of the state that one command changes.
type draft struct {
	*State
	result    command.Result
	workspace *Workspace
}

func (d *draft) newID(letter string) string {
	d.workspace.lastID++
	d.result.Object = letter + strconv.Itoa(d.workspace.lastID)
	return d.result.Object
}

func (d *draft) summarise(format string, args ...any) {
	d.result.Summary = fmt.Sprintf(format, args...)
}

// edit applies change whole or not at all, and works out its inverse.
func (w *Workspace) edit(change func(*draft) error) (command.Result, error) {
	w.writing.Lock()
	defer w.writing.Unlock()
	before := w.Snapshot()
	d := draft{State: before.clone(), workspace: w}
	if err := change(&d); err != nil {
		return command.Result{}, err
	}
	touched := drawingsThatDiffer(before.State, d.State)
	if was, is := before.encodeWith(touched), d.encodeWith(touched); !bytes.Equal(was, is) {
		inverse := command.With(restoreID, restoreArgs{string(patchBetween(is, was))})
		d.result.Inverse = &inverse
		w.current.Store(&Snapshot{d.State, min(before.Active, d.Grid-1), before.Version + 1, w.lastID})
		w.onChange()
	}
	return d.result, nil
}

// editChart is edit for the scope's chart.
func (w *Workspace) editChart(sc *scope.Scope, change func(*draft, *Chart) error) (command.Result, error) {
	return w.edit(func(d *draft) error {
		if sc.Chart >= d.Grid {
			return fmt.Errorf("chart %d has been closed; choose another", sc.Chart+1)
		}
		chart := d.Charts[sc.Chart]
		err := change(d, &chart)
		d.Charts[sc.Chart] = chart
		return err
	})
}

// chartCommand defines a command that needs nothing but the scope's chart.
func chartCommand[A any](w *Workspace, id, label string, audience command.Audience, change func(*draft, *Chart, A) error) command.Command {
	return command.New(id, label, audience, func(_ context.Context, sc *scope.Scope, args A) (command.Result, error) {
		return w.editChart(sc, func(d *draft, chart *Chart) error { return change(d, chart, args) })
	})
}

// stateCommand defines a command that needs nothing but the state.
func stateCommand[A any](w *Workspace, id, label string, audience command.Audience, change func(*draft, A) error) command.Command {
	return command.New(id, label, audience, func(_ context.Context, _ *scope.Scope, args A) (command.Result, error) {
		return w.edit(func(d *draft) error { return change(d, args) })
	})
}

const restoreID = "restore"

type restoreArgs struct {
	Patch string `json:"patch"`
}

func (w *Workspace) restore(d *draft, args restoreArgs) error {
	var patch struct{ Drawings members }
	var state State
	err := json.Unmarshal([]byte(args.Patch), &patch)
	touched := slices.Collect(maps.Keys(patch.Drawings))
	if err == nil {
		err = json.Unmarshal(applyPatch(d.encodeWith(touched), json.RawMessage(args.Patch)), &state)
	}
	if err == nil && !state.complete() {
		err = errIncomplete
	}
	if err != nil {
		return fmt.Errorf("that step cannot be undone: %w", err)
	}
	for _, id := range touched {
		delete(d.Drawings, id)
	}
	maps.Copy(d.Drawings, state.Drawings)
	state.Drawings, d.State = d.Drawings, &state
	return nil
}

// Register adds every command that changes the workspace.
func (w *Workspace) Register(registry *command.Registry) {
	registry.Add(stateCommand(w, restoreID, "Restore", command.Plumbing, w.restore))
	registry.Add(w.chartCommands()...)
	registry.Add(w.viewCommands()...)
	registry.Add(w.indicatorCommands()...)
	registry.Add(w.drawingCommands()...)
	registry.Add(w.findingCommands()...)
	registry.Add(w.layoutCommands()...)
	registry.Add(w.watchlistCommands()...)
}
