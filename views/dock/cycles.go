package dock

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"

	"wick/agent/cycle"
	"wick/internal/trading/engine"
	"wick/views/cycles"
	"wick/views/dialogs"
	"wick/views/kit"
	"wick/views/look"
	"wick/views/shell"
)

func (d *Dock) cycleLine(status cycle.Status) kit.Line {
	state := kit.Cell{Text: engine.Capital(status.State(d.Settings().Zone()))}
	line := kit.Line{
		Open: func() { cycles.Edit(d.Shell, status.Definition) }, Action: cycles.Toggle(d.Shell, status),
		Menu: func() []*fyne.MenuItem { return cycles.Items(d.Shell, status) },
	}
	switch {
	case status.Problem != "":
		state.Tone, line.Action = look.Bad, fyne.NewMenuItem("Edit…", line.Open)
	case status.Waits():
		state.Text, state.Tone, line.Action = "Waits for approval", look.Accent, fyne.NewMenuItem("Review…", func() { cycles.Review(d.Shell, status.Name, status.Proposal) })
	case status.Paused == "" && d.Account().Halted:
		state = kit.Cell{Text: "Halted", Tone: look.Accent}
	case status.Paused+status.Unwatched+status.Doubt != "":
		state.Tone = look.Accent
	}
	line.Cells = []kit.Cell{{Text: status.Name}, {Text: status.Wakes(), Tone: look.Muted}, {Text: fmt.Sprintf("$%s of $%s", status.SpentToday.RoundUp(2).StringFixed(2), status.Budget.StringFixed(2))}, state}
	return line
}

// cyclesMessage gives the first trouble in full, since its cell is too narrow for it.
func cyclesMessage(all []cycle.Status) string {
	if len(all) == 0 {
		return "No cycles. A cycle wakes an agent on a schedule, a bar, a rule or an alert. Add one, starting from an example."
	}
	for _, status := range all {
		if trouble := cmp.Or(status.Problem, status.Unwatched, status.Doubt); trouble != "" {
			return status.Name + ": " + strings.TrimPrefix(trouble, status.Name+".toml: ")
		}
	}
	return ""
}

func (d *Dock) cyclesPage() page {
	list := kit.NewTable(70, kit.Heading{Title: "Cycle", Share: 1.9}, kit.Heading{Title: "Wakes on", Share: 2.9}, kit.Heading{Title: "Spent today", Share: 1.2}, kit.Heading{Title: "State", Share: 2.5})
	log := newPaged(d.Shell, cycles.NewLog(), func(entry cycle.Entry) kit.Line {
		return kit.Line{Cells: cycles.LogCells(entry, d.Settings().Zone()), Open: func() {
			switch {
			case entry.Run == 0:
				dialogs.Notes(d.Shell, entry.Cycle, kit.Sentence(entry.Text))
			case entry.Kind == cycle.Answer:
				d.readAnswer(entry.Run)
			default:
				dialogs.OpenRun(d.Shell, entry.Run)
			}
		}}
	})
	tables, only := kit.Layers(list.Content, kit.Hidden(log.table.Content)), ""
	var shown *cycle.Snapshot
	var halted bool
	sync := func() {
		if snapshot, name := d.Cycles.Snapshot(), only; !list.Content.Visible() {
			log.load(name, d.Cycles.Logged(), func(_ context.Context, offset, limit int) (fetched[cycle.Entry], error) {
				entries, total, err := d.Cycles.Journal.Log(name, offset, limit)
				return fetched[cycle.Entry]{rows: entries, total: total, message: map[bool]string{true: "Nothing has happened yet."}[total == 0]}, err
			})
		} else if snapshot != shown || halted != d.Account().Halted {
			message := "Loading…"
			if shown, halted = snapshot, d.Account().Halted; snapshot.Loaded {
				message = cyclesMessage(snapshot.Cycles)
			}
			list.Set(len(snapshot.Cycles), func(i int) kit.Line { return d.cycleLine(snapshot.Cycles[i]) }, message)
		}
	}
	var filter *kit.Button
	var content *fyne.Container
	choose := func(name, label string) *fyne.MenuItem {
		return kit.Item(label, name == only, func() {
			only = name
			filter.SetLabel(label)
			sync()
			kit.Relayout(content)
		})
	}
	filter = kit.Hidden(kit.MenuButton(kit.Quiet, "All cycles", func() []*fyne.MenuItem {
		items := []*fyne.MenuItem{choose("", "All cycles")}
		for _, status := range d.Cycles.Snapshot().Cycles {
			items = append(items, choose(status.Name, status.Name))
		}
		return items
	}))
	views := kit.Choices([]string{"List", "Log"}, 0, func(i int) {
		kit.Show(list.Content, i == 0)
		kit.Show(log.table.Content, i == 1)
		kit.Show(filter, i == 1)
		d.Cycles.Wake() // a file may have been added by hand
		sync()
		kit.Relayout(content)
	})
	d.showCycleLog = views.Objects[1].(*kit.Button).OnTap
	d.Cycles.Wake()
	content = withFilters(tables, views, filter, kit.Grow(), kit.MenuButton(kit.Quiet, "Add a cycle", func() []*fyne.MenuItem { return cycles.NewItems(d.Shell) }))
	return page{content, sync}
}

// readAnswer shows a run's answer as the chat would.
func (d *Dock) readAnswer(run int64) {
	shell.Go(d.Shell, "Opening the answer…", func(context.Context) (*cycle.Receipt, error) { return d.Cycles.Journal.Receipt(run) }, func(receipt *cycle.Receipt, err error) {
		if d.Fail(err); err != nil {
			return
		}
		header := kit.Note(receipt.At.In(d.Settings().Zone()).Format("Monday 2 January 2006, 15:04 MST") + " · $" + receipt.USD().StringFixed(4))
		_, show := d.reading(receipt.Cycle, header, fyne.NewMenuItem("Receipt", func() { dialogs.OpenRun(d.Shell, run) }))
		show(receipt.Outcome)
	})
}
