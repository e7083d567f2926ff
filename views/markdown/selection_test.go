package markdown

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"
)

func drag(view *View, from, to fyne.Position) {
	view.Dragged(&fyne.DragEvent{Position: to, Dragged: fyne.NewDelta(to.X-from.X, to.Y-from.Y)})
	view.DragEnd()
}

// before returns the point just left of a piece of drawn text.
func before(t *testing.T, view *View, part string) fyne.Position {
	t.Helper()
	for run := range view.page.runs() {
		if i := strings.Index(run.text, part); i >= 0 {
			return fyne.NewPos(run.xAt(i), run.lineTop+run.lineHeight/2)
		}
	}
	t.Fatalf("%q is not drawn", part)
	return fyne.Position{}
}

func highlightsOf(view *View) []*canvas.Rectangle {
	return slices.DeleteFunc(objectsOf[*canvas.Rectangle](view), func(box *canvas.Rectangle) bool { return box.FillColor != view.page.look.selection })
}

func TestDraggingSelectsInEitherDirection(t *testing.T) {
	view, _ := show(t, "Price **held** *above* the range high for most of the day and then broke lower.")
	var heard []string
	view.OnSelect = func(text string) { heard = append(heard, text) }
	from, to := before(t, view, "ice"), before(t, view, " lower")
	drag(view, from, to)
	drag(view, to, from)
	boxes := highlightsOf(view)
	equal(t, "start", round(from.X), boxes[0].Position().X)
	equal(t, "end", round(to.X), round(rightEdge(boxes[len(boxes)-1])))

	test.Tap(view)
	const want = "ice held above the range high for most of the day and then broke"
	equal(t, "selections", []string{want, want, ""}, heard)
	equal(t, "highlights", 0, len(highlightsOf(view)))
}

func TestSelectionKeepsTheShapeOfBlocks(t *testing.T) {
	view, _ := show(t, "# Plan\n1. one\n2. two\n\n```\na\n\n  b\n```\n|x|y|z|\n|-|-|-|\n|1||3|")
	drag(view, fyne.NewPos(50, -5), fyne.NewPos(0, 1000))
	equal(t, "text", "Plan\n1. one\n2. two\na\n\n  b\nx\ty\tz\n1\t\t3", view.SelectedText())
}

func TestDoubleTapSelectsAWord(t *testing.T) {
	view, _ := show(t, "BTC/USDT (at **64,246.43**), -1.2%.")
	for part, want := range map[string]string{"USDT": "BTC/USDT", "246": "64,246.43", "at ": "at", "2%": "-1.2%"} {
		view.DoubleTapped(&fyne.PointEvent{Position: before(t, view, part)})
		equal(t, "word", want, view.SelectedText())
	}
}

func TestCopyingASelection(t *testing.T) {
	view, screen := show(t, "one two three")
	var calls []string
	view.OnCopy = func(text string) { calls = append(calls, text) }
	palette := &desktop.CustomShortcut{KeyName: fyne.KeyK, Modifier: fyne.KeyModifierControl}
	screen.AddShortcut(palette, func(fyne.Shortcut) { calls = append(calls, "palette") })
	drag(view, before(t, view, "two"), before(t, view, " three"))

	keys := screen.Focused()
	test.TapSecondary(view)
	test.TapCanvas(screen, fyne.NewPos(20, 15))
	screen.Focus(keys)
	for _, shortcut := range []fyne.Shortcut{&fyne.ShortcutCopy{}, palette, &fyne.ShortcutSelectAll{}, &fyne.ShortcutCopy{}} {
		screen.Focused().(fyne.Shortcutable).TypedShortcut(shortcut)
	}
	equal(t, "calls", []string{"two", "two", "palette", "one two three"}, calls)

	screen.Focused().TypedKey(&fyne.KeyEvent{Name: fyne.KeyEscape})
	equal(t, "after Escape", "", view.SelectedText())
	screen.FocusNext()
	equal(t, "Tab passes the view by", true, screen.Focused() == nil)
}

func TestSelectionOutlastsGrowthWrappingAndFocus(t *testing.T) {
	view, screen := show(t, "Price held above the range high for most of the day")
	drag(view, before(t, view, "held"), before(t, view, " for"))
	screen.Unfocus()
	view.SetText(view.Text() + " and then fell.")
	view.Resize(fyne.NewSize(minWidth, 0))
	equal(t, "text", "held above the range high", view.SelectedText())
	equal(t, "lines highlighted", 2, len(highlightsOf(view)))

	heard := "nothing"
	view.OnSelect = func(text string) { heard = text }
	view.SetText("Other")
	equal(t, "after new text", "", heard)

	drag(view, fyne.NewPos(0, -1), fyne.NewPos(0, 100))
	view.ClearSelection()
	equal(t, "last heard, and left selected", []string{"Other", ""}, []string{heard, view.SelectedText()})
}
