package views_test

import (
	"net/url"
	"testing"

	"fyne.io/fyne/v2"

	"wick/app/apptest"
	"wick/views/kit"
	"wick/views/markdown"
	"wick/views/viewtest"
)

func TestTheManualIsSearchedAndReadByKeyboard(t *testing.T) {
	ui := viewtest.Open(t)
	ui.Ctrl(fyne.KeySlash)
	ui.Type("xyzzy")
	ui.See("No section has all of those words")
	ui.Fill("Search the manual", "SET_GRID undo")
	ui.Press(fyne.KeyReturn)
	ui.See("Reference: Commands")

	scroll := viewtest.All[*kit.Scroll](ui)[0]
	apptest.Equal(t, "scrolled to the word", scroll.Offset.Y > 0, true)
	ui.Press(fyne.KeyEnd)
	apptest.Equal(t, "the foot of the section", scroll.Offset.Y+scroll.Size().Height, scroll.Content.Size().Height)
	ui.Press(fyne.KeyHome)
	ui.Press(fyne.KeyDown)
	apptest.Equal(t, "a line down", scroll.Offset.Y, 40)

	ui.Press(fyne.KeyReturn)
	apptest.Equal(t, "the search that was left", ui.Canvas().Focused().(*kit.Entry).Text, "SET_GRID undo")
	apptest.Equal(t, "the cursor", ui.Canvas().Focused().(*kit.Entry).CursorColumn, len("SET_GRID undo"))
}

func TestALinkInTheManualTurnsToItsSection(t *testing.T) {
	ui := viewtest.Open(t)
	ui.Ctrl(fyne.KeySlash)
	ui.Type("(privacy.md#backups)")
	ui.Press(fyne.KeyReturn)
	ui.See("(privacy.md#backups)")
	viewtest.All[*markdown.View](ui)[0].OnLink(&url.URL{Path: "privacy.md", Fragment: "backups"})
	ui.See(": Backups")
	ui.Tap("Back")
	ui.See("(privacy.md#backups)")
}
