package command

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"sync"

	"wick/internal/scope"
)

const maxSteps = 1000

// Change identifies one recorded command. It can be stored, and reverted after later edits or a restart.
type Change struct {
	ID      string `json:"id"`
	Summary string `json:"summary"`
	Inverse Call   `json:"inverse"`
}

type step struct {
	id, summary, group string
	// inverses run last to first.
	inverses []Call
}

type history struct {
	// turn keeps undo and redo in order; mu guards the stacks, and is never held while a command runs.
	turn, mu     sync.Mutex
	done, undone []step
	listeners    []func(changeID string, undone bool)
}

// OnUndo adds a listener for changes that are undone or redone. Call it before running commands.
func (h *history) OnUndo(listener func(changeID string, undone bool)) {
	h.listeners = append(h.listeners, listener)
}

// Next returns what Undo and Redo would act on, or "".
func (h *history) Next() (undo, redo string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if n := len(h.done); n > 0 {
		undo = h.done[n-1].summary
	}
	if n := len(h.undone); n > 0 {
		redo = h.undone[n-1].summary
	}
	return undo, redo
}

func (h *history) record(result Result) *Change {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.undone = nil
	if n := len(h.done); n > 0 && result.Group != "" && h.done[n-1].group == result.Group && len(h.done[n-1].inverses) < maxSteps {
		h.done[n-1].inverses = append(h.done[n-1].inverses, *result.Inverse)
	} else {
		h.done = append(h.done[max(0, n+1-maxSteps):], step{rand.Text(), result.Summary, result.Group, []Call{*result.Inverse}})
	}
	return &Change{h.done[len(h.done)-1].id, result.Summary, *result.Inverse}
}

func (r *Registry) undo(ctx context.Context, sc *scope.Scope) (Result, error) {
	return r.shift(ctx, sc, &r.done, &r.undone, "undo", "Undid: ")
}

func (r *Registry) redo(ctx context.Context, sc *scope.Scope) (Result, error) {
	return r.shift(ctx, sc, &r.undone, &r.done, "redo", "Redid: ")
}

func (r *Registry) shift(ctx context.Context, sc *scope.Scope, from, to *[]step, verb, prefix string) (Result, error) {
	r.turn.Lock()
	defer r.turn.Unlock()
	r.mu.Lock()
	n := len(*from)
	if n == 0 {
		r.mu.Unlock()
		return Result{}, errors.New("there is nothing to " + verb)
	}
	last := (*from)[n-1]
	*from = (*from)[:n-1]
	r.mu.Unlock()
	return Result{Summary: prefix + last.summary}, r.reverse(ctx, sc, last, to)
}

// Revert undoes one change and leaves later ones in place. Redo brings it back.
func (r *Registry) Revert(ctx context.Context, sc *scope.Scope, change Change) error {
	r.turn.Lock()
	defer r.turn.Unlock()
	r.mu.Lock()
	isIt := func(s step) bool { return s.id == change.ID }
	reverted, already := step{id: change.ID, summary: change.Summary, inverses: []Call{change.Inverse}}, slices.ContainsFunc(r.undone, isIt)
	if i := slices.IndexFunc(r.done, isIt); i >= 0 { // it may have grown by grouping
		reverted = r.done[i]
		r.done = slices.Delete(r.done, i, i+1)
	}
	r.mu.Unlock()
	if already {
		return nil
	}
	return r.reverse(ctx, sc, reverted, &r.undone)
}

// reverse runs a step's inverses and puts their own inverses on the other stack.
func (r *Registry) reverse(ctx context.Context, sc *scope.Scope, s step, to *[]step) error {
	opposite := step{id: s.id, summary: s.summary}
	for _, inverse := range slices.Backward(s.inverses) {
		result, err := r.execute(ctx, sc, inverse)
		if err != nil {
			return err
		}
		if result.Inverse != nil {
			opposite.inverses = append(opposite.inverses, *result.Inverse)
		}
	}
	r.mu.Lock()
	*to = append(*to, opposite)
	r.mu.Unlock()
	for _, listener := range r.listeners {
		listener(s.id, to == &r.undone)
	}
	return nil
}
