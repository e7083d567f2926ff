package app

import (
	"context"
	"slices"
	"sync"
	"time"

	"wick/internal/trading"
	"wick/tools"
)

// Approval is a call from another program that waits for the trader in the window. Orders have cards instead.
type Approval struct {
	Client    string
	Tool      tools.Tool
	Arguments string

	answer chan bool
}

// Decide answers the call. The first answer wins, and it never blocks.
func (a *Approval) Decide(allow bool) {
	select {
	case a.answer <- allow:
	default:
	}
}

type approvals struct {
	asking  sync.Mutex
	waiting []*Approval
}

// Approvals returns the calls that wait, oldest first.
func (d *Desk) Approvals() []*Approval {
	d.asking.Lock()
	defer d.asking.Unlock()
	return slices.Clone(d.waiting)
}

// awaitApproval waits as long as an order's card would, or until the client gives up.
func (d *Desk) awaitApproval(ctx context.Context, approval *Approval) bool {
	approval.answer = make(chan bool, 1)
	change := func(next func() []*Approval) {
		d.asking.Lock()
		d.waiting = next()
		d.asking.Unlock()
		d.changed.raise()
	}
	change(func() []*Approval { return append(d.waiting, approval) })
	defer change(func() []*Approval {
		return slices.DeleteFunc(d.waiting, func(other *Approval) bool { return other == approval })
	})
	select {
	case allowed := <-approval.answer:
		return allowed
	case <-time.After(trading.CardLife):
	case <-ctx.Done():
	}
	return false
}
