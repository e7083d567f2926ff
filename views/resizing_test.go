package views_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"wick/agent/llm/llmtest"
	"wick/app/apptest"
	"wick/views/dock"
	"wick/views/kit"
	"wick/views/viewtest"
)

func TestTheDocksTabsStayInTheirRoomAndWithinReach(t *testing.T) {
	ui := viewtest.Open(t)
	for _, width := range []float32{900, 1024, 1150, 1280} {
		ui.Window.Window.Resize(fyne.NewSize(width, 720))
		for _, title := range dock.Titles() {
			ui.Dock.Show(title)
			shown := false
			for _, object := range ui.Dock.Tabs.Objects {
				if tab, is := object.(*kit.Tab); is && tab.Label.String() == title {
					shown = tab.Visible()
				}
				if edge := object.Position().X + object.Size().Width; object.Visible() && edge > ui.Dock.Tabs.Size().Width {
					t.Errorf("at %v, with %s open, a %T ends at %v of %v", width, title, object, edge, ui.Dock.Tabs.Size().Width)
				}
			}
			apptest.Equal(t, title+" showing", shown, true)
		}
	}
	apptest.Lacks(t, ui.Words(), "\nMore\n")
	ui.Window.Window.Resize(fyne.NewSize(1024, 720))
	ui.Dock.Show("")
	ui.Tap("More")
	ui.Tap("Backtest")
	apptest.Equal(t, "the open tab", ui.Dock.Open(), "Backtest")
}

func TestTheChatKeepsItsPlaceWhenItsWidthChanges(t *testing.T) {
	ui := viewtest.Open(t)
	for i := range 8 {
		ui.Model.Reply(llmtest.Text(fmt.Sprintf("Answer %c.%s", 'A'+i, strings.Repeat("\n\nA line that is long enough to wrap differently in a panel of another width.", 20))))
		ui.Send("More")
		ui.Until("the answer", func() bool { chat := ui.Session.Chat(); return len(chat.Turns) > i && !chat.Busy() && ui.Idle() })
		ui.Sync()
	}
	scroll := slices.MaxFunc(viewtest.All[*kit.Scroll](ui), func(a, b *kit.Scroll) int { return int(a.Offset.Y - b.Offset.Y) })
	resize := func(width float32) {
		ui.Chat.Content.Resize(fyne.NewSize(width, ui.Chat.Content.Size().Height))
		ui.Sync()
	}
	for _, width := range []float32{700, 320} {
		resize(width)
		apptest.Equal(t, "the foot of the view", scroll.Offset.Y+scroll.Size().Height, scroll.Content.Size().Height)
	}
	scroll.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.Delta{DY: scroll.Offset.Y - scroll.Content.Size().Height*3.1/8}})
	for _, width := range []float32{320, 700, 320} {
		resize(width)
		apptest.Contains(t, ui.Words(), "Answer D")
		apptest.Lacks(t, ui.Words(), "Answer C", "Answer F")
	}
}
