package app

import (
	"context"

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
		return caller.Confirm(ctx, tool.Question(arguments))
	}
}
