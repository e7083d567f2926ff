package dialogs

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"wick/views/kit"
	"wick/views/look"
	"wick/views/shell"
)

var flatValue = regexp.MustCompile(`\[[^\[\]{}]*\]|\{[^\[\]{}]{0,110}\}`)

// Readable indents JSON, keeping each row of a table on one line. Other text is returned as it is.
func Readable(text string) string {
	var indented bytes.Buffer
	if json.Indent(&indented, []byte(text), "", "  ") != nil {
		return text
	}
	return flatValue.ReplaceAllStringFunc(indented.String(), func(value string) string {
		lines := strings.Split(value, "\n")
		for i := range lines {
			lines[i] = strings.TrimLeft(lines[i], " ")
		}
		return joinLines(lines)
	})
}

func joinLines(lines []string) string {
	if len(lines) < 3 {
		return strings.Join(lines, "")
	}
	return lines[0] + strings.Join(lines[1:len(lines)-1], " ") + lines[len(lines)-1]
}

// DataView shows text of any length in a fixed-width font. Only the lines in sight are laid out.
type DataView struct {
	widget.List
	text  string
	lines []string
}

// NewDataView returns an empty view. Put its Card in a sheet that is about 800 wide.
func NewDataView() *DataView {
	v := &DataView{}
	v.Length = func() int { return len(v.lines) }
	v.CreateItem = func() fyne.CanvasObject { return kit.Label("").Mono().Shrinkable() }
	v.UpdateItem = func(i int, line fyne.CanvasObject) { line.(*kit.Text).Set(v.lines[i]) }
	v.ExtendBaseWidget(v)
	v.HideSeparators, v.OnSelected = true, func(i int) { v.Unselect(i) }
	return v
}

// Card returns the view on its background.
func (v *DataView) Card() fyne.CanvasObject {
	return kit.Card(look.Sunken, look.Border, kit.Pad(10, 8, v))
}

// FocusGained implements fyne.Focusable. The keys scroll, so no line is marked.
func (v *DataView) FocusGained() {}

// TypedKey implements fyne.Focusable.
func (v *DataView) TypedKey(event *fyne.KeyEvent) {
	const line = 40
	page := v.Size().Height - line
	switch event.Name {
	case fyne.KeyEscape:
		kit.Escape(fyne.CurrentApp().Driver().CanvasForObject(v))
	case fyne.KeyHome:
		v.ScrollToOffset(0)
	case fyne.KeyEnd:
		v.ScrollToBottom()
	default:
		steps := map[fyne.KeyName]float32{fyne.KeyUp: -line, fyne.KeyDown: line, fyne.KeyPageUp: -page, fyne.KeyPageDown: page, fyne.KeySpace: page}
		v.ScrollToOffset(v.GetScrollOffset() + steps[event.Name])
	}
}

// Set shows text. Readable can take a while on a large one, so it is left to the caller.
func (v *DataView) Set(text string) {
	const columns = 102
	v.text, v.lines = text, nil
	for line := range strings.SplitSeq(text, "\n") {
		if len(line) <= columns {
			v.lines = append(v.lines, line)
			continue
		}
		for rest := []rune(line); len(rest) > 0; {
			end := min(len(rest), columns)
			for i := end; end < len(rest) && i > columns*3/4; i-- { // after a space if one is near, so that no figure is split
				if rest[i-1] == ' ' {
					end = i
					break
				}
			}
			v.lines, rest = append(v.lines, string(rest[:end])), rest[end:]
		}
	}
	v.Refresh()
}

// Text returns what is showing.
func (v *DataView) Text() string { return v.text }

// Data opens a sheet with a line of description over text that load prepares off the UI thread.
func Data(sh *shell.Shell, title, description string, load shell.Work[string], buttons ...fyne.CanvasObject) *kit.Sheet {
	view := NewDataView()
	view.Set("Loading…")
	header := kit.Row(10, kit.Grow(kit.Note(description)))
	header.Objects = slices.Concat(header.Objects, buttons, []fyne.CanvasObject{kit.NewButton(kit.Filled, "Copy", func() { sh.Copy(view.Text()) })})
	sheet := sh.Sheet(title, 820, 600, kit.Column(10, header, kit.Grow(view.Card())))
	sheet.Light, sheet.OnClosed = true, shell.Go(sh, "", load, func(text string, err error) {
		if err != nil {
			text = kit.Sentence(err.Error())
		}
		view.Set(text)
	}).Stop
	sh.Canvas().Focus(view)
	return sheet
}

// Notes shows a few lines of plain text.
func Notes(sh *shell.Shell, title, text string, buttons ...fyne.CanvasObject) *kit.Sheet {
	var sheet *kit.Sheet
	done := kit.NewButton(kit.Primary, "Close", func() { sheet.Close() })
	row := kit.Row(8, slices.Concat([]fyne.CanvasObject{kit.Grow()}, buttons, []fyne.CanvasObject{done})...)
	lines := strings.Count(text, "\n") + len(text)/90 + 1
	body := kit.Bounded(0, float32(min(lines, 16))*18+8, kit.Scrolled(kit.Column(0, kit.Label(strings.TrimSpace(text)).Wrapping())))
	sheet = sh.Sheet(title, 640, 0, kit.Column(12, body, row))
	sheet.Light = true
	sh.Canvas().Focus(done)
	return sheet
}
