package llm_test

import (
	"encoding/json"
	"testing"

	"wick/agent/llm"
	"wick/agent/llm/llmtest"
)

func lastBody(t *testing.T, server *llmtest.Server) map[string]any {
	t.Helper()
	requests := server.Requests()
	return parse[map[string]any](t, string(requests[len(requests)-1].Body))
}

func TestFieldsForEachServer(t *testing.T) {
	want := map[string]string{
		"openrouter": `"max_tokens":8192,"provider":{"require_parameters":true},"cache_control":{"type":"ephemeral"},"session_id":"chat-1"`,
		"openai":     `"max_completion_tokens":8192`,
		"ollama":     `"max_tokens":8192`,
		"llamacpp":   `"max_tokens":8192,"parallel_tool_calls":true`,
		"lmstudio":   `"max_tokens":8192`,
		"custom":     `"max_tokens":8192`,
	}
	for _, kind := range llm.Servers {
		client, server := scripted(t, kind.ID, llmtest.Text("ok"))
		request := question()
		request.Model, request.SessionID, request.Tools = "anthropic/claude", "chat-1", []llm.Tool{{Name: "now", Description: "Time"}}
		ask(t, client, request)
		equal(t, kind.ID, parse[map[string]any](t, `{"model":"anthropic/claude","stream":true,"stream_options":{"include_usage":true},
			"messages":[{"role":"user","content":"Price?"}],
			"tools":[{"type":"function","function":{"name":"now","description":"Time","parameters":{"type":"object","properties":{}}}}],
			`+want[kind.ID]+`}`), lastBody(t, server))
	}
}

func TestChosenTemperatureAndCap(t *testing.T) {
	client, server := scripted(t, "openrouter", llmtest.Text("ok"))
	request := question()
	request.Temperature, request.MaxTokens = new(0.0), 50
	ask(t, client, request)
	body := lastBody(t, server)
	equal(t, "fields", []any{0.0, 50.0, nil, nil}, []any{body["temperature"], body["max_tokens"], body["tools"], body["provider"]})
}

func TestConversationOnTheWire(t *testing.T) {
	client, server := scripted(t, "openai", llmtest.Func(func(r llmtest.Request) llmtest.Response {
		return llmtest.Text("answering " + r.Last().ToolCallID)
	}))
	const schema = `{"properties":{"z":{"maximum":9007199254740993},"a":{}},"type":"object"}`
	reply := ask(t, client, llm.Request{Model: "m", Tools: []llm.Tool{{Name: "buy", Schema: json.RawMessage(schema)}}, Messages: []llm.Message{
		{Role: llm.System, Text: "Be brief."},
		{Role: llm.User, Text: "Go"},
		{Role: llm.Assistant, Text: "On it.", Calls: []llm.Call{{ID: "a", Name: "buy", Arguments: `{"z":1}`}, {ID: "b", Name: "buy", Arguments: `{"z`}}},
		{Role: llm.ToolResult, CallID: "a", Text: "done"},
		{Role: llm.ToolResult, CallID: "b"},
	}})
	sent := server.Requests()[0]
	equal(t, "reply", "answering b", reply.Text)
	equal(t, "schema", schema, string(sent.Tools[0].Parameters))
	equal(t, "messages", []llmtest.Message{
		{Role: "system", Content: "Be brief."},
		{Role: "user", Content: "Go"},
		{Role: "assistant", Content: "On it.", ToolCalls: []llmtest.Call{{ID: "a", Name: "buy", Arguments: `{"z":1}`}, {ID: "b", Name: "buy", Arguments: "{}"}}},
		{Role: "tool", ToolCallID: "a", Content: "done"},
		{Role: "tool", ToolCallID: "b"},
	}, sent.Messages)
}

func TestOnlyTheGivenKeyIsSent(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "foreign")
	t.Setenv("OPENAI_ORGANIZATION", "foreign")
	for key, want := range map[string]string{"": "", " secret\n": "Bearer secret"} {
		server := llmtest.New(t)
		server.Reply(llmtest.Text("ok"))
		ask(t, connectWithKey(t, "custom", server.URL+"/", key), question())
		sent := server.Requests()[0]
		equal(t, "headers", []string{want, "", "Wick"},
			[]string{sent.Authorization, sent.Header.Get("OpenAI-Organization"), sent.Header.Get("User-Agent")})
	}
}

func TestDialectFollowsRefusalsOnce(t *testing.T) {
	effort := llmtest.Error(400, "Function tools with reasoning_effort are not supported")
	client, server := scripted(t, "custom", llmtest.Error(400, "'max_tokens' is not supported. Use 'max_completion_tokens'"), effort.Times(2))
	_, err := client.Complete(t.Context(), question())
	_ = failure(t, err, "reasoning_effort")
	body := lastBody(t, server)
	equal(t, "requests", 3, len(server.Requests()))
	equal(t, "fields", []any{nil, 8192.0, "none"}, []any{body["max_tokens"], body["max_completion_tokens"], body["reasoning_effort"]})
}

func TestReasoningRoundTrip(t *testing.T) {
	detail := func(fields string) string {
		return delta(`"reasoning_details":[{"type":"reasoning.text","format":"anthropic-claude-v1",` + fields + `}]`)
	}
	signed := func(text, signature string) string {
		return `{"type":"reasoning.text","format":"anthropic-claude-v1","text":"` + text + `","signature":"` + signature + `"}`
	}
	const call = `"tool_calls":[{"id":"a","type":"function","function":{"name":"buy","arguments":"{}"}}]`
	const signedCall = `"tool_calls":[{"id":"a","type":"function","function":{"name":"buy","arguments":"{}"},"extra_content":{"google":{"thought_signature":"c"}}}]`
	const encrypted = `"reasoning_details":[{"type":"reasoning.encrypted","data":"x","id":"a"}]`
	for name, c := range map[string]struct {
		deltas []string
		want   string
	}{
		"signed text": {
			[]string{detail(`"text":"one ","signature":""`), detail(`"text":"two"`), detail(`"signature":"s"`), detail(`"text":"three","signature":"t"`), delta(call)},
			call + `,"reasoning_details":[` + signed("one two", "s") + "," + signed("three", "t") + "]",
		},
		"unsigned Claude text": {[]string{detail(`"text":"one"`), delta(call)}, call},
		"encrypted":            {[]string{delta(encrypted), delta(call)}, call + "," + encrypted},
		"reasoning":            {[]string{delta(`"reasoning":"hm"`), delta(call)}, call + `,"reasoning":"hm"`},
		"reasoning_content":    {[]string{delta(`"reasoning_content":"hm"`), delta(call)}, call + `,"reasoning_content":"hm"`},
		"text without a call":  {[]string{delta(`"reasoning_content":"hm"`)}, `"content":""`},
		"extra_content":        {[]string{delta(`"extra_content":{"g":1}`), delta(signedCall)}, signedCall + `,"extra_content":{"g":1}`},
	} {
		t.Run(name, func(t *testing.T) {
			client, server := scripted(t, "custom", rawStream(events(append(c.deltas, finish("stop"))...)), llmtest.Text("ok").Times(3))
			// langchaingo drops this model's system message, which shifts the others.
			request := llm.Request{Model: "o3", Messages: []llm.Message{{Role: llm.System}, {Role: llm.Assistant}, {Role: llm.User, Text: "Go"}}}
			reply := ask(t, client, request)
			stored, err := json.Marshal(llm.Message{Role: llm.Assistant, Calls: reply.Calls, Reasoning: reply.Reasoning})
			equal(t, "storing", nil, err)
			request.Messages = append(request.Messages, parse[llm.Message](t, string(stored)))
			replayed := func(client *llm.Client) any {
				ask(t, client, request)
				messages := lastBody(t, server)["messages"].([]any)
				return messages[len(messages)-1]
			}
			equal(t, "to the same model", parse[any](t, `{"role":"assistant","content":"",`+c.want+`}`), replayed(client))

			bare := `{"role":"assistant","content":""}`
			if len(reply.Calls) > 0 {
				bare = `{"role":"assistant","content":"",` + call + `}`
			}
			equal(t, "to another server", parse[any](t, bare), replayed(connect(t, "ollama", server.URL)))
			request.Model = "another"
			equal(t, "to another model", parse[any](t, bare), replayed(client))
		})
	}
}

func TestStoredReasoningKeepsItsNames(t *testing.T) {
	const stored = `{"text":"t","server":"s","model":"m","field":"f","details":[{"a":1}],"extra":{"b":2},"call_extras":{"c":3}}`
	again, err := json.Marshal(parse[llm.Reasoning](t, stored))
	equal(t, "error", nil, err)
	equal(t, "JSON", stored, string(again))
}
