package llm_test

import (
	"fmt"
	"testing"

	"wick/agent/llm"
	"wick/agent/llm/llmtest"
	"wick/internal/shareddata"
)

type recording struct {
	Status          int    `json:"http_status"`
	ContentType     string `json:"content_type"`
	FinishReason    string `json:"finish_reason"`
	Text, Reasoning string
	Details         []map[string]any `json:"reasoning_details"`
	Calls           []struct {
		ID, Name  string
		Arguments any
	} `json:"tool_calls"`
	Error *struct {
		Code    any
		Message string
	}
	Usage struct {
		Prompt     int `json:"prompt_tokens"`
		Completion int `json:"completion_tokens"`
		Cost       *float64
	}
}

func TestRecordedReplies(t *testing.T) {
	recordings := parse[map[string]recording](t, string(shareddata.Read(t, "llm-streams", "expected.json")))
	equal(t, "recordings", 20, len(recordings))
	for name, want := range recordings {
		t.Run(name, func(t *testing.T) {
			body := string(shareddata.Read(t, "llm-streams", name))
			client, _ := scripted(t, "openrouter", llmtest.Raw(want.Status, want.ContentType, body).Times(llm.MaxAttempts))
			var text, thinking string
			request := question()
			request.OnText = func(delta string) { text += delta }
			request.OnReasoning = func(delta string) { thinking += delta }
			reply, err := client.Complete(t.Context(), request)

			var reasoning llm.Reasoning
			if reply.Reasoning != nil {
				reasoning = *reply.Reasoning
			}
			equal(t, "text, kept and streamed", []string{want.Text, want.Text}, []string{reply.Text, text})
			equal(t, "reasoning, kept and streamed", []string{want.Reasoning, want.Reasoning}, []string{reasoning.Text, thinking})
			equal(t, "finish reason", want.FinishReason, reply.FinishReason)
			equal(t, "usage", llm.Usage{PromptTokens: want.Usage.Prompt, CompletionTokens: want.Usage.Completion, CostUSD: want.Usage.Cost}, reply.Usage)
			checkRecordedCalls(t, want, reply.Calls)

			if want.Error != nil {
				message := want.Error.Message
				if message == "Provider returned error" {
					message = "temporarily rate-limited upstream" // the cause, from the error's metadata
				}
				equal(t, "code", fmt.Sprint(want.Error.Code), failure(t, err, message[:len(message)-1]).Code)
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			equal(t, "reasoning details", want.Details, append([]map[string]any{}, reasoning.Details...))
		})
	}
}

func checkRecordedCalls(t *testing.T, want recording, calls []llm.Call) {
	t.Helper()
	if len(calls) != len(want.Calls) {
		t.Fatalf("got calls %v, want %v", calls, want.Calls)
	}
	for i, call := range want.Calls {
		if calls[i].ID == "" || call.ID != "" && calls[i].ID != call.ID {
			t.Errorf("got id %q for %q", calls[i].ID, call.ID)
		}
		equal(t, "name", call.Name, calls[i].Name)
		equal(t, "arguments", call.Arguments, parse[any](t, calls[i].Arguments))
	}
}
