package agent

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"wick/agent/llm"
	"wick/agent/trace"
	"wick/internal/command"
	"wick/internal/market"
	"wick/internal/trading"
	"wick/variables"
)

// Chat is a conversation. One that you were given never changes.
type Chat struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Agent is the pinned agent's name, or "".
	Agent string `json:"agent,omitempty"`
	// Summary stands in for the first Summarised turns when the model is called.
	Summary    string `json:"summary,omitempty"`
	Summarised int    `json:"summarised,omitempty"`
	// Undone holds the ids of the changes that have been undone.
	Undone map[string]bool `json:"undone,omitempty"`
	Turns  []*Turn         `json:"-"`
}

// Busy reports whether an answer is being written.
func (c *Chat) Busy() bool { return len(c.Turns) > 0 && c.Turns[len(c.Turns)-1].State == Running }

// State is how far a turn has come.
type State string

// The states of a turn.
const (
	Running State = "running"
	Done    State = "done"
	Stopped State = "stopped"
	Failed  State = "failed"
)

// Turn is a message and its answer. One that you were given never changes.
type Turn struct {
	Asked time.Time `json:"asked"`
	// Typed is the message as written, and Text the same with its markers resolved.
	Typed string               `json:"typed"`
	Text  string               `json:"text"`
	Chips []variables.Delivery `json:"chips,omitempty"`
	// Chart, Symbol and Interval are the scope that was fixed at Send.
	Chart    int             `json:"chart"`
	Symbol   market.Symbol   `json:"symbol"`
	Interval market.Interval `json:"interval"`
	// Account is the one that was active at Send.
	Account string `json:"account,omitempty"`
	// Agent is "" for a /command.
	Agent string `json:"agent,omitempty"`
	// Wanted names the tools that the message or the model asked for. They are offered for the rest of the chat.
	Wanted []string `json:"wanted,omitempty"`
	// Given holds the data that the agent's prompt brought in.
	Given []trace.Source `json:"given,omitempty"`
	// Reached is where the agent's own commands have moved the scope, and where Retry goes on from.
	Reached Subject `json:"reached,omitzero"`

	Rounds []Round `json:"rounds,omitempty"`
	State  State   `json:"state"`
	// Activity says what a running turn is waiting for.
	Activity string `json:"-"`
	Error    string `json:"error,omitempty"`
	// NeedsSettings means that the error is mended in Settings.
	NeedsSettings bool          `json:"needs_settings,omitempty"`
	Notes         []string      `json:"notes,omitempty"`
	Model         string        `json:"model,omitempty"`
	Cost          Cost          `json:"cost"`
	Took          time.Duration `json:"took"`
}

// Subject is a symbol at an interval.
type Subject struct {
	Symbol   market.Symbol   `json:"symbol"`
	Interval market.Interval `json:"interval"`
}

// Round is one reply of the model, and the tool calls in it.
type Round struct {
	Text      string         `json:"text,omitempty"`
	Reasoning *llm.Reasoning `json:"reasoning,omitempty"`
	Calls     []Call         `json:"calls,omitempty"`
	Figures   []trace.Figure `json:"figures,omitempty"`
	// Free means that it only loaded tools, and so does not count toward the limit.
	Free bool `json:"free,omitempty"`
}

// Call is a tool call and how it ended.
type Call struct {
	llm.Call
	// Result is the JSON that the model was given. It is "" until the call has ended.
	Result string `json:"result,omitempty"`
	// Summary says what was done, or what went wrong if Failed.
	Summary string          `json:"summary,omitempty"`
	Failed  bool            `json:"failed,omitempty"`
	Change  *command.Change `json:"change,omitempty"`
	// Card is the approval card that the call raised, as it was then or when it ended. The trading service has it in between.
	Card *trading.Card `json:"card,omitempty"`
	// Asking is set while the call waits for the trader's approval.
	Asking bool `json:"-"`
	// Warning is what the trader is told with that question, or "".
	Warning string `json:"-"`
}

func (t *Turn) clone() *Turn {
	copied := *t
	copied.Notes, copied.Rounds = slices.Clip(t.Notes), slices.Clone(t.Rounds)
	for i := range copied.Rounds {
		copied.Rounds[i].Calls = slices.Clone(t.Rounds[i].Calls)
	}
	return &copied
}

// note tells the trader something once, however often the turn is retried.
func (t *Turn) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(t.Notes, text) {
		t.Notes = append(t.Notes, text)
	}
}

// Answer returns all that the model wrote.
func (t *Turn) Answer() string {
	var texts []string
	for _, round := range t.Rounds {
		if text := strings.TrimSpace(round.Text); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n\n")
}

// Calls returns the tool calls of all rounds.
func (t *Turn) Calls() (calls []Call) {
	for _, round := range t.Rounds {
		calls = append(calls, round.Calls...)
	}
	return calls
}

// Figures returns the figures of all rounds.
func (t *Turn) Figures() (figures []trace.Figure) {
	for _, round := range t.Rounds {
		figures = append(figures, round.Figures...)
	}
	return figures
}

// question returns the message as the model reads it. A chip whose id is in
// sent is only named, so a pinned one is not paid for again and again.
func (t *Turn) question(sent map[string]bool) llm.Message {
	message := llm.Message{Role: llm.User}
	// The clock goes here and not in the prompt, whose bytes must stay the same to be cached.
	parts := []string{fmt.Sprintf("(Chart: %s, %s bars. Now: %s.)", t.Symbol, t.Interval, t.Asked.UTC().Format(time.RFC3339))}
	for _, chip := range t.Chips {
		if sent[chip.ID] {
			parts = append(parts, fmt.Sprintf("(Attached: context %s, given above.)", chip.ID))
			continue
		}
		sent[chip.ID] = chip.Form == variables.Whole
		parts = append(parts, chip.Block())
		if chip.Image != nil {
			message.Images = append(message.Images, chip.Image)
		}
	}
	message.Text = strings.Join(append(parts, t.Text), "\n")
	return message
}

// replies returns the answer so far as the model reads it. Every call has a result, as servers demand.
func (t *Turn) replies() (messages []llm.Message) {
	if t.Agent == "" {
		return []llm.Message{{Role: llm.Assistant, Text: t.brief()}}
	}
	for _, round := range t.Rounds {
		if strings.TrimSpace(round.Text) == "" && len(round.Calls) == 0 {
			continue
		}
		reply := llm.Message{Role: llm.Assistant, Text: round.Text, Reasoning: round.Reasoning}
		var results []llm.Message
		for _, call := range round.Calls {
			if call.Result == "" {
				call.Result = `{"error":"the call was interrupted"}`
			}
			reply.Calls = append(reply.Calls, call.Call)
			results = append(results, llm.Message{Role: llm.ToolResult, CallID: call.ID, Text: call.Result})
		}
		messages = append(append(messages, reply), results...)
	}
	return messages
}

// brief returns what was done and said, without the data.
func (t *Turn) brief() string {
	var lines []string
	for _, call := range t.Calls() {
		lines = append(lines, "("+call.Summary+")")
	}
	return strings.TrimSpace(strings.Join(append(lines, t.Answer(), t.Error), "\n"))
}

// sources returns the data that the model was given in this turn.
func (t *Turn) sources(position int) []trace.Source {
	sources := []trace.Source{{ID: fmt.Sprintf("%d", position), Label: "your message", Content: t.Text}}
	for _, chip := range t.Chips {
		sources = append(sources, trace.Source{ID: fmt.Sprintf("%d/%s", position, chip.ID), Label: chip.Label, Content: chip.Body()})
	}
	for i, given := range t.Given {
		given.ID = fmt.Sprintf("%d/prompt-%d", position, i)
		sources = append(sources, given)
	}
	for i, call := range t.Calls() {
		if !call.Failed && call.Result != "" {
			source := trace.Source{ID: fmt.Sprintf("%d/call-%d", position, i), Label: call.Summary, Content: call.Result}
			if call.Card == nil { // an order's terms are facts about the account, whoever chose them
				source.Asked = call.Arguments
			}
			sources = append(sources, source)
		}
	}
	if t.Agent == "" {
		sources = append(sources, trace.Source{ID: fmt.Sprintf("%d/report", position), Label: t.Typed, Content: t.Answer()})
	}
	return sources
}

// Source returns the data that a figure was traced to.
func (c *Chat) Source(figure trace.Figure) (trace.Source, bool) {
	var position int
	if _, err := fmt.Sscanf(figure.Source, "%d", &position); err == nil && position >= 0 && position < len(c.Turns) {
		for _, source := range c.Turns[position].sources(position) {
			if source.ID == figure.Source {
				return source, true
			}
		}
	}
	return trace.Source{}, false
}
