package agent_test

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"

	"go.uber.org/goleak"

	"wick/agent"
	"wick/agent/llm/llmtest"
	"wick/app"
	"wick/app/apptest"
	"wick/internal/market/markettest"
	"wick/tools"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var (
	must     = apptest.Must
	contains = apptest.Contains
	lacks    = apptest.Lacks
	refused  = apptest.Refused
	text     = llmtest.Text
)

func call(name, arguments string) llmtest.Call { return llmtest.Call{Name: name, Arguments: arguments} }

func calls(name, arguments string) llmtest.Response { return llmtest.Calls("", call(name, arguments)) }

var drawEMA = call("draw_indicator", `{"indicator":"ema(21)"}`)

func answered(t testing.TB, turn *agent.Turn) *agent.Turn {
	t.Helper()
	if turn.State != agent.Done {
		t.Fatalf("the turn is %s: %s", turn.State, turn.Error)
	}
	return turn
}

func failed(t testing.TB, turn *agent.Turn, parts ...string) {
	t.Helper()
	apptest.Equal(t, "state", turn.State, agent.Failed)
	contains(t, turn.Error, parts...)
}

// addTool adds a tool without arguments, and counts its runs.
func addTool(desk *apptest.Desk, name string, kind tools.Kind, rare bool, value any) *atomic.Int32 {
	var runs atomic.Int32
	tool := tools.New(name, kind, "A tool of the test.", func(context.Context, *tools.Env, struct{}) (tools.Result, error) {
		runs.Add(1)
		return tools.Result{Value: value}, nil
	})
	tool.Rare = rare
	desk.Tools.Tools = append(desk.Tools.Tools, tool)
	return &runs
}

// offered returns the names of a request's tools, with a space on both sides of each.
func offered(request llmtest.Request) string {
	names := " "
	for _, tool := range request.Tools {
		names += tool.Name + " "
	}
	return names
}

func wholeText(request llmtest.Request) string {
	var all strings.Builder
	for _, message := range request.Messages {
		all.WriteString(message.Content + "\n")
	}
	return all.String()
}

func indicators(desk *apptest.Desk) string {
	var specs []string
	for _, added := range desk.Workspace.Snapshot().Chart().OrderedIndicators() {
		specs = append(specs, added.Spec.String())
	}
	return strings.Join(specs, " ")
}

func setContext(desk *apptest.Desk, tokens int) {
	desk.Configure(func(s *app.Settings) { s.Model.ContextTokens = tokens })
}

// begin sends a message, and returns once its running turn meets a condition.
func begin(t testing.TB, desk *apptest.Desk, message string, until func(*agent.Turn) bool) {
	t.Helper()
	must(t, desk.Session.Send(t.Context(), desk.Scope(), agent.Draft{Text: message}))
	markettest.Eventually(t, "the turn to get under way", func() bool {
		turns := desk.Session.Chat().Turns
		return until(turns[len(turns)-1])
	})
}

func hasText(turn *agent.Turn) bool { return turn.Answer() != "" }

func retry(t testing.TB, desk *apptest.Desk) *agent.Turn {
	t.Helper()
	must(t, desk.Session.Retry(desk.Scope()))
	return desk.Session.Wait()
}
