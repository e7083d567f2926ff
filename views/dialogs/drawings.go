package dialogs

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"wick/charts"
	"wick/internal/command"
	"wick/internal/market"
	"wick/views/kit"
	"wick/views/look"
	"wick/views/shell"
)

// EditDrawing opens a drawing's label, style and prices.
func EditDrawing(sh *shell.Shell, id string, instrument market.Instrument) {
	drawing, exists := sh.Workspace.Snapshot().Drawings[id]
	if !exists {
		return
	}
	label, color, width, palette := kit.NewEntry("optional", drawing.Label), string(drawing.Color), max(drawing.Width, 1), look.Palette()
	dashed, locked := kit.NewCheck("Dashed", nil), kit.NewCheck("Locked", nil)
	dashed.Checked, locked.Checked = drawing.Dashed, drawing.Locked
	entries := []*kit.Entry{label}
	rows := []fyne.CanvasObject{
		kit.Field("Label", label),
		kit.Field("Colour", ColorChoice(sh, &color, palette.Accent(), nil)),
		kit.Field("Width", kit.Row(10, kit.Choices([]string{"1", "2", "3", "4"}, width-1, func(i int) { width = i + 1 }), dashed, locked)),
	}
	for i, point := range drawing.Points {
		if drawing.Locked || drawing.Kind == charts.VerticalLine || drawing.Kind == charts.Path {
			break
		}
		name := "Price " + strconv.Itoa(i+1)
		if drawing.Kind == charts.Position {
			name = [...]string{"Entry", "Stop", "Target"}[i]
		} else if len(drawing.Points) == 1 {
			name = "Price"
		}
		entry := kit.NewEntry("", market.Number(point.Price).String())
		rows, entries = append(rows, kit.Field(name, entry)), append(entries, entry)
	}
	ShowForm(sh, charts.Title(drawing.Kind)+", drawn by "+drawing.Author(), "Apply", rows, entries, func(form *Form) {
		args := charts.EditDrawingArgs{ID: id, Label: &label.Text, Color: &color, Width: &width, Dashed: &dashed.Checked, Locked: &locked.Checked}
		points := slices.Clone(drawing.Points)
		for i, entry := range entries[1:] {
			price, err := strconv.ParseFloat(strings.TrimSpace(entry.Text), 64)
			if err != nil || market.Number(price).String() == "" {
				form.Finish(fmt.Errorf("%q is not a price; write it like %s", entry.Text, market.Number(instrument.Round(points[i].Price))))
				return
			}
			points[i].Price = price
		}
		if !slices.Equal(points, drawing.Points) {
			args.Points = charts.ArgsOf(points)
		}
		form.Run(sh.Workspace.Snapshot().Active, command.With("edit_drawing", args))
	})
}

type object struct {
	icon, name, author    string
	hidden, locked        bool
	hide, lock, chat, del func()
	edit                  func()
}

type objectRow struct {
	kit.Pressable
	icon                  *kit.Icon
	name, author          *kit.Text
	hide, lock, chat, del *kit.Button
}

func newObjectRow() fyne.CanvasObject {
	button := func(icon, tip string) *kit.Button { return kit.IconButton(icon, tip, 28, nil) }
	row := &objectRow{
		icon: kit.NewIcon("path", look.Muted, 18), name: kit.Label("").Shrinkable(), author: kit.Label("").In(look.Muted).Sized(12),
		hide: button("eye", "Hide"), lock: button("unlocked", "Lock"), chat: button("chat", "Add to chat"), del: button("trash", "Remove"),
	}
	row.Init(row, 5, kit.Pad(8, 2, kit.Row(6, row.icon, kit.Grow(row.name), row.author, row.hide, kit.AtLeast(28, 28, row.lock), row.chat, row.del)), nil)
	return row
}

func (row *objectRow) show(o object) {
	row.icon.Set(o.icon, look.Muted)
	row.name.In(map[bool]look.Tone{false: look.Text, true: look.Faint}[o.hidden]).Set(o.name)
	row.author.Set("by " + o.author)
	row.hide.SetIcon(map[bool]string{false: "eye", true: "hidden"}[o.hidden])
	row.lock.SetIcon(map[bool]string{false: "unlocked", true: "locked"}[o.locked])
	row.lock.SetActive(o.locked)
	row.del.SetEnabled(!o.locked)
	kit.Show(row.lock, o.lock != nil)
	row.OnTap, row.hide.OnTap, row.lock.OnTap, row.chat.OnTap, row.del.OnTap = o.edit, o.hide, o.lock, o.chat, o.del
	row.Relayout()
}

// Objects lists the active chart's indicators and drawings, with who added each.
func Objects(sh *shell.Shell, addToChat func(slot int, variable, arg string)) {
	var objects []object
	list := widget.NewList(func() int { return len(objects) }, newObjectRow, func(i int, row fyne.CanvasObject) { row.(*objectRow).show(objects[i]) })
	list.HideSeparators = true
	empty := kit.Centred(360, kit.Note("Nothing is on this chart yet. Add an indicator or a drawing, or ask the assistant to.").Aligned(fyne.TextAlignCenter))
	sheet := sh.Sheet("Objects on "+sh.Workspace.Snapshot().Chart().Symbol.Name(), 580, 460, kit.Layers(list, empty))
	var version uint64
	sheet.Light, sheet.OnClosed = true, sh.OnSync(func() {
		if workspace := sh.Workspace.Snapshot(); workspace.Version != version {
			version, objects = workspace.Version, objectsOf(sh, workspace, func(variable, arg string) func() {
				return func() {
					sheet.Close()
					addToChat(workspace.Active, variable, arg)
				}
			})
			kit.Show(empty, len(objects) == 0)
			list.Refresh()
		}
	})
}

func objectsOf(sh *shell.Shell, workspace *charts.Snapshot, toChat func(variable, arg string) func()) (objects []object) {
	for _, added := range workspace.Chart().OrderedIndicators() {
		objects = append(objects, object{
			icon: "indicator", name: added.Spec.Label(), author: charts.Drawing{Agent: added.Agent}.Author(), hidden: added.Hidden,
			hide: sh.Action("edit_indicator", charts.EditIndicatorArgs{ID: added.ID, Hidden: new(!added.Hidden)}),
			chat: toChat("indicator", added.Spec.String()), del: sh.Action("remove_indicator", shell.Args{"id": added.ID}),
			edit: func() { EditIndicator(sh, workspace.Active, added.ID) },
		})
	}
	var instrument market.Instrument
	if scene := sh.Scene(workspace.Active); scene != nil {
		instrument = scene.Series.Instrument
	}
	for _, drawing := range slices.Backward(workspace.DrawingsOn(workspace.Chart().Symbol)) {
		name := drawing.Name()
		if drawing.Kind == charts.HorizontalLine {
			name += " at " + market.Number(drawing.Points[0].Price).String()
		}
		objects = append(objects, object{
			icon: string(drawing.Kind), name: name, author: drawing.Author(), hidden: drawing.Hidden, locked: drawing.Locked,
			hide: sh.Action("edit_drawing", charts.EditDrawingArgs{ID: drawing.ID, Hidden: new(!drawing.Hidden)}),
			lock: sh.Action("edit_drawing", charts.EditDrawingArgs{ID: drawing.ID, Locked: new(!drawing.Locked)}),
			chat: toChat("drawing", drawing.ID), del: sh.Action("remove_drawing", shell.Args{"id": drawing.ID}),
			edit: func() { EditDrawing(sh, drawing.ID, instrument) },
		})
	}
	return objects
}
