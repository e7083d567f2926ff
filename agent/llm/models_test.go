package llm_test

import (
	"io"
	"net/http"
	"testing"

	"github.com/shopspring/decimal"

	"wick/agent/llm"
	"wick/agent/llm/llmtest"
)

func answering(t *testing.T, body string) string {
	return serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) })
}

func TestModels(t *testing.T) {
	models, err := connect(t, "custom", answering(t, `{"data":[
		{"id":"c"},{"id":""},
		{"id":"b","context_length":null,"max_model_len":4096,"pricing":{"prompt":"-1"},"supported_parameters":[],
		 "architecture":{"input_modalities":["text"]}},
		{"id":"a","name":"A","context_length":8000,"supported_parameters":["tools"],"architecture":{"input_modalities":["text","image"]},
		 "pricing":{"prompt":"0.00000025","completion":0,"overrides":[{}]}}]}`)).Models(t.Context())
	equal(t, "error", nil, err)
	equal(t, "models", []llm.Model{
		{ID: "a", Name: "A", ContextTokens: 8000, PromptPrice: new(decimal.New(25, -2)), CompletionPrice: new(decimal.Zero), Tools: new(true), Vision: new(true)},
		{ID: "b", Name: "b", ContextTokens: 4096, Tools: new(false), Vision: new(false)},
		{ID: "c", Name: "c"},
	}, models)
}

func TestCheck(t *testing.T) {
	server := llmtest.New(t)
	server.RequireKey(testKey)
	for _, c := range []struct{ id, url, want string }{
		{"openrouter", server.URL, "OpenRouter accepts the key: $1.25 used, $8.75 left of its limit"},
		{"openrouter", answering(t, `{"data":{"label":"sk-or-1","usage":0,"limit_remaining":null,"is_free_tier":true}}`),
			"OpenRouter accepts the key: $0.00 used; the account is on the free tier, so paid models may need credit"},
		{"openai", server.URL, "OpenAI answers and lists 2 models"},
		{"ollama", server.URL, "Ollama answers and lists 2 models; if long chats lose their thread, start Ollama with OLLAMA_CONTEXT_LENGTH=32768"},
		{"ollama", answering(t, `{"data":null}`), "Ollama answers and lists 0 models; download or load one first"},
	} {
		summary, err := connect(t, c.id, c.url).Check(t.Context())
		equal(t, "error", nil, err)
		equal(t, "summary", c.want, summary)
	}
	for _, id := range []string{"openrouter", "openai"} {
		_, err := connectWithKey(t, id, server.URL, "wrong").Check(t.Context())
		equal(t, "key problem", true, failure(t, err).KeyProblem())
		for body, says := range map[string]string{"{}": "cannot read", "": "cannot read", "<html>": "web page", `{"error":"Unexpected endpoint"}`: "Unexpected endpoint"} {
			_, err = connect(t, id, answering(t, body)).Check(t.Context())
			_ = failure(t, err, says)
		}
	}
}
