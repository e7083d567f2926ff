package settings

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"wick/app"
	"wick/tools"
	"wick/tools/outside"
	"wick/views/dialogs"
	"wick/views/kit"
	"wick/views/look"
	"wick/views/shell"
)

// following returns a page that is built again whenever the outside tools change. While it shows, their files are checked each second.
func (s *sheet) following(build func(*outside.Catalogue) []fyne.CanvasObject) (page *kit.Scroll, rebuild func()) {
	sh, rows := s.shell, kit.Column(9)
	scroll := kit.Scrolled(kit.Margins(0, 0, 10, 0, rows))
	var shown *outside.Catalogue
	var checked time.Time
	var stop func()
	rebuild = func() {
		shown = sh.Outside.Catalogue()
		rows.Objects = build(shown)
		kit.Rescroll(scroll)
	}
	stop = sh.OnSync(func() {
		if stop != nil && (s.Closed() || s.page.Objects[0] != scroll) {
			stop()
			return
		}
		if sh.Outside.Catalogue() != shown {
			rebuild()
		}
		if time.Since(checked) > time.Second {
			checked = time.Now()
			sh.Try("", func(context.Context) error { sh.Outside.Refresh(); return nil })
		}
	})
	return scroll, rebuild
}

func (s *sheet) toolsPage() fyne.CanvasObject {
	var page fyne.CanvasObject
	var rebuild func()
	page, rebuild = s.following(func(catalogue *outside.Catalogue) []fyne.CanvasObject {
		rows := []fyne.CanvasObject{kit.Note("Allowed tools run at once; those that change the chart can be undone. Ask shows the call and waits for you.")}
		add := func(list []tools.Tool) {
			for _, tool := range list {
				rows = append(rows, s.toolRow(tool, func() { rebuild() }))
			}
		}
		for _, source := range catalogue.Sources {
			rows = append(append(rows, heading(source.Name)), standing(source)...)
			add(source.Tools)
		}
		rows = append(rows, heading("Built in"))
		add(s.shell.Tools.Tools)
		return rows
	})
	return page
}

// standing says that a source is starting, or what is wrong with it.
func standing(source outside.Source) (rows []fyne.CanvasObject) {
	if source.Starting {
		return []fyne.CanvasObject{kit.Note("Starting…")}
	}
	for _, problem := range source.Problems {
		rows = append(rows, kit.Note(problem).In(look.Bad))
	}
	return rows
}

func (s *sheet) toolRow(tool tools.Tool, rebuild func()) fyne.CanvasObject {
	labels, permissions := []string{"Allow", "Ask", "Off"}, []tools.Permission{tools.Allow, tools.Ask, tools.Off}
	chosen := slices.Index(permissions, s.shell.Tools.Permission(tool))
	if tool.Warning() != "" {
		labels[0], permissions[0] = "Trust", tools.Trusted
	} else if tool.Kind == tools.Write { // no setting lets an order through unasked
		labels, permissions, chosen = labels[1:], permissions[1:], chosen-1
	}
	choice := kit.Choices(labels, chosen, func(i int) {
		save := func(done func()) {
			s.change(func(settings *app.Settings) { settings.Tools[tool.Key()] = permissions[i] }, done)
		}
		if permissions[i] != tools.Trusted {
			save(nil)
			return
		}
		rebuild() // so that it does not look trusted before it is
		dialogs.Confirm(s.shell, "Trust "+tool.Name+"?", tool.Warning()+
			" Once trusted, it runs without asking whenever a chat, a cycle or an MCP client calls it, even after its code changes.", "Trust it", func() { save(rebuild) })
	})
	about := kit.Column(0,
		kit.Row(8, kit.Label(tool.Name), kit.Grow(kit.Label(string(tool.Kind)+" · "+cmp.Or(tool.Source, "Wick")).In(look.Muted).Sized(12).Shrinkable())),
		kit.Label(strings.Join(strings.Fields(tool.Description), " ")).In(look.Muted).Sized(12).Shrinkable())
	if failure := s.shell.Tools.LastError(tool); failure != "" {
		about.Add(kit.Note("Last error: " + failure).In(look.Bad))
	}
	row := kit.Row(10, kit.Grow(about))
	if !tool.UsesAccount || tool.Kind != tools.Write { // an order is tried on the ticket
		row.Add(kit.NewButton(kit.Filled, "Try", func() { s.try(tool, rebuild) }))
		row.Add(kit.Divider())
	}
	row.Add(choice)
	return row
}

// try runs a tool on typed arguments. Pressing Run is the approval, so any warning is in sight.
func (s *sheet) try(tool tools.Tool, onClosed func()) {
	sh, arguments, result := s.shell, kit.NewTextArea("The arguments, as JSON", 3), kit.Layers()
	var blanks []string
	for _, field := range tool.Schema.Fields() {
		if field.Required {
			blanks = append(blanks, fmt.Sprintf("%q: %s", field.Name, cmp.Or(map[string]string{"string": `""`, "array": "[]", "object": "{}"}[field.Type], "null")))
		}
	}
	arguments.SetText("{" + strings.Join(blanks, ", ") + "}")
	status, warning := kit.Note(""), kit.Label(tool.Warning()).In(look.Bad).Wrapping()
	kit.Show(warning, tool.Warning() != "")
	var form *kit.Sheet
	var running *shell.Task
	var run *kit.Button
	show := func(button, text string, tone look.Tone, content ...fyne.CanvasObject) {
		run.SetLabel(button)
		status.In(tone).Set(text)
		result.Objects = content
		form.Relayout()
	}
	run = kit.NewButton(kit.Primary, "Run", func() {
		if running.Running() {
			running.Stop()
			show("Run", "Stopped. It may have acted already.", look.Muted)
			return
		}
		typed, env := arguments.Text, sh.ToolEnv()
		env.Approve = func(context.Context, tools.Tool, string) bool { return true }
		show("Stop", "Running…", look.Muted)
		running = shell.Go(sh, "", func(ctx context.Context) (string, error) {
			only := *sh.Tools // this very tool, even if another has taken its name meanwhile
			only.Tools, only.Outside = append([]tools.Tool{tool}, only.Tools...), nil
			outcome := only.Call(ctx, env, tool.Name, typed)
			return outcome.JSON, outcome.Err
		}, func(value string, err error) {
			if err != nil {
				show("Run", err.Error(), look.Bad)
			} else {
				show("Run", "Done.", look.Good, dialogs.Excerpt(sh, "Result of "+tool.Name, value))
			}
		})
	})
	form = sh.Sheet("Try "+tool.Name, 580, 480, kit.Column(9,
		warning, kit.Note("Arguments: "+cmp.Or(tool.Schema.Usage(), "none")), arguments, kit.Row(10, kit.Grow(status), run), kit.Grow(result)))
	form.OnClosed = func() {
		running.Stop()
		onClosed()
	}
	sh.Canvas().Focus(arguments)
}
