package views_test

import (
	"os"
	"path/filepath"
	"testing"

	"wick/app/apptest"
	"wick/views/viewtest"
)

func TestTheFirstCardShowsTheRightClickAndStaysDismissed(t *testing.T) {
	ui := viewtest.Open(t)
	t.Setenv("OPENROUTER_API_KEY", "")
	ui.Restart()
	ui.See("Connect a model")
	ui.Tap("Show the right-click")
	ui.Tap("Add this bar to chat")
	ui.Tap("Dismiss this card")
	apptest.Lacks(t, ui.Words(), "Connect a model")

	ui.Restart()
	ui.See("What stands out on #chart?")
	var dismissed bool
	ui.Check(ui.Recall(t.Context(), "card_dismissed", &dismissed))
	apptest.Equal(t, "dismissed after a restart", dismissed, true)
	apptest.Lacks(t, ui.Words(), "Connect a model")
}

func TestAboutListsTheLicences(t *testing.T) {
	ui := viewtest.Open(t)
	ui.Run("about", nil)
	ui.See("wick.log")
	ui.Tap("Third-party licences")
	ui.Type("shopspring")
	ui.Tap("github.com/shopspring/decimal")
	ui.See("Permission is hereby granted")
	ui.Tap("All licences")
	ui.See("fyne.io/fyne/v2")
}

func TestTheStartAfterACrashSaysWhereTheReportIs(t *testing.T) {
	ui := viewtest.Open(t)
	ui.Check(os.WriteFile(filepath.Join(ui.Folder, "crash.txt"), []byte("a report"), 0o600))
	ui.Restart()
	ui.See("Wick crashed last time")
	reports, _ := filepath.Glob(filepath.Join(ui.Folder, "crash-*.txt"))
	apptest.Equal(t, "reports", len(reports), 1)
	apptest.Contains(t, ui.Notice().Text, reports...)
	ui.Restart()
	apptest.Lacks(t, ui.Words(), "crashed")
}
