package indicator

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the table of indicators in the manual")

func manualTable() string {
	var table strings.Builder
	table.WriteString("| Indicator | Spec, with defaults | Outputs | Drawn |\n|---|---|---|---|\n")
	for _, d := range All() {
		var outputs []string
		for _, output := range d.Outputs {
			outputs = append(outputs, output.Name)
		}
		if d.Profile {
			outputs = []string{"rows, point of control, value area"}
		}
		place := "on prices"
		if d.OwnPane {
			place = "in a pane"
		}
		fmt.Fprintf(&table, "| %s | `%s` | %s | %s |\n", d.Title, d.Usage(), strings.Join(outputs, ", "), place)
	}
	return table.String()
}

func TestManualListsEveryIndicator(t *testing.T) {
	const path, begin, end = "../../../docs/indicators.md", "<!-- table -->\n", "<!-- end of table -->"
	manual, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, _ := strings.Cut(strings.ReplaceAll(string(manual), "\r\n", "\n"), begin)
	table, after, found := strings.Cut(rest, end)
	switch {
	case !found:
		t.Fatal("the manual has lost the comments around its table")
	case *update:
		if err := os.WriteFile(path, []byte(before+begin+manualTable()+end+after), 0o644); err != nil {
			t.Fatal(err)
		}
	case table != manualTable():
		t.Error("the manual is out of date; run: go test ./internal/analysis/indicator -run Manual -update")
	}
}
