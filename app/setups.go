package app

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"wick/charts"
	"wick/internal/analysis/finding"
	"wick/internal/command"
	"wick/internal/market"
	"wick/internal/scope"
	"wick/internal/trading"
)

// SetupArgs turn a signal or a position box into an order, sized by risk.
type SetupArgs struct {
	ID   string `json:"id,omitempty" jsonschema:"the newest on the chart if empty"`
	Risk string `json:"risk,omitempty" jsonschema:"a percentage of equity, or dollars; 0.5% if empty"`
}

const usualRisk = "0.5%"

// setupCommands join the chart to the accounts. Each raises a card, and places nothing itself.
func (d *Desk) setupCommands() []command.Command {
	return []command.Command{
		d.setupCommand("execute_signal", "Execute a signal", d.signalOrder),
		d.setupCommand("execute_drawing", "Execute a position box", d.drawingOrder),
	}
}

func (d *Desk) setupCommand(id, label string, orderOf func(context.Context, *scope.Scope, string) (trading.OrderArgs, error)) command.Command {
	return command.New(id, label, command.Trader, func(ctx context.Context, sc *scope.Scope, args SetupArgs) (command.Result, error) {
		order, err := orderOf(ctx, sc, args.ID)
		if err != nil {
			return command.Result{}, err
		}
		order.Risk = cmp.Or(args.Risk, usualRisk)
		card, err := d.Trading.Propose(ctx, sc, order)
		return trading.Asking(card), err
	})
}

func bracket(symbol market.Symbol, stop, target float64) trading.OrderArgs {
	order := trading.OrderArgs{Symbol: string(symbol), Side: "buy", StopLoss: market.Number(stop).String(), TakeProfit: market.Number(target).String()}
	if target < stop {
		order.Side = "sell"
	}
	return order
}

// signalOrder enters at market, since a signal's entry is a close that has passed.
func (d *Desk) signalOrder(ctx context.Context, sc *scope.Scope, id string) (trading.OrderArgs, error) {
	series, err := charts.LoadAnalysed(ctx, sc)
	if err != nil {
		return trading.OrderArgs{}, err
	}
	var found finding.Finding
	if id != "" {
		found, err = charts.FindingByID(series, id)
	} else if newest := charts.Signals(series, 1); len(newest) > 0 {
		found = newest[0]
	} else {
		err = fmt.Errorf("no signal was found in the last %d bars; try another interval", series.Len())
	}
	if err != nil {
		return trading.OrderArgs{}, err
	}
	if math.IsNaN(found.Stop + found.Target) {
		return trading.OrderArgs{}, fmt.Errorf("%s has no stop and target; choose a signal, or use the ticket", found.Label)
	}
	for i := series.Index(found.KnownAt) + 1; i < series.Len(); i++ {
		if bar := series.At(i); bar.Low <= min(found.Stop, found.Target) || bar.High >= max(found.Stop, found.Target) {
			return trading.OrderArgs{}, fmt.Errorf("the signal %q is over: the price has since reached its stop or target; wait for a new one", found.Label)
		}
	}
	return bracket(series.Instrument.Symbol, found.Stop, found.Target), nil
}

func (d *Desk) drawingOrder(ctx context.Context, sc *scope.Scope, id string) (trading.OrderArgs, error) {
	workspace := d.Workspace.Snapshot()
	box, _ := workspace.FindDrawing(id) // a missing one has no kind
	for _, drawing := range workspace.DrawingsOn(sc.Symbol) {
		if id == "" && drawing.Kind == charts.Position {
			box = drawing
		}
	}
	if box.Kind != charts.Position {
		return trading.OrderArgs{}, fmt.Errorf("there is no such position box on %s; draw one, or give its id", sc.Symbol.Name())
	}
	return d.Trading.EnterAt(ctx, bracket(box.Symbol, box.Points[1].Price, box.Points[2].Price), market.Number(box.Points[0].Price).String())
}
