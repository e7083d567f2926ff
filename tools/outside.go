package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// Outside supplies the trader's own tools, which come and go while Wick runs.
type Outside interface {
	// Tools and Problems, which says why others are missing, never block.
	Tools() []Tool
	Problems() []string
	// Ready brings them up to date. It waits longer if a named tool is missing.
	Ready(ctx context.Context, names ...string)
}

// NewOutside makes a tool of a function in another program. About has its name, kind, schema and source.
func NewOutside(about Tool, run func(ctx context.Context, arguments json.RawMessage) (any, error)) Tool {
	about.run = func(ctx context.Context, env *Env, raw []byte) (Result, error) {
		var arguments json.RawMessage
		if err := about.Schema.Decode(raw, &arguments); err != nil {
			return Result{}, err
		}
		// The limits cannot tell what such a tool would do, so a halt stops it altogether.
		if about.Kind == Write && env.Agent != "" && env.Trading != nil && env.Trading.Snapshot().Halted {
			return Result{}, errors.New("the trader has halted all agents, so it did not run")
		}
		value, err := run(ctx, arguments)
		return Result{Value: value, Summary: fmt.Sprintf("Ran %s from %s", about.Name, about.Source)}, err
	}
	return about
}

// Reserved returns the names that no outside tool may have: the built-in ones, and those that the loop and cycles add.
func Reserved() []string {
	names := []string{LoaderName, "submit_weights"}
	for _, tool := range Builtin() {
		names = append(names, tool.Name)
	}
	return names
}

// Key is what the trader's permission is saved under. An outside tool's names its source, so that trust never passes to a namesake.
func (t Tool) Key() string {
	if t.Source == "" {
		return t.Name
	}
	return t.Source + ":" + t.Function
}

// Warning is what the trader must be told before approving or trusting a tool, or "".
func (t Tool) Warning() string {
	if t.Source == "" || t.Kind != Write {
		return ""
	}
	return fmt.Sprintf("%s comes from %s. Wick's trading limits cannot see inside it, and it may use real keys and real money.", t.Name, t.Source)
}

// Question asks for a call's approval in plain text.
func (t Tool) Question(arguments string) string {
	return strings.TrimSpace(fmt.Sprintf("%s\nAllow %s %s?", t.Warning(), t.Name, arguments))
}

// All returns the built-in tools, then the outside ones. The caller must not change the list.
func (d *Dispatcher) All() []Tool {
	if d.Outside == nil {
		return d.Tools
	}
	return append(d.Tools[:len(d.Tools):len(d.Tools)], d.Outside.Tools()...)
}

// Ready brings the outside tools up to date, before they are offered or named. It may block.
func (d *Dispatcher) Ready(ctx context.Context, names ...string) {
	if d.Outside != nil {
		d.Outside.Ready(ctx, names...)
	}
}
