package command

import (
	"context"
	"strings"
	"testing"

	"wick/internal/scope"
)

type addArgs struct {
	Amount int    `json:"amount"`
	Group  string `json:"group,omitempty"`
}

// counter is a registry whose one command adds to a total.
type counter struct {
	*Registry
	t     *testing.T
	total int
}

func newCounter(t *testing.T, audience Audience) *counter {
	c := &counter{Registry: NewRegistry(), t: t}
	c.Add(New("add_amount", "Add", audience, func(_ context.Context, _ *scope.Scope, args addArgs) (Result, error) {
		c.total += args.Amount
		return Result{Summary: "Added", Group: args.Group, Inverse: new(With("add_amount", addArgs{Amount: -args.Amount}))}, nil
	}))
	return c
}

func (c *counter) run(call Call, want int) *Change {
	c.t.Helper()
	result, err := c.Run(c.t.Context(), &scope.Scope{}, call)
	if err != nil || c.total != want {
		c.t.Fatalf("%s: total %d (%v), want %d", call.ID, c.total, err, want)
	}
	return result.Change
}

func (c *counter) revert(change *Change, want int) {
	c.t.Helper()
	if err := c.Revert(c.t.Context(), &scope.Scope{}, *change); err != nil || c.total != want {
		c.t.Fatalf("total %d (%v), want %d", c.total, err, want)
	}
}

func add(amount int, group string) Call { return With("addAmount", addArgs{amount, group}) }

var undo, redo = Call{ID: "undo"}, Call{ID: "redo"}

func TestUndoAndRedoTreatAGroupAsOneStep(t *testing.T) {
	c := newCounter(t, Trader)
	c.run(add(1, ""), 1)
	c.run(add(10, "drag"), 11)
	c.run(add(100, "drag"), 111)
	c.run(undo, 1)
	c.run(redo, 111)
	c.run(undo, 1)
	c.run(add(2, ""), 3)
	if _, err := c.Run(t.Context(), &scope.Scope{}, redo); err == nil || c.total != 3 {
		t.Errorf("a new edit left something to redo: total %d (%v)", c.total, err)
	}
}

func TestRevertUndoesOneStepOnce(t *testing.T) {
	c := newCounter(t, Trader)
	first := c.run(add(1, "drag"), 1)
	c.run(add(10, "drag"), 11)
	c.run(add(100, ""), 111)
	c.revert(first, 100)
	c.revert(first, 100)
	c.run(redo, 111)
}

func TestHistoryIsBoundedButAStoredChangeStillReverts(t *testing.T) {
	c := newCounter(t, Trader)
	first := c.run(add(1, ""), 1)
	for i := range maxSteps {
		c.run(add(1, ""), i+2)
	}
	if len(c.done) != maxSteps {
		t.Errorf("%d steps are kept", len(c.done))
	}
	c.revert(first, maxSteps)
}

func TestAgentsRunOnlyWhatIsMarkedForThem(t *testing.T) {
	for audience, allowed := range map[Audience]bool{Trader: false, Plumbing: false, Everyone: true} {
		c := newCounter(t, audience)
		_, err := c.Run(t.Context(), &scope.Scope{Agent: "Analyst"}, add(1, ""))
		if (err == nil) != allowed || (c.total == 1) != allowed || strings.Contains(c.Usage(), "add_amount{amount, group?}") != allowed {
			t.Errorf("audience %d: total %d (%v), usage %q", audience, c.total, err, c.Usage())
		}
	}
}
