package dock

import (
	"context"

	"wick/internal/command"
	"wick/internal/scope"
	"wick/views/cycles"
)

type runArgs struct {
	Run int64 `json:"run"`
}

// register lets the palette, and so the keyboard, reach what the tabs' buttons and menus do.
func (d *Dock) register() {
	add := func(id, label, tab string, action func()) {
		d.Commands.Add(command.New(id, label, command.Trader, func(context.Context, *scope.Scope, struct{}) (command.Result, error) {
			d.Do(func() {
				d.Show(tab)
				action()
			})
			return command.Result{}, nil
		}))
	}
	add("add_cycle", "Add a cycle", "Cycles", func() { cycles.PickExample(d.Shell) })
	add("manage_cycles", "Edit, run or replay a cycle", "Cycles", func() { cycles.PickAction(d.Shell, "") })
	add("show_cycle_log", "Cycles' log", "Cycles", func() { d.showCycleLog() })
	add("review_rebalance", "Review a rebalance", "Cycles", func() { cycles.ReviewWaiting(d.Shell) })
	add("set_up_backtest", "Set up a backtest", "Backtest", func() { d.setUpBacktest() })
	d.Commands.Add(command.New("read_answer", "Read a cycle's answer", command.Plumbing, func(_ context.Context, _ *scope.Scope, args runArgs) (command.Result, error) {
		d.Do(func() { d.readAnswer(args.Run) })
		return command.Result{}, nil
	}))
}
