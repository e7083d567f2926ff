package llmtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"
)

type object = map[string]any

// turn writes the answer to one request. Write errors are ignored throughout:
// they mean that the client has left, which tests do on purpose.
type turn struct {
	w              http.ResponseWriter
	request        Request
	number         int
	pause          time.Duration
	gone, stopping <-chan struct{}
}

func (t *turn) text(text string) {
	for word := range strings.SplitAfterSeq(text, " ") {
		t.delta(object{"role": "assistant", "content": word})
	}
}

func (t *turn) call(index int, call Call) {
	const fragmentRunes = 8
	send := func(fragment object) {
		fragment["index"] = index
		t.delta(object{"content": nil, "tool_calls": []object{fragment}})
	}
	id := cmp.Or(call.ID, fmt.Sprintf("call_%d_%d", t.number, index))
	send(object{"id": id, "type": "function", "function": object{"name": call.Name, "arguments": ""}})
	// OpenRouter sends this empty fragment, which naive parsers take for a new call.
	send(object{"function": object{"arguments": ""}})
	for part := range slices.Chunk([]rune(call.Arguments), fragmentRunes) {
		send(object{"function": object{"arguments": string(part)}})
	}
}

func (t *turn) finish(reason string) {
	t.event(object{"choices": []object{{"index": 0, "delta": object{}, "finish_reason": reason}}})
	t.event(object{
		"choices": []object{{"index": 0, "delta": object{}, "finish_reason": nil}},
		"usage":   object{"prompt_tokens": PromptTokens, "completion_tokens": CompletionTokens, "cost": CostUSD},
	})
	t.line("data: [DONE]")
}

func (t *turn) delta(delta object) {
	t.event(object{"choices": []object{{"index": 0, "delta": delta, "finish_reason": nil}}})
}

func (t *turn) event(chunk object) {
	time.Sleep(t.pause)
	chunk["model"] = t.request.Model
	t.line("data: " + encode(chunk))
}

func (t *turn) line(line string) {
	t.w.Header().Set("Content-Type", "text/event-stream")
	_, _ = io.WriteString(t.w, line+"\n\n")
	_ = http.NewResponseController(t.w).Flush()
}

func writeError(w http.ResponseWriter, status int, message string) {
	writeBody(w, status, "application/json", encode(object{"error": object{"code": status, "message": message}}))
}

func writeBody(w http.ResponseWriter, status int, contentType, body string) {
	w.Header().Set("Content-Type", contentType)
	w.WriteHeader(status)
	_, _ = io.WriteString(w, body)
}

func encode(value object) string {
	encoded, _ := json.Marshal(value) // strings and numbers always encode
	return string(encoded)
}
