// Package cli is Wick's command line. Results go to standard output, and everything else to standard error.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"wick/app"
	"wick/internal/excerpt"
	"wick/internal/market"
	"wick/internal/market/pricefile"
)

// Launch is what the window is asked to open.
type Launch = app.Launch

// Program is the command line, with what it needs from outside.
type Program struct {
	Version string
	// Window opens the desk and runs the window until it closes.
	Window      func(context.Context, app.Options, Launch) error
	In          io.Reader
	Out, Errors io.Writer

	options app.Options
}

// Cobra would otherwise refuse to be started from Windows Explorer.
func init() { cobra.MousetrapHelpText = "" }

// Run carries out a command line and returns its exit status.
func (p *Program) Run(ctx context.Context, args []string) int {
	slog.SetDefault(slog.New(slog.DiscardHandler)) // until the desk opens its log file
	root := p.windowCommand()
	root.PersistentFlags().BoolVar(&p.options.Offline, "offline", false, "refuse every connection except to this computer")
	root.AddCommand(p.askCommand(), p.toolCommand(), p.barsCommand(), p.renderCommand(), p.backtestCommand(), p.keyCommand(), p.mcpCommand())
	root.AddCommand(p.doctorCommand(), p.cycleCommand())
	root.AddCommand(p.backupCommands()...)
	p.addCompletions(root)
	root.SetArgs(args)
	root.SetIn(p.In)
	root.SetOut(p.Out)
	root.SetErr(p.Errors)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	err := root.ExecuteContext(ctx)
	switch failure := besidesInterrupt(err); {
	case failure != nil:
		p.say("wick: " + strings.Join(strings.Fields(failure.Error()), " "))
		return 1
	case err != nil:
		p.say("wick: interrupted")
		return 130
	}
	return 0
}

// besidesInterrupt returns what else went wrong, such as a save that failed on the way out.
func besidesInterrupt(err error) error {
	if !errors.Is(err, context.Canceled) {
		return err
	}
	var others []error
	if joined, is := err.(interface{ Unwrap() []error }); is {
		for _, part := range joined.Unwrap() {
			others = append(others, besidesInterrupt(part))
		}
	}
	return errors.Join(others...)
}

func (p *Program) say(message string) {
	_, _ = fmt.Fprintln(p.Errors, excerpt.Printable(message)) // there is nowhere left to report a failure
}

func (p *Program) print(result string) error {
	_, err := fmt.Fprintln(p.Out, excerpt.Printable(result))
	return err
}

// terminal returns standard input if a person is typing on it.
func (p *Program) terminal() (*os.File, bool) {
	file, isFile := p.In.(*os.File)
	return file, isFile && term.IsTerminal(int(file.Fd()))
}

func (p *Program) withDesk(use func(*app.Desk) error) error {
	desk, err := app.Open(p.options)
	if err != nil {
		return err
	}
	err = use(desk)
	return errors.Join(err, desk.Close())
}

// arguments checks the number of arguments, and shows the usage line if it is wrong.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("usage: %s (quote an argument that has spaces)", cmd.UseLine())
		}
		return nil
	}
}

const maxFiles = 1000

func addFileFlags(cmd *cobra.Command, options *pricefile.Options) {
	for _, flag := range pricefile.Flags() {
		cmd.Flags().Func(flag.Name, flag.Usage, func(value string) error { return flag.Set(options, value) })
	}
}

func (p *Program) windowCommand() *cobra.Command {
	var launch Launch
	cmd := &cobra.Command{
		Use:   "wick [SOURCE]",
		Short: "A trading assistant: a live chart beside a chat",
		Long: "Wick is a trading assistant: a live chart beside a chat. Without a command it opens its window.\n\n" +
			"A SOURCE is a symbol (btcusdt, aapl, EURUSD, binance:BTC/USDT, demo:ALPHA) or one or more price files.",
		Version: p.Version, Args: arguments(0, maxFiles), SilenceErrors: true, SilenceUsage: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if _, err := market.ParseInterval(launch.Interval); err != nil && launch.Interval != "" {
				return err
			}
			if len(args) > 1 && !app.IsFile(args[0]) {
				return fmt.Errorf("there is no command %q; see wick --help", args[0])
			}
			launch.Sources = args
			return p.Window(cmd.Context(), p.options, launch)
		},
	}
	cmd.SetVersionTemplate("wick {{.Version}}\n")
	cmd.Flags().StringVar(&launch.Interval, "interval", "", intervalHelp)
	addFileFlags(cmd, &launch.Files)
	return cmd
}

const intervalHelp = "1s 1m 5m 15m 30m 1h 4h 1d 1w or 1M"
