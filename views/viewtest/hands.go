package viewtest

import (
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"wick/views/kit"
)

// Mouse returns an event of the main button.
func Mouse(at fyne.Position, modifier fyne.KeyModifier) *desktop.MouseEvent {
	return &desktop.MouseEvent{Position: at, Button: desktop.MouseButtonPrimary, Modifier: modifier}
}

// Drag presses on the active chart, moves and lets go. Between equal places it is a click.
func (ui *UI) Drag(from, to fyne.Position, modifier fyne.KeyModifier) {
	chart := ui.Grid.Active()
	chart.MouseMoved(Mouse(from, 0))
	chart.MouseDown(Mouse(from, modifier))
	if from != to {
		chart.Dragged(&fyne.DragEvent{Position: to})
	}
	chart.MouseUp(Mouse(to, 0))
	chart.DragEnd()
}

// Fill sets the text of the entry in front whose placeholder starts with some words.
func (ui *UI) Fill(placeholder, text string) {
	ui.T.Helper()
	for _, entry := range All[*kit.Entry](ui) {
		if strings.HasPrefix(entry.PlaceHolder, placeholder) {
			entry.SetText(text)
			return
		}
	}
	ui.T.Fatalf("no entry for %q in:\n%s", placeholder, ui.Words())
}

// Ctrl presses a key with Ctrl, or Cmd, which the menus take as the real driver has them do.
func (ui *UI) Ctrl(key fyne.KeyName) {
	ui.T.Helper()
	for _, menu := range ui.Window.Window.MainMenu().Items {
		for _, item := range menu.Items {
			if keys, has := item.Shortcut.(fyne.KeyboardShortcut); has && keys.Key() == key && keys.Mod() == fyne.KeyModifierShortcutDefault {
				item.Action()
				ui.Until("the shortcut's command", ui.Idle)
				return
			}
		}
	}
	ui.T.Fatalf("no menu item has the shortcut %s", key)
}

// AwaitCard waits for an approval card in front, and until it takes answers.
func (ui *UI) AwaitCard() {
	ui.T.Helper()
	ui.See("Approve\n")
	ready := time.Now().Add(kit.DoubleClick)
	ui.Until("the card to take answers", func() bool { return time.Now().After(ready) })
}

// AwaitUncovered waits until every sheet has closed and its command has run.
func (ui *UI) AwaitUncovered() {
	ui.T.Helper()
	ui.Until("the sheet to close", func() bool { return ui.Canvas().Overlays().Top() == nil && ui.Idle() })
}
