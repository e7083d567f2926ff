package llmtest

import (
	"net/http"
	"strconv"
	"time"
)

// The usage that every finished stream reports.
const (
	PromptTokens     = 100
	CompletionTokens = 20
	CostUSD          = 0.001
)

// Response is one scripted answer to a chat request.
type Response struct {
	write   func(*turn)
	repeats int
}

// Text streams text word by word.
func Text(text string) Response {
	return stream(text, nil, func(t *turn) { t.finish("stop") })
}

// Calls streams text, which may be empty, then tool calls in fragments as OpenRouter does.
func Calls(text string, calls ...Call) Response {
	return stream(text, calls, func(t *turn) { t.finish("tool_calls") })
}

// Truncated streams text and calls, and ends with the finish reason "length".
func Truncated(text string, calls ...Call) Response {
	return stream(text, calls, func(t *turn) { t.finish("length") })
}

// Cut streams text and calls, and closes the stream without finishing.
func Cut(text string, calls ...Call) Response {
	return stream(text, calls, func(*turn) {})
}

// StreamError streams text and calls, then an error that clients do not retry.
func StreamError(text, message string, calls ...Call) Response {
	return stream(text, calls, func(t *turn) {
		t.event(object{"error": object{"code": "server_error", "message": message}})
	})
}

// Hang streams text, then stays silent until the client gives up.
func Hang(text string) Response {
	return stream(text, nil, func(t *turn) {
		select {
		case <-t.gone:
		case <-t.stopping:
		}
	})
}

// Error answers with an HTTP error. Clients retry 408, 429 and 5xx, so it tells
// them to do so at once; use Times to fail every attempt.
func Error(status int, message string) Response {
	return Response{write: func(t *turn) {
		t.w.Header().Set("Retry-After", "0")
		writeError(t.w, status, message)
	}}
}

// RateLimited answers 429 with a Retry-After of wait, in whole seconds.
func RateLimited(wait time.Duration) Response {
	return Response{write: func(t *turn) {
		t.w.Header().Set("Retry-After", strconv.Itoa(int(wait.Seconds())))
		writeError(t.w, http.StatusTooManyRequests, "Rate limit exceeded")
	}}
}

// Raw answers with exactly this status, content type and body.
func Raw(status int, contentType, body string) Response {
	return Response{write: func(t *turn) { writeBody(t.w, status, contentType, body) }}
}

// Func computes the response from the request, on the server's goroutine.
func Func(respond func(Request) Response) Response {
	return Response{write: func(t *turn) { respond(t.request).write(t) }}
}

// Times makes a scripted response answer n requests in a row.
func (r Response) Times(n int) Response {
	r.repeats = n - 1
	return r
}

// WithReasoning streams reasoning ahead of a streamed response.
func (r Response) WithReasoning(text string) Response {
	rest := r.write
	r.write = func(t *turn) {
		t.delta(object{"reasoning": text, "reasoning_details": []object{{"type": "reasoning.text", "text": text, "index": 0}}})
		rest(t)
	}
	return r
}

// Paced makes a streamed response pause before each of its events, as a model does that is still writing.
func (r Response) Paced(pause time.Duration) Response {
	rest := r.write
	r.write = func(t *turn) {
		t.pause = pause
		rest(t)
	}
	return r
}

func stream(text string, calls []Call, end func(*turn)) Response {
	return Response{write: func(t *turn) {
		t.line(": OPENROUTER PROCESSING")
		t.text(text)
		for index, call := range calls {
			t.call(index, call)
		}
		end(t)
	}}
}
