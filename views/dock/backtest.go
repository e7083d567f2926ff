package dock

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"

	"fyne.io/fyne/v2"

	"wick/charts/paint"
	"wick/internal/market"
	"wick/internal/trading/backtest"
	"wick/views/kit"
	"wick/views/look"
	"wick/views/orders"
	"wick/views/shell"
)

// The views of a result.
const (
	equityView = iota
	drawdownView
	tradesView
	sweepView
)

// tester is the Backtest tab. Its result is the shell's, which the chart shows too.
type tester struct {
	*Dock
	setup   backtestSetup
	running *shell.Task
	runs    int
	ended   *atomic.Int64
	failure string
	curves  backtest.Curves
	view    int

	content, views, summary *fyne.Container
	status, empty           *kit.Text
	stop, again             *kit.Button
	figures                 []*kit.Text
	plot                    *kit.Plot
	trades, sweep           *kit.Table
}

func (d *Dock) backtestPage() page {
	t := &tester{Dock: d, setup: firstBacktest, status: kit.Label("").In(look.Muted).Sized(12).Shrinkable(), empty: kit.Note("").Aligned(fyne.TextAlignCenter), plot: kit.NewPlot()}
	t.trades = kit.NewTable(0, kit.Heading{Title: "Bought", Share: 1.5}, numeric("At", 1), kit.Heading{Title: "Sold", Share: 1.5}, numeric("At", 1), kit.Heading{Title: "By", Share: 0.6}, numeric("Size", 1.3), numeric("Profit", 1))
	t.sweep = kit.NewTable(0, kit.Heading{Title: "Values", Share: 2}, numeric("Return", 1), numeric("Drawdown", 1), numeric("Trades", 0.7), numeric("Held out", 1), numeric("Drawdown", 1), numeric("Trades", 0.7))
	columns := []*fyne.Container{kit.Column(2), kit.Column(2)}
	lines := backtest.Figures{}.Lines()
	for i, line := range lines {
		value, column := kit.Label("").Sized(12).Shrinkable().Aligned(fyne.TextAlignTrailing), columns[2*i/len(lines)]
		t.figures, column.Objects = append(t.figures, value), append(column.Objects, kit.Row(4, kit.Label(line.Name).In(look.Muted).Sized(12), kit.Grow(value)))
	}
	t.summary = kit.Across(kit.Bounded(180, 0, kit.Pad(12, 2, columns[0])), kit.Bounded(170, 0, kit.Margins(0, 2, 10, 2, columns[1])), kit.Grow(t.plot))
	t.views = kit.Choices([]string{"Equity", "Drawdown", "Trades", "Sweep"}, 0, func(view int) {
		t.view = view
		t.show()
	})
	t.again = kit.NewButton(kit.Inline, "Run again", func() { t.start(t.setup, nil) })
	t.stop = kit.NewButton(kit.Inline, "", func() {
		if t.running == nil {
			t.Backtest, t.failure = nil, ""
		}
		t.running.Stop()
		t.show()
		t.Sync()
	})
	bar := kit.Row(6, t.views, kit.Grow(t.status), t.stop, t.again, kit.NewButton(kit.Inline, "Set up…", t.ask))
	t.content = kit.Column(0, kit.Pad(8, 2, bar), kit.Grow(kit.Bounded(0, 0, t.summary, t.trades.Content, t.sweep.Content, kit.Centred(520, t.empty))))
	d.setUpBacktest = func() { t.recall(t.ask) }
	t.recall(func() {})
	t.show()
	return page{t.content, func() {
		if t.running != nil && !t.running.Running() { // it was cancelled
			t.running = nil
			t.show()
		} else if t.running != nil && t.runs > 1 && t.status.Set(fmt.Sprintf("Run %d of %d…", t.ended.Load(), t.runs)) {
			kit.Relayout(bar)
		}
	}}
}

type tested struct {
	*backtest.Result
	curves backtest.Curves
}

// start tests a setup on the active chart's series. Accepted, which may be nil, is told whether the setup could be read.
func (t *tester) start(setup backtestSetup, accepted func(error)) {
	sc := t.Scope()
	shell.Go(t.Shell, "Reading the rules…", setup.check, func(test checkedSetup, err error) {
		if accepted != nil {
			accepted(err)
		} else {
			t.Fail(err)
		}
		if err != nil {
			return
		}
		t.running.Stop()
		ended := new(atomic.Int64)
		t.setup, t.runs, t.ended, t.failure = setup, test.Runs(), ended, ""
		t.Remember(backtestDocument, setup)
		t.running = shell.Go(t.Shell, "Backtesting…", func(ctx context.Context) (tested, error) {
			result, err := test.RunOn(ctx, sc, "", "", test.bars, func() { ended.Add(1) })
			if err != nil {
				return tested{}, err
			}
			return tested{result, result.Curves(2000)}, nil
		}, func(done tested, err error) {
			if t.running, t.Backtest, t.curves = nil, done.Result, done.curves; err != nil {
				t.failure = kit.Sentence(err.Error())
			} else if done.Sweep != nil {
				t.views.Objects[sweepView].(*kit.Button).OnTap()
			}
			t.show()
		})
		t.show()
	})
}

func (t *tester) show() {
	result, status, message := t.Backtest, "", "Press Set up to test entry and exit rules on this chart's past bars."
	if result != nil {
		t.fill(result)
		status = fmt.Sprintf("%s · %d bars of %s", result.Series.Instrument.Symbol.Name(), len(result.Equity), result.Series.Interval)
		if result.Series.Instrument.Symbol.Simulated() {
			status += " · simulated"
		}
		if result.Sweep != nil {
			status = result.Sweep.Rows[0].Values + " · " + status
		}
	}
	if t.stop.SetLabel("Clear"); t.running != nil {
		status, message = "Running…", "Loading the bars and testing…"
		t.stop.SetLabel("Cancel")
	}
	t.status.Set(status)
	t.empty.In(map[bool]look.Tone{true: look.Muted, false: look.Bad}[t.failure == ""]).Set(cmp.Or(t.failure, message))
	traded := result != nil && len(result.Trades) > 0
	if result != nil && !traded {
		t.empty.Set(result.Notes[len(result.Notes)-1])
	}
	for object, visible := range map[fyne.CanvasObject]bool{
		t.views: result != nil, t.empty: result == nil || !traded && t.view != sweepView, t.stop: result != nil || t.running != nil, t.again: result != nil && t.running == nil,
		t.summary: traded && t.view <= drawdownView, t.trades.Content: traded && t.view == tradesView, t.sweep.Content: result != nil && t.view == sweepView,
	} {
		kit.Show(object, visible)
	}
	kit.Relayout(t.content)
}

func (t *tester) fill(result *backtest.Result) {
	for i, line := range result.Lines() {
		t.figures[i].Set(line.Value)
	}
	if c := t.curves; t.view == drawdownView {
		t.plot.Set(paint.Curve{Name: "Drawdown, %", Color: "red", Times: c.Times, Values: c.Drawdown})
	} else {
		t.plot.Set(paint.Curve{Name: "Holding", Color: "blue", Times: c.Times, Values: c.Holding}, paint.Curve{Name: "The rules", Color: "amber", Times: c.Times, Values: c.Equity})
	}
	note := ""
	if result.Sweep == nil && len(result.Notes) > 0 {
		note = result.Notes[0]
	}
	t.trades.Set(len(result.Trades), func(i int) kit.Line { return t.tradeLine(result, result.Trades[len(result.Trades)-1-i]) }, note)
	if result.Sweep == nil {
		t.sweep.Set(0, nil, "To try many values, write a name in a rule, as in sma(fast), and set up a sweep such as fast=5:30:5.")
		return
	}
	rows := result.Sweep.Rows
	t.sweep.Set(len(rows), func(i int) (line kit.Line) {
		for _, text := range rows[i].Cells() {
			line.Cells = append(line.Cells, kit.Cell{Text: text})
		}
		line.Cells[4].Tone = map[bool]look.Tone{true: look.Good, false: look.Bad}[rows[i].HeldOut.Return >= 0]
		return line
	}, fmt.Sprintf("Ranked on the bars before %s. Holding made %s on the held-out ones.", market.Stamp(result.Sweep.Split)[:10], backtest.Percent(rows[0].HeldOut.Holding)))
}

func (t *tester) tradeLine(result *backtest.Result, trade backtest.Trade) kit.Line {
	instrument := result.Series.Instrument
	cells := []kit.Cell{{Text: t.when(trade.Entry.At)}, {Text: instrument.Format(trade.Entry.Price.InexactFloat64())}, {Text: "Still open", Tone: look.Muted}, {}, {}, {Text: trade.Entry.Quantity.String()}, {}}
	if exit := trade.Exit; exit != nil {
		cells[2], cells[3], cells[4], cells[6] = kit.Cell{Text: t.when(exit.At)}, kit.Cell{Text: instrument.Format(exit.Price.InexactFloat64())}, kit.Cell{Text: trade.Reason()}, orders.Profit(exit.Profit)
	}
	return kit.Line{Cells: cells, Open: func() {
		if chart := t.Workspace.Snapshot().Chart(); chart.Symbol != instrument.Symbol || chart.Interval != result.Series.Interval {
			t.Run("set_symbol", shell.Args{"symbol": instrument.Symbol, "interval": result.Series.Interval})
		}
		t.Run("go_to_date", shell.Args{"date": market.Stamp(trade.Entry.At.UnixMilli())})
	}}
}
