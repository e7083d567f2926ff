package cli

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"wick/app"
	"wick/charts/readout"
	"wick/internal/analysis/indicator"
	"wick/internal/market"
	"wick/internal/market/feed"
	"wick/internal/market/pricefile"
	"wick/internal/scope"
)

// selection is the bars and indicators that bars and render work on.
type selection struct {
	interval   string
	last       int
	indicators []string
	files      pricefile.Options
	specs      []indicator.Spec
	// needs, if set, returns the bars to load for a count, in place of the indicators' needs.
	needs func(count int, interval market.Interval) int
}

func (s *selection) addFlags(cmd *cobra.Command, usual string) {
	cmd.Flags().StringArrayVar(&s.indicators, "indicator", nil, "an indicator, such as 'ema(21)'; may be repeated")
	s.addRangeFlags(cmd, usual)
}

func (s *selection) addRangeFlags(cmd *cobra.Command, usual string) {
	cmd.Flags().StringVar(&s.interval, "interval", "", intervalHelp+" (default 1h, or a file's own)")
	cmd.Flags().IntVar(&s.last, "last", 0, "how many of the newest bars (default "+usual+")")
	addFileFlags(cmd, &s.files)
}

// load returns the selected bars, after enough history to settle the indicators. A last of 0 becomes usual, or for a file usualInFile.
func (p *Program) load(cmd *cobra.Command, desk *app.Desk, s *selection, sources []string, usual, usualInFile int) (*market.Series, error) {
	if cmd.Flags().Changed("last") && (s.last < 1 || s.last > feed.MaxBars) {
		return nil, fmt.Errorf("--last runs from 1 to %d", feed.MaxBars)
	}
	for _, typed := range s.indicators {
		spec, err := indicator.Parse(typed)
		if err != nil {
			return nil, err
		}
		s.specs = append(s.specs, spec)
	}
	instrument, report, err := desk.ResolveSources(cmd.Context(), sources, s.files)
	if err != nil {
		return nil, err
	}
	if report != "" {
		p.say(fmt.Sprintf("%s\nKept as %s.", report, instrument.Symbol))
	}
	fallback, isFile := market.Hour, instrument.Symbol.Venue() == pricefile.Venue
	if isFile {
		fallback, usual = instrument.Intervals[0], usualInFile
	}
	if s.last == 0 {
		s.last = usual
	}
	interval, err := scope.IntervalFor(instrument, s.interval, fallback)
	if err != nil {
		return nil, err
	}
	count := min(readout.BarsFor(s.last, interval, desk.Now().UnixMilli(), s.specs...), feed.MaxBars)
	if isFile {
		count = wholeFile
	} else if s.needs != nil {
		count = min(s.needs(s.last, interval), feed.MaxBars)
	}
	series, err := desk.Feed.History(cmd.Context(), instrument, interval, count)
	switch age := desk.Now().Sub(series.AsOf); {
	case err == nil && series.Len() == 0:
		err = fmt.Errorf("%s has no %s bars for %s; try another interval", instrument.Source, interval, instrument.Symbol.Name())
	case err == nil && isFile && series.Len() == wholeFile:
		p.say(fmt.Sprintf("A series holds at most %d bars, so any older ones are left out.", wholeFile))
	case err == nil && !isFile && age > time.Minute:
		p.say(fmt.Sprintf("These bars are %s old.", market.Age(age)))
	}
	if err == nil && instrument.Symbol.Simulated() {
		p.say("These prices are simulated.")
	}
	return &series, err
}

const wholeFile = feed.MaxBars

func (p *Program) barsCommand() *cobra.Command {
	var s selection
	var follow bool
	cmd := &cobra.Command{
		Use: "bars SOURCE", Short: "Print bars and indicators as CSV", Args: arguments(1, maxFiles),
		Example: "  wick bars demo:ALPHA --interval 1d --last 30 --indicator 'rsi(14)'",
		RunE: func(cmd *cobra.Command, sources []string) error {
			return p.withDesk(func(desk *app.Desk) error {
				series, err := p.load(cmd, desk, &s, sources, 500, wholeFile)
				if err != nil {
					return err
				}
				for _, spec := range s.specs {
					if spec.Definition().Profile {
						return fmt.Errorf("%s has no value per bar; use wick render, or the calculate_indicator tool", spec.Label())
					}
				}
				out, from := readout.NewCSV(untilInterrupted{cmd.Context(), p.Out}, s.specs), max(0, series.Len()-s.last)
				if !follow || series.Instrument.Symbol.Venue() == pricefile.Venue {
					return out.Write(series, from, series.Len())
				}
				// The bar that is still forming is printed when it closes.
				if err := out.Write(series, from, series.Closed); err != nil {
					return err
				}
				return p.follow(cmd.Context(), desk, out, series)
			})
		},
	}
	s.addFlags(cmd, "500, or all of a file")
	cmd.Flags().BoolVar(&follow, "follow", false, "then print each bar as it closes, until interrupted")
	return cmd
}

// untilInterrupted lets an interrupt end the printing of millions of rows.
type untilInterrupted struct {
	ctx context.Context
	out io.Writer
}

func (w untilInterrupted) Write(text []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.out.Write(text)
}

func (p *Program) follow(ctx context.Context, desk *app.Desk, out *readout.CSV, history *market.Series) error {
	printed := history.TimeAt(0) - 1
	if history.Closed > 0 {
		printed = history.TimeAt(history.Closed - 1)
	}
	// New bars join the history that was printed, so that running totals such as OBV carry on from it.
	var bars market.Bars
	for i := range history.Closed {
		bars.Append(history.At(i))
	}
	epoch := market.NewEpoch()
	watch := desk.Feed.Watch(history.Instrument.Symbol, history.Interval)
	defer watch.Close()
	for state := market.Live; ; {
		select {
		case <-ctx.Done():
			return nil // an interrupt is how following ends
		case <-watch.Changed():
		}
		series, status := watch.Snapshot()
		if status.State != state && status.State != market.Loading {
			if state = status.State; status.Err != nil {
				p.say(fmt.Sprintf("%s: %v", state, status.Err))
			} else {
				p.say(state.String())
			}
		}
		switch next := series.Index(printed) + 1; {
		case series.Len() == 0 || status.State == market.Loading || status.State == market.Offline: // cached bars may yet be restated
		case next == 0 && !status.Complete: // more bars were missed than the watch holds
			watch.LoadOlder()
		case next < series.Closed:
			from := bars.Len()
			for i := next; i < series.Closed; i++ {
				bars.Append(series.At(i))
			}
			joined := market.NewSeries(series.Instrument, series.Interval, bars, series.AsOf)
			joined.Epoch = epoch // it only grows, so indicators advance instead of starting again
			if err := out.Write(&joined, from, joined.Len()); err != nil && ctx.Err() == nil {
				return err
			}
			printed = series.TimeAt(series.Closed - 1)
		}
	}
}
