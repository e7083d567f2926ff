package viewtest

import (
	"testing"
	"time"

	"fyne.io/fyne/v2/test"

	"wick/views/look"
)

// OpenFolder starts on a data folder that exists. The caller supplies the model and the keyring.
func OpenFolder(t testing.TB, folder string) *UI {
	ui := &UI{T: t}
	test.NewTempApp(t).Settings().SetTheme(look.Theme("dark"))
	ui.start(folder)
	t.Cleanup(ui.stop)
	return ui
}

// Finish runs a click and all that it starts, until the chart is painted. It returns the longest that the UI thread was held.
func (ui *UI) Finish(click func()) (stall time.Duration) {
	ui.T.Helper()
	hold := func(work func()) {
		began := time.Now()
		work()
		stall = max(stall, time.Since(began))
	}
	hold(click)
	for deadline := time.After(time.Minute); !ui.Settled() || !ui.caughtUp(); {
		select {
		case work := <-ui.queue:
			hold(work)
		case <-time.After(time.Millisecond):
		case <-deadline:
			ui.T.Fatalf("the window did not settle; it shows:\n%s", ui.Words())
		}
	}
	hold(func() {
		ui.Sync()
		ui.Grid.Active().PaintNow()
	})
	return stall
}

func (ui *UI) caughtUp() bool {
	workspace := ui.Workspace.Snapshot()
	scene := ui.Scene(workspace.Active)
	return scene != nil && scene.Series.Len() > 0 && scene.Version == workspace.Version
}
