package views

import (
	"runtime"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"wick/charts"
	"wick/views/kit"
	"wick/views/shell"
)

// shortcut is a key with Cmd on macOS and Ctrl elsewhere.
func shortcut(key fyne.KeyName, more fyne.KeyModifier) *desktop.CustomShortcut {
	return &desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault | more}
}

var shortcuts = map[string]fyne.KeyboardShortcut{
	"undo": &fyne.ShortcutUndo{}, "redo": shortcut(fyne.KeyZ, fyne.KeyModifierShift),
	"open_palette": shortcut(fyne.KeyK, 0), "open_settings": shortcut(fyne.KeyComma, 0), "open_file": shortcut(fyne.KeyO, 0),
	"set_symbol": shortcut(fyne.KeyF, 0), "add_indicator": shortcut(fyne.KeyI, 0), "go_to_date": shortcut(fyne.KeyG, 0),
	"zoom_in": shortcut(fyne.KeyEqual, 0), "zoom_out": shortcut(fyne.KeyMinus, 0), "reset_view": shortcut(fyne.Key0, 0),
	"save_picture": shortcut(fyne.KeyS, fyne.KeyModifierShift), "copy_picture": shortcut(fyne.KeyC, fyne.KeyModifierShift),
	"place_order": shortcut(fyne.KeyT, 0), "new_chat": shortcut(fyne.KeyN, 0), "focus_chat": shortcut(fyne.KeyL, 0),
	"toggle_watchlist": shortcut(fyne.KeyB, 0), "toggle_chat": shortcut(fyne.KeyJ, 0),
	"add_to_chat": shortcut(fyne.KeyE, 0), "review_waiting": shortcut(fyne.KeyD, 0),
	"next_symbol": shortcut(fyne.KeyRightBracket, 0), "previous_symbol": shortcut(fyne.KeyLeftBracket, 0),
	"halt": shortcut(fyne.KeyPeriod, 0), "replay": shortcut(fyne.KeyR, 0), "open_manual": shortcut(fyne.KeySlash, 0),
}

var toolKeys = map[charts.Kind]fyne.KeyName{
	charts.TrendLine: fyne.KeyT, charts.HorizontalLine: fyne.KeyH, charts.Rectangle: fyne.KeyR, charts.FibRetracement: fyne.KeyF,
}

func shortcutLabel(id string) string {
	label, shift := "Ctrl+", "Shift+"
	if runtime.GOOS == "darwin" {
		label, shift = "⌘", "⇧"
	}
	if shortcuts[id].Mod()&fyne.KeyModifierShift != 0 {
		label += shift
	}
	return label + string(shortcuts[id].Key())
}

// item returns the menu item of a command. Menus get shortcuts before anything else does, so it stands back while a sheet is open.
func (w *Window) item(id string) *fyne.MenuItem {
	found, err := w.Commands.Find(id, false)
	if err != nil {
		panic(err) // the menus name only built-in commands
	}
	item := fyne.NewMenuItem(found.Label, w.unlessCovered(w.ask(id)))
	if id == "halt" { // which nothing may stand in the way of
		item.Action = w.ask(id)
	}
	if len(found.Schema.JSON().Required) > 0 || strings.HasPrefix(id, "export_") || id == "add_alert" || id == "add_to_chat" || id == "open_file" || id == "save_picture" {
		item.Label += "…"
	}
	if keys, has := shortcuts[id]; has {
		item.Shortcut = keys
	}
	return item
}

func (w *Window) unlessCovered(action func()) func() {
	return func() {
		if _, ours := w.Canvas().Overlays().Top().(interface{ Close() }); !ours {
			action()
		}
	}
}

// historyItem undoes or redoes in the text that is being typed, if there is any, and otherwise on the chart.
func (w *Window) historyItem(id string, inText fyne.Shortcut) *fyne.MenuItem {
	item := w.item(id)
	onChart := item.Action
	item.Action = func() {
		if entry, typing := w.Canvas().Focused().(*kit.Entry); typing && entry.Text != "" {
			entry.TypedShortcut(inText)
		} else {
			onChart()
		}
	}
	return item
}

func (w *Window) menu(title string, ids ...string) *fyne.Menu {
	menu := fyne.NewMenu(title)
	for _, id := range ids {
		if id == "-" {
			menu.Items = append(menu.Items, fyne.NewMenuItemSeparator())
		} else {
			menu.Items = append(menu.Items, w.item(id))
		}
	}
	return menu
}

func (w *Window) mainMenu() *fyne.MainMenu {
	edit := w.menu("Edit", "-", "show_objects", "clear_indicators", "clear_drawings")
	edit.Items = append([]*fyne.MenuItem{w.historyItem("undo", &fyne.ShortcutUndo{}), w.historyItem("redo", &fyne.ShortcutRedo{})}, edit.Items...)
	w.Canvas().AddShortcut(&fyne.ShortcutRedo{}, func(fyne.Shortcut) { edit.Items[1].Action() })

	view := w.menu("View", "open_palette", "toggle_watchlist", "toggle_chat", "-", "zoom_in", "zoom_out", "reset_view", "go_to_date", "go_to_now", "-")
	for _, theme := range []string{"dark", "light", "system"} {
		view.Items = append(view.Items, fyne.NewMenuItem(charts.Title(theme)+" theme", w.Action("set_theme", shell.Args{"theme": theme})))
	}
	draw := fyne.NewMenu("Draw")
	for _, kind := range charts.Kinds {
		item := fyne.NewMenuItem(toolTitle(kind), w.unlessCovered(func() { w.Grid.Hold(kind) }))
		if key, has := toolKeys[kind]; has {
			item.Shortcut = shortcut(key, fyne.KeyModifierShift)
		}
		draw.Items = append(draw.Items, item)
	}
	return fyne.NewMainMenu(
		w.menu("File", "open_file", "export_csv", "-", "save_picture", "copy_picture", "-", "export_backup", "open_settings"), edit, view,
		w.menu("Chart", "set_symbol", "next_symbol", "previous_symbol", "-", "add_indicator", "compare", "-", "analyze", "add_alert", "show_backtest", "replay", "-", "save_layout"), draw,
		w.menu("Trade", "place_order", "execute_signal", "review_waiting", "-", "close_position", "set_exits", "amend_order", "cancel_order", "-", "set_limits", "set_costs", "-", "show_cycles", "halt", "resume"),
		w.menu("Chat", "focus_chat", "add_to_chat", "new_chat", "chat_history", "export_chat"), w.menu("Help", "open_manual", "about"),
	)
}
