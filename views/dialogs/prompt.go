// Package dialogs holds the sheets that ask the trader something or show data.
package dialogs

import (
	"context"
	"errors"
	"net/url"
	"time"

	"fyne.io/fyne/v2"

	"wick/internal/command"
	"wick/internal/scope"
	"wick/views/kit"
	"wick/views/look"
	"wick/views/shell"
)

// Form is a sheet with rows, a line for an error, and buttons.
type Form struct {
	*kit.Sheet
	// Explains, which may be nil, reports whether the form already shows an error in a place of its own.
	Explains func(error) bool

	// Main is the button that submits the form.
	Main *kit.Button

	shell   *shell.Shell
	problem *kit.Text
	waiting *kit.Text
	sending *shell.Task
}

// ShowForm opens a form. Submit runs when its main button is pressed, or Enter in one of the entries,
// but not while its command is running or once it has closed, so a double click acts once.
func ShowForm(sh *shell.Shell, title, verb string, rows []fyne.CanvasObject, entries []*kit.Entry, submit func(*Form)) *Form {
	form := &Form{shell: sh, problem: kit.Hidden(kit.Note("").In(look.Bad)), waiting: kit.Note("")}
	press := func() {
		if !form.sending.Running() && !form.Closed() {
			submit(form)
		}
	}
	cancel := kit.NewButton(kit.Filled, "Cancel", func() { form.Dismiss() })
	form.Main = kit.NewButton(kit.Primary, verb, press)
	buttons := kit.Row(8, kit.Grow(form.waiting), cancel, form.Main)
	form.Sheet = sh.Sheet(title, 500, 0, kit.Column(9, append(rows, form.problem, kit.Pad(0, 2, buttons))...))
	form.OnDismiss = func() {
		form.Close()
		form.sending.Stop()
	}
	for _, entry := range entries {
		changed := entry.OnChanged
		entry.OnSubmitted, entry.OnChanged = func(string) { press() }, func(text string) {
			if form.Edited(); changed != nil {
				changed(text)
			}
		}
	}
	if len(entries) > 0 {
		sh.Canvas().Focus(entries[0])
	} else {
		sh.Canvas().Focus(cancel)
	}
	return form
}

// Edited takes away an error, which was about what the form held before.
func (f *Form) Edited() {
	if kit.Show(f.problem, false) {
		f.Relayout()
	}
}

// Finish closes the form, or keeps it open to show an error, so that nothing typed is lost.
func (f *Form) Finish(err error) {
	if err == nil {
		f.Close()
		return
	}
	if f.Explains != nil && f.Explains(err) {
		err = errors.New("nothing was done, for the reason above")
	}
	f.problem.Set(kit.Sentence(err.Error()))
	f.problem.Show()
	f.Relayout()
}

// Run finishes the form with a command on a chart.
func (f *Form) Run(slot int, call command.Call) { f.RunIn(f.shell.ScopeOf(slot), call) }

// RunIn is Run in a scope that was fixed earlier, such as the account that the form was opened on.
func (f *Form) RunIn(sc *scope.Scope, call command.Call) {
	f.sending = shell.Queue(f.shell, "Working…", func(ctx context.Context) (command.Result, error) {
		return f.shell.Commands.Run(ctx, sc, call)
	}, func(result command.Result, err error) {
		f.waiting.Set("")
		f.Main.SetEnabled(true)
		// A form that was closed meanwhile cannot show its failure.
		if f.Finish(err); f.Closed() {
			Report(f.shell, result, err)
		}
	}, false)
	f.showWaiting()
}

// showWaiting says so if the command takes a while.
func (f *Form) showWaiting() {
	f.shell.After(300*time.Millisecond, func() {
		if f.sending.Running() {
			f.waiting.Set("Still working. Cancel withdraws it.")
			f.Main.SetEnabled(false)
			f.Relayout()
		}
	})
}

// Prompt asks for one line of text.
func Prompt(sh *shell.Shell, title, text, verb string, done func(string)) {
	entry := kit.NewEntry("", text)
	ShowForm(sh, title, verb, []fyne.CanvasObject{entry}, []*kit.Entry{entry}, func(form *Form) {
		form.Close()
		done(entry.Text)
	})
}

// Confirm asks before something that cannot be undone.
func Confirm(sh *shell.Shell, title, detail, verb string, done func()) {
	ShowForm(sh, title, verb, []fyne.CanvasObject{kit.Label(detail).Wrapping()}, nil, func(form *Form) {
		form.Close()
		done()
	})
}

// OpenLink shows a link's whole address, and opens it in the browser if the trader agrees.
func OpenLink(sh *shell.Shell, link *url.URL) {
	if link.Scheme != "http" && link.Scheme != "https" {
		sh.Fail(errors.New("only http and https links can be opened"))
		return
	}
	Confirm(sh, "Open "+link.Hostname()+"?", link.String(), "Open", func() {
		sh.Try("", func(context.Context) error { return fyne.CurrentApp().OpenURL(link) })
	})
}

// Report is Shell.Report, but shows a command's longer report too.
func Report(sh *shell.Shell, result command.Result, err error) {
	if sh.Report(result, err); result.Report != "" {
		Notes(sh, result.Summary, result.Report)
	}
}
