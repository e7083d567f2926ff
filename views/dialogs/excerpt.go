package dialogs

import (
	"context"
	"strings"

	"fyne.io/fyne/v2"

	"wick/views/kit"
	"wick/views/look"
	"wick/views/shell"
)

// Excerpt shows JSON in a box that scrolls. Of a long text it shows the start, with a button that opens all of it.
func Excerpt(sh *shell.Shell, title, content string) fyne.CanvasObject {
	const longest = 2000
	lines := kit.Column(2)
	for line := range strings.Lines(Readable(strings.ToValidUTF8(content[:min(len(content), longest)], ""))) {
		lines.Add(kit.Label(strings.TrimRight(line, "\n")).Mono().Wrapping())
	}
	box := kit.Column(6, kit.Grow(kit.Card(look.None, look.Outline, kit.Scrolled(kit.Pad(10, 8, lines)))))
	if len(content) > longest {
		box.Add(kit.Row(8, kit.Grow(kit.Note("Only the start is shown.")), kit.NewButton(kit.Inline, "Show all", func() {
			Data(sh, title, "", func(context.Context) (string, error) { return Readable(content), nil })
		})))
	}
	return box
}
