package app

import (
	"context"
	"errors"
	"fmt"

	"wick/agent"
	"wick/charts"
	"wick/internal/command"
	"wick/internal/owner"
	"wick/tools"
)

// Question is a message for a new chat.
type Question struct {
	Text, Agent string
	Cheap       bool
	// Chart, unless it is empty, is put on the active chart first.
	Chart charts.SymbolArgs
}

// Ask answers a question in a chat of its own, beside the one that the window has open.
var Ask = NewRequest("ask", func(ctx context.Context, d *Desk, caller owner.Caller, question Question) (*agent.Turn, error) {
	if question.Chart != (charts.SymbolArgs{}) {
		if _, err := d.Commands.Run(ctx, d.Scope(), command.With("set_symbol", question.Chart)); err != nil {
			return nil, err
		}
	}
	session := d.Session.Beside(approverOf(caller))
	defer session.Close()
	if err := session.Send(ctx, d.Scope(), agent.Draft{Text: question.Text, Agent: question.Agent, Cheap: question.Cheap}); err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, session.Stop)()
	return session.Wait(), nil
})

func approverOf(caller owner.Caller) func(context.Context, tools.Tool, string) bool {
	return func(ctx context.Context, tool tools.Tool, arguments string) bool {
		return caller.Confirm(ctx, fmt.Sprintf("Allow %s %s?", tool.Name, arguments))
	}
}

// ToolCall is a call from outside a chat. Arguments are JSON.
type ToolCall struct {
	Name, Arguments string
}

var callTool = NewRequest("tool", func(ctx context.Context, d *Desk, caller owner.Caller, call ToolCall) (string, error) {
	env := &tools.Env{Scope: d.Scope(), Workspace: d.Workspace, Commands: d.Commands, Trading: d.Trading, Approve: approverOf(caller), Terminal: true}
	outcome := d.Tools.Call(ctx, env, call.Name, call.Arguments)
	return outcome.JSON, outcome.Err
})

// CallTool has the owner run a tool, and returns its JSON. With no owner it runs on d,
// which must only have been opened, and which takes the folder only if the tool needs that.
func (d *Desk) CallTool(ctx context.Context, caller owner.Caller, call ToolCall) (string, error) {
	result, err := callTool.hand(ctx, d, caller, call)
	if !errors.Is(err, owner.ErrAbsent) && !errors.Is(err, errOwnerOnline) {
		return result, err
	}
	tool, err := (&tools.Dispatcher{Tools: tools.Builtin()}).Find(call.Name)
	switch {
	case err != nil:
	case tool.Kind != tools.Read:
		return callTool.Do(ctx, d, caller, call)
	case tool.UsesAccount:
		err = d.ReadAccounts(ctx)
	default:
		err = d.Visit(ctx)
	}
	if err != nil {
		return "", err
	}
	defer d.drain(ctx)
	return callTool.run(ctx, d, caller, call)
}
