package views_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"wick/agent/llm/llmtest"
	"wick/app/apptest"
	"wick/views/kit"
	"wick/views/viewtest"
)

func TestTurnsFarFromViewAreNotPaintedAndKeepTheirRoom(t *testing.T) {
	ui := viewtest.Open(t)
	for i := range 8 {
		ui.Model.Reply(llmtest.Text(fmt.Sprintf("Answer %c.%s", 'A'+i, strings.Repeat("\n\nA line that is long enough to wrap differently in a panel of another width.", 8))))
		ui.Send("More")
		ui.Until("the answer", func() bool { chat := ui.Session.Chat(); return len(chat.Turns) > i && !chat.Busy() && ui.Idle() })
		ui.Sync()
	}
	scroll := slices.MaxFunc(viewtest.All[*kit.Scroll](ui), func(a, b *kit.Scroll) int { return int(a.Offset.Y - b.Offset.Y) })
	height := scroll.Content.Size().Height
	apptest.Contains(t, ui.Words(), "Answer H")
	apptest.Lacks(t, ui.Words(), "Answer A", "Answer D")

	scroll.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.Delta{DY: height}})
	apptest.Contains(t, ui.Words(), "Answer A", "Answer B")
	apptest.Lacks(t, ui.Words(), "Answer D")
	apptest.Equal(t, "the height", scroll.Content.Size().Height, height)

	// In a panel so wide that no line wraps, the hidden turns shrink as much as the others.
	scroll.Resize(fyne.NewSize(900, scroll.Size().Height))
	ui.Sync()
	wide := scroll.Content.MinSize().Height
	for y := float32(0); y < height; y += 200 {
		scroll.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.Delta{DY: -200}})
	}
	if after := scroll.Content.MinSize().Height; wide >= height || after != wide {
		t.Errorf("the height went from %v to %v when widened, and to %v when scrolled through", height, wide, after)
	}
}

func TestOnlyTheLinesInSightOfALongAnswerArePainted(t *testing.T) {
	ui := viewtest.Open(t)
	ui.Model.Reply(llmtest.Text("Opening" + strings.Repeat("\n\nMiddle", 300) + "\n\nClosing"))
	ui.Send("All of it")
	ui.See("Closing")
	ui.Until("the answer", func() bool { return !ui.Session.Chat().Busy() && ui.Idle() })
	ui.Sync()
	painted := func() (words string) {
		for _, text := range viewtest.All[*canvas.Text](ui) {
			words += text.Text + " "
		}
		return words
	}
	scroll := slices.MaxFunc(viewtest.All[*kit.Scroll](ui), func(a, b *kit.Scroll) int { return int(a.Offset.Y - b.Offset.Y) })
	for _, edge := range []string{"Closing", "Opening"} {
		if lines := strings.Count(painted(), "Middle"); lines < 10 || lines > 40 || !strings.Contains(painted(), edge) {
			t.Errorf("with %s in view, %d lines are painted: %s", edge, lines, painted())
		}
		scroll.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.Delta{DY: scroll.Content.Size().Height}})
	}
}
