package views_test

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"wick/internal/command"
	"wick/views/look"
	"wick/views/viewtest"
)

var update = flag.Bool("update", false, "rewrite docs/reference.md")

type page struct{ strings.Builder }

func (p *page) table(title, note string, columns ...string) {
	fmt.Fprintf(&p.Builder, "\n## %s\n\n%s\n\n| %s |\n|%s\n", title, note, strings.Join(columns, " | "), strings.Repeat("---|", len(columns)))
}

func (p *page) row(cells ...string) {
	for i := range cells {
		cells[i] = strings.ReplaceAll(cells[i], "|", ", ")
	}
	fmt.Fprintf(&p.Builder, "| %s |\n", strings.Join(cells, " | "))
}

func (p *page) settings(prefix string, value reflect.Value) {
	for field, setting := range value.Fields() {
		name := prefix + field.Tag.Get("toml")
		switch doc := field.Tag.Get("doc"); {
		case !field.IsExported():
		case doc == "" && setting.Kind() == reflect.Struct:
			p.settings(name+".", setting)
		case setting.Kind() == reflect.Map:
			p.row("`"+name+"`", "", doc)
		default:
			p.row("`"+name+"`", fmt.Sprint(setting), doc)
		}
	}
}

func TestTheReferenceIsCurrent(t *testing.T) {
	ui := viewtest.Open(t)
	var p page
	p.WriteString("# Reference\n\nThis page is made from Wick's own registries. A question mark marks an optional argument.\n")
	p.table("Commands", "In the chat: `/add_indicator ema(21)`, `/edit_drawing d3 color=red`, or the arguments as a JSON object.", "Command", "Does", "Arguments", "Agents may")
	for _, c := range ui.Commands.List(false) {
		p.row("`/"+c.ID+"`", c.Label, c.Schema.Usage(), map[bool]string{true: "yes"}[c.Audience == command.Everyone])
	}
	p.table("Tools", "Read tools run at once, chart tools can be undone, and write tools wait for approval.", "Tool", "Kind", "Does", "Arguments")
	for _, tool := range ui.Tools.Tools {
		p.row("`"+tool.Name+"`", string(tool.Kind), tool.Description, tool.Schema.Usage())
	}
	p.table("Variables", "A context variable puts a short value in the text and its content in a chip.", "Variable", "Gives", "Argument", "Context")
	for _, variable := range ui.Assistant.Variables.All() {
		p.row("`#"+variable.Name+"`", variable.Description, variable.Argument, map[bool]string{true: "yes"}[variable.Context])
		if !look.HasIcon(variable.Icon) {
			t.Errorf("#%s has the unknown icon %q", variable.Name, variable.Icon)
		}
	}
	p.table("Settings", "They are in `settings.toml` in the data folder, and are read at start.", "Setting", "Default", "Meaning")
	p.settings("", reflect.ValueOf(*ui.Settings()))

	const path = "../docs/reference.md"
	if *update {
		ui.Check(os.WriteFile(path, []byte(p.String()), 0o644))
	}
	saved, err := os.ReadFile(path)
	if diff := cmp.Diff(strings.ReplaceAll(string(saved), "\r", ""), p.String()); err != nil || diff != "" {
		t.Errorf("run this test with -update (%v):\n%s", err, diff)
	}
}
