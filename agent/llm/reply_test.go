package llm_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"wick/agent/llm"
	"wick/agent/llm/llmtest"
	_ "wick/internal/seeded"
)

func TestStreamedReply(t *testing.T) {
	call := llm.Call{ID: "c1", Name: "get_ticker", Arguments: `{"symbol":"BTC/€"}`}
	client, _ := scripted(t, "openrouter", llmtest.Calls("Let me look.", llmtest.Call(call)).WithReasoning("Hm."))
	var deltas []string
	request := question()
	request.OnText = func(delta string) { deltas = append(deltas, delta) }
	request.OnReasoning = request.OnText
	reply := ask(t, client, request)

	equal(t, "deltas", []string{"Hm.", "Let ", "me ", "look."}, deltas)
	equal(t, "reasoning", "Hm.", reply.Reasoning.Text)
	reply.Reasoning = nil
	equal(t, "reply", llm.Reply{
		Text: "Let me look.", Calls: []llm.Call{call}, FinishReason: "tool_calls", Model: "some/model",
		Usage: llm.Usage{PromptTokens: llmtest.PromptTokens, CompletionTokens: llmtest.CompletionTokens, CostUSD: new(llmtest.CostUSD)},
	}, reply)
}

func TestFormsOfOneReply(t *testing.T) {
	hi, stop := delta(`"content":"hi"`), finish("stop")
	whole := `{"choices":[{"message":{"content":"hi"}}]}`
	for name, response := range map[string]llmtest.Response{
		"no DONE":             rawStream(events(hi, stop)),
		"text after DONE":     rawStream(events(hi, stop, "[DONE]", hi)),
		"CRLF and comments":   rawStream(strings.ReplaceAll(": ping\n\nid: 1\n"+events(hi, stop), "\n", "\r\n")),
		"byte order mark":     rawStream("\uFEFF" + events(hi, stop)),
		"no blank lines":      rawStream("data:" + hi + "\ndata:" + stop),
		"data on two lines":   rawStream("data: {\"choices\":\ndata: [{\"delta\":{\"content\":\"hi\"}}]}\n\n" + events(stop)),
		"empty data":          rawStream(events("", hi, stop)),
		"null reason last":    rawStream(events(hi, stop, `{"error":null,"choices":[{"delta":{},"finish_reason":null}]}`)),
		"usage cut off":       rawStream(events(hi, stop) + `data: {"usage":{"prom`),
		"line over 64 KB":     rawStream(events(`{"pad":"`+strings.Repeat("x", 100_000)+`"}`, hi, stop)),
		"content in parts":    rawStream(events(delta(`"content":[{"type":"text","text":"hi"}]`), stop)),
		"refusal":             rawStream(events(delta(`"refusal":"hi"`), stop)),
		"not streamed":        rawJSON(200, "\n \n"+whole),
		"JSON called stream":  rawStream(whole),
		"stream called JSON":  rawJSON(200, events(hi, stop)),
		"cost that is no sum": rawStream(events(hi, stop, `{"usage":{"cost":{"total":1}}}`)),
	} {
		t.Run(name, func(t *testing.T) {
			client, _ := scripted(t, "custom", response)
			var shown string
			request := question()
			request.OnText = func(delta string) { shown += delta }
			equal(t, "reply", llm.Reply{Text: "hi", FinishReason: "stop", Model: "some/model"}, ask(t, client, request))
			equal(t, "shown", "hi", shown)
		})
	}
}

func TestFailedRepliesKeepTextAndUsageButNoCalls(t *testing.T) {
	const usage = `"usage":{"prompt_tokens":7,"completion_tokens":2,"cost":1e-05}`
	const message = `"content":"Half","tool_calls":[{"index":0,"id":"a","function":{"name":"buy","arguments":"{}"}}]`
	start := events(delta(message), "{"+usage+"}")
	for name, c := range map[string]struct{ body, says string }{
		"cut":                 {start, "cut off"},
		"cut, with DONE":      {start + events("[DONE]"), "cut off"},
		"cut inside an event": {start + `data: {"choi`, "cut off"},
		"malformed event":     {start + events("{oops", finish("stop")), "cannot read"},
		"error after finish":  {events(delta(message), finish("stop"), `{"error":{"message":"boom"},`+usage+`}`), "failed while answering (boom)"},
		"error in choice":     {start + events(`{"choices":[{"error":{"message":"boom"}}]}`), "boom"},
		"error as a string":   {start + events(`{"error":"boom"}`), "(boom)"},
		"named error event":   {start + "event: error\n" + events(`{"message":"boom"}`), "(boom)"},
		"error field":         {start + "error: {\"message\":\"boom\"}\n\n", "(boom)"},
		"finish reason error": {start + events(finish("error")), "failed while answering"},
		"call without a name": {start + events(delta(`"tool_calls":[{"index":1,"function":{"arguments":"{}"}}]`), finish("stop")), "cannot read"},
		"too many calls":      {start + strings.Repeat(events(delta(`"tool_calls":[{"function":{"name":"buy"}}]`)), 200), "too large"},
		"JSON, choice error":  {`{"choices":[{"message":{` + message + `},"error":{"message":"boom"}}],` + usage + `}`, "boom"},
		"JSON, reason error":  {`{"choices":[{"message":{` + message + `},"finish_reason":"error"}],` + usage + `}`, "failed while"},
	} {
		t.Run(name, func(t *testing.T) {
			client, _ := scripted(t, "openrouter", rawStream(c.body))
			reply, err := client.Complete(t.Context(), question())
			_ = failure(t, err, "OpenRouter", c.says)
			equal(t, "text", "Half", reply.Text)
			equal(t, "calls", nil, reply.Calls)
			equal(t, "usage", llm.Usage{PromptTokens: 7, CompletionTokens: 2, CostUSD: new(1e-05)}, reply.Usage)
		})
	}
}

func TestTruncated(t *testing.T) {
	for reason, want := range map[string]bool{"length": true, "content_filter": true, "stop": false, "tool_calls": false} {
		client, _ := scripted(t, "custom", rawStream(events(finish(reason))))
		equal(t, reason, want, ask(t, client, question()).Truncated())
	}
}

func TestEndlessRepliesAreCapped(t *testing.T) {
	padding := strings.Repeat("x", 1<<20)
	for name, piece := range map[string]string{"one line": padding, "many lines": ":" + padding + "\n"} {
		t.Run(name, func(t *testing.T) {
			url := serve(t, func(w http.ResponseWriter, _ *http.Request) {
				for err := error(nil); err == nil; {
					_, err = io.WriteString(w, piece)
				}
			})
			_, err := connect(t, "custom", url).Complete(t.Context(), question())
			_ = failure(t, err, "too large")
		})
	}
}

// piece writes a call fragment. A negative index is left out.
func piece(index int, id, name, arguments string) string {
	position := ""
	if index >= 0 {
		position = fmt.Sprintf(`"index":%d,`, index)
	}
	return delta(fmt.Sprintf(`"tool_calls":[{%s"id":%q,"type":"function","function":{"name":%q,"arguments":%q}}]`, position, id, name, arguments))
}

func TestCallMerging(t *testing.T) {
	const both = `buy{"n":1} sell{}`
	for name, c := range map[string]struct {
		pieces []string
		want   string
	}{
		"one index, two ids":     {[]string{piece(0, "a", "buy", `{"n"`), piece(0, "", "", `:1}`), piece(0, "b", "sell", "")}, both},
		"one index, ids woven":   {[]string{piece(0, "a", "buy", `{"n"`), piece(0, "b", "sell", ""), piece(0, "a", "", `:1}`)}, both},
		"one index, no ids":      {[]string{piece(0, "", "buy", `{"n":1}`), piece(0, "", "sell", "")}, both},
		"one index, one name":    {[]string{piece(0, "", "buy", `{"n":1}`), piece(0, "", "buy", `{}`)}, `buy{"n":1} buy{}`},
		"no index":               {[]string{piece(-1, "a", "buy", `{"n"`), piece(-1, "", "", `:1}`), piece(-1, "b", "sell", " ")}, both},
		"no index, no ids":       {[]string{piece(-1, "", "buy", `{"n"`), piece(-1, "", "", `:1}`), piece(-1, "", "sell", "")}, both},
		"one id, two indexes":    {[]string{piece(0, "a", "buy", `{"n":1}`), piece(1, "a", "sell", "")}, both},
		"id and name repeated":   {[]string{piece(0, "a", "buy", `{"n"`), piece(0, "a", "buy", `:1}`)}, `buy{"n":1}`},
		"name repeated":          {[]string{piece(0, "a", "buy", `{"n"`), piece(0, "", "buy", `:1}`), piece(0, "", "buy", "")}, `buy{"n":1}`},
		"name comes last":        {[]string{piece(0, "", "", `{"n":1}`), piece(0, "a", "buy", "")}, `buy{"n":1}`},
		"stray empty fragment":   {[]string{piece(0, "a", "buy", ""), piece(1, "", "", "")}, `buy{}`},
		"arguments as object":    {[]string{delta(`"tool_calls":[{"function":{"name":"buy","arguments":{"n":1}}}]`)}, `buy{"n":1}`},
		"garbled arguments":      {[]string{piece(0, "a", "buy", `{"n`)}, `buy{"n`},
		"legacy function_call":   {[]string{delta(`"function_call":{"name":"buy"}`), delta(`"function_call":{"arguments":"{}"}`)}, `buy{}`},
		"legacy reason, no call": {[]string{delta("")}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			client, _ := scripted(t, "custom", rawStream(events(append(c.pieces, finish("function_call"))...)))
			var got []string
			used := map[string]bool{"": true}
			for _, call := range ask(t, client, question()).Calls {
				got = append(got, call.Name+call.Arguments)
				if used[call.ID] {
					t.Errorf("id %q is empty or repeated", call.ID)
				}
				used[call.ID] = true
			}
			equal(t, "calls", c.want, strings.Join(got, " "))
		})
	}
}

func TestMadeUpIDsDifferBetweenRounds(t *testing.T) {
	client, _ := scripted(t, "custom", rawStream(events(piece(0, "", "buy", ""), finish("stop"))).Times(2))
	if first, second := ask(t, client, question()), ask(t, client, question()); first.Calls[0].ID == second.Calls[0].ID {
		t.Errorf("both calls have id %q", first.Calls[0].ID)
	}
}

func TestCallsSurviveAnyInterleaving(t *testing.T) {
	client, server := scripted(t, "custom")
	rapid.Check(t, func(r *rapid.T) {
		var want []llm.Call
		var pieces, unsent []string
		for i, text := range rapid.SliceOfN(rapid.StringMatching(`[a-z {}]{0,20}`), 1, 4).Draw(r, "texts") {
			call := llm.Call{ID: fmt.Sprint("id", i), Name: "note", Arguments: `{"text":"` + text + `"}`}
			want, unsent = append(want, call), append(unsent, call.Arguments)
			pieces = append(pieces, piece(i, call.ID, call.Name, ""))
		}
		for range rapid.IntRange(0, 12).Draw(r, "fragments") {
			i := rapid.IntRange(0, len(want)-1).Draw(r, "call")
			n := rapid.IntRange(0, len(unsent[i])).Draw(r, "length")
			pieces, unsent[i] = append(pieces, piece(i, "", "", unsent[i][:n])), unsent[i][n:]
		}
		for i, rest := range unsent {
			pieces = append(pieces, piece(i, "", "", rest))
		}
		server.Reply(rawStream(events(append(pieces, finish("tool_calls"))...)))
		if reply, err := client.Complete(t.Context(), question()); err != nil || fmt.Sprint(reply.Calls) != fmt.Sprint(want) {
			r.Fatalf("got %v, %v; want %v", reply.Calls, err, want)
		}
	})
}
