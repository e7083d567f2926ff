package views_test

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"wick/app/apptest"
	"wick/charts/paint"
	"wick/views/kit"
	"wick/views/look"
	"wick/views/shell"
	"wick/views/viewtest"
)

func TestAChangeOfThemeIsAnnouncedBeforeItHoldsTheWindow(t *testing.T) {
	ui := viewtest.Open(t)
	var announcedInTheDark bool
	ui.OnSync(func() {
		announcedInTheDark = announcedInTheDark || strings.Contains(ui.Words(), "Changing the theme…") && look.Palette() == paint.Dark
	})
	ui.Run("set_theme", shell.Args{"theme": "light"})
	ui.Until("the light theme", func() bool { return look.Palette() == paint.Light })
	apptest.Equal(t, "announced first", announcedInTheDark, true)
	apptest.Lacks(t, ui.Words(), "Changing the theme…")
}

func TestARowsTipGivesWhatItCutsShort(t *testing.T) {
	const long = "Stop, limit 0.00000812 + exits"
	ui := viewtest.Open(t)
	table := kit.NewTable(0, kit.Heading{Title: "Symbol", Share: 1}, kit.Heading{Title: "Type", Share: 1})
	ui.Sheet("Orders", 300, 200, table.Content)
	table.Set(1, func(int) kit.Line { return kit.Line{Cells: []kit.Cell{{Text: "PEPE"}, {Text: long}}} }, "")
	rows := viewtest.All[interface {
		fyne.CanvasObject
		desktop.Hoverable
		fyne.SecondaryTappable
	}](ui)
	rows[len(rows)-1].MouseIn(viewtest.Mouse(fyne.Position{}, 0))
	kit.Escape(ui.Canvas()) // tips lie in the window's content
	ui.See("\n" + long)
	apptest.Lacks(t, ui.Words(), "PEPE ·")
}

func TestTheSwatchesInSettingsFollowTheTheme(t *testing.T) {
	ui := viewtest.Open(t)
	ui.Ctrl(fyne.KeyComma)
	ui.Tap("Display")
	ui.Tap("Light")
	ui.Until("the light theme's colours", func() bool {
		return slices.ContainsFunc(viewtest.All[*kit.Surface](ui), func(patch *kit.Surface) bool { return patch.Exact == paint.Light.Up.NRGBA() })
	})
}
