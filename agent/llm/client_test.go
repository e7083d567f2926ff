package llm_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"wick/agent/llm"
	"wick/agent/llm/llmtest"
)

func TestRetryAddsUpUsage(t *testing.T) {
	billed := rawStream(events(`{"error":{"code":503},"usage":{"prompt_tokens":5,"cost":0.001}}`))
	client, _ := scripted(t, "openrouter", llmtest.Error(429, "Busy"), billed, llmtest.Text("ok"))
	var codes []string
	request := question()
	request.OnRetry = func(cause error, _ time.Duration) { codes = append(codes, failure(t, cause).Code) }
	reply := ask(t, client, request)
	equal(t, "causes", []string{"429", "503"}, codes)
	equal(t, "text", "ok", reply.Text)
	equal(t, "usage", llm.Usage{PromptTokens: 105, CompletionTokens: 20, CostUSD: new(0.002)}, reply.Usage)
}

func TestNoRetryOnceSomethingWasShown(t *testing.T) {
	for _, field := range []string{"content", "reasoning"} {
		client, server := scripted(t, "openrouter", rawStream(events(delta(`"`+field+`":"Half"`), `{"error":{"code":503}}`)))
		request := question()
		request.OnText, request.OnReasoning = func(string) {}, func(string) {}
		_, err := client.Complete(t.Context(), request)
		_ = failure(t, err, "failed while answering")
		equal(t, "requests", 1, len(server.Requests()))
	}
}

func TestCancelInMidStream(t *testing.T) {
	client, _ := scripted(t, "openrouter", llmtest.Hang("Half").Times(20))
	for range 20 {
		ctx, cancel := context.WithCancel(t.Context())
		request := question()
		request.OnText = func(string) { cancel() }
		reply, err := client.Complete(ctx, request)
		cancel()
		if !errors.Is(err, context.Canceled) || reply.Text != "Half" {
			t.Fatalf("got %q, %v", reply.Text, err)
		}
	}
}

func TestBrokenConnection(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "1000")
		_, _ = io.WriteString(w, events(delta(`"content":"Half"`)))
	})
	reply, err := connect(t, "custom", url).Complete(t.Context(), question())
	_ = failure(t, err, "cut off")
	equal(t, "text", "Half", reply.Text)
}

// pipeNetwork answers in memory, so that tests of waiting can run on a fake clock.
type pipeNetwork struct {
	status int
	header http.Header
	write  func(io.Writer)
}

func (n pipeNetwork) Do(request *http.Request) (*http.Response, error) {
	reader, writer := io.Pipe()
	context.AfterFunc(request.Context(), func() { writer.CloseWithError(request.Context().Err()) })
	go func() {
		n.write(writer)
		if n.status != http.StatusOK {
			_ = writer.Close()
		}
	}()
	return &http.Response{StatusCode: n.status, Header: n.header, Body: reader}, nil
}

func TestIdleLimitRestartsWithEveryByte(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		network := pipeNetwork{status: http.StatusOK, write: func(w io.Writer) {
			for range 10 {
				time.Sleep(time.Minute)
				_, _ = io.WriteString(w, ": wait\n\n")
			}
			_, _ = io.WriteString(w, events(delta(`"content":"Half"`)))
		}}
		reply, err := llm.New(network, llm.Servers[0], testKey).Complete(t.Context(), question())
		_ = failure(t, err, "sent nothing for 2 minutes")
		equal(t, "text", "Half", reply.Text)
	})
}

func TestIdleLimitCoversTheWaitForHeaders(t *testing.T) {
	url := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	})
	_, err := connect(t, "custom", url).Hurry(0, 20*time.Millisecond).Complete(t.Context(), question())
	_ = failure(t, err, "sent nothing")
}

func TestRetryAfterIsObeyed(t *testing.T) {
	// The fake clock starts at midnight on 1 January 2000.
	for header, want := range map[string]time.Duration{"7": 14 * time.Second, "Sat, 01 Jan 2000 00:00:09 GMT": 9 * time.Second, "21": 0} {
		synctest.Test(t, func(t *testing.T) {
			network := pipeNetwork{status: 429, header: http.Header{"Retry-After": {header}}, write: func(io.Writer) {}}
			start := time.Now()
			_, err := llm.New(network, llm.Servers[0], testKey).Complete(t.Context(), question())
			_ = failure(t, err, "rate limit")
			equal(t, header, want, time.Since(start))
		})
	}
}

func TestCancelWhileWaitingToRetry(t *testing.T) {
	client, server := scripted(t, "openrouter", llmtest.RateLimited(15*time.Second))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	request := question()
	request.OnRetry = func(error, time.Duration) { cancel() }
	_, err := client.Complete(ctx, request)
	equal(t, "cancelled", true, errors.Is(err, context.Canceled))
	equal(t, "requests", 1, len(server.Requests()))
}
