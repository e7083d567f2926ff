// Package cycles holds the sheets that edit a cycle and answer its rebalance.
package cycles

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"

	"wick/agent/cycle"
	"wick/internal/tomlcomment"
	"wick/views/kit"
	"wick/views/look"
	"wick/views/shell"
)

// unsavedCycle is what an editor holds.
type unsavedCycle struct {
	name string
	// text is the file. Unless asText is set, the form's draft replaces it once that differs from opened.
	text          string
	asText        bool
	draft, opened cycle.Draft
	// line is a drawing whose alert is still to be set.
	line string
}

// file returns the text to save. An untouched form leaves it as it was.
func (u unsavedCycle) file() string {
	if u.asText || u.draft == u.opened {
		return u.text
	}
	return tomlcomment.Carry(u.text, u.draft.Text())
}

// toForm fails if the text has a mistake, since the form could not hold all of it.
func (u *unsavedCycle) toForm() error {
	d := cycle.Parse("cycle", u.text)
	if u.asText = d.Err != nil; u.asText {
		return errors.Unwrap(d.Err)
	}
	u.draft = cycle.DraftOf(d)
	u.opened = u.draft
	return nil
}

// keptCycle is an unsavedCycle as it is remembered.
type keptCycle struct {
	// Saved is the file that the edits started from.
	Saved, Name, Text, Line string
	AsText                  bool
	Draft                   *cycle.Draft
}

// restore takes up the draft under a key, if there is one.
func (u *unsavedCycle) restore(sh *shell.Shell, key string) {
	kept := keptCycle{Name: u.name, Text: u.text}
	sh.Draft(key, &kept)
	u.name, u.text, u.line = kept.Name, kept.Text, kept.Line
	// The form's fields go over what the text gives, which holds more than they do.
	if u.asText = kept.AsText || u.toForm() != nil; !u.asText {
		sh.Draft(key, &keptCycle{Draft: &u.draft})
	}
}

// editor is the sheet that edits a cycle, as a form or as its file.
type editor struct {
	*kit.Sheet
	shell *shell.Shell
	work  *unsavedCycle
	// saved is the file as it is on disk, or as the example gives it.
	saved string
	isNew bool

	name, text *kit.Entry
	form       *form
	body, tabs *fyne.Container
	problem    *kit.Text
	busy       *shell.Task
	// submit is the main button's action.
	submit func()
}

// edit opens a cycle. Text, unless it is "", is offered in place of its file.
func edit(sh *shell.Shell, d cycle.Definition, isNew bool, text string) {
	key := fmt.Sprintf("cycle/%s/%.6x", d.Name, sha256.Sum256([]byte(text+map[bool]string{true: d.Source}[isNew])))
	e := &editor{shell: sh, work: &unsavedCycle{name: d.Name, text: cmp.Or(text, d.Source)}, saved: d.Source, isNew: isNew, body: kit.Bounded(0, 0), problem: kit.Note(""), text: kit.NewTextArea("", 6)}
	// Edits of an older file would undo what has changed in it since, so they wait to be asked for.
	var earlier keptCycle
	outdated := sh.Draft(key, &earlier) && earlier.Saved != e.saved
	if _ = e.work.toForm(); !outdated { // with a mistake it opens as text, where that is shown
		e.work.restore(sh, key)
	}
	status, _ := sh.Cycles.Snapshot().Find(d.Name)
	running := !isNew && status.Paused == ""
	e.submit = func() { e.save(false) }
	e.name = kit.NewEntry("Name", e.work.name)
	e.name.OnChanged, e.text.OnChanged = func(name string) { e.work.name = name }, func(text string) { e.work.text = text }
	e.tabs = kit.Choices([]string{"Form", "Text"}, 0, func(i int) { e.switchTo(i == 1) })

	title, buttons := "New cycle", kit.Row(8)
	if !isNew {
		title = d.Name
		for _, item := range actions(sh, d) {
			buttons.Add(kit.NewButton(kit.Filled, item.Label, func() {
				if e.edited() {
					e.report("Save your changes first, or discard them.", look.Bad)
					return
				}
				e.Close()
				item.Action()
			}))
		}
	}
	buttons.Objects = append(buttons.Objects, kit.Grow(), kit.NewButton(kit.Filled, "Discard changes", e.finish))
	if !running {
		buttons.Add(kit.NewButton(kit.Filled, "Save paused", func() { e.save(true) }))
		e.submit = func() { e.save(true) } // Enter in a field must not set an agent to work
	}
	buttons.Add(kit.NewButton(kit.Primary, map[bool]string{true: "Save", false: "Save and start"}[running], func() { e.save(false) }))
	named := labelled("Name", e.name)
	kit.Show(named, isNew)
	var takeUp *kit.Button
	takeUp = kit.NewButton(kit.Filled, "Show my unsaved edits from before the file changed", func() {
		takeUp.Hide()
		e.work.restore(sh, key)
		e.show()
		e.report("These edits were made to an older file. Saving them undoes what has changed in it since.", look.Accent)
	})
	kit.Show(takeUp, outdated)
	e.Sheet = sh.Sheet(title, 900, 640, kit.Column(7, halves(kit.Layers(named, kit.Row(0, takeUp)), kit.Row(0, kit.Grow(), e.tabs)), kit.Grow(e.body), e.problem, buttons))
	kept := *e.work
	keep := func() {
		switch u := e.work; {
		case u == nil:
			sh.DropDraft(key)
		case *u == kept:
		case e.edited():
			kept = *u
			sh.KeepDraft(key, keptCycle{e.saved, u.name, u.text, u.line, u.asText, &u.draft})
		default:
			kept = *u
			sh.DropDraft(key)
		}
	}
	unsync := sh.OnSync(keep)
	e.OnClosed = func() {
		unsync()
		e.busy.Stop()
		keep()
	}
	e.show()
	if d.Err != nil && !e.edited() {
		e.fail(d.Err)
	} else if isNew {
		sh.Canvas().Focus(e.name)
	}
}

func (e *editor) edited() bool { return e.work.file() != e.saved || e.work.line != "" }

// finish closes the sheet and forgets what it held.
func (e *editor) finish() {
	e.work = nil
	e.Close()
}

func (e *editor) report(text string, tone look.Tone) {
	e.problem.In(tone).Set(text)
	e.Relayout()
}

// show fills the sheet with the form or the text.
func (e *editor) show() {
	e.markTab()
	note, first := "Once started, it runs whenever Wick does. A paused one can still be replayed, or run by hand.", fyne.Focusable(e.text)
	if e.work.asText {
		e.text.SetText(e.work.text)
		e.body.Objects = []fyne.CanvasObject{e.text}
	} else {
		e.form = newForm(e.shell, e.work, e.submit)
		e.body.Objects, first = []fyne.CanvasObject{kit.Scrolled(e.form.content)}, e.form.fields["instruction"].control
	}
	if e.edited() {
		note = "These changes are not saved yet."
	}
	e.body.Refresh()
	e.report(note, look.Muted)
	e.shell.Canvas().Focus(first)
}

func (e *editor) markTab() {
	for i, tab := range e.tabs.Objects {
		tab.(*kit.Button).SetActive(e.work.asText == (i == 1))
	}
}

func (e *editor) switchTo(asText bool) {
	if e.markTab(); asText == e.work.asText || e.busy.Running() {
		return
	}
	if !asText {
		if err := e.work.toForm(); err != nil {
			e.fail(err)
		} else {
			e.show()
		}
		return
	}
	e.withAlert(false, func() {
		e.work.text, e.work.asText = e.work.file(), true
		e.show()
	})
}

// withAlert calls then once the chosen line, if any, has its alert. With vet set, a draft that could not be saved gets none.
func (e *editor) withAlert(vet bool, then func()) {
	sh, work, sc := e.shell, *e.work, e.shell.Scope()
	if work.line != "" {
		work.draft.Alert = "a0" // it stands in until there is one
	}
	if err := work.draft.Check(); err != nil && vet && !work.asText {
		e.fail(err)
		return
	}
	if work.line == "" {
		then()
		return
	}
	e.busy = shell.Go(sh, "Setting the alert…", func(ctx context.Context) (string, error) {
		if vet {
			if err := sh.Cycles.Vet(ctx, sh.CycleFolder(), work.name, work.file(), e.isNew).Err; err != nil {
				return "", err
			}
		}
		return alertOn(ctx, sh, sc, work.line, work.draft.Interval)
	}, func(id string, err error) {
		if err != nil {
			e.fail(err)
			return
		}
		e.work.draft.Alert, e.work.line = id, ""
		then()
	})
}

func (e *editor) save(paused bool) {
	if e.busy.Running() || e.Closed() {
		return
	}
	e.withAlert(true, func() {
		sh, name, text := e.shell, strings.TrimSpace(e.work.name), e.work.file()
		e.busy = shell.Go(sh, "Saving…", func(ctx context.Context) (struct{}, error) {
			return struct{}{}, sh.Cycles.Save(ctx, sh.CycleFolder(), name, text, cycle.Saving{New: e.isNew, Paused: paused})
		}, func(_ struct{}, err error) {
			if err != nil {
				e.fail(err)
				return
			}
			e.finish()
			if notice := sh.Notice(); notice != nil && strings.Contains(notice.Text, name+".toml") {
				sh.Dismiss(notice) // it named a mistake that is now mended
			}
			sh.Say("Saved the cycle " + name)
		})
	})
}

// fail shows a mistake, and puts the cursor on its field or its line.
func (e *editor) fail(err error) {
	key, cause := cycle.Mistake(err)
	text, focus := err.Error(), fyne.Focusable(e.text)
	switch {
	case key == "name" && e.isNew:
		text, focus = kit.Sentence(cause.Error()), e.name
	case e.work.asText:
		pointAt(e.text, err)
	case e.form.fields[key].control != nil:
		text, focus = e.form.fields[key].label+": "+cause.Error(), e.form.fields[key].control
	default:
		text, focus = kit.Sentence(cause.Error()), nil
	}
	if e.report(text, look.Bad); focus != nil {
		e.shell.Canvas().Focus(focus)
	}
}

var lineNamed = regexp.MustCompile(`(?:^|\.toml: )line (\d+)`)

// pointAt puts the cursor on the line that a mistake names, since the editor shows no line numbers.
func pointAt(editor *kit.Entry, mistake error) {
	if match := lineNamed.FindStringSubmatch(mistake.Error()); match != nil {
		line, _ := strconv.Atoi(match[1]) // it is all digits
		lines := strings.SplitAfter(editor.Text, "\n")
		editor.Put(editor.Text, utf8.RuneCountInString(strings.Join(lines[:min(max(line-1, 0), len(lines))], "")))
	}
}
