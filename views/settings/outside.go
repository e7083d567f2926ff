package settings

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"fyne.io/fyne/v2"

	"wick/app"
	"wick/internal/secrets"
	"wick/tools/outside"
	"wick/views/dialogs"
	"wick/views/kit"
	"wick/views/look"
	"wick/views/shell"
)

// outsidePage sets up where the trader's own tools come from.
func (s *sheet) outsidePage() fyne.CanvasObject {
	sh, interpreter := s.shell, s.interpreterRows()
	// Kept across rebuilds, so that a key being typed is not lost.
	keys := map[string]fyne.CanvasObject{}
	sourceRows := func(source outside.Source, more ...fyne.CanvasObject) []fyne.CanvasObject {
		server := sh.Settings().Servers[source.Name]
		detail := strings.TrimSpace(fmt.Sprintf("Tools: %d   %s%s %s", len(source.Tools), server.URL, server.Command, strings.Join(server.Args, " ")))
		title := []fyne.CanvasObject{kit.Label(source.Name), kit.Grow(kit.Label(detail).In(look.Muted).Sized(12).Shrinkable())}
		rows := append([]fyne.CanvasObject{kit.Rule(), kit.Row(10, append(title, more...)...)}, standing(source)...)
		for _, name := range source.Secrets {
			if keys[source.Name+name] == nil {
				field := s.newKeyField(name)
				field.changed = s.reload
				keys[source.Name+name] = kit.Column(3, kit.Note(name), field.row("Secret"))
			}
			rows = append(rows, keys[source.Name+name])
		}
		return rows
	}
	var page *kit.Scroll
	var rebuild func()
	addServer := func() {
		s.addServer(func() { // the servers come last, so one that cannot start would say so out of sight
			rebuild()
			page.ScrollToBottom()
		})
	}
	page, rebuild = s.following(func(catalogue *outside.Catalogue) []fyne.CanvasObject {
		var files, servers []fyne.CanvasObject
		for _, problem := range catalogue.Problems {
			files = append(files, kit.Note(problem).In(look.Bad))
		}
		for _, source := range catalogue.Sources {
			if source.Python {
				files = append(files, sourceRows(source)...)
			} else {
				servers = append(servers, sourceRows(source, kit.NewButton(kit.Filled, "Remove", func() { s.removeServer(source.Name) }))...)
			}
		}
		if files == nil {
			files = append(files, kit.Note("There is no tool file yet."))
		}
		if servers == nil {
			servers = append(servers, kit.Note("There is no server yet. Agents get the tools of those that you add."))
		}
		return []fyne.CanvasObject{
			kit.Row(8, kit.Grow(heading("Python tools")), kit.NewButton(kit.Filled, "Copy folder path", s.copyToolsFolder), kit.NewButton(kit.Filled, "Restart all", s.reload)),
			kit.Note("Each public async def in a .py file in " + sh.ToolsFolder() + " is a tool. Files reload when you change them."),
			interpreter, kit.Column(7, files...),
			kit.Margins(0, 10, 0, 0, kit.Row(8, kit.Grow(heading("MCP servers")), kit.NewButton(kit.Filled, "Add a server", addServer))), kit.Column(7, servers...),
		}
	})
	return page
}

func (s *sheet) reload() {
	s.shell.Try("", func(context.Context) error { s.shell.Outside.Reload(); return nil })
}

func (s *sheet) copyToolsFolder() {
	fyne.CurrentApp().Clipboard().SetContent(s.shell.ToolsFolder())
	s.work("", func(context.Context) (string, error) { return "Copied.", os.MkdirAll(s.shell.ToolsFolder(), 0o700) }, nil)
}

func (s *sheet) interpreterRows() fyne.CanvasObject {
	sh := s.shell
	python := kit.NewEntry(outside.DefaultPython()+", or the path of another", sh.Settings().Python)
	save := func() {
		path := strings.Trim(python.Text, `" `) // Windows copies a path with its quotes
		s.change(func(settings *app.Settings) { settings.Python = path }, nil)
	}
	python.OnSubmitted = func(string) { save() }
	create := kit.NewButton(kit.Filled, "Make an environment", func() {
		s.work("Making the environment…", func(ctx context.Context) (string, error) {
			return "The environment is ready, and your tools use it.", sh.MakePython(ctx, func(step string) {
				sh.Do(func() {
					if ctx.Err() == nil && s.status.Set(step) {
						s.Relayout()
					}
				})
			})
		}, func(error) { python.SetText(cmp.Or(sh.Settings().Python, python.Text)) })
	})
	return kit.Column(9, kit.Field("Interpreter", kit.Row(8, kit.Grow(python), kit.NewButton(kit.Filled, "Save", save))),
		kit.Field("", kit.Row(10, create, kit.Grow(kit.Note("Downloads "+strings.Join(outside.Packages, ", ")+" into the data folder.")))))
}

func (s *sheet) addServer(onAdded func()) {
	sh, name := s.shell, kit.NewEntry("Not needed if the JSON has one", "")
	text := kit.NewTextArea("A command, an https:// address, or {\"mcpServers\": …}", 7)
	var form *dialogs.Form
	var adding *shell.Task
	var keep *kit.Button
	add := func(inMemory bool) {
		adding.Stop()
		typedName, typed := name.Text, text.Text
		adding = shell.Go(sh, "Adding the server…", func(ctx context.Context) (string, error) { return sh.AddServers(ctx, typedName, typed, inMemory) },
			func(report string, err error) {
				kit.Show(keep, errors.Is(err, secrets.ErrUnavailable))
				if form.Finish(err); err == nil {
					s.report(report, nil)
					onAdded()
				}
			})
	}
	keep = kit.Hidden(kit.NewButton(kit.Filled, "Keep its secrets for this run", func() { add(true) }))
	form = dialogs.ShowForm(sh, "Add an MCP server", "Add", []fyne.CanvasObject{
		kit.Field("Name", name), text,
		kit.Note("A command runs on this computer with your rights, so add only what you trust. Values that look like secrets are moved to the keyring."), kit.Row(0, keep),
	}, []*kit.Entry{name}, func(*dialogs.Form) { add(false) })
	form.OnClosed = func() { adding.Stop() }
}

func (s *sheet) removeServer(name string) {
	dialogs.Confirm(s.shell, "Remove "+name+"?", "Its tools, their permissions and the secrets saved with it are removed too.", "Remove", func() {
		s.work("Removing…", func(ctx context.Context) (string, error) {
			return "Removed " + name + ".", s.shell.RemoveServer(ctx, name)
		}, nil)
	})
}
