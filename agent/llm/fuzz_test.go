package llm_test

import (
	"io"
	"net/http"
	"strings"
	"testing"
)

// FuzzStream checks that any bytes end as an error, or as a reply whose calls can be answered.
func FuzzStream(f *testing.F) {
	call := `"tool_calls":[{"index":0,"id":"a","function":{"name":"get_ticker","arguments":"{}"}}]`
	f.Add(events(delta(`"content":"<think>a</think>Hi"`), finish("stop"), "[DONE]"))
	f.Add(events(delta(call), delta(call), delta(`"tool_calls":[{"index":99999999999}]`), finish("tool_calls")))
	f.Add(events(delta(`"reasoning_details":[{"type":"reasoning.text","text":"a","index":-1}]`), `{"error":{"code":400}}`))
	f.Add(`{"choices":[{"message":{"content":[{"type":"text","text":"a"}]},"finish_reason":"stop"}],"usage":{"cost":-1,"prompt_tokens":-9,"completion_tokens":-9}}`)
	f.Fuzz(func(t *testing.T, body string) {
		url := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", map[bool]string{true: "application/json", false: "text/event-stream"}[strings.HasPrefix(body, "{")])
			_, _ = io.WriteString(w, body)
		})
		reply, err := connect(t, "openrouter", url).Complete(t.Context(), question())
		if err != nil {
			_ = failure(t, err)
			return
		}
		ids := map[string]bool{"": true}
		for _, call := range reply.Calls {
			if ids[call.ID] {
				t.Fatalf("calls without distinct ids: %+v", reply.Calls)
			}
			ids[call.ID] = true
		}
		if usage := reply.Usage; usage.CostUSD != nil && *usage.CostUSD < 0 || min(usage.PromptTokens, usage.CompletionTokens) < 0 {
			t.Fatalf("%+v would lower the day's spending", usage)
		}
	})
}
