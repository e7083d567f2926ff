package charts

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"wick/internal/command"
	"wick/internal/market"
	"wick/internal/scope"
)

const maxCompared = 5

type (
	// SymbolArgs are the arguments of set_symbol.
	SymbolArgs struct {
		Symbol   string `json:"symbol" jsonschema:"such as BTC/USDT or AAPL"`
		Interval string `json:"interval,omitempty"`
	}
	intervalArgs struct {
		Interval string `json:"interval" jsonschema:"1s 1m 5m 15m 30m 1h 4h 1d 1w or 1M"`
	}
	typeArgs struct {
		Type Type `json:"type" enum:"candles hollow_candles bars heikin_ashi line area"`
	}
	scaleArgs struct {
		Scale Scale `json:"scale" enum:"linear log percent"`
	}
	compareArgs struct {
		Symbol string `json:"symbol" jsonschema:"such as ETH/USDT or SPY"`
	}
	uncompareArgs struct {
		Symbol string `json:"symbol,omitempty" jsonschema:"all if omitted"`
	}
	colorArgs struct {
		Preset     string  `json:"preset,omitempty" enum:"standard color_blind"`
		Up         *string `json:"up,omitempty" jsonschema:"a name or #rrggbb"`
		Down       *string `json:"down,omitempty"`
		Background *string `json:"background,omitempty"`
	}
)

func (w *Workspace) chartCommands() []command.Command {
	return []command.Command{
		command.New("set_symbol", "Change symbol", command.Everyone, w.setSymbol),
		command.New("set_interval", "Change interval", command.Everyone, w.setInterval),
		chartCommand(w, "set_chart_type", "Chart type", command.Everyone, func(d *draft, chart *Chart, args typeArgs) error {
			chart.Type = args.Type
			d.summarise("Switched to %s", Title(args.Type))
			return nil
		}),
		command.New("set_scale", "Price scale", command.Everyone, w.setScale),
		command.New("compare", "Compare with a symbol", command.Everyone, w.compare),
		chartCommand(w, "remove_comparison", "Remove comparison", command.Everyone, removeComparison),
		stateCommand(w, "set_colors", "Chart colours", command.Everyone, setColors),
	}
}

func (w *Workspace) setSymbol(ctx context.Context, sc *scope.Scope, args SymbolArgs) (command.Result, error) {
	instrument, err := sc.Instrument(ctx, args.Symbol)
	if err != nil {
		return command.Result{}, err
	}
	fallback := sc.Interval
	if instrument.Symbol.Venue() == "file" && instrument.Symbol != sc.Symbol {
		fallback = instrument.Intervals[0]
	}
	interval, err := scope.IntervalFor(instrument, args.Interval, fallback)
	if err != nil {
		return command.Result{}, err
	}
	result, err := w.edit(func(d *draft) error {
		for slot := range d.Grid {
			chart := d.Charts[slot]
			if slot == sc.Chart {
				chart.show(instrument.Symbol, interval)
			} else if d.LinkSymbol {
				own, _ := scope.IntervalFor(instrument, "", chart.Interval)
				chart.show(instrument.Symbol, own)
			}
			d.Charts[slot] = chart
		}
		d.summarise("Opened %s %s", instrument.Symbol.Name(), interval)
		return nil
	})
	if err == nil {
		sc.Symbol, sc.Interval = instrument.Symbol, interval
	}
	return result, err
}

func (w *Workspace) setInterval(ctx context.Context, sc *scope.Scope, args intervalArgs) (command.Result, error) {
	if _, err := market.ParseInterval(args.Interval); err != nil {
		return command.Result{}, err
	}
	result, err := w.setSymbol(ctx, sc, SymbolArgs{Interval: args.Interval})
	result.Summary = fmt.Sprintf("Switched to %s", sc.Interval)
	return result, err
}

// show starts other bars at their newest, keeping the zoom within what loads at once.
func (c *Chart) show(symbol market.Symbol, interval market.Interval) {
	if c.Symbol != symbol || c.Interval != interval {
		c.Symbol, c.Interval, c.View = symbol, interval, Latest(min(c.View.Bars, 800))
		c.Compared = slices.DeleteFunc(slices.Clone(c.Compared), func(other market.Symbol) bool { return other == symbol })
	}
}

// Redirect shows another symbol on a chart whose own could not be loaded. It records no undo step.
func (w *Workspace) Redirect(slot int, failed, symbol market.Symbol, interval market.Interval) {
	_, _ = w.editChart(&scope.Scope{Chart: slot}, func(_ *draft, chart *Chart) error { // a closed chart needs no redirect
		if chart.Symbol == failed {
			chart.show(symbol, interval)
		}
		return nil
	})
}

// RedirectWatched puts a stand-in in a symbol's place in the open watchlist. Like Redirect, it is no undo step.
func (w *Workspace) RedirectWatched(failed, symbol market.Symbol) {
	_, _ = w.edit(func(d *draft) error { // it cannot fail
		list := d.Watchlists[d.Watchlist]
		if i := slices.Index(list, failed); i >= 0 && !slices.Contains(list, symbol) {
			d.Watchlists[d.Watchlist] = slices.Replace(slices.Clone(list), i, i+1, symbol)
		}
		return nil
	})
}

func (w *Workspace) setScale(_ context.Context, sc *scope.Scope, args scaleArgs) (command.Result, error) {
	return w.editChart(sc, func(d *draft, chart *Chart) error {
		chart.Scale, chart.View.Low, chart.View.High = args.Scale, 0, 0
		d.summarise("Switched to the %s scale", args.Scale)
		return nil
	})
}

func (w *Workspace) compare(ctx context.Context, sc *scope.Scope, args compareArgs) (command.Result, error) {
	instrument, err := sc.Instrument(ctx, args.Symbol)
	if err != nil {
		return command.Result{}, err
	}
	return w.editChart(sc, func(d *draft, chart *Chart) error {
		switch {
		case instrument.Symbol == chart.Symbol:
			return fmt.Errorf("the chart already shows %s; name another symbol", chart.Symbol.Name())
		case slices.Contains(chart.Compared, instrument.Symbol):
		case len(chart.Compared) == maxCompared:
			return fmt.Errorf("a chart compares at most %d symbols; remove one first", maxCompared)
		default:
			if _, err := scope.IntervalFor(instrument, string(chart.Interval), ""); err != nil {
				return err
			}
			chart.Compared = append(slices.Clip(chart.Compared), instrument.Symbol)
		}
		d.summarise("Compared with %s", instrument.Symbol.Name())
		return nil
	})
}

// named reports whether typed is a symbol, with or without its venue.
func named(symbol market.Symbol, typed string) bool {
	typed = strings.TrimSpace(typed)
	return strings.EqualFold(string(symbol), typed) || strings.EqualFold(symbol.Name(), typed)
}

func removeComparison(d *draft, chart *Chart, args uncompareArgs) error {
	kept := slices.DeleteFunc(slices.Clone(chart.Compared), func(symbol market.Symbol) bool {
		return args.Symbol == "" || named(symbol, args.Symbol)
	})
	if len(kept) == len(chart.Compared) {
		return fmt.Errorf("there is no such comparison; the chart compares %v", chart.Compared)
	}
	chart.Compared = kept
	d.summarise("Removed the comparison")
	return nil
}

func setColors(d *draft, args colorArgs) error {
	switch args.Preset {
	case "standard":
		d.Colors = Colors{}
	case "color_blind":
		d.Colors = ColorBlind
	}
	d.summarise("Changed the chart colours")
	for target, typed := range map[*Color]*string{&d.Colors.Up: args.Up, &d.Colors.Down: args.Down, &d.Colors.Background: args.Background} {
		if err := setColor(target, typed); err != nil {
			return err
		}
	}
	return nil
}

func setColor(target *Color, typed *string) (err error) {
	if typed != nil {
		*target, err = ParseColor(*typed)
	}
	return err
}
