// Package command is the one registry of things that can be done. Menus,
// shortcuts, the palette, /commands and agents all run commands through it.
package command

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"wick/internal/schema"
	"wick/internal/scope"
	"wick/internal/spelling"
)

// Audience says who may see and run a command.
type Audience int

const (
	// Trader commands are refused to agents. This is the default.
	Trader Audience = iota
	// Everyone includes agents.
	Everyone
	// Plumbing commands carry out gestures and undo. They are listed nowhere, and refused to agents.
	Plumbing
)

// Command is one thing that can be done.
type Command struct {
	ID, Label string
	Audience  Audience
	Schema    schema.Schema
	run       func(context.Context, *scope.Scope, []byte) (Result, error)
}

// New defines a command whose arguments are the fields of A. It may block, so it never runs on the UI thread.
func New[A any](id, label string, audience Audience, run func(context.Context, *scope.Scope, A) (Result, error)) Command {
	arguments := schema.For[A]()
	return Command{id, label, audience, arguments, func(ctx context.Context, sc *scope.Scope, raw []byte) (Result, error) {
		var args A
		if err := arguments.Decode(raw, &args); err != nil {
			return Result{}, fmt.Errorf("%s: %w", id, err)
		}
		return run(ctx, sc, args)
	}}
}

// Call is a command with its arguments. It can be stored and run later.
type Call struct {
	ID   string          `json:"id"`
	Args json.RawMessage `json:"args,omitempty"`
}

// With returns a call of the command id. Args must be a value that JSON can hold.
func With(id string, args any) Call {
	raw, err := json.Marshal(args)
	if err != nil {
		panic(err)
	}
	return Call{id, raw}
}

// Result is what a command did.
type Result struct {
	// Summary is a short phrase in the past tense, such as "Drew EMA 21".
	Summary string
	// Report is optional Markdown for the chat.
	Report string
	// Object is the id of what was made or changed, if there is one.
	Object string
	// Inverse undoes the command. It is nil when nothing changed.
	Inverse *Call
	// Neighbouring results with the same Group are undone as one step.
	Group string
	// Change is set by the registry, and names the step for Revert.
	Change *Change
}

// Registry holds the commands and the undo history. Add all commands before running any.
type Registry struct {
	commands []Command
	history
}

// NewRegistry returns a registry that knows only undo and redo.
func NewRegistry() *Registry {
	r := &Registry{}
	r.Add(
		New("undo", "Undo", Trader, func(ctx context.Context, sc *scope.Scope, _ struct{}) (Result, error) { return r.undo(ctx, sc) }),
		New("redo", "Redo", Trader, func(ctx context.Context, sc *scope.Scope, _ struct{}) (Result, error) { return r.redo(ctx, sc) }),
	)
	return r
}

// Add registers commands.
func (r *Registry) Add(commands ...Command) { r.commands = append(r.commands, commands...) }

// List returns the commands that the trader, or an agent, can ask for by name.
func (r *Registry) List(forAgent bool) []Command {
	return slices.DeleteFunc(slices.Clone(r.commands), func(c Command) bool {
		return c.Audience == Plumbing || forAgent && c.Audience != Everyone
	})
}

// Find returns a command by its id, whatever the case or separators.
func (r *Registry) Find(id string, forAgent bool) (Command, error) {
	key := spelling.Key(id)
	for _, command := range r.commands {
		if spelling.Key(command.ID) == key && (!forAgent || command.Audience == Everyone) {
			return command, nil
		}
	}
	var ids []string
	for _, command := range r.List(forAgent) {
		ids = append(ids, command.ID)
	}
	return Command{}, spelling.Unknown("command", id, ids)
}

// Run carries out a call and records its inverse.
func (r *Registry) Run(ctx context.Context, sc *scope.Scope, call Call) (Result, error) {
	result, err := r.execute(ctx, sc, call)
	if err == nil && result.Inverse != nil {
		result.Change = r.record(result)
	}
	return result, err
}

func (r *Registry) execute(ctx context.Context, sc *scope.Scope, call Call) (Result, error) {
	command, err := r.Find(call.ID, sc.Agent != "")
	if err != nil {
		return Result{}, err
	}
	return command.run(ctx, sc, call.Args)
}

// Usage lists the commands that agents may run, one a line, with their arguments.
func (r *Registry) Usage() string {
	var lines []string
	for _, command := range r.List(true) {
		lines = append(lines, fmt.Sprintf("%s{%s}", command.ID, command.Schema.Usage()))
	}
	return strings.Join(lines, "\n")
}
