package dialogs

import (
	"encoding/json"
	"strings"

	"fyne.io/fyne/v2"

	"wick/charts"
	"wick/internal/command"
	"wick/internal/schema"
	"wick/views/kit"
	"wick/views/shell"
)

// AskAndRun runs a command, after a form made from its arguments if it has any.
func AskAndRun(sh *shell.Shell, id string) {
	found, err := sh.Commands.Find(id, false)
	if err != nil {
		sh.Fail(err)
		return
	}
	fields := found.Schema.Fields()
	if len(fields) == 0 {
		sh.Run(id, nil)
		return
	}
	var rows []fyne.CanvasObject
	var entries []*kit.Entry
	readers := map[string]func() any{}
	for _, field := range fields {
		control, entry, read := controlFor(field)
		if rows, readers[field.Name] = append(rows, kit.Field(charts.Title(field.Name), control)), read; entry != nil {
			entries = append(entries, entry)
		}
	}
	ShowForm(sh, found.Label, "OK", rows, entries, func(form *Form) {
		args := shell.Args{}
		for name, read := range readers {
			if value := read(); value != "" {
				args[name] = value
			}
		}
		form.Run(sh.Workspace.Snapshot().Active, command.With(id, args))
	})
}

func controlFor(field schema.Field) (fyne.CanvasObject, *kit.Entry, func() any) {
	if field.Type == "boolean" {
		field.Choices = []string{"on", "off"}
	}
	if len(field.Choices) > 0 {
		choice := kit.NewSelect(field.Choices, nil)
		choice.PlaceHolder = " "
		return kit.Framed(choice), nil, func() any { return choice.Selected }
	}
	if !field.Required && field.Description == "" {
		field.Description = "optional"
	}
	entry := kit.NewEntry(field.Description, "")
	return entry, entry, func() any {
		if structured := field.Type == "array" || field.Type == "object"; structured && json.Valid([]byte(entry.Text)) {
			return json.RawMessage(entry.Text)
		}
		return strings.TrimSpace(entry.Text)
	}
}

// Palette finds any command. Special replaces the form of commands that have a better way to ask, and keys gives their shortcuts.
func Palette(sh *shell.Shell, special map[string]func(), keys map[string]string, more ...kit.Option) {
	var options []kit.Option
	for _, found := range sh.Commands.List(false) {
		option := kit.Option{Title: found.Label, Detail: "/" + found.ID, Aside: keys[found.ID], Choose: special[found.ID]}
		fields := found.Schema.Fields()
		if len(fields) == 1 && len(fields[0].Choices) > 0 {
			for _, choice := range fields[0].Choices {
				option.Title, option.Choose = found.Label+": "+charts.Title(choice), sh.Action(found.ID, shell.Args{fields[0].Name: choice})
				options = append(options, option)
			}
			continue
		}
		if len(fields) > 0 {
			option.Title += "…"
		}
		if option.Choose == nil {
			option.Choose = func() { AskAndRun(sh, found.ID) }
		}
		options = append(options, option)
	}
	kit.ShowPicker(sh.Canvas(), "Commands", "Type a command").Among(append(options, more...))
}
