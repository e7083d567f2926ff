package agent_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"wick/agent"
	"wick/agent/llm/llmtest"
	"wick/app"
	"wick/app/apptest"
	"wick/internal/command"
	"wick/internal/scope"
	"wick/tools"
	"wick/variables"
)

func TestAChipGoesToTheModelAndItsCallsDraw(t *testing.T) {
	desk := apptest.Open(t)
	chip := desk.Chip("bar", "2026-05-14T09:00:00Z")
	desk.Model.Reply(llmtest.Calls("On it.", drawEMA, call("draw_on_chart", `{"kind":"horizontal_line","price":641.5}`)), text("Both are drawn."))
	turn := answered(t, desk.Ask("add the 21 EMA and mark this bar's high", chip))

	contains(t, desk.Model.Requests()[0].Last().Content, chip.Content, "demo:ALPHA", "mark this bar's high")
	apptest.Equal(t, "answer", turn.Answer(), "On it.\n\nBoth are drawn.")
	apptest.Equal(t, "indicators", indicators(desk), "ema(21)")
	drawing := desk.Workspace.Snapshot().DrawingsOn("demo:ALPHA")[0]
	apptest.Equal(t, "drawing", fmt.Sprint(drawing.Points[0].Price, " ", drawing.Agent), "641.5 Analyst")
	apptest.Equal(t, "result's call", desk.LastRequest().Last().ToolCallID, turn.Calls()[1].ID)
	apptest.Equal(t, "cost", turn.Cost.USD.String(), "0.002")
}

func TestTwoCallsAtOneIndexBothRun(t *testing.T) {
	desk := apptest.Open(t)
	const event = `data: {"choices":[{"delta":{"tool_calls":[{"index":0,"id":%q,"function":{"name":"draw_indicator","arguments":%q}}]}}]}` + "\n\n"
	stream := fmt.Sprintf(event+event, "a", `{"indicator":"sma(5)"}`, "b", `{"indicator":"sma(9)"}`) + `data: {"choices":[{"delta":{},"finish_reason":"stop"}]}` + "\n\n"
	desk.Model.Reply(llmtest.Raw(200, "text/event-stream", stream), text("Done."))
	answered(t, desk.Ask("two averages"))
	apptest.Equal(t, "indicators", indicators(desk), "sma(5) sma(9)")
}

func TestReasoningGoesBackWithTheResultAndSurvivesARestart(t *testing.T) {
	desk := apptest.Open(t)
	desk.Model.Reply(calls("get_ticker", "{}").WithReasoning("need a price"), llmtest.Error(400, "no"), text("Done."))
	desk.Ask("price?")
	contains(t, string(desk.LastRequest().Body), `"reasoning_details"`, "need a price")
	desk.Restart()
	answered(t, retry(t, desk))
	contains(t, string(desk.LastRequest().Body), `"reasoning_details"`, "need a price")
}

func TestTheLastRequestOffersNoToolsAndTheAnswerIsNeverEmpty(t *testing.T) {
	for answer, last := range map[string]llmtest.Response{"So far so good.": text("So far so good."), "no final answer": calls("count", "{}")} {
		t.Run(answer, func(t *testing.T) {
			desk := apptest.Open(t)
			runs := addTool(desk, "count", tools.Read, false, 1)
			desk.Model.Reply(calls("count", "{}").Times(5), last)
			turn := answered(t, desk.Ask("go on"))

			contains(t, turn.Answer(), answer)
			contains(t, strings.Join(turn.Notes, " "), "limit of 5 tool rounds")
			apptest.Equal(t, "runs", runs.Load(), 5)
			request := desk.LastRequest()
			apptest.Equal(t, "tools", len(request.Tools), 0)
			apptest.Equal(t, "role before the last user message", request.Messages[len(request.Messages)-2].Role, "assistant")
		})
	}
}

func TestAModelThatFallsSilentAfterItsToolsIsAskedForWords(t *testing.T) {
	desk := apptest.Open(t)
	desk.Model.Reply(llmtest.Calls("", drawEMA), text(""), text("Drawn."))
	apptest.Equal(t, "answer", answered(t, desk.Ask("ema")).Answer(), "Drawn.")
}

func TestAFailedModelCallKeepsTheMessageAndRunsNoTool(t *testing.T) {
	for _, c := range []struct {
		name     string
		response llmtest.Response
		want     string
		settings bool
	}{
		{"wrong key", llmtest.Error(401, "User not found."), "rejected the API key", true},
		{"empty balance", llmtest.Error(402, "Insufficient credits"), "add credit", false},
		{"rate limit", llmtest.RateLimited(0).Times(3), "rate limit", false},
		{"cut stream", llmtest.Cut("Let me", drawEMA), "cut off", false},
		{"mid-stream error", llmtest.StreamError("Let me", "upstream fell over", drawEMA), "upstream fell over", false},
		{"length limit", llmtest.Truncated("", drawEMA), "no tool ran", false},
		{"empty answer", text(" "), "empty answer", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			desk := apptest.Open(t)
			desk.Model.Reply(c.response, text("Now it works."))
			turn := desk.Ask("add an EMA")
			failed(t, turn, c.want)
			apptest.Equal(t, "needs settings", turn.NeedsSettings, c.settings)
			apptest.Equal(t, "typed", turn.Typed, "add an EMA")
			apptest.Equal(t, "indicators", indicators(desk), "")
			apptest.Equal(t, "answer after Retry", answered(t, retry(t, desk)).Answer(), "Now it works.")
		})
	}
}

func TestABadCallGoesBackForTheModelToCorrect(t *testing.T) {
	desk := apptest.Open(t)
	desk.Tools.Tools = append(desk.Tools.Tools, tools.New("faulty", tools.Read, "Panics.", func(context.Context, *tools.Env, struct{}) (tools.Result, error) { panic("boom") }))
	for want, bad := range map[string]llmtest.Call{
		"did you mean draw_indicator":   call("draw_indicators", `{"indicator":"rsi"}`),
		"not a complete JSON object":    call("draw_indicator", `{"indicator":"rsi"`),
		"indicator is missing":          call("draw_indicator", `{}`),
		"must be one plain number":      call("draw_on_chart", `{"kind":"horizontal_line","price":"64,000-64,500"}`),
		"unknown symbol":                call("get_ticker", `{"symbol":"null"}`),
		"faulty failed inside Wick (bo": call("faulty", `{}`),
	} {
		desk.Model.Reply(llmtest.Calls("", bad), text("That went wrong."))
		row := answered(t, desk.Ask("try")).Calls()[0]
		apptest.Equal(t, "failed", row.Failed, true)
		contains(t, row.Summary, want)
		contains(t, desk.LastRequest().Last().Content, `{"error":`, want)
	}
	apptest.Equal(t, "workspace version", desk.Workspace.Snapshot().Version, 1)
}

func TestACommandThatPanicsFailsOnlyItsTurn(t *testing.T) {
	desk := apptest.Open(t)
	desk.Commands.Add(command.New("faulty", "Faulty", command.Trader, func(context.Context, *scope.Scope, struct{}) (command.Result, error) { panic("boom") }))
	failed(t, desk.Ask("/faulty"), "failed inside Wick (boom)")
	answered(t, desk.Ask("/add_indicator rsi"))
}

func TestWithoutAKeyCommandsWorkAndTheChatSaysHowToConnect(t *testing.T) {
	desk := apptest.Open(t)
	t.Setenv("OPENROUTER_API_KEY", "")
	turn := desk.Ask("hello")
	failed(t, turn, "no model is connected", "wick key set OPENROUTER_API_KEY")
	apptest.Equal(t, "needs settings", turn.NeedsSettings, true)
	answered(t, desk.Ask("/addIndicator ema(21)"))
	apptest.Equal(t, "indicators", indicators(desk), "ema(21)")
	apptest.Equal(t, "requests", len(desk.Model.Requests()), 0)
}

func TestAResultThatIsTooLargeIsShortenedOrRefusedUnlessTheToolActed(t *testing.T) {
	desk := apptest.OpenWith(t, agent.SessionOptions{Approve: func(context.Context, tools.Tool, string) bool { return true }})
	setContext(desk, 8192)
	addTool(desk, "read", tools.Read, false, strings.Repeat("1", 1000))
	addTool(desk, "act", tools.Write, false, strings.Repeat("1", 9000))
	desk.Model.Reply(llmtest.Calls("", call("get_klines", "{}"), call("read", "{}"), call("act", "{}")), text("Done."))
	turn := answered(t, desk.Ask("much"))
	rows := turn.Calls()
	contains(t, rows[0].Result, `"rows_left_out_before_these":`, `"bars":100`, `["2026-05-14T12:00:00Z",`)
	apptest.Equal(t, "fits", variables.Tokens(rows[0].Result) <= 8192/2, true)
	contains(t, strings.Join(turn.Notes, " "), "only part of the result of get_klines")
	contains(t, rows[1].Result, "ask for less")
	apptest.Equal(t, "write failed", rows[2].Failed, false)
}

func TestOldResultsMakeRoomForNewOnesAndTheTraderIsTold(t *testing.T) {
	desk := apptest.Open(t)
	setContext(desk, 8192)
	desk.Model.Reply(calls("get_klines", `{"limit":50}`).Times(3), text("Done."))
	turn := answered(t, desk.Ask("read on"))
	contains(t, wholeText(desk.LastRequest()), "left out to make room")
	contains(t, desk.LastRequest().Last().Content, `"rows"`)
	contains(t, turn.Calls()[0].Result, `"rows"`)
	contains(t, strings.Join(turn.Notes, " "), "earlier tool results were left out")
}

func TestPermissions(t *testing.T) {
	permit := func(desk *apptest.Desk, permission tools.Permission) {
		desk.Configure(func(s *app.Settings) { s.Tools = map[string]tools.Permission{"draw_indicator": permission} })
		desk.Model.Reply(llmtest.Calls("", drawEMA), text("Done."))
	}
	asking := func(turn *agent.Turn) bool { return len(turn.Calls()) > 0 && turn.Calls()[0].Asking }

	t.Run("off", func(t *testing.T) {
		desk := apptest.Open(t)
		permit(desk, tools.Off)
		contains(t, desk.Ask("ema").Calls()[0].Summary, "turned draw_indicator off")
		lacks(t, offered(desk.LastRequest()), "draw_indicator")
		refused(t, desk.Session.Send(t.Context(), desk.Scope(), agent.Draft{Text: "use ~draw_indicator"}), "turned off")
		apptest.Equal(t, "indicators", indicators(desk), "")
	})
	for name, c := range map[string]struct {
		decide func(*agent.Session)
		drawn  string
	}{
		"allowed, and the first answer wins": {func(s *agent.Session) { s.Decide(true); s.Decide(false) }, "ema(21)"},
		"denied":                             {func(s *agent.Session) { s.Decide(false) }, ""},
		"stopped":                            {(*agent.Session).Stop, ""},
	} {
		t.Run(name, func(t *testing.T) {
			desk := apptest.OpenWith(t, agent.SessionOptions{Attended: true})
			permit(desk, tools.Ask)
			begin(t, desk, "ema", asking)
			apptest.Equal(t, "indicators while asking", indicators(desk), "")
			c.decide(desk.Session)
			apptest.Equal(t, "still asking", asking(desk.Session.Wait()), false)
			apptest.Equal(t, "indicators", indicators(desk), c.drawn)
		})
	}
}
