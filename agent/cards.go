package agent

import (
	"context"
	"encoding/json"

	"wick/internal/command"
	"wick/internal/trading"
	"wick/tools"
)

// toolEnv returns what the turn's calls run against. A card is kept with the call that raised it.
func (a *answering) toolEnv() *tools.Env {
	env := &tools.Env{Scope: a.scope, Workspace: a.Workspace, Commands: a.Commands, Trading: a.Trading, Terminal: a.terminal, Mandate: a.mandate}
	env.OnCard = func(card trading.Card) {
		a.waitingCall().Card = &card
		a.publish()
	}
	if a.approve != nil {
		env.Approve = func(ctx context.Context, tool tools.Tool, arguments string) bool {
			call := a.waitingCall()
			call.Asking, call.Warning = true, tool.Warning()
			defer func() { call.Asking = false }()
			return a.approve(ctx, tool, arguments)
		}
	}
	return env
}

// raisedCard returns the card that a command's result names, if it does.
func (a *answering) raisedCard(result command.Result) (trading.Card, bool) {
	if a.Trading == nil {
		return trading.Card{}, false
	}
	return a.Trading.Card(result.Object)
}

// settleCommand shows a /command's card in the chat, and waits for its answer.
func (a *answering) settleCommand(ctx context.Context, call command.Call, card trading.Card) error {
	a.turn.Rounds, a.turn.Activity = []Round{{Calls: []Call{{Name: call.ID, Arguments: string(call.Args)}}}}, ""
	row := a.waitingCall()
	result, err := a.toolEnv().Settle(ctx, call.ID, card)
	if err != nil {
		row.Result, row.Summary, row.Failed = tools.Failure(err).JSON, err.Error(), true
		if a.Trading.Attended() && !a.terminal && row.Card.State != trading.Withdrawn {
			return nil // the card says how it ended
		}
		return err
	}
	encoded, err := json.Marshal(result.Value)
	row.Result, row.Summary = string(encoded), result.Summary
	return err
}
