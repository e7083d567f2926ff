package cli

import (
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"wick/agent/cycle"
	"wick/app"
)

func (p *Program) cycleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "cycle", Short: "List, run and replay the agents that work unattended", Args: cobra.ArbitraryArgs,
		Long: "A cycle is a file in the data folder's cycles/ that says which agent is asked what, when, and within which limits.",
		RunE: func(*cobra.Command, []string) error {
			return errors.New("usage: wick cycle list | once NAME | replay NAME | run | example NAME")
		},
	}
	cmd.AddCommand(
		&cobra.Command{Use: "list", Short: "List the cycles and how they stand", Args: arguments(0, 0), RunE: p.listCycles},
		p.onceCommand(), p.replayCommand(),
		&cobra.Command{Use: "run", Short: "Run the cycles with no window, printing their log, until interrupted", Args: arguments(0, 0), RunE: p.runCycles},
		&cobra.Command{Use: "example NAME", Short: "Copy morning-brief, level-watcher or weekly-rebalance into cycles/", Args: arguments(1, 1), RunE: p.copyExample},
	)
	return cmd
}

// printRows prints cells in columns.
func (p *Program) printRows(rows [][]string) error {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		_, _ = fmt.Fprintln(table, strings.Join(row, "\t")) // it writes to memory
	}
	return errors.Join(table.Flush(), p.print(strings.TrimSuffix(text.String(), "\n")))
}

func (p *Program) listCycles(cmd *cobra.Command, _ []string) error {
	return p.withDesk(func(desk *app.Desk) error {
		lines, err := app.ListCycles.Do(cmd.Context(), desk, p.caller(false), struct{}{})
		if err != nil {
			return err
		}
		if len(lines) == 0 {
			p.say(fmt.Sprintf("There are no cycles in %s. To start from an example: wick cycle example level-watcher", desk.CycleFolder()))
			return nil
		}
		rows := [][]string{{"NAME", "WAKES ON", "SPENT TODAY", "STATE"}}
		for _, line := range lines {
			rows = append(rows, []string{line.Name, line.Wakes, line.Spent, line.State})
		}
		return p.printRows(rows)
	})
}

func (p *Program) onceCommand() *cobra.Command {
	var approved bool
	cmd := &cobra.Command{
		Use: "once NAME", Short: "Run a cycle now, and print its answer", Args: arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var receipt *cycle.Receipt
			err := p.withDesk(func(desk *app.Desk) (err error) {
				receipt, err = app.RunCycleOnce.Do(cmd.Context(), desk, p.caller(approved), args[0])
				return err
			})
			switch {
			case err != nil:
				return err
			case cmd.Context().Err() != nil:
				return cmd.Context().Err()
			case receipt.Ended == cycle.Failure:
				return errors.New(receipt.Outcome)
			case receipt.Ended == cycle.Skip:
				return p.print("Skipped: " + receipt.Outcome)
			}
			return p.print(receipt.Outcome)
		},
	}
	cmd.Flags().BoolVar(&approved, "yes", false, "approve this run's orders; it lifts no limit and never covers real money")
	return cmd
}

func (p *Program) runCycles(cmd *cobra.Command, _ []string) error {
	return p.withDesk(func(desk *app.Desk) error {
		return desk.RunCycles(cmd.Context(), p.say, func(entry cycle.Entry) {
			_ = p.print(logLine(entry)) // the log is in the database too, so a closed pipe stops nothing
		})
	})
}

func logLine(entry cycle.Entry) string {
	return fmt.Sprintf("%s %s #%d %s", entry.At.UTC().Format(time.RFC3339), entry.Cycle, entry.Run, entry.Line())
}

func (p *Program) copyExample(_ *cobra.Command, args []string) error {
	example, err := cycle.Find(cycle.Examples(), args[0])
	if err != nil {
		return err
	}
	return p.withDesk(func(desk *app.Desk) error {
		if err := desk.CycleFolder().Save(example, true); err != nil {
			return err
		}
		return p.print(desk.CycleFolder().Path(example.Name))
	})
}
