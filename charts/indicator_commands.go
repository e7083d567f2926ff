package charts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"wick/internal/analysis/indicator"
	"wick/internal/command"
	"wick/internal/scope"
)

// Limits of indicators and their panes.
const (
	MaxIndicators    = 40
	UsualPaneHeight  = 0.26
	minPane, maxPane = 0.05, 8
)

type (
	// AddIndicatorArgs are the arguments of add_indicator.
	AddIndicatorArgs struct {
		Indicator string `json:"indicator" jsonschema:"such as ema(21), sma(50), bb(20,2), rsi(14), macd(12,26,9)"`
		Color     string `json:"color,omitempty"`
	}
	// EditIndicatorArgs are the arguments of edit_indicator.
	EditIndicatorArgs struct {
		ID        string   `json:"id" jsonschema:"its id, or what it is, such as ema(21)"`
		Indicator string   `json:"indicator,omitempty" jsonschema:"what it should be, such as ema(50)"`
		Colors    []string `json:"colors,omitempty" jsonschema:"one per output"`
		Hidden    *bool    `json:"hidden,omitempty"`
	}
	// PaneArgs are the arguments of resize_panes.
	PaneArgs struct {
		Heights map[string]float64 `json:"heights" jsonschema:"by indicator, as a share of the price pane"`
	}
	indicatorArgs struct {
		ID string `json:"id" jsonschema:"its id, or what it is, such as ema(21)"`
	}
	moveArgs struct {
		indicatorArgs
		Direction string `json:"direction" enum:"up down"`
	}
)

func (w *Workspace) indicatorCommands() []command.Command {
	return []command.Command{
		command.New("add_indicator", "Add indicator", command.Everyone, w.addIndicator),
		chartCommand(w, "edit_indicator", "Edit indicator", command.Everyone, editIndicator),
		chartCommand(w, "remove_indicator", "Remove indicator", command.Everyone, func(d *draft, chart *Chart, args indicatorArgs) error {
			added, err := chart.FindIndicator(args.ID)
			if err == nil {
				delete(chart.Indicators, added.ID)
				d.summarise("Removed %s", added.Spec.Label())
			}
			return err
		}),
		chartCommand(w, "clear_indicators", "Remove all indicators", command.Everyone, func(d *draft, chart *Chart, _ struct{}) error {
			clear(chart.Indicators)
			d.summarise("Removed all indicators")
			return nil
		}),
		chartCommand(w, "move_pane", "Move pane", command.Everyone, movePane),
		chartCommand(w, "resize_panes", "Resize panes", command.Everyone, resizePanes),
	}
}

// FindIndicator returns the indicator with an id or a spec, or the only one with a name.
func (c Chart) FindIndicator(typed string) (Indicator, error) {
	if added, found := c.Indicators[strings.TrimSpace(typed)]; found {
		return added, nil
	}
	spec, err := indicator.Parse(typed)
	var present []string
	var sameName []Indicator
	for _, added := range c.OrderedIndicators() {
		if err == nil && added.Spec == spec && strings.ContainsAny(typed, "0123456789") {
			return added, nil
		}
		if err == nil && added.Spec.Definition() == spec.Definition() && !strings.ContainsAny(typed, "0123456789") {
			sameName = append(sameName, added)
		}
		present = append(present, added.ID+" "+added.Spec.String())
	}
	switch {
	case len(sameName) == 1:
		return sameName[0], nil
	case len(present) == 0:
		return Indicator{}, errors.New("the chart has no indicators; add one first")
	}
	return Indicator{}, fmt.Errorf("%.40q does not name one indicator on the chart, which has: %s", typed, strings.Join(present, ", "))
}

func (w *Workspace) addIndicator(_ context.Context, sc *scope.Scope, args AddIndicatorArgs) (command.Result, error) {
	spec, err := indicator.Parse(args.Indicator)
	color, colorErr := ParseColor(args.Color)
	if err = cmp.Or(err, colorErr); err != nil {
		return command.Result{}, err
	}
	return w.editChart(sc, func(d *draft, chart *Chart) error {
		added := Indicator{Spec: spec, Agent: sc.Agent}
		for _, other := range chart.OrderedIndicators() {
			if other.Spec == spec {
				other.Hidden = false
				chart.Indicators[other.ID] = other
				d.result.Object = other.ID
				d.summarise("%s is already on the chart", spec.Label())
				return nil
			}
			added.Order = other.Order + 1
		}
		if len(chart.Indicators) == MaxIndicators {
			return fmt.Errorf("a chart holds at most %d indicators; remove one first", MaxIndicators)
		}
		added.ID, added.Hue = d.newID("i"), chart.hueFor(spec)
		if color != "" {
			added.Colors = []Color{color}
		}
		chart.Indicators[added.ID] = added
		d.summarise("Drew %s", spec.Label())
		return nil
	})
}

// hueFor gives a line in the price pane the least used colour. An indicator in its own pane keeps its usual ones.
func (c Chart) hueFor(spec indicator.Spec) int {
	var uses [IndicatorHues]int
	for _, other := range c.Indicators {
		if !spec.Definition().OwnPane && !other.Spec.Definition().OwnPane {
			uses[other.Hue%IndicatorHues]++
		}
	}
	return slices.Index(uses[:], slices.Min(uses[:]))
}

func editIndicator(d *draft, chart *Chart, args EditIndicatorArgs) error {
	added, err := chart.FindIndicator(args.ID)
	if err != nil {
		return err
	}
	if args.Indicator != "" {
		if added.Spec, err = indicator.Parse(args.Indicator); err != nil {
			return err
		}
	}
	if args.Colors != nil {
		added.Colors = make([]Color, len(args.Colors))
		for i := range args.Colors {
			if err := setColor(&added.Colors[i], &args.Colors[i]); err != nil {
				return err
			}
		}
	}
	assign(&added.Hidden, args.Hidden)
	chart.Indicators[added.ID], d.result.Object = added, added.ID
	d.summarise("Changed %s", added.Spec.Label())
	return nil
}

// assign sets target where an optional argument was given.
func assign[T any](target, given *T) {
	if given != nil {
		*target = *given
	}
}

func movePane(d *draft, chart *Chart, args moveArgs) error {
	added, err := chart.FindIndicator(args.ID)
	if err != nil {
		return err
	}
	panes := slices.DeleteFunc(chart.OrderedIndicators(), func(other Indicator) bool { return !other.Spec.Definition().OwnPane })
	from := slices.IndexFunc(panes, func(other Indicator) bool { return other.ID == added.ID })
	to := from + 1
	if args.Direction == "up" {
		to = from - 1
	}
	if from < 0 || to < 0 || to >= len(panes) {
		return fmt.Errorf("%s has no pane that can move %s", added.Spec.Label(), args.Direction)
	}
	neighbour := panes[to]
	added.Order, neighbour.Order = neighbour.Order, added.Order
	chart.Indicators[added.ID], chart.Indicators[neighbour.ID] = added, neighbour
	d.summarise("Moved %s %s", added.Spec.Label(), args.Direction)
	return nil
}

func resizePanes(d *draft, chart *Chart, args PaneArgs) error {
	for id, height := range args.Heights {
		added, err := chart.FindIndicator(id)
		if err != nil {
			return err
		}
		added.Height = min(max(height, minPane), maxPane)
		chart.Indicators[added.ID] = added
	}
	d.summarise("Resized the panes")
	return nil
}
