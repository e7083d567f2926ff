package llm_test

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"wick/agent/llm"
	"wick/agent/llm/llmtest"
	"wick/internal/transport"
)

const testKey = "key-0123456789"

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func connectWithKey(t *testing.T, serverID, url, key string) *llm.Client {
	t.Helper()
	server, ok := llm.FindServer(serverID)
	if !ok {
		t.Fatalf("no server %q", serverID)
	}
	server.BaseURL = url
	network := transport.New(true)
	t.Cleanup(network.Close)
	return llm.New(network, server, key).Hurry(time.Millisecond, time.Minute)
}

func connect(t *testing.T, serverID, url string) *llm.Client {
	t.Helper()
	return connectWithKey(t, serverID, url, testKey)
}

func scripted(t *testing.T, serverID string, script ...llmtest.Response) (*llm.Client, *llmtest.Server) {
	t.Helper()
	server := llmtest.New(t)
	server.Reply(script...)
	return connect(t, serverID, server.URL), server
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func question() llm.Request {
	return llm.Request{Model: "some/model", Messages: []llm.Message{{Role: llm.User, Text: "Price?"}}}
}

func ask(t *testing.T, client *llm.Client, request llm.Request) llm.Reply {
	t.Helper()
	reply, err := client.Complete(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return reply
}

func rawStream(body string) llmtest.Response {
	return llmtest.Raw(http.StatusOK, "text/event-stream", body)
}

func rawJSON(status int, body string) llmtest.Response {
	return llmtest.Raw(status, "application/json", body)
}

func events(data ...string) string { return "data: " + strings.Join(data, "\n\ndata: ") + "\n\n" }
func delta(fields string) string   { return `{"choices":[{"delta":{` + fields + `}}]}` }
func finish(reason string) string {
	return `{"choices":[{"delta":{},"finish_reason":"` + reason + `"}]}`
}

func equal[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func parse[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return value
}

// failure checks that err is a one-line *Error that says every phrase.
func failure(t *testing.T, err error, phrases ...string) *llm.Error {
	t.Helper()
	typed, ok := errors.AsType[*llm.Error](err)
	if !ok {
		t.Fatalf("got %v, want an *llm.Error", err)
	}
	if strings.ContainsAny(err.Error(), "\n\r\x1b") || !strings.Contains(err.Error(), "; ") {
		t.Errorf("%q is not one line with a next step", err)
	}
	for _, phrase := range phrases {
		if !strings.Contains(err.Error(), phrase) {
			t.Errorf("%q lacks %q", err, phrase)
		}
	}
	return typed
}
