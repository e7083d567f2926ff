package cycle_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"wick/agent/cycle"
	"wick/agent/llm/llmtest"
	"wick/app/apptest"
	"wick/internal/trading"
)

var (
	must     = apptest.Must
	contains = apptest.Contains
	lacks    = apptest.Lacks
	refused  = apptest.Refused
)

const hourly = "[trigger]\nschedule = \"0 * * * *\"\n"

// file returns a cycle on the simulated market, with more top-level keys and then its sections.
func file(keys, sections string) string {
	return "instruction = \"Trade well.\"\nsymbols = [\"demo:ALPHA\", \"demo:BETA\", \"demo:DELTA\"]\n" + keys + "\n" + sections
}

func deskWith(t *testing.T, text string) *apptest.Desk {
	desk := apptest.Open(t)
	desk.Write("cycles/night.toml", text)
	tick(t, desk)
	return desk
}

func tick(t *testing.T, desk *apptest.Desk) {
	desk.Cycles.Tick(t.Context())
	desk.Cycles.Wait()
}

func once(t *testing.T, desk *apptest.Desk) *cycle.Receipt {
	t.Helper()
	receipt, err := desk.Cycles.Once(t.Context(), "night", cycle.Attendant{})
	must(t, err)
	return receipt
}

func status(desk *apptest.Desk) cycle.Status { return desk.Cycles.Snapshot().Cycles[0] }

// entries returns the whole log, oldest first.
func entries(t *testing.T, desk *apptest.Desk) []cycle.Entry {
	all, _, err := desk.Cycles.Journal.Log("", 0, 1e6)
	must(t, err)
	slices.Reverse(all)
	return all
}

func logOf(t *testing.T, desk *apptest.Desk) string {
	var lines []string
	for _, entry := range entries(t, desk) {
		lines = append(lines, string(entry.Kind)+": "+entry.Text)
	}
	return strings.Join(lines, "\n")
}

func trades(t *testing.T, desk *apptest.Desk) []trading.Trade {
	all, err := desk.Trading.Trades(t.Context(), "", trading.Page{Limit: 1e4})
	must(t, err)
	slices.Reverse(all)
	return all
}

func call(name, arguments string) llmtest.Response {
	return llmtest.Calls("", llmtest.Call{Name: name, Arguments: arguments})
}

func buy(symbol, amount, more string) llmtest.Response {
	return call("place_order", fmt.Sprintf(`{"symbol":%q,"side":"buy","amount":%q%s}`, symbol, amount, more))
}

func offered(request llmtest.Request) (names string) {
	for _, tool := range request.Tools {
		names += " " + tool.Name
	}
	return names
}
