package views

import (
	"context"
	"strings"
	"unicode"

	"fyne.io/fyne/v2"
	"golang.org/x/time/rate"

	"wick/internal/alerts"
	"wick/internal/command"
	"wick/internal/scope"
	"wick/views/dialogs"
)

func (w *Window) newAlert() {
	dialogs.NewAlert(w.Shell, w.Workspace.Snapshot().Active, alerts.Args{}, false)
}

type chatArgs struct {
	ID string `json:"id"`
}

// announceAlerts passes hits on to the system, and adds the command by which a notice opens a woken agent's chat.
func (w *Window) announceAlerts() {
	w.Commands.Add(command.New("open_chat", "Open a chat", command.Plumbing, func(_ context.Context, _ *scope.Scope, args chatArgs) (command.Result, error) {
		w.Do(w.inChat(func() { w.Chat.Open(args.ID) }))
		return command.Result{}, nil
	}))
	// A burst of hits must not bury the desktop. The Alerts tab has them all.
	system, allowed := fyne.CurrentApp(), rate.NewLimiter(0.5, 8)
	w.Alerts.Subscribe(func(report alerts.Report) {
		if allowed.Allow() {
			go system.SendNotification(fyne.NewNotification("Wick alert", inert(report.Text(w.Settings().Zone())))) // it can block
		}
	})
}

// inert keeps only plain characters, since the toolkit puts a notification into a script on Windows and macOS, and Linux reads markup in it.
func inert(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" .,:;/%+-*=!?^_()[]‹›", r) {
			return r
		}
		return -1
	}, strings.NewReplacer("<", "‹", ">", "›", "&&", "and", "||", "or").Replace(text))
}
