package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"wick/agent/replay"
	"wick/app"
	"wick/internal/market"
	"wick/internal/market/pricefile"
)

type replayFlags struct {
	trial                 app.Trial
	sources               []string
	approved, log, asJSON bool
}

func (p *Program) replayCommand() *cobra.Command {
	var flags replayFlags
	setup := &flags.trial.Setup
	cmd := &cobra.Command{
		Use: "replay NAME", Short: "Run a cycle over past bars in a scratch account, and print its scorecard", Args: arguments(1, 1),
		Example: "  wick cycle replay level-watcher --from 2026-03-01 --to 2026-04-01 --blind\n  wick cycle replay level-watcher --recorded 1",
		RunE: func(cmd *cobra.Command, args []string) error {
			flags.trial.Cycle = args[0]
			return p.withDesk(func(desk *app.Desk) error { return p.replay(cmd.Context(), desk, flags) })
		},
	}
	moment := func(into *time.Time) func(string) error {
		return func(typed string) error {
			at, err := market.ParseTime(typed, time.UTC)
			*into = time.UnixMilli(at).UTC()
			return err
		}
	}
	cmd.Flags().Func("from", fmt.Sprintf("the start, in UTC (default %d bars before the end)", replay.DefaultBars), moment(&setup.From))
	cmd.Flags().Func("to", "the end, in UTC (default the newest close)", moment(&setup.To))
	cmd.Flags().StringArrayVar(&flags.sources, "source", nil, "a symbol or price file in place of the cycle's symbols; repeat it to join files")
	cmd.Flags().BoolVar(&setup.Blind, "blind", false, "hide the symbols and dates, and rescale the prices")
	cmd.Flags().StringVar(&setup.Rule.Entry, "entry", replay.DefaultRule.Entry, "when the plain rule buys")
	cmd.Flags().StringVar(&setup.Rule.Exit, "exit", replay.DefaultRule.Exit, "when it sells")
	cmd.Flags().Int64Var(&flags.trial.Recorded, "recorded", 0, "play the replay with this number again, with no model, and check that it is identical")
	cmd.Flags().BoolVar(&flags.approved, "yes", false, "accept the likely model cost")
	cmd.Flags().BoolVar(&flags.log, "log", false, "print the replay's log before the scorecard")
	cmd.Flags().BoolVar(&flags.asJSON, "json", false, "print the scorecard and the log as one JSON object")
	for _, fixed := range []string{"from", "to", "source", "blind", "entry", "exit"} {
		cmd.MarkFlagsMutuallyExclusive("recorded", fixed)
	}
	return cmd
}

func (p *Program) replay(ctx context.Context, desk *app.Desk, flags replayFlags) error {
	if len(flags.sources) > 0 {
		instrument, report, err := desk.ResolveSources(ctx, flags.sources, pricefile.Options{})
		if err != nil {
			return err
		}
		if flags.trial.Setup.Symbols = []string{string(instrument.Symbol)}; report != "" {
			p.say(report)
		}
	}
	card, err := app.ReplayCycle.Do(ctx, desk, p.caller(flags.approved), flags.trial)
	if err != nil {
		return err
	}
	if flags.trial.Recorded != 0 {
		p.say(fmt.Sprintf("Replay %d played identically, with no model: %s.", card.Number, card.Setup.Describe()))
	}
	if card.Note != "" {
		p.say(card.Note)
	}
	if flags.asJSON {
		encoded, err := json.Marshal(card)
		if err != nil {
			return err
		}
		return p.print(string(encoded))
	}
	for i := 0; flags.log && i < len(card.Log) && err == nil; i++ {
		err = p.print(logLine(card.Log[i]))
	}
	rows := [][]string{replay.ScoreHeadings}
	for _, line := range card.Lines {
		rows = append(rows, line.Cells())
	}
	return errors.Join(err, p.printRows(rows))
}
