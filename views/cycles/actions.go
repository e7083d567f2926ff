package cycles

import (
	"context"
	"errors"
	"fmt"

	"fyne.io/fyne/v2"

	"wick/agent/cycle"
	"wick/views/dialogs"
	"wick/views/kit"
	"wick/views/shell"
)

// NewItems offers the examples to start from.
func NewItems(sh *shell.Shell) (items []*fyne.MenuItem) {
	for _, example := range cycle.Examples() {
		example.Source = cycle.DraftOf(example).Text() // without the comments, which a change would make untrue
		items = append(items, fyne.NewMenuItem(example.Name, func() { edit(sh, example, true, "") }))
	}
	return items
}

// Edit opens a cycle.
func Edit(sh *shell.Shell, d cycle.Definition) { edit(sh, d, false, "") }

// Adopt opens a cycle with the text that it once had, ready to be started. If it has been deleted since, it opens as a new one.
func Adopt(sh *shell.Shell, name, text string) {
	if status, exists := sh.Cycles.Snapshot().Find(name); exists {
		edit(sh, status.Definition, false, text)
	} else {
		edit(sh, cycle.Parse(name, text), true, "")
	}
}

// Items returns all that can be done to a cycle.
func Items(sh *shell.Shell, status cycle.Status) []*fyne.MenuItem {
	return append([]*fyne.MenuItem{fyne.NewMenuItem("Edit…", func() { Edit(sh, status.Definition) }), Toggle(sh, status)}, actions(sh, status.Definition)...)
}

// Toggle pauses a cycle, or resumes it.
func Toggle(sh *shell.Shell, status cycle.Status) *fyne.MenuItem {
	if status.Paused != "" {
		return fyne.NewMenuItem("Resume", sh.Action("resume_cycle", cycle.NameArgs{Name: status.Name}))
	}
	return fyne.NewMenuItem("Pause", sh.Action("pause_cycle", cycle.NameArgs{Name: status.Name}))
}

func actions(sh *shell.Shell, d cycle.Definition) []*fyne.MenuItem {
	name := d.Name
	return []*fyne.MenuItem{
		fyne.NewMenuItem("Run now", func() { runNow(sh, name) }),
		fyne.NewMenuItem("Replay…", sh.Action("replay", shell.Args{"cycle": name})),
		fyne.NewMenuItem("Copy…", func() { edit(sh, cycle.Parse(freeName(sh, name), d.Source), true, "") }),
		fyne.NewMenuItem("Delete…", func() {
			dialogs.Confirm(sh, "Delete "+name+"?", "Its file is removed. Its log, its receipts and any open orders stay.", "Delete", func() {
				sh.Try("Deleting…", func(ctx context.Context) error { return sh.Cycles.Delete(ctx, sh.CycleFolder(), name) })
			})
		}),
	}
}

func freeName(sh *shell.Shell, base string) string {
	for n := 2; ; n++ {
		name := fmt.Sprint(base, " ", n)
		if _, taken := sh.Cycles.Snapshot().Find(name); !taken {
			return name
		}
	}
}

func runNow(sh *shell.Shell, name string) {
	shell.Go(sh, "Running "+name+"…", func(ctx context.Context) (*cycle.Receipt, error) {
		return sh.Cycles.Once(ctx, name, cycle.Attendant{})
	}, func(receipt *cycle.Receipt, err error) {
		if err == nil && receipt.Ended != cycle.Answer {
			err = fmt.Errorf("the run of %s did not finish: %s", name, receipt.Outcome)
		}
		if sh.Fail(err); err == nil {
			sh.Say(name + " has run; its log has the answer")
		}
	})
}

// PickExample asks, by keyboard, which example a new cycle starts from.
func PickExample(sh *shell.Shell) {
	var options []kit.Option
	examples := cycle.Examples()
	for i, item := range NewItems(sh) {
		options = append(options, kit.Option{Title: item.Label, Detail: examples[i].Wakes(), Choose: item.Action})
	}
	kit.ShowPicker(sh.Canvas(), "Add a cycle", "Start from an example").Among(options)
}

// PickAction offers, by keyboard, all that can be done to every cycle. Query is typed in for the trader.
func PickAction(sh *shell.Shell, query string) {
	var options []kit.Option
	for _, status := range sh.Cycles.Snapshot().Cycles {
		for _, item := range Items(sh, status) {
			options = append(options, kit.Option{Title: item.Label, Detail: status.Name, Choose: item.Action})
		}
	}
	if options == nil {
		PickExample(sh)
		return
	}
	picker := kit.ShowPicker(sh.Canvas(), "Cycles", "Type an action or a cycle's name")
	picker.Query.Put(query, len(query))
	picker.Among(options)
}

// ReviewWaiting previews the rebalance that waits, and asks which if there are several.
func ReviewWaiting(sh *shell.Shell) {
	var options []kit.Option
	for _, status := range sh.Cycles.Snapshot().Cycles {
		if status.Waits() {
			options = append(options, kit.Option{Title: status.Name, Choose: func() { Review(sh, status.Name, status.Proposal) }})
		}
	}
	switch len(options) {
	case 0:
		sh.Fail(errors.New("no rebalance waits for approval; the log in the Cycles tab says what became of the last"))
	case 1:
		options[0].Choose()
	default:
		kit.ShowPicker(sh.Canvas(), "Review a rebalance", "Type a cycle's name").Among(options)
	}
}
