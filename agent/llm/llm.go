// Package llm talks to language models on OpenAI-compatible servers.
//
// langchaingo builds each request and decodes each reply, but never streams:
// its stream parser mangles tool calls and reports broken streams as success.
// An exchange stands in for its HTTP client, reads the stream itself and hands
// back one complete reply.
package llm

import (
	"net/http"
	"time"
)

// Doer sends one HTTP request. It must not limit the time a reply may take.
type Doer interface {
	Do(*http.Request) (*http.Response, error)
}

// Price is US dollars per million tokens.
type Price struct {
	Prompt     float64 `json:"prompt"`
	Completion float64 `json:"completion"`
}

// Role says who wrote a message.
type Role string

// The roles, spelled as the protocol spells them.
const (
	System     Role = "system"
	User       Role = "user"
	Assistant  Role = "assistant"
	ToolResult Role = "tool"
)

// Call is a model's request to run a tool. Arguments is the model's own text:
// never empty, but not necessarily valid JSON.
//
// ID is unique in its reply. One that the server gave is kept, because signed
// reasoning can refer to it; a missing one is made up, and is unique everywhere.
type Call struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// Message is one turn of a conversation.
type Message struct {
	Role      Role       `json:"role"`
	Text      string     `json:"text,omitempty"`
	Images    [][]byte   `json:"images,omitempty"`    // PNG files, of a User message
	Calls     []Call     `json:"calls,omitempty"`     // of an Assistant message
	CallID    string     `json:"call_id,omitempty"`   // the call that a ToolResult answers
	Reasoning *Reasoning `json:"reasoning,omitempty"` // of an Assistant message, as its Reply gave it
}

// Tool describes a function that the model may call.
type Tool struct {
	Name        string
	Description string
	Schema      any // marshals to a JSON Schema object; nil means no arguments
}

// Request asks for one reply. Its callbacks are optional, and run on the
// goroutine that called Complete.
type Request struct {
	Model    string
	Messages []Message
	Tools    []Tool

	MaxTokens   int      // caps the reply, reasoning included; 0 means DefaultMaxTokens
	MaxPrice    Price    // has OpenRouter use no dearer provider; zero sets no bound
	Temperature *float64 // nil leaves it to the server
	SessionID   string   // keeps a conversation on one OpenRouter provider, whose cache is then warm

	OnText      func(delta string)
	OnReasoning func(delta string)
	OnRetry     func(cause error, wait time.Duration)
}

// Usage is what a reply consumed. CostUSD is nil unless the server reports a cost.
type Usage struct {
	PromptTokens     int      `json:"prompt_tokens"`
	CompletionTokens int      `json:"completion_tokens"`
	CostUSD          *float64 `json:"cost_usd,omitempty"`
}

// Plus returns the sum of two usages.
func (u Usage) Plus(other Usage) Usage {
	u.PromptTokens += other.PromptTokens
	u.CompletionTokens += other.CompletionTokens
	if other.CostUSD != nil {
		cost := *other.CostUSD
		if u.CostUSD != nil {
			cost += *u.CostUSD
		}
		u.CostUSD = &cost
	}
	return u
}

// Reply is a model's answer.
type Reply struct {
	Text         string
	Calls        []Call
	Reasoning    *Reasoning
	FinishReason string
	Model        string // the model that answered, which can differ from the one asked
	Usage        Usage
}

// Truncated reports whether a limit or a filter ended the reply. Its calls
// may then be incomplete, and must not run.
func (r Reply) Truncated() bool {
	return r.FinishReason == "length" || r.FinishReason == "content_filter"
}
