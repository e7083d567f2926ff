// Package cycles holds the sheets that edit a cycle and answer its rebalance.
package cycles

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"

	"wick/agent/cycle"
	"wick/views/dialogs"
	"wick/views/kit"
	"wick/views/look"
	"wick/views/shell"
)

// unsaved holds edited files by name, so that closing the sheet loses nothing. It is touched only on the UI thread.
var unsaved = map[string]string{}

// NewItems offers the examples to start from.
func NewItems(sh *shell.Shell) (items []*fyne.MenuItem) {
	for _, example := range cycle.Examples() {
		items = append(items, fyne.NewMenuItem(example.Name, func() { edit(sh, example, true) }))
	}
	return items
}

// Edit opens a cycle's file.
func Edit(sh *shell.Shell, d cycle.Definition) { edit(sh, d, false) }

func edit(sh *shell.Shell, d cycle.Definition, isNew bool) {
	var sheet *kit.Sheet
	name, editor, problem := kit.NewEntry("Name", d.Name), kit.NewTextArea("", 6), kit.Note("")
	report := func(text string, tone look.Tone) {
		if problem.In(tone).Set(text); sheet != nil {
			sheet.Relayout()
		}
	}
	key := fmt.Sprint(sh.Folder, d.Name, isNew)
	text, edited := unsaved[key]
	switch {
	case edited:
		report("These changes are not saved yet.", look.Muted)
	case d.Err != nil:
		text = d.Source
		report(d.Err.Error(), look.Bad)
	default:
		text = d.Source
		report("Once saved, it runs whenever Wick does, until you pause it.", look.Muted)
	}
	editor.SetText(text)
	editor.OnChanged = func(text string) {
		if unsaved[key] = text; text == d.Source {
			delete(unsaved, key)
		}
	}
	save := kit.NewButton(kit.Primary, "Save", func() {
		name, text := name.Text, editor.Text
		shell.Go(sh, "Saving…", func(ctx context.Context) (struct{}, error) {
			return struct{}{}, sh.Cycles.Save(ctx, sh.CycleFolder(), name, text, isNew)
		}, func(_ struct{}, err error) {
			if err != nil {
				report(err.Error(), look.Bad)
				pointAt(editor, err)
				sh.Canvas().Focus(editor)
				return
			}
			delete(unsaved, key)
			sheet.Close()
			if notice := sh.Notice(); notice != nil && strings.Contains(notice.Text, name+".toml") {
				sh.Dismiss(notice) // it named a mistake that is now mended
			}
			sh.Say("Saved the cycle " + name)
		})
	})
	title, buttons := "New cycle", kit.Row(8)
	if !isNew {
		title = d.Name
		for _, item := range actions(sh, d.Name) {
			buttons.Add(kit.NewButton(kit.Filled, item.Label, func() {
				if _, edited := unsaved[key]; edited {
					report("Save your changes first, or discard them.", look.Bad)
					return
				}
				sheet.Close()
				item.Action()
			}))
		}
	}
	buttons.Objects = append(buttons.Objects, kit.Grow(), kit.NewButton(kit.Filled, "Discard changes", func() {
		delete(unsaved, key)
		sheet.Close()
	}), save)
	named := kit.Field("Name", name)
	kit.Show(named, isNew)
	sheet = sh.Sheet(title, 880, 620, kit.Column(9, named, kit.Grow(editor), problem, buttons))
	sh.Canvas().Focus(editor)
	pointAt(editor, d.Err)
}

// pointAt puts the cursor on the line that a mistake names, since the editor shows no line numbers.
func pointAt(editor *kit.Entry, mistake error) {
	var line int
	_, place, _ := strings.Cut(fmt.Sprint(mistake), ".toml: ")
	if _, err := fmt.Sscanf(place, "line %d", &line); err == nil && line > 0 {
		lines := strings.SplitAfter(editor.Text, "\n")
		editor.Put(editor.Text, utf8.RuneCountInString(strings.Join(lines[:min(line-1, len(lines))], "")))
	}
}

// Items returns all that can be done to a cycle.
func Items(sh *shell.Shell, status cycle.Status) []*fyne.MenuItem {
	return append([]*fyne.MenuItem{fyne.NewMenuItem("Edit…", func() { Edit(sh, status.Definition) }), Toggle(sh, status)}, actions(sh, status.Name)...)
}

// Toggle pauses a cycle, or resumes it.
func Toggle(sh *shell.Shell, status cycle.Status) *fyne.MenuItem {
	if status.Paused != "" {
		return fyne.NewMenuItem("Resume", sh.Action("resume_cycle", cycle.NameArgs{Name: status.Name}))
	}
	return fyne.NewMenuItem("Pause", sh.Action("pause_cycle", cycle.NameArgs{Name: status.Name}))
}

func actions(sh *shell.Shell, name string) []*fyne.MenuItem {
	return []*fyne.MenuItem{
		fyne.NewMenuItem("Run now", func() {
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
		}),
		fyne.NewMenuItem("Replay…", sh.Action("replay", shell.Args{"cycle": name})),
		fyne.NewMenuItem("Delete…", func() {
			dialogs.Confirm(sh, "Delete "+name+"?", "Its file is removed. Its log, its receipts and any open orders stay.", "Delete", func() {
				sh.Try("Deleting…", func(ctx context.Context) error { return sh.Cycles.Delete(ctx, sh.CycleFolder(), name) })
			})
		}),
	}
}
