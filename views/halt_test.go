package views_test

import (
	"context"
	"fmt"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"wick/app/apptest"
	"wick/internal/command"
	"wick/internal/scope"
	"wick/views/dialogs"
	"wick/views/kit"
	"wick/views/viewtest"
)

// middleOf returns the middle of the button in front that has a label.
func middleOf(ui *viewtest.UI, label string) (at fyne.Position) {
	ui.See(label)
	for _, button := range viewtest.All[*kit.Button](ui) {
		if button.Name() == label {
			at = kit.PositionOf(button).AddXY(button.Size().Width/2, button.Size().Height/2)
		}
	}
	return at
}

func TestHaltWorksUnderASheet(t *testing.T) {
	ui := viewtest.Open(t)
	halt := middleOf(ui, "Halt")
	ui.Tap("Replay")
	ui.Tap("Start")
	ui.See("bar 0 of")
	test.TapCanvas(ui.Canvas(), halt)
	ui.Until("the halt by a click", func() bool { return ui.Account().Halted })

	ui.Run("resume", nil)
	ui.Until("the resuming", func() bool { return !ui.Account().Halted })
	for _, menu := range ui.Window.Window.MainMenu().Items {
		for _, item := range menu.Items {
			if keys, has := item.Shortcut.(*desktop.CustomShortcut); has && keys.KeyName == fyne.KeyPeriod {
				item.Action()
			}
		}
	}
	ui.Until("the halt by its keys", func() bool { return ui.Account().Halted })
	ui.See("bar 0 of")
}

func TestADoubleClickDoesNotReachWhatLayUnderASheet(t *testing.T) {
	ui := viewtest.Open(t)
	ui.Tap("Backtest")
	ui.Tap("Set up…")
	click := &fyne.PointEvent{AbsolutePosition: middleOf(ui, "Run")}
	buttons := viewtest.All[*kit.Button](ui)
	buttons[len(buttons)-1].Tapped(click)
	kit.Escape(ui.Canvas())
	for _, tab := range viewtest.All[*kit.Tab](ui) {
		if tab.Label.String() == "Backtest" {
			tab.Tapped(click)
		}
	}
	apptest.Equal(t, "the open tab", ui.Dock.Open(), "Backtest")
	ui.See("Closed trades")
}

func TestTheStatusBarsCancelWorksUnderASheet(t *testing.T) {
	ui := viewtest.Open(t)
	ui.Commands.Add(command.New("wait", "Wait", command.Everyone, func(ctx context.Context, _ *scope.Scope, _ struct{}) (command.Result, error) {
		<-ctx.Done()
		return command.Result{}, fmt.Errorf("waiting: %w", ctx.Err())
	}))
	slow := func() { ui.Until("the status bar's offer", func() bool { return ui.SlowTask() != nil }); ui.Sync() }
	ui.Run("wait", nil)
	slow()
	cancel := middleOf(ui, "Cancel")
	ui.Tap("Cancel")
	ui.See("Cancelled")

	form := dialogs.ShowForm(ui.Shell, "Slow", "Go", nil, nil, func(form *dialogs.Form) { form.Run(0, command.With("wait", nil)) })
	ui.Tap("Go")
	slow()
	ui.See("Still working")
	test.TapCanvas(ui.Canvas(), cancel)
	ui.See("You cancelled it.")
	apptest.Lacks(t, ui.Words(), "Still working")
	apptest.Equal(t, "the form closed", form.Closed(), false)
}
