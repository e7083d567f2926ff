package dialogs

import (
	"fyne.io/fyne/v2"

	"wick/charts"
	"wick/charts/raster"
	"wick/internal/analysis/indicator"
	"wick/internal/command"
	"wick/internal/market"
	"wick/views/kit"
	"wick/views/look"
	"wick/views/shell"
)

// Indicators finds an indicator and adds it. Typing a whole one, such as "ema 21", offers just that first.
func Indicators(sh *shell.Shell) {
	picker := kit.ShowPicker(sh.Canvas(), "Add an indicator", "A name, or a whole one such as ema 21")
	add := func(spec string) func() {
		return func() {
			picker.Close()
			sh.Run("add_indicator", charts.AddIndicatorArgs{Indicator: spec})
		}
	}
	var all []kit.Option
	for _, definition := range indicator.All() {
		option := kit.Option{Title: definition.Short, Detail: definition.Title, Aside: map[bool]string{true: "Pane"}[definition.OwnPane], Choose: add(definition.Name)}
		if scene := sh.Scene(sh.Workspace.Snapshot().Active); len(definition.Params) > 0 && definition.Params[0].Kind == indicator.Time && scene != nil && scene.Series.Len() > 0 {
			first, end := scene.Chart.View.Visible(&scene.Series) // anchored at the left of the view
			option.Choose = add(definition.Name + "(" + market.Stamp(scene.Series.TimeAt(min(first, end-1))) + ")")
		}
		all = append(all, option)
	}
	picker.Query.OnChanged = func(query string) {
		options, status := kit.Filter(all, query), ""
		if spec, err := indicator.Parse(query); err == nil {
			options = append([]kit.Option{{Icon: "plus", Title: spec.Label(), Detail: spec.Definition().Title, Choose: add(spec.String())}}, options...)
		} else if len(options) == 0 {
			status = kit.Sentence(err.Error())
		}
		picker.Offer(options, status)
	}
	picker.Query.OnChanged("")
}

// EditIndicator opens an indicator's settings, made from its parameters and outputs.
func EditIndicator(sh *shell.Shell, slot int, id string) {
	workspace := sh.Workspace.Snapshot()
	added, exists := workspace.Charts[slot].Indicators[id]
	if !exists {
		return
	}
	definition, args := added.Spec.Definition(), added.Spec.Args()
	var rows []fyne.CanvasObject
	var entries []*kit.Entry
	for i, param := range definition.Params {
		if param.Kind == indicator.Choice {
			choice := kit.NewSelect(param.Choices, func(chosen string) { args[i] = chosen })
			choice.Selected = args[i]
			rows = append(rows, kit.Field(param.Label, kit.Framed(choice)))
			continue
		}
		entry := kit.NewEntry(param.Default, args[i])
		entry.OnChanged = func(text string) { args[i] = text }
		rows, entries = append(rows, kit.Field(param.Label, entry)), append(entries, entry)
	}
	palette, plain := look.Palette().With(workspace.Colors), added
	plain.Colors = nil
	colors := make([]string, max(len(definition.Outputs), 1))
	for i := range colors {
		label := "Colour"
		if len(colors) > 1 {
			label = charts.Title(definition.Outputs[i].Name)
		}
		if i < len(added.Colors) {
			colors[i] = string(added.Colors[i])
		}
		rows = append(rows, kit.Field(label, ColorChoice(sh, &colors[i], palette.Output(&plain, i), nil)))
	}
	ShowForm(sh, definition.Title, "Apply", rows, entries, func(form *Form) {
		spec, err := definition.With(args...)
		if err != nil {
			form.Finish(err)
			return
		}
		form.Run(slot, command.With("edit_indicator", charts.EditIndicatorArgs{ID: id, Indicator: spec.String(), Colors: colors}))
	})
}

// ColorChoice is a row of swatches that sets a colour: the default, one of the choices (or else the named colours), or any other. OnChange may be nil.
func ColorChoice(sh *shell.Shell, color *string, standard raster.Color, onChange func(), choices ...charts.Color) fyne.CanvasObject {
	row, palette := kit.Row(1), look.Palette()
	var swatches []*kit.Pressable
	if choices == nil {
		choices = charts.ColorNames
	}
	names := append([]charts.Color{""}, choices...)
	var other *kit.Button
	mark := func() {
		custom := true
		for i, swatch := range swatches {
			chosen := string(names[i]) == *color
			swatch.SetTones(look.None, map[bool]look.Tone{true: look.Text}[chosen])
			custom = custom && !chosen
		}
		other.SetActive(custom)
	}
	choose := func(chosen string) {
		*color = chosen
		if mark(); onChange != nil {
			onChange()
		}
	}
	for i, name := range names {
		patch := kit.NewSurface(look.None, look.Outline, 4)
		patch.Exact = palette.Resolve(name, standard).NRGBA()
		swatches = append(swatches, kit.NewPressable(6, kit.Pad(3, 3, kit.AtLeast(17, 17, patch)), func() { choose(string(name)) }))
		if row.Objects = append(row.Objects, swatches[i]); i == 0 {
			row.Objects = append(row.Objects, kit.Divider())
		}
	}
	other = kit.NewButton(kit.Inline, "Other…", func() {
		entry := kit.NewEntry("#rrggbb", *color)
		ShowForm(sh, "Colour", "OK", []fyne.CanvasObject{entry}, []*kit.Entry{entry}, func(form *Form) {
			parsed, err := charts.ParseColor(entry.Text)
			if form.Finish(err); err == nil {
				choose(string(parsed))
			}
		})
	})
	row.Objects = append(row.Objects, other)
	mark()
	return row
}
