// Package agent runs conversations with a model: it resolves a message, runs the
// tool loop, and keeps chats with their receipts.
//
// Go programs use Client. The window and the command line use Session.
package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"wick/charts"
	"wick/internal/command"
	"wick/internal/scope"
	"wick/internal/spelling"
	"wick/internal/trading"
	"wick/tools"
	"wick/variables"
)

// Limits of one message.
const (
	MaxMessageBytes = 200_000
	MaxChips        = 100
)

// Assistant holds what conversations run on.
type Assistant struct {
	Models    *Models
	Tools     *tools.Dispatcher
	Variables *variables.Registry
	Commands  *command.Registry
	Workspace *charts.Workspace
	Trading   *trading.Service
	Roster    Roster
}

// Draft is a message before it is sent.
type Draft struct {
	Text  string           `json:"text"`
	Chips []variables.Chip `json:"chips,omitempty"`
	// Selection is the text that the trader has selected.
	Selection string `json:"-"`
	// Agent answers unless the text names another. If it is "", the chat's pinned agent does.
	Agent string `json:"-"`
	// Cheap asks for one turn without tools, on the cheap model first.
	Cheap bool `json:"-"`
}

// IsCommand reports whether the draft is a /command.
func (d Draft) IsCommand() bool {
	markers := variables.ParseMessage(d.Text)
	return len(markers) == 1 && markers[0].Sign == '/'
}

// Env returns what a draft's variables are resolved against.
func (a *Assistant) Env(sc *scope.Scope, draft Draft) *variables.Env {
	return &variables.Env{
		Scope: sc, Workspace: a.Workspace.Snapshot(), Trading: a.Trading, Selection: draft.Selection,
		Context: variables.Plan(draft.Chips, a.Models.Settings().ChipBudget()),
	}
}

// Prepare resolves a draft into a turn that has not been sent. Its errors are
// the ones to show before sending. It may block, but calls no model.
func (a *Assistant) Prepare(ctx context.Context, sc *scope.Scope, draft Draft) (*Turn, error) {
	turn := &Turn{Asked: sc.Now(), Typed: strings.TrimSpace(draft.Text), Chart: sc.Chart, Symbol: sc.Symbol, Interval: sc.Interval, Account: sc.Account, State: Running}
	switch {
	case turn.Typed == "":
		return nil, errors.New("the message is empty; type a question")
	case len(turn.Typed) > MaxMessageBytes:
		return nil, fmt.Errorf("the message is over %d KB; shorten it", MaxMessageBytes/1000)
	}
	markers := variables.ParseMessage(turn.Typed)
	if draft.IsCommand() {
		turn.Text = turn.Typed
		_, err := a.commandCall(markers[0])
		return turn, err
	}

	if named := toolsNamed(markers); named != nil {
		a.Tools.Ready(ctx, named...)
	}
	chips, agents := slices.Clone(draft.Chips), a.Roster.All()
	resolution := a.Variables.Begin(a.Env(sc, draft))
	text, err := variables.Replace(turn.Typed, markers, func(marker variables.Marker) (string, error) {
		switch written := turn.Typed[marker.Start:marker.End]; marker.Sign {
		case '@':
			return turn.mention(agents, marker.Name, written)
		case '~':
			return turn.want(a.Tools, marker, written)
		}
		value, err := resolution.Resolve(ctx, marker.Name, marker.Arg)
		if chip := value.Chip; chip != nil && !slices.ContainsFunc(chips, func(other variables.Chip) bool { return other.ID == chip.ID }) {
			chips = append(chips, *chip)
		}
		return value.Text, err
	})
	if err != nil {
		return nil, err
	}
	if turn.Agent != "" && markers[0].Sign == '@' && markers[0].Start == 0 {
		text = strings.TrimLeft(text, ",:") // as in "@Chart, add RSI"
	}
	turn.Text, turn.Chips = strings.TrimSpace(text), variables.Plan(chips, a.Models.Settings().ChipBudget())
	agent, err := a.Roster.Find(cmp.Or(turn.Agent, draft.Agent, DefaultAgent))
	turn.Agent = agent.Name
	switch size, room := variables.Tokens(turn.Text), a.Models.Settings().contextTokens()/2; {
	case err != nil:
		return nil, err
	case turn.Text == "":
		return nil, fmt.Errorf("type a question after @%s", agent.Name)
	case len(chips) > MaxChips:
		return nil, fmt.Errorf("a message takes at most %d chips; remove some", MaxChips)
	case size > room:
		return nil, fmt.Errorf("the message is about %d tokens and only %d fit; shorten it, or raise the context size in Settings", size, room)
	}
	if err := a.checkWanted(agent, turn.Wanted); err != nil {
		return nil, err
	}
	return turn, nil
}

func toolsNamed(markers []variables.Marker) (names []string) {
	for _, marker := range markers {
		if marker.Sign == '~' {
			names = append(names, marker.Name)
		}
	}
	return names
}

// toolsNamed returns the tools that an agent cannot do without.
func (d Definition) toolsNamed() []string {
	return slices.Concat(d.Tools, d.ExtraTools, toolsNamed(variables.ParseTemplate(d.Prompt)))
}

// checkWanted refuses a tool that the message names and the model would not get.
func (a *Assistant) checkWanted(agent Definition, wanted []string) error {
	for _, name := range wanted {
		if tool, _ := a.Tools.Find(name); a.Tools.Permission(tool) == tools.Off { // it was found before
			return fmt.Errorf("%s is turned off; turn it on in Settings, or remove ~%[1]s", name)
		}
		if allowed := agent.whitelist(); allowed != nil && !slices.ContainsFunc(allowed, func(other string) bool { return spelling.Key(other) == spelling.Key(name) }) {
			return fmt.Errorf("%s cannot use %s; ask another agent, or remove ~%[2]s", agent.Name, name)
		}
	}
	return nil
}

// mention picks the first agent that is named. Other handles stay text, unless they look like a slip.
func (t *Turn) mention(agents []Definition, name, written string) (string, error) {
	i := indexOfAgent(agents, name)
	switch {
	case i >= 0 && t.Agent == "":
		t.Agent = agents[i].Name
		return "", nil
	case i < 0 && spelling.Nearest(name, namesOf(agents)) != "":
		return "", spelling.Unknown("agent", name, namesOf(agents))
	}
	return written, nil
}

func (t *Turn) want(dispatcher *tools.Dispatcher, marker variables.Marker, written string) (string, error) {
	tool, err := dispatcher.Find(marker.Name)
	if err != nil && !marker.Braced {
		return written, nil
	}
	t.Wanted = append(slices.Clip(t.Wanted), tool.Name)
	return tool.Name, err
}

func (a *Assistant) commandCall(marker variables.Marker) (command.Call, error) {
	found, err := a.Commands.Find(marker.Name, false)
	if err != nil {
		return command.Call{}, err
	}
	args, err := found.Schema.FromWords(marker.Arg)
	if err == nil {
		err = found.Schema.Decode(args, new(any))
	}
	if err != nil {
		return command.Call{}, fmt.Errorf("/%s: %w", found.ID, err)
	}
	return command.Call{ID: found.ID, Args: args}, nil
}
