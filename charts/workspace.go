package charts

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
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
	encoded json.RawMessage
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
	w.current.Store(&Snapshot{State: &state, encoded: encode(state), Version: 1})
	return w
}

type stored struct {
	State  json.RawMessage `json:"state"`
	Active int             `json:"active"`
	LastID int             `json:"last_id"`
}

// Encode returns the snapshot in its stored form.
func (s *Snapshot) Encode() []byte { return encode(stored{s.encoded, s.Active, s.lastID}) }

// OpenWorkspace starts from what Encode returned.
func OpenWorkspace(encoded []byte, onChange func()) (*Workspace, error) {
	var saved stored
	if err := json.Unmarshal(encoded, &saved); err != nil {
		return nil, err
	}
	state, err := decodeState(saved.State)
	if err != nil {
		return nil, err
	}
	w := &Workspace{onChange: onChange, lastID: saved.LastID}
	w.current.Store(&Snapshot{state, min(max(saved.Active, 0), state.Grid-1), 1, encode(state), saved.LastID})
	return w, nil
}

var errIncomplete = errors.New("what it changed has since been removed")

// decodeState refuses the half objects that undoing an edit of a removed object would leave.
func decodeState(encoded []byte) (*State, error) {
	var state State
	if err := json.Unmarshal(encoded, &state); err != nil {
		return nil, err
	}
	_, hasList := state.Watchlists[state.Watchlist]
	whole := hasList && state.whole() && state.Drawings != nil && state.Layouts != nil
	for _, layout := range state.Layouts {
		whole = whole && layout.whole()
	}
	for _, drawing := range state.Drawings {
		whole = whole && drawing.ID != "" && len(drawing.Points) >= drawing.Kind.Points()
	}
	if !whole {
		return nil, errIncomplete
	}
	return &state, nil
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
	encoded := encode(d.State)
	if !bytes.Equal(encoded, before.encoded) {
		inverse := command.With(restoreID, restoreArgs{string(patchBetween(encoded, before.encoded))})
		d.result.Inverse = &inverse
		w.current.Store(&Snapshot{d.State, min(before.Active, d.Grid-1), before.Version + 1, encoded, w.lastID})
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
	state, err := decodeState(applyPatch(w.Snapshot().encoded, json.RawMessage(args.Patch)))
	if err != nil {
		return fmt.Errorf("that step cannot be undone: %w", err)
	}
	d.State = state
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
