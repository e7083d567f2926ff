package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync/atomic"

	"wick/agent"
	"wick/agent/cycle"
	"wick/internal/command"
	"wick/internal/owner"
)

// cycling holds what the desk needs for cycles besides the service.
type cycling struct {
	// tail, if set, is told each line of the cycles' log.
	tail atomic.Pointer[func(cycle.Entry)]
}

// CycleFolder returns where the cycles' files are.
func (d *Desk) CycleFolder() cycle.Folder { return cycle.Folder(filepath.Join(d.Folder, "cycles")) }

// openCycles reads nothing: that waits for Follow, or for a request.
func (d *Desk) openCycles() {
	d.Cycles = cycle.New(cycle.Options{
		Journal: cycle.Journal{DB: d.store.DB()}, Assistant: d.Assistant, Scope: d.Scope, Definitions: d.CycleFolder().All, Feed: d.Feed, Alerts: d.Alerts,
		Halted:   func() bool { return d.Account().Halted },
		Secret:   d.findSecret,
		OnChange: d.changed.raise,
		OnEntry: func(entry cycle.Entry) {
			if tail := d.tail.Load(); tail != nil {
				(*tail)(entry)
			}
		},
		Notify: func(told cycle.Notice) {
			notice := Notice{Text: told.Text, Failure: told.Failure, Offer: "Open Cycles", Call: command.Call{ID: "show_cycles"}}
			if told.Proposes {
				notice.Offer, notice.Call = "Review…", command.Call{ID: "review_rebalance"}
			} else if told.Run != 0 {
				notice.Offer, notice.Call = "Read", command.With("read_answer", map[string]int64{"run": told.Run})
			}
			d.Notify(notice)
		},
	})
	d.Commands.Add(d.Cycles.Commands()...)
}

func (d *Desk) findSecret(ctx context.Context, name string) error {
	_, err := d.providerKey(ctx, name)
	return err
}

// checkCycles reads each cycle's file and looks for its secrets.
func (d *Desk) checkCycles(ctx context.Context) (findings []Finding) {
	for _, definition := range d.CycleFolder().All() {
		findings = append(findings, outcome("Cycle "+definition.Name, "wakes on "+definition.Wakes(), cmp.Or(definition.Err, definition.CheckSecrets(ctx, d.findSecret))))
	}
	return findings
}

// CycleLine is a cycle as the command line lists it.
type CycleLine struct{ Name, Wakes, Spent, State string }

// ListCycles says how each cycle stands.
var ListCycles = NewRequest("cycle list", func(ctx context.Context, d *Desk, _ owner.Caller, _ struct{}) (lines []CycleLine, _ error) {
	d.Cycles.Reload(ctx)
	d.Cycles.LookUp(ctx)
	d.Cycles.Wake()
	for _, status := range d.Cycles.Snapshot().Cycles {
		lines = append(lines, CycleLine{status.Name, status.Wakes(), status.Spending(), status.State(d.Settings().Zone())})
	}
	return lines, ctx.Err()
})

// RunCycleOnce runs a cycle now, and returns its receipt.
var RunCycleOnce = NewRequest("cycle once", func(ctx context.Context, d *Desk, caller owner.Caller, name string) (*cycle.Receipt, error) {
	return d.Cycles.Once(ctx, name, cycle.Attendant{Confirm: caller.Confirm, Say: func(entry cycle.Entry) {
		if entry.Kind != cycle.Answer {
			caller.Say(entry.Line())
		}
	}})
})

// RunCycles takes the folder and runs the cycles and the alerts with no window, until ctx ends. The desk must only have been opened.
func (d *Desk) RunCycles(ctx context.Context, say func(string), onEntry func(cycle.Entry)) error {
	_, err := d.ownOr(ctx, agent.SessionOptions{}, say, func() error {
		if _, err := ListCycles.hand(ctx, d, owner.Caller{}, struct{}{}); errors.Is(err, owner.ErrAbsent) {
			return err
		}
		return errors.New("another Wick has the data folder, and a window runs the cycles itself; close it first")
	})
	if err != nil {
		return err
	}
	d.Cycles.Reload(ctx)
	d.Cycles.LookUp(ctx)
	cycles := d.Cycles.Snapshot()
	for _, status := range cycles.Cycles {
		say(status.Name + ": " + status.State(d.Settings().Zone()))
	}
	if cycles.Active() == 0 {
		return fmt.Errorf("no cycle in %s can run; mend or resume one, or see wick cycle example", d.CycleFolder())
	}
	if d.Account().Halted {
		say(`Agents are halted, so every run is skipped until: wick ask /resume`)
	}
	d.tail.Store(&onEntry)
	watching, cancel := context.WithCancel(context.Background())
	d.cancel = cancel
	d.running.Go(func() { d.Trading.Watch(watching, d.Feed) })
	d.running.Go(func() { d.WatchAlerts(watching) })
	d.running.Go(func() { d.Cycles.Follow(watching) })
	<-ctx.Done()
	return nil
}
