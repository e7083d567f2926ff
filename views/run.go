// Package views is Wick's window. It and its sub-packages are the only code that knows Fyne.
package views

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime"
	"sync/atomic"

	"fyne.io/fyne/v2"

	"wick/app"
	"wick/app/cli"
	"wick/views/kit"
	"wick/views/look"
)

// Run opens the desk and shows its window until that is closed or ctx ends.
func Run(ctx context.Context, newApp func() fyne.App, options app.Options, launch cli.Launch) error {
	if err := checkDisplay(); err != nil {
		return err
	}
	desk, err := app.Open(options)
	if err != nil {
		return showFailure(ctx, newApp, err)
	}
	var saved Saved
	say := func(message string) { fmt.Fprintln(os.Stderr, message) }
	owned, err := desk.OwnWindow(ctx, launch, say)
	if err == nil && !owned {
		say("Wick is already open on this data folder, so its window was brought forward.")
		return desk.Close()
	}
	if err == nil {
		saved, err = Restore(ctx, desk)
	}
	if err != nil {
		return showFailure(ctx, newApp, errors.Join(err, desk.Close()))
	}
	fyneApp := start(newApp, desk.Settings().Theme)
	fyneApp.Lifecycle().SetOnStarted(func() {
		go paceCollector(ctx)
		go slog.Info("the window is open", "version", fyneApp.Metadata().Version)
	})
	frame, err := openWindow(fyneApp, "Wick")
	if err != nil {
		return errors.Join(err, desk.Close())
	}
	// Once its loop has ended, Fyne runs what it is handed on the caller's goroutine, where views must not be touched.
	var ended atomic.Bool
	frame.SetOnClosed(func() { ended.Store(true) })
	window := NewWindow(desk, frame, func(work func()) {
		fyne.Do(func() {
			if !ended.Load() {
				work()
			}
		})
	}, saved)
	window.stayInTray(ctx, fyneApp)
	window.Launch(launch)
	// The app's own Quit closes the window first, and a pointer event that is still waiting then crashes the toolkit.
	defer context.AfterFunc(ctx, func() {
		ended.Store(true)
		fyne.Do(fyneApp.Driver().Quit)
	})()
	window.Window.SetMaster()
	err = showAndRun(fyneApp, frame)
	ended.Store(true)
	window.Stop()
	return errors.Join(err, desk.Close())
}

func start(newApp func() fyne.App, theme string) fyne.App {
	inner := newApp()
	fyneApp := stillApp{inner, stillSettings{inner.Settings()}}
	fyne.SetCurrentApp(fyneApp)
	// Fyne queues this hook while it empties its queue for the last time, and if the two cross it waits forever:
	// the window is gone, yet cycles go on trading. The hook only saves preferences, which Wick does not use.
	if lifecycle, has := fyneApp.Lifecycle().(stopHook); has {
		lifecycle.SetOnStoppedHookExecuted(nil)
	}
	fyneApp.Settings().SetTheme(look.Theme(theme))
	return fyneApp
}

type stopHook interface{ SetOnStoppedHookExecuted(func()) }

// stillApp turns the toolkit's animations off. Each frame repaints the whole
// window, so a blinking text cursor alone would keep a core a quarter busy.
type stillApp struct {
	fyne.App
	settings fyne.Settings
}

func (a stillApp) Settings() fyne.Settings { return a.settings }

type stillSettings struct{ fyne.Settings }

func (stillSettings) ShowAnimations() bool { return false }

// showFailure returns why the desk did not open. Started from a desktop, where
// nobody reads standard error, it also says so in a small window.
func showFailure(ctx context.Context, newApp func() fyne.App, failure error) error {
	if !fromDesktop() {
		return failure
	}
	fyneApp := start(newApp, "system")
	window, err := openWindow(fyneApp, "Wick cannot start")
	if err != nil {
		return errors.Join(failure, err)
	}
	text := kit.Label(kit.Sentence(failure.Error())).Wrapping()
	window.SetContent(kit.Pad(18, 16, kit.Column(12, kit.Grow(kit.Column(0, text)), kit.Row(0, kit.Grow(), kit.NewButton(kit.Primary, "Close", fyneApp.Quit)))))
	window.Resize(fyne.NewSize(520, 190))
	defer context.AfterFunc(ctx, func() { fyne.Do(fyneApp.Driver().Quit) })()
	return errors.Join(failure, showAndRun(fyneApp, window))
}

// fromDesktop reports whether a launcher started Wick, and not a shell or another program.
func fromDesktop() bool {
	_, err := os.Stderr.Stat()
	return err != nil || os.Getenv("GIO_LAUNCHED_DESKTOP_FILE")+os.Getenv("DESKTOP_STARTUP_ID")+os.Getenv("XDG_ACTIVATION_TOKEN") != "" && os.Getenv("TERM") == "" ||
		runtime.GOOS == "darwin" && os.Getppid() == 1
}
