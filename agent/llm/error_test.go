package llm_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"wick/agent/llm"
	"wick/agent/llm/llmtest"
	"wick/internal/transport"
)

func TestErrorsNameCauseAndNextStep(t *testing.T) {
	page := func(status int) llmtest.Response { return llmtest.Raw(status, "text/html", "\n<!doctype html><p>Hi") }
	for _, c := range []struct {
		response llmtest.Response
		says     string
		retried  bool
	}{
		{llmtest.Error(401, "User not found."), `rejected the API key (User not found); enter a valid one in Settings or with "wick key set OPENROUTER_API_KEY"`, false},
		{rawJSON(400, `[{"error":{"code":400,"message":"API key not valid"}}]`), "rejected the API key", false},
		{llmtest.Error(402, "Insufficient credits"), "add credit", false},
		{rawJSON(429, `{"error":{"code":"insufficient_quota"}}`), "add credit", false},
		{rawJSON(200, `{"error":{"code":402,"message":"Empty"}}`), "add credit", false},
		{llmtest.Error(403, "Flagged"), "did not allow the request (Flagged)", false},
		{llmtest.Error(400, "x is not a valid model ID"), `does not offer the model "some/model"`, false},
		{rawJSON(404, `{"error":"model 'x' not found"}`), "choose another model", false},
		{llmtest.Error(404, "No endpoints found that support tool use"), "cannot use tools", false},
		{rawJSON(400, `{"error":{"type":"exceed_context_size_error"}}`), "too long", false},
		{rawJSON(400, `{"error":{"metadata":{"error_type":"context_length_exceeded"}}}`), "start a new chat", false},
		{rawJSON(400, `{"error":{"message":"Provider returned error","metadata":{"raw":"{\"error\":{\"message\":\"Bad role\"}}"}}}`), "HTTP 400 (Bad role)", false},
		{rawJSON(422, `{"detail":"Bad field"}`), "HTTP 422 (Bad field)", false},
		{llmtest.Raw(404, "text/plain", "404 page not found\n"), "ends in /v1", false},
		{page(200), "web page", false},
		{page(403), "web page", false},
		{rawJSON(200, `{}`), "cannot read", false},
		{rawJSON(200, `{"choices":[{"mess`), "cut off", false},
		{llmtest.Raw(200, "text/plain", "Ollama is running"), "cannot read", false},
		{llmtest.Cut("", llmtest.Call{Name: "buy"}), "cut off its reply before the end; try again", false},
		{llmtest.StreamError("", "Provider disconnected"), "failed while answering (Provider disconnected)", false},
		{llmtest.RateLimited(90 * time.Second), "try again in 90 seconds", false},
		{llmtest.RateLimited(3 * time.Hour), "try again in 3 hours", false},
		{rawJSON(503, `{"error":{"availability":{"retry_after":600}}}`), "try again in 10 minutes", false},
		{llmtest.Error(429, "Slow down"), "hit a rate limit (Slow down); try again shortly", true},
		{llmtest.Error(408, ""), "HTTP 408", true},
		{llmtest.Raw(500, "text/plain", ""), "having trouble, HTTP 500", true},
		{page(502), "may be down", true},
		{rawStream(events(`{"error":{"code":502,"message":"Upstream"}}`)), "failed while answering (Upstream)", true},
	} {
		t.Run(c.says, func(t *testing.T) {
			client, server := scripted(t, "openrouter", c.response.Times(llm.MaxAttempts))
			_, err := client.Complete(t.Context(), question())
			typed := failure(t, err, "OpenRouter ", c.says)
			equal(t, "key problem", strings.Contains(err.Error(), "rejected"), typed.KeyProblem())
			equal(t, "overflow", strings.Contains(err.Error(), "too long"), typed.ContextOverflow())
			equal(t, "requests", map[bool]int{false: 1, true: llm.MaxAttempts}[c.retried], len(server.Requests()))
		})
	}
}

func TestErrorsHoldNoSecrets(t *testing.T) {
	secrets := []string{testKey, "sk-proj-****wxyz", "acct42", "user_2abcdefghijklmnop", "other77"}
	echo := strings.Join(secrets[:4], `\n\u001b `) + ` {\"user_id\":\"other77\"} ` + strings.Repeat(testKey, 100)
	body := `{"user_id":"acct42","error":{"code":"` + testKey + `","message":"` + echo + `"}}`
	for _, response := range []llmtest.Response{rawJSON(401, body), rawJSON(200, body), rawStream(events(body))} {
		client, _ := scripted(t, "openrouter", response)
		_, err := client.Complete(t.Context(), question())
		typed := failure(t, err, "[hidden]", "…")
		for _, secret := range secrets {
			if all := fmt.Sprintf("%v %#v", err, *typed); strings.Contains(all, secret) {
				t.Errorf("%s holds %q", all, secret)
			}
		}
	}
}

func TestBadSettingsSendNothing(t *testing.T) {
	server := llmtest.New(t)
	for _, c := range []struct {
		url, key, model, says string
		role                  llm.Role
	}{
		{server.URL, "", "m", "needs an API key", llm.User},
		{server.URL, "two\nlines", "m", "API key that holds a line break", llm.User},
		{server.URL, testKey, " ", "needs the name of a model", llm.User},
		{server.URL, testKey, "m", "could not be built", "narrator"},
		{"", testKey, "m", "no valid address", llm.User},
		{strings.TrimPrefix(server.URL, "http://"), testKey, "m", "no valid address", llm.User},
	} {
		_, err := connectWithKey(t, "openai", c.url, c.key).Complete(t.Context(), llm.Request{Model: c.model, Messages: []llm.Message{{Role: c.role}}})
		equal(t, c.says, strings.Contains(c.says, "API key"), failure(t, err, c.says).KeyProblem())
	}
	equal(t, "requests", 0, len(server.Requests()))
}

func TestServerNotRunning(t *testing.T) {
	stopped := httptest.NewServer(http.NotFoundHandler())
	stopped.Close()
	_, err := connect(t, "ollama", stopped.URL).Complete(t.Context(), question())
	_ = failure(t, err, "Ollama is not running at 127.0.0.1:", "ollama serve")
}

type failingNetwork struct{ err error }

func (n failingNetwork) Do(*http.Request) (*http.Response, error) { return nil, n.err }

func TestNetworkFailures(t *testing.T) {
	for cause, says := range map[error]string{
		transport.ErrOffline:                  "without --offline",
		errors.New("no route for " + testKey): "(no route for [hidden]); check the connection",
	} {
		_, err := llm.New(failingNetwork{cause}, llm.Servers[0], testKey).Complete(t.Context(), question())
		equal(t, "wraps its cause", true, errors.Is(failure(t, err, "cannot reach OpenRouter", says), cause))
	}
}
