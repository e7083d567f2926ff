package sweep

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wick/app/apptest"
	"wick/tools"
)

// built compiles the program once, as it ships, so that its start and exit count too.
var built = sync.OnceValues(func() (string, error) {
	path := apptest.InProject("bin/wick-sweep")
	if output, err := exec.Command("go", "build", "-o", path, "wick").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, output)
	}
	return path, nil
})

// program runs the command line on a copy of the desk, which has no owner.
type program struct{ path, folder, scratch string }

func (w *world) program(t testing.TB) program {
	if runtime.GOOS != "linux" {
		t.Skip("only on Linux can the program be kept from the real keyring")
	}
	path, err := built()
	must(t, err)
	return program{path, w.copy(t), t.TempDir()}
}

func (p program) command(args ...string) *exec.Cmd {
	cmd := exec.Command(p.path, append([]string{"--offline"}, args...)...)
	cmd.Dir, cmd.Env = p.scratch, append(os.Environ(), "WICK_HOME="+p.folder, "DBUS_SESSION_BUS_ADDRESS=unix:path="+filepath.Join(p.scratch, "no-bus"))
	return cmd
}

func (p program) run(t testing.TB, args ...string) string {
	var messages bytes.Buffer
	cmd := p.command(args...)
	cmd.Stderr = &messages
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("wick %q: %v: %s%.2000s", args, err, &messages, output)
	}
	return string(output)
}

func needsNoChat(tool tools.Tool) bool { return !strings.HasPrefix(tool.Name, "context_") }

func (p program) callTool(t testing.TB, name, arguments string) string {
	return p.run(t, "tool", name, arguments, "--yes")
}

func toolCommandTrials(t testing.TB, w *world) []trial {
	return toolTrials(needsNoChat, w.program(t).callTool)
}

func handoverTrials(t testing.TB, w *world) []trial {
	p := w.program(t)
	p.folder = w.open(t).Folder
	return toolTrials(needsNoChat, p.callTool)
}

// A client's orders wait for a click in the window, so they are left out.
func mcpTrials(t testing.TB, w *world) []trial {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "sweep"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: w.program(t).command("mcp")}, nil)
	must(t, err)
	t.Cleanup(func() { must(t, session.Close()) })
	return toolTrials(func(tool tools.Tool) bool { return needsNoChat(tool) && tool.Kind != tools.Write }, func(t testing.TB, name, arguments string) string {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
		must(t, err)
		text := result.Content[0].(*mcp.TextContent).Text
		if result.IsError {
			t.Fatal(text)
		}
		return text
	})
}

// commandLines go by command and, after a slash, variant.
func (w *world) commandLines() map[string][]string {
	rules := []string{"--entry", entryRule, "--exit", exitRule}
	return map[string][]string{
		"version": {"--version"}, "help": {"help"}, "completion": {"completion", "bash"}, "completion/symbol": {"__complete", "bars", "demo:"},
		"ask": {"ask", "Where is support? #range:100"}, "ask/command": {"ask", "/analyze"},
		"tool": {"tool"}, "mcp": {"mcp"}, "doctor": {"doctor"}, "key": {"key", "--help"}, // the rest of it waits on the keyring
		"bars": {"bars", "demo:ALPHA"}, "bars/whole": {"bars", imported, "--indicator", "rsi(14)"}, "bars/last": {"bars", imported, "--last", "10", "--indicator", "rsi(14)"},
		"render": {"render", "demo:ALPHA", "-o", "chart.png"}, "render/whole": {"render", imported, "-o", "chart.png", "--last", fmt.Sprint(w.bars), "--indicator", "rsi(14)"},
		"backtest": slices.Concat([]string{"backtest", "demo:ALPHA"}, rules), "backtest/whole": slices.Concat([]string{"backtest", imported, "--json"}, rules),
		"cycle": {"cycle", "list"}, "cycle/once": {"cycle", "once", "night"}, "cycle/example": {"cycle", "example", "level-watcher"},
		"cycle/replay": {"cycle", "replay", "night", "--yes", "--from", w.end.AddDate(0, 0, -20).Format(time.DateOnly)},
		"backup":       {"backup", "new.zip"}, "restore": {"restore", "saved.zip"},
	}
}

func commandLineTrials(t testing.TB, w *world) (trials []trial) {
	p, lines := w.program(t), w.commandLines()
	for line := range strings.Lines(p.run(t, "__complete", "")) {
		if name, _, described := strings.Cut(line, "\t"); described && lines[name] == nil {
			t.Errorf("wick %s has no entry in commandLines", name)
		}
	}
	p.run(t, "backup", "saved.zip")
	for _, name := range slices.Sorted(maps.Keys(lines)) {
		trials = append(trials, trial{name: name,
			run: func(t testing.TB) time.Duration {
				p.run(t, lines[name]...)
				return 0
			},
			after: func(t testing.TB) {
				must(t, errors.Join(os.RemoveAll(filepath.Join(p.scratch, "new.zip")), os.RemoveAll(filepath.Join(p.folder, "cycles", "level-watcher.toml"))))
			},
		})
	}
	return trials
}
