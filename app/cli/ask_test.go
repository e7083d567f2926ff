package cli_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"wick/agent/llm/llmtest"
	"wick/app/apptest"
	"wick/app/cli"
)

var drawEMA = llmtest.Call{Name: "draw_indicator", Arguments: `{"indicator":"ema(21)"}`}

func chartState(t *testing.T) string {
	t.Helper()
	state, _ := succeeds(t, "tool", "get_chart_state")
	return state
}

func TestAskPrintsTheAnswerAndChangesTheSavedChart(t *testing.T) {
	_, model := apptest.Isolate(t)
	model.RequireKey(apptest.Key)
	model.Reply(llmtest.Calls("", drawEMA), llmtest.Text("Drawn.\x1b[2J"))
	out, messages := succeeds(t, "ask", "add the EMA", "--chart", "demo:BETA", "--interval", "4h", "--agent", "chart")
	apptest.Equal(t, "output", out, "Drawn.[2J\n")
	apptest.Equal(t, "messages", messages, "Drew EMA 21\n")
	contains(t, model.Requests()[0].Messages[0].Content, "You operate the chart")
	contains(t, chartState(t), `"symbol":"demo:BETA","interval":"4h"`, "ema(21)")

	out, _ = succeeds(t, "ask", "/clear_indicators")
	apptest.Equal(t, "output of a command", out, "Removed all indicators\n")
}

func TestAskAsJSON(t *testing.T) {
	folder, model := apptest.Isolate(t)
	path := write(t, folder, "two.csv", "date,open,high,low,close\n2024-03-14,101.25,103.75,100.50,102.25\n2024-03-15,102.25,108.55,101.75,107.35\n")
	model.Reply(llmtest.Calls("", llmtest.Call{Name: "get_klines", Arguments: "{}"}), llmtest.Text("The last close is 107.35. The high was 987.65."))
	out, _ := succeeds(t, "ask", "where is it?", "--chart", path, "--json")
	var result struct {
		Answer, Model string
		Calls         []struct{ Name string } `json:"tool_calls"`
		Cost          float64                 `json:"cost_usd"`
		Figures       []struct {
			Text   string
			Traced bool
		}
	}
	must(t, json.Unmarshal([]byte(out), &result))
	apptest.Equal(t, "result", fmt.Sprint(result), "{The last close is 107.35. The high was 987.65. deepseek/deepseek-v3.2 [{get_klines}] 0.002 [{107.35 true} {987.65 false}]}")
}

func TestAskCheapFallsBack(t *testing.T) {
	_, model := apptest.Isolate(t)
	model.Reply(llmtest.Text("I’m sorry, I can’t."), llmtest.Text("YES, no holding dominates"))
	out, _ := succeeds(t, "ask", "balanced?", "--cheap", "--json")
	contains(t, out, `"answer":"YES, no holding dominates","model":"deepseek/deepseek-v3.2","tool_calls":[],"cost_usd":0.002,"figures":[]`)
	apptest.Equal(t, "first model", model.Requests()[0].Model, "openai/gpt-oss-120b")
}

func TestAskFailsWithOneLineAndRunsNoTool(t *testing.T) {
	_, model := apptest.Isolate(t)
	for cause, response := range map[string]llmtest.Response{
		"rejected the API key": llmtest.Error(401, "User not found."),
		"add credit":           llmtest.Error(402, "Insufficient\ncredits"),
		"rate limit":           llmtest.RateLimited(0).Times(3),
		"cut off":              llmtest.Cut("Let me", drawEMA),
		"upstream fell over":   llmtest.StreamError("Let me", "upstream fell over", drawEMA),
		"no tool ran":          llmtest.Truncated("", drawEMA),
		"empty answer":         llmtest.Text(""),
	} {
		model.Reply(response)
		fails(t, cause, "ask", "add the EMA", "--json")
	}
	contains(t, chartState(t), `"indicators":[]`)

	model.Reply(llmtest.Calls("", drawEMA), llmtest.Cut(""))
	fails(t, "done before that: Drew EMA 21", "ask", "add the EMA")
	t.Setenv("OPENROUTER_API_KEY", "")
	fails(t, "wick key set", "ask", "hello")
}

func TestAskReportsBadCallsAndStillAnswers(t *testing.T) {
	folder, model := apptest.Isolate(t)
	write(t, folder, "settings.toml", "[tools]\ndraw_indicator = 'ask'")
	model.Reply(llmtest.Calls("", llmtest.Call{Name: "teleport", Arguments: "{}"}, llmtest.Call{Name: "draw_on_chart", Arguments: `{"kind":"horiz`}, drawEMA), llmtest.Text("No luck."))
	out, messages := succeedsWith(t, "yes\n", "ask", "try", "--json")
	contains(t, messages, "teleport failed: unknown tool", "draw_on_chart failed: the arguments are not", "draw_indicator needs the trader's approval")
	apptest.Equal(t, "valid JSON", json.Valid([]byte(out)), true)
	contains(t, chartState(t), `"indicators":[],"drawings":[]`)
}

func TestAskSurvivesAToolThatPanics(t *testing.T) {
	_, model := apptest.Isolate(t)
	model.Reply(llmtest.Calls("", llmtest.Call{Name: "get_market_data", Arguments: "{}"}), llmtest.Text("No luck."))
	var out, messages strings.Builder
	program := cli.Program{Out: &out, Errors: &messages}
	program.SetClock(func() time.Time {
		if strings.Contains(string(debug.Stack()), "wick/tools.") {
			panic("boom")
		}
		return apptest.Start
	})
	apptest.Equal(t, "status", program.Run(t.Context(), []string{"--offline", "ask", "try"}), 0)
	apptest.Equal(t, "output", out.String(), "No luck.\n")
	contains(t, messages.String(), "get_market_data failed inside Wick (boom)")
}

func TestAnInterruptEndsAsk(t *testing.T) {
	_, model := apptest.Isolate(t)
	ctx, interrupt := context.WithCancel(t.Context())
	model.Reply(llmtest.Func(func(llmtest.Request) llmtest.Response {
		interrupt()
		return llmtest.Hang("Half")
	}))
	var messages strings.Builder
	apptest.Equal(t, "status", execute(ctx, "", io.Discard, &messages, "ask", "hello"), 130)
	apptest.Equal(t, "message", messages.String(), "wick: interrupted\n")
	apptest.Equal(t, "status of a tool", execute(ctx, "", io.Discard, io.Discard, "tool", "get_ticker"), 130)
}
