package views

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"wick/assets"
	"wick/views/dialogs"
	"wick/views/kit"
)

func (w *Window) showAbout() {
	dialogs.Notes(w.Shell, "Wick "+fyne.CurrentApp().Metadata().Version,
		"A live chart beside a chat. Models make mistakes: check a figure before you trade on it.\n\nYour data is in "+w.Folder+"\nThe log is "+w.LogPath(),
		kit.NewButton(kit.Filled, "Third-party licences", w.showLicences))
}

func (w *Window) showLicences() {
	var options []kit.Option
	for _, licence := range assets.Licences() {
		options = append(options, kit.Option{Title: licence.Of, Choose: func() { w.showLicence(licence) }})
	}
	kit.ShowPicker(w.Canvas(), "Third-party licences", "Search by name").Among(options)
}

func (w *Window) showLicence(licence assets.Licence) {
	// A list lays out only the lines in view, and some of these texts run to a thousand.
	lines := wrap(licence.Text, 92)
	list := widget.NewList(func() int { return len(lines) },
		func() fyne.CanvasObject { return kit.Label("").Mono().Shrinkable() },
		func(i int, row fyne.CanvasObject) { row.(*kit.Text).Set(lines[i]) })
	list.HideSeparators, list.OnSelected = true, list.Unselect
	var sheet *kit.Sheet
	back := kit.NewButton(kit.Filled, "All licences", func() {
		sheet.Close()
		w.showLicences()
	})
	copyAll := kit.NewButton(kit.Filled, "Copy", func() { w.Copy(licence.Text) })
	sheet = w.Sheet(licence.Of, 760, 560, kit.Column(12, kit.Grow(list), kit.Row(8, kit.Grow(), copyAll, back)))
	sheet.Light = true
	w.Canvas().Focus(back)
}

// wrap breaks long lines at a space.
func wrap(text string, width int) (lines []string) {
	for line := range strings.SplitSeq(strings.ReplaceAll(text, "\t", "    "), "\n") {
		for len(line) > width && strings.LastIndexByte(line[:width], ' ') > 0 {
			space := strings.LastIndexByte(line[:width], ' ')
			lines, line = append(lines, line[:space]), line[space+1:]
		}
		lines = append(lines, line)
	}
	return lines
}
