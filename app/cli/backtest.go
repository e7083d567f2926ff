package cli

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"sync/atomic"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"wick/app"
	"wick/charts/readout"
	"wick/internal/excerpt"
	"wick/internal/market"
	"wick/internal/trading/backtest"
)

func (p *Program) backtestCommand() *cobra.Command {
	var s selection
	var args backtest.Args
	var sweeps []string
	var asJSON bool
	cmd := &cobra.Command{
		Use: "backtest SOURCE --entry RULE --exit RULE", Short: "Test entry and exit rules on past bars", Args: arguments(1, maxFiles),
		Example: "  wick backtest demo:ALPHA --entry 'crossover(sma(10), sma(20))' --exit 'crossunder(sma(10), sma(20))'\n" +
			"  wick backtest demo:ALPHA --entry 'crossover(close, ema(n))' --exit 'close < ema(n)' --sweep n=10:100:10",
		RunE: func(cmd *cobra.Command, sources []string) error {
			args.Sweep = strings.Join(sweeps, " ")
			test, err := args.Check()
			if err != nil {
				return err
			}
			return p.withDesk(func(desk *app.Desk) error {
				s.needs = func(count int, interval market.Interval) int { return test.Bars(count, interval, desk.Now()) }
				series, err := p.load(cmd, desk, &s, sources, backtest.DefaultBars, wholeFile)
				if err != nil {
					return err
				}
				var ended atomic.Int64
				result, err := test.Run(cmd.Context(), series, s.last, func() {
					if count := ended.Add(1); count%250 == 0 {
						p.say(fmt.Sprintf("%d of %d runs", count, test.Runs()))
					}
				})
				if err != nil {
					return err
				}
				if !asJSON {
					return p.printBacktest(result)
				}
				return json.NewEncoder(p.Out).Encode(struct {
					readout.Header
					backtest.Report
				}{readout.HeaderOf(series), result.Report(math.MaxInt32, backtest.MaxRuns)})
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&args.Entry, "entry", "", "the rule that buys at the next open")
	flags.StringVar(&args.Exit, "exit", "", "the rule that sells at the next open")
	flags.StringVar(&args.Cash, "cash", backtest.DefaultCash, "the starting cash")
	flags.StringVar(&args.Fee, "fee", backtest.DefaultFee, "charged on each fill")
	flags.StringVar(&args.Slippage, "slippage", backtest.DefaultSlippage, "worsens market and stop fills")
	flags.StringVar(&args.Stop, "stop", "", "a stop this far below the signal's close, such as 3%")
	flags.StringVar(&args.Target, "target", "", "a target this far above the signal's close, such as 6%")
	flags.StringVar(&args.Step, "step", "", "the unit of quantity (default: the symbol's, or 1 for a file)")
	flags.StringArrayVar(&sweeps, "sweep", nil, "values for a name in the rules, or for stop or target: fast=5:30:5 or slow=50,100; may be repeated")
	flags.StringVar(&args.HoldOut, "hold-out", backtest.DefaultHoldOut, "the share of bars, at the end, that a sweep does not choose on")
	flags.BoolVar(&asJSON, "json", false, "print the figures and every trade as one JSON object")
	s.addRangeFlags(cmd, fmt.Sprint(backtest.DefaultBars, ", or all of a file"))
	return cmd
}

func (p *Program) printBacktest(result *backtest.Result) error {
	const variantsShown = 10
	report := result.Report(0, variantsShown)
	table := tabwriter.NewWriter(p.Out, 0, 0, 2, ' ', 0)
	row := func(cells ...string) { _, _ = fmt.Fprintln(table, excerpt.Printable(strings.Join(cells, "\t"))) } // Flush reports a failure to write
	row(fmt.Sprintf("%s, %d bars of %s from %s to %s", result.Series.Instrument.Symbol, report.Bars, result.Series.Interval, report.From, report.To))
	for _, line := range result.Lines() {
		row(line.Name, line.Value)
	}
	if sweep := report.Sweep; sweep != nil {
		row(fmt.Sprintf("\nThe best of %d runs. Bars from %s were held out; holding made %s on those.", sweep.Runs, sweep.HeldOutFrom, backtest.Percent(sweep.Best[0].HeldOut.Holding)))
		row("Values", "Return", "Drawdown", "Trades", "Held-out return", "Drawdown", "Trades")
		for _, variant := range sweep.Best {
			row(variant.Cells()...)
		}
	}
	err := table.Flush()
	for _, note := range result.Notes {
		p.say(note)
	}
	return err
}
