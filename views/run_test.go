package views

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
)

func TestFyneIsLeftNothingToQueueAsItStops(t *testing.T) {
	fyneApp := test.NewTempApp(t)
	fyneApp.Lifecycle().(stopHook).SetOnStoppedHookExecuted(func() {})
	started := start(func() fyne.App { return fyneApp }, "dark")
	if started.Lifecycle().(interface{ OnStopped() func() }).OnStopped() != nil {
		t.Error("a hook is left, on which quitting can hang")
	}
}
