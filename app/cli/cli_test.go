package cli_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"wick/app"
	"wick/app/apptest"
	"wick/app/cli"
)

var (
	must     = apptest.Must
	contains = apptest.Contains
	lacks    = apptest.Lacks
)

// execute runs a command line offline. Its window prints what it was asked to open.
func execute(ctx context.Context, input string, out, errors io.Writer, args ...string) int {
	program := cli.Program{Version: "1.2.3", In: strings.NewReader(input), Out: out, Errors: errors,
		Window: func(_ context.Context, options app.Options, launch cli.Launch) error {
			_, err := fmt.Fprint(out, "window ", options.Offline, launch.Sources, launch.Interval)
			return err
		},
	}
	return program.Run(ctx, append([]string{"--offline"}, args...))
}

func succeedsWith(t *testing.T, input string, args ...string) (out, messages string) {
	t.Helper()
	var results, errors strings.Builder
	if status := execute(t.Context(), input, &results, &errors, args...); status != 0 {
		t.Fatalf("%q ended with %d: %s", args, status, &errors)
	}
	return results.String(), errors.String()
}

func succeeds(t *testing.T, args ...string) (out, messages string) {
	t.Helper()
	return succeedsWith(t, "", args...)
}

// fails checks that a command prints no result, and ends with status 1 and one line that names the cause.
func fails(t *testing.T, cause string, args ...string) string {
	t.Helper()
	var results, errors strings.Builder
	status := execute(t.Context(), "", &results, &errors, args...)
	if line := errors.String(); status != 1 || results.Len() > 0 || strings.Count(line, "\n") != 1 || !strings.HasPrefix(line, "wick: ") || !strings.Contains(line, cause) {
		t.Errorf("%q ended with %d, printed %.200q and said %q; want %q", args, status, &results, line, cause)
	}
	return errors.String()
}

func write(t *testing.T, folder, name, content string) string {
	path := filepath.Join(folder, name)
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestTheWindowAndTheVersion(t *testing.T) {
	apptest.Isolate(t)
	for line, want := range map[string]string{"": "window true []", "aapl --interval 1d": "window true [aapl]1d", "--version": "wick 1.2.3\n"} {
		out, _ := succeeds(t, strings.Fields(line)...)
		apptest.Equal(t, line, out, want)
	}
}

func TestMistakesEndWithOneLine(t *testing.T) {
	folder, _ := apptest.Isolate(t)
	t.Chdir(folder)
	for line, cause := range map[string]string{
		"--nope": "see wick --help", "--interval 7x": "7x", "barz demo:ALPHA": `no command "barz"`,
		"ask": "usage: wick ask", "ask two words": "quote", "ask #nothing": "unknown variable", "ask hi --agent Nobody": "unknown agent", "ask hi --chart demo:NOPE": "unknown symbol",
		"tool get_tickr": "did you mean get_ticker", "tool get_ticker {": "not a complete JSON object",
		"bars": "usage: wick bars", "bars demo:ALPHA --last 0": "--last", "bars demo:ALPHA --last 99999999999": "--last", "bars demo:ALPHA --indicator rsx": "rsi",
		"bars demo:ALPHA --interval 7m": "7m", "bars demo:ALPHA demo:BETA": "not a file", "bars missing.csv": "missing.csv",
		"bars binance:BTC/USDT": "without --offline", "render demo:ALPHA": "-o FILE.png", "render demo:ALPHA -o a.png --size 9x9": "1600x900",
		"key": "usage: wick key", "key remove": "not set",
	} {
		fails(t, cause, strings.Fields(line)...)
	}
	write(t, folder, "settings.toml", "theem = 'dark'")
	fails(t, "did you mean theme", "bars", "demo:ALPHA")
}

func TestToolListsCallsAndSaves(t *testing.T) {
	folder, _ := apptest.Isolate(t)
	out, _ := succeeds(t, "tool")
	contains(t, out, "get_klines", "{symbol?, interval?, limit?}", "draw_on_chart")
	out, _ = succeeds(t, "tool", "getTicker")
	contains(t, out, `{"symbol":"demo:ALPHA"`, `"simulated":true`)

	write(t, folder, "settings.toml", "[tools]\ndraw_indicator = 'ask'\ndraw_on_chart = 'off'")
	fails(t, "approval", "tool", "draw_indicator", `{"indicator":"rsi"}`)
	fails(t, "turned draw_on_chart off", "tool", "draw_on_chart", `{"kind":"horizontal_line","price":1}`, "--yes")
	succeeds(t, "tool", "draw_indicator", `{"indicator":"ema(21)"}`, "--yes")
	out, _ = succeeds(t, "tool", "get_chart_state")
	contains(t, out, "ema(21)", `"drawings":[]`)
	lacks(t, out, "rsi")
}

func TestCommandsThatNeedNoOwnerRunBesideOne(t *testing.T) {
	desk := apptest.Open(t)
	succeeds(t, "bars", "demo:ALPHA")
	succeeds(t, "render", "demo:ALPHA", "-o", filepath.Join(desk.Folder, "chart.png"))
	succeeds(t, "key", "list")
}

func TestTheManualNamesEveryCommandAndFlag(t *testing.T) {
	manual, err := os.ReadFile("../../docs/command-line.md")
	must(t, err)
	for _, command := range []string{"ask", "tool", "bars", "render", "key", "mcp"} {
		help, _ := succeeds(t, command, "--help")
		contains(t, string(manual), "wick "+command)
		_, flags, _ := strings.Cut(help, "Flags:")
		names := regexp.MustCompile(`--[\w-]+`).FindAllString(flags, -1)
		contains(t, strings.Join(names, " "), "--offline")
		contains(t, string(manual), names...)
	}
}

func TestAnInterruptDoesNotHideAFailure(t *testing.T) {
	apptest.Isolate(t)
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	full := errors.New("the disk is full")
	for err, want := range map[error]string{
		full:                         "1 wick: the disk is full\n",
		errors.Join(ctx.Err(), full): "1 wick: the disk is full\n",
		errors.Join(fmt.Errorf("reading: %w", ctx.Err())): "130 wick: interrupted\n",
	} {
		var messages strings.Builder
		program := cli.Program{Errors: &messages, Window: func(context.Context, app.Options, cli.Launch) error { return err }}
		status := program.Run(ctx, []string{})
		apptest.Equal(t, err.Error(), fmt.Sprint(status, " ", &messages), want)
	}
	for _, line := range []string{"bars demo:ALPHA", "backtest demo:ALPHA --entry close>1 --exit close<1", "tool get_portfolio_status", "cycle list", "ask /analyze"} {
		var messages strings.Builder
		status := execute(ctx, "", io.Discard, &messages, strings.Fields(line)...)
		apptest.Equal(t, line, fmt.Sprint(status, " ", &messages), "130 wick: interrupted\n")
	}
}
