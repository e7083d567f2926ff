// Package settings is the settings sheet.
package settings

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"

	"wick/app"
	"wick/charts"
	"wick/charts/raster"
	"wick/internal/command"
	"wick/views/dialogs"
	"wick/views/kit"
	"wick/views/look"
	"wick/views/shell"
)

// sheet is the open settings. Every change is saved at once, except text that has its own Save button.
type sheet struct {
	*kit.Sheet
	shell  *shell.Shell
	page   *fyne.Container
	status *kit.Text
	// actions holds the buttons that offer a way on from the status.
	actions *fyne.Container
	working *shell.Task
	// first is where the keyboard starts: on the model's key, which is what a new trader comes for.
	first fyne.Focusable
	// keys are the key fields of the page, and warned says that the trader knows of an unsaved one.
	keys   []*keyField
	warned bool
	// showsColors is set on the page whose swatches are those of the theme.
	showsColors bool
}

// Show opens the settings. OnClosed is called when they close.
func Show(sh *shell.Shell, onClosed func()) {
	s := &sheet{shell: sh, page: kit.Layers(), status: kit.Note(""), actions: kit.Row(8)}
	pages := []func() fyne.CanvasObject{s.modelPage, s.keysPage, s.brokersPage, s.toolsPage, s.outsidePage, s.promptsPage, s.displayPage}
	tabs := kit.Choices([]string{"Model", "Data keys", "Broker keys", "Tools", "Python and MCP", "Prompts", "Display"}, 0, func(i int) {
		s.working.Stop()
		s.keys, s.showsColors = nil, false
		s.show(pages[i]())
	})
	footer := kit.AtLeast(0, 36, kit.Row(10, kit.Grow(s.status), s.actions))
	s.Sheet = sh.Sheet("Settings", 720, 640, kit.Column(10, tabs, kit.Rule(), kit.Grow(s.page), footer))
	s.OnDismiss = s.dismiss
	palette := look.Palette()
	unfollow := sh.OnSync(func() {
		if look.Palette() != palette && s.showsColors {
			s.show(s.displayPage())
		}
		palette = look.Palette()
	})
	s.OnClosed = func() {
		unfollow()
		s.working.Stop()
		onClosed()
	}
	s.show(s.modelPage())
	sh.Canvas().Focus(s.first)
}

func (s *sheet) show(page fyne.CanvasObject) {
	s.page.Objects = []fyne.CanvasObject{page}
	s.report("", nil)
}

func scrolled(rows ...fyne.CanvasObject) fyne.CanvasObject {
	return kit.Scrolled(kit.Margins(0, 0, 10, 0, kit.Column(9, rows...)))
}

func heading(text string) fyne.CanvasObject { return kit.Margins(0, 6, 0, 0, kit.Label(text).Bold()) }

// report shows how something went, with buttons for what can be done about it.
func (s *sheet) report(success string, err error, actions ...fyne.CanvasObject) {
	if s.status.In(look.Good).Set(success); err != nil {
		s.status.In(look.Bad).Set(kit.Sentence(err.Error()))
	}
	s.actions.Objects = actions
	s.Relayout()
}

// work runs something that may wait on the network or the keyring, with a Cancel button, and then done if it is not nil.
func (s *sheet) work(waiting string, work shell.Work[string], done func(err error)) {
	s.working.Stop()
	s.report(waiting, nil, kit.NewButton(kit.Filled, "Cancel", func() {
		s.working.Stop()
		s.report("", nil)
	}))
	s.status.In(look.Muted)
	s.working = shell.Go(s.shell, "", work, func(success string, err error) {
		if s.report(success, err); done != nil {
			done(err)
		}
	})
}

// change saves a change. It is queued, so that changes keep their order and closing the sheet does not lose one.
func (s *sheet) change(change func(*app.Settings), done func()) {
	shell.Queue(s.shell, "", func(context.Context) (struct{}, error) { return struct{}{}, s.shell.ChangeSettings(change) }, func(_ struct{}, err error) {
		if s.report("Saved.", err); s.Closed() {
			s.shell.Fail(err)
		} else if err == nil && done != nil {
			done()
		}
	}, false)
}

func (s *sheet) check(label string, checked bool, set func(*app.Settings, bool)) fyne.CanvasObject {
	box := kit.NewCheck(label, func(checked bool) { s.change(func(settings *app.Settings) { set(settings, checked) }, nil) })
	box.Checked = checked
	return box
}

func (s *sheet) displayPage() fyne.CanvasObject {
	sh, current := s.shell, s.shell.Settings()
	zone := kit.NewEntry("This computer's, or a name such as Europe/Berlin", current.TimeZone)
	saveZone := func() {
		name := zone.Text
		s.change(func(settings *app.Settings) { settings.TimeZone = name }, nil)
	}
	zone.OnSubmitted = func(string) { saveZone() }
	s.showsColors = true
	colors, palette := sh.Workspace.Snapshot().Colors, look.Palette()
	color := func(label, name string, chosen charts.Color, standard raster.Color, choices ...charts.Color) fyne.CanvasObject {
		value := string(chosen)
		return kit.Field(label, dialogs.ColorChoice(sh, &value, standard, func() { sh.Run("set_colors", shell.Args{name: value}) }, choices...))
	}
	preset := func(label, name string) fyne.CanvasObject {
		return kit.NewButton(kit.Filled, label, func() {
			sh.RunOn(0, command.With("set_colors", shell.Args{"preset": name}), func(command.Result, error) { s.show(s.displayPage()) })
		})
	}
	return scrolled(
		kit.Field("Theme", kit.Choices([]string{"Dark", "Light", "System"}, slices.Index(app.Themes, current.Theme), func(i int) {
			s.change(func(settings *app.Settings) { settings.Theme = app.Themes[i] }, nil)
		})),
		kit.Field("Time zone", kit.Row(8, kit.Grow(zone), kit.NewButton(kit.Filled, "Save", saveZone))),
		s.check("Show US stocks before and after the regular session", current.ExtendedHours, func(settings *app.Settings, on bool) { settings.ExtendedHours = on }),
		s.check("Keep watching alerts in the tray when the window is closed (from the next start)", current.Tray, func(settings *app.Settings, on bool) { settings.Tray = on }),
		heading("Chart colours"),
		kit.Field("Preset", kit.Row(8, preset("Standard", "standard"), preset("Colour-blind", "color_blind"))),
		color("Rising", "up", colors.Up, palette.Up), color("Falling", "down", colors.Down, palette.Down),
		color("Background", "background", colors.Background, palette.Background, "#000000", "#131722", "#1e222d", "#0b1a2e", "#e9edf2", "#fdf6e3", "#ffffff"),
		heading("Chat"),
		s.check("Show chips above the message box", !current.HideContextBar, func(settings *app.Settings, on bool) { settings.HideContextBar = !on }),
		s.check("Show the pinned agent", !current.HideAgent, func(settings *app.Settings, on bool) { settings.HideAgent = !on }),
	)
}
