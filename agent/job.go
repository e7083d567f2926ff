package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"wick/agent/llm"
	"wick/internal/scope"
	"wick/internal/trading"
	"wick/tools"
	"wick/variables"
)

// Job is a conversation that nobody types in, such as one run of a cycle. Only one goroutine may use it.
type Job struct {
	Assistant *Assistant
	Scope     *scope.Scope
	Agent     string
	// Rounds, unless it is 0, replaces the agent's limit on rounds of tool calls.
	Rounds int
	// Tools names tools that are offered besides the agent's own, and Extra holds some that only this job has.
	Tools []string
	Extra []tools.Tool
	// Withheld, which may be nil, turns tools off.
	Withheld func(tools.Tool) bool
	// Mandate holds the job's orders to its terms. Approve is asked about what that does not cover; nil denies.
	Mandate *trading.Mandate
	Approve func(ctx context.Context, tool tools.Tool, arguments string) bool
	// Terminal means that Approve asks on a command line, which then answers paper cards even if a window is open.
	Terminal bool
	// OnCall, which may be nil, is told of each tool call when it has ended.
	OnCall func(Call)
	Purse

	Record Record
}

// Record is all that a job was given and did.
type Record struct {
	Turns []*Turn `json:"turns"`
	// Requests are the exact bodies that were sent, and Exchanges what came back.
	Requests  []json.RawMessage `json:"requests,omitempty"`
	Exchanges []Exchange        `json:"exchanges,omitempty"`
}

// Ask answers a message, after those asked before. The error is for one that could not be sent.
// The message's markers are resolved, and data is added to it as it is.
func (j *Job) Ask(ctx context.Context, message, data string) (*Turn, error) {
	draft := Draft{Text: message, Agent: j.Agent}
	if draft.IsCommand() {
		return nil, errors.New("a /command runs only in the chat; ask in words")
	}
	agent, _ := j.Assistant.Roster.Find(cmp.Or(j.Agent, DefaultAgent)) // Prepare reports a broken one
	j.Assistant.Tools.Ready(ctx, slices.Concat(j.Tools, agent.toolsNamed(), toolsNamed(variables.ParseMessage(message)))...)
	assistant := j.assistant()
	turn, err := assistant.Prepare(ctx, j.Scope, draft)
	if err != nil {
		return nil, err
	}
	if data != "" {
		turn.Text += "\n\n" + data
	}
	j.Scope.Turn = len(j.Record.Turns)
	work := &answering{Assistant: assistant, chat: Chat{Turns: j.Record.Turns}, scope: j.Scope, approve: j.Approve, terminal: j.Terminal, mandate: j.Mandate, granted: slices.Clone(j.Tools)}
	for _, tool := range j.Extra {
		work.granted = append(work.granted, tool.Name)
	}
	told := 0
	tell := func() {
		for calls := turn.Calls(); j.OnCall != nil && told < len(calls) && calls[told].Result != ""; told++ {
			j.OnCall(calls[told])
		}
	}
	work.loop = loop{models: assistant.Models, tally: &meter{}, rounds: j.Rounds, turn: turn, publish: tell}
	j.Record.Turns = append(j.Record.Turns, turn)
	work.answer(ctx)
	return turn, nil
}

// Consult puts one question to the cheap model, without tools. It never falls back to the main model.
func (j *Job) Consult(ctx context.Context, instruction, text string) (llm.Reply, error) {
	return j.complete(ctx, &meter{}, llm.Request{
		Model: j.Assistant.Models.Settings().CheapModel(), Messages: []llm.Message{{Role: llm.System, Text: instruction}, {Role: llm.User, Text: text}},
	})
}

// assistant returns the job's own view of the assistant: its tools, and models that answer through its purse.
func (j *Job) assistant() *Assistant {
	own, models, dispatcher := *j.Assistant, *j.Assistant.Models, *j.Assistant.Tools
	models.through = j.complete
	dispatcher.Tools, dispatcher.Withheld = slices.Concat(dispatcher.Tools, j.Extra), j.Withheld
	own.Models, own.Tools = &models, &dispatcher
	return &own
}
