package charts

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"wick/internal/command"
	"wick/internal/market"
	"wick/internal/spelling"
)

type (
	gridArgs struct {
		Charts int `json:"charts" jsonschema:"1, 2 or 4"`
	}
	linkArgs struct {
		Symbol    *bool `json:"symbol,omitempty"`
		Crosshair *bool `json:"crosshair,omitempty"`
	}
	nameArgs struct {
		Name string `json:"name"`
	}
)

func (w *Workspace) layoutCommands() []command.Command {
	return []command.Command{
		chartCommand(w, "set_grid", "Number of charts", command.Everyone, setGrid),
		chartCommand(w, "link_charts", "Link charts", command.Everyone, linkCharts),
		stateCommand(w, "save_layout", "Save layout", command.Everyone, func(d *draft, args nameArgs) error {
			name, err := newName(args.Name, d.Layouts)
			d.Layouts[name] = d.Layout.clone()
			d.summarise("Saved the layout “%s”", name)
			return err
		}),
		stateCommand(w, "load_layout", "Open layout", command.Everyone, func(d *draft, args nameArgs) error {
			name, err := findName("layout", args.Name, d.Layouts)
			d.Layout = d.Layouts[name].clone()
			d.summarise("Opened the layout “%s”", name)
			return err
		}),
		stateCommand(w, "delete_layout", "Delete layout", command.Everyone, func(d *draft, args nameArgs) error {
			name, err := findName("layout", args.Name, d.Layouts)
			delete(d.Layouts, name)
			d.summarise("Deleted the layout “%s”", name)
			return err
		}),
	}
}

func setGrid(d *draft, active *Chart, args gridArgs) error {
	if args.Charts != 1 && args.Charts != 2 && args.Charts != MaxCharts {
		return errors.New("a layout has 1, 2 or 4 charts")
	}
	// New charts open on the same symbol at other intervals, which is what a grid is mostly for.
	intervals := [MaxCharts]market.Interval{active.Interval, market.Day, market.Hours4, market.Minutes15}
	for slot := range args.Charts {
		if _, exists := d.Charts[slot]; exists {
			continue
		}
		if active.Symbol.Venue() == "file" {
			intervals[slot] = active.Interval
		}
		d.Charts[slot] = newChart(active.Symbol, intervals[slot])
	}
	d.Grid = args.Charts
	d.shareSymbol(active.Symbol)
	d.summarise("Switched to %s", map[int]string{1: "one chart", 2: "two charts", 4: "four charts"}[args.Charts])
	return nil
}

func linkCharts(d *draft, active *Chart, args linkArgs) error {
	assign(&d.LinkSymbol, args.Symbol)
	assign(&d.LinkCrosshair, args.Crosshair)
	d.shareSymbol(active.Symbol)
	d.summarise("Changed how charts are linked")
	return nil
}

func (d *draft) shareSymbol(symbol market.Symbol) {
	for slot := range d.Grid {
		if chart := d.Charts[slot]; d.LinkSymbol {
			chart.show(symbol, chart.Interval)
			d.Charts[slot] = chart
		}
	}
}

// findName returns the key that typed names, whatever its case.
func findName[T any](kind, typed string, among map[string]T) (string, error) {
	names := slices.Sorted(maps.Keys(among))
	for _, name := range names {
		if strings.EqualFold(name, strings.TrimSpace(typed)) {
			return name, nil
		}
	}
	if len(names) == 0 {
		return "", fmt.Errorf("no %s is saved; save one first", kind)
	}
	return "", spelling.Unknown(kind, typed, names)
}

// newName checks a name, and returns the existing one if only its case differs.
func newName[T any](typed string, among map[string]T) (string, error) {
	const maxName = 60
	name := strings.Join(strings.Fields(typed), " ")
	if name == "" || utf8.RuneCountInString(name) > maxName {
		return "", fmt.Errorf("a name has from 1 to %d characters", maxName)
	}
	if existing, err := findName("", name, among); err == nil {
		return existing, nil
	}
	return name, nil
}
