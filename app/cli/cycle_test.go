package cli_test

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"wick/agent/llm/llmtest"
	"wick/app/apptest"
)

const nightCycle = "instruction = \"Trade.\"\nsymbols = [\"demo:ALPHA\"]\ninterval = \"1s\"\n[trigger]\nbar_close = true\n"

func writeCycle(t *testing.T, folder, name, text string) {
	must(t, os.MkdirAll(filepath.Join(folder, "cycles"), 0o700))
	write(t, filepath.Join(folder, "cycles"), name+".toml", text)
}

// says checks that a command fails, whatever progress it reports first.
func says(t *testing.T, cause string, args ...string) {
	t.Helper()
	var messages strings.Builder
	apptest.Equal(t, "status", execute(t.Context(), "", io.Discard, &messages, args...), 1)
	contains(t, messages.String(), cause)
}

func TestCycleListAndOnce(t *testing.T) {
	folder, model := apptest.Isolate(t)
	_, messages := succeeds(t, "cycle", "list")
	contains(t, messages, "There are no cycles")
	fails(t, "no cycle in", "cycle", "run")
	fails(t, "usage: wick cycle list", "cycle", "lst")
	succeeds(t, "cycle", "example", "morning-brief")
	fails(t, "already a cycle", "cycle", "example", "morning-brief")
	writeCycle(t, folder, "night", nightCycle)
	writeCycle(t, folder, "broken", "\nagent = Trader")
	writeCycle(t, folder, "secret", "secrets = [\"NEWS_API_KEY\"]\n"+nightCycle)
	out, _ := succeeds(t, "cycle", "list")
	contains(t, out, "each 1s close", "09:00 New York, trading days", "broken.toml: line 2", "$0.0000 of $0.25")
	var report strings.Builder
	execute(t.Context(), "", &report, io.Discard, "doctor")
	contains(t, report.String(), "broken.toml: line 2", "it needs NEWS_API_KEY", "wakes on each 1s close")
	fails(t, "did you mean night", "cycle", "once", "nihgt")
	fails(t, "broken.toml: line 2", "cycle", "once", "broken")
	fails(t, "NEWS_API_KEY", "cycle", "once", "secret")

	order := llmtest.Calls("", llmtest.Call{Name: "place_order", Arguments: `{"symbol":"ALPHA","side":"buy","amount":1}`})
	model.Reply(order, llmtest.Text("Denied."), order, llmtest.Text("Bought."), llmtest.Error(http.StatusBadRequest, "no such model"))
	_, messages = succeeds(t, "cycle", "once", "night")
	contains(t, messages, "refusal")
	out, messages = succeeds(t, "cycle", "once", "night", "--yes")
	apptest.Equal(t, "answer", out, "Bought.\n")
	contains(t, messages, "order ", "0.0010 USD")
	says(t, "no such model", "cycle", "once", "night")
}

func TestCycleRunLogsTakesRequestsAndStopsCleanly(t *testing.T) {
	folder, model := apptest.Isolate(t)
	writeCycle(t, folder, "night", nightCycle)
	model.Reply(llmtest.Text("Seen.").Times(100))
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	reader, writer := io.Pipe()
	ended := make(chan int)
	go func() {
		status := execute(ctx, "", writer, io.Discard, "cycle", "run")
		_ = writer.Close()
		ended <- status
	}()
	for lines := bufio.NewScanner(reader); lines.Scan() && !strings.Contains(lines.Text(), "answer  Seen."); {
	}
	go func() { _, _ = io.Copy(io.Discard, reader) }()
	fails(t, "another Wick has the data folder", "cycle", "run")
	succeeds(t, "ask", "/pause_cycle night")
	interrupt()
	apptest.Equal(t, "status", <-ended, 0)
	out, _ := succeeds(t, "cycle", "list")
	contains(t, out, "paused: by you")
}

func TestCycleReplay(t *testing.T) {
	folder, model := apptest.Isolate(t)
	writeCycle(t, folder, "night", strings.Replace(nightCycle, "1s", "1h", 1))
	first := write(t, folder, "BTCUSDT-1h-2024-12.csv", "1735678800000,100,101,99,100,5\n1735682400000,100,101,99,101,5\n1735686000000,101,102,99,102,5\n")
	second := write(t, folder, "BTCUSDT-1h-2025-01.csv", "1735689600000000,102,104,99,103,5\n1735693200000000,103,111,99,110,5\n")
	replay := []string{"cycle", "replay", "night", "--source", first, "--source", second, "--blind"}
	says(t, "add --yes", replay...)
	model.Reply(llmtest.Text("Wait.").Times(3))
	out, messages := succeeds(t, append(replay, "--yes")...)
	contains(t, messages, "wakes 3 times in 3 bars", "likely to cost")
	contains(t, out, "1: night", "$0.0030", "Holding", "Rule: ")
	again, messages := succeeds(t, "cycle", "replay", "night", "--recorded", "1")
	apptest.Equal(t, "scorecard", again, out)
	contains(t, messages, "played identically")
	fails(t, "there is no replay 9", "cycle", "replay", "night", "--recorded", "9")
	fails(t, "--from", "cycle", "replay", "night", "--from", "soon")
}
