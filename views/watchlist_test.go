package views_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"wick/app/apptest"
	"wick/views/viewtest"
)

func TestADraggedSymbolShowsInItsNewPlaceFromTheFirstMove(t *testing.T) {
	type row interface {
		fyne.CanvasObject
		fyne.Draggable
		fyne.Focusable
	}
	ui := viewtest.Open(t)
	ui.See("MICRO")
	order := func() string {
		_, list, _ := strings.Cut(ui.Words(), "Add symbols")
		return strings.Join(regexp.MustCompile(`(?m)^[A-Z]{4,5}$`).FindAllString(list, 5), " ")
	}
	const want = "ALPHA GAMMA DELTA BETA MICRO"
	beta := viewtest.All[row](ui)[1]
	beta.Dragged(&fyne.DragEvent{Dragged: fyne.Delta{DY: 2 * beta.Size().Height}})
	apptest.Equal(t, "while dragging", order(), want)
	beta.DragEnd()
	ui.Until("the move", func() bool {
		apptest.Equal(t, "after the drop", order(), want)
		return (*ui.Quotes())[3].Symbol == "demo:BETA"
	})
	apptest.Contains(t, fmt.Sprint(ui.Workspace.Snapshot().Watchlists), "demo:DELTA demo:BETA")
	ui.Sync()
	ui.Run("undo", nil)
	ui.Until("the undoing", func() bool { return order() == "ALPHA BETA GAMMA DELTA MICRO" })
}
