package tools

import (
	"context"
	"fmt"
	"time"

	"wick/internal/trading"
	"wick/internal/trading/engine"
	"wick/internal/trading/statement"
)

var (
	placeOrder = orderTool[trading.OrderArgs]("place_order",
		"Ask the trader to approve an order. Gives its status and fill price. Selling more than is held opens a short.")
	cancelOrder   = orderTool[trading.CancelArgs]("cancel_order", "Ask the trader to approve cancelling an open order.")
	closePosition = orderTool[trading.CloseArgs]("close_position", "Ask the trader to approve closing a position, or part of it, at market.")
	setExits      = orderTool[trading.ExitArgs]("set_exits", "Ask the trader to approve a new stop or target for a whole position.")
)

// orderTool defines a tool that can only raise a card. The trader's answer to it is what acts.
func orderTool[A trading.Asker](name, description string) Tool {
	tool := New(name, Write, description, func(ctx context.Context, env *Env, args A) (Result, error) {
		card, err := env.Trading.Propose(ctx, env.Scope, env.Mandate.Bind(args))
		return Result{Value: card}, err
	})
	tool.UsesAccount = true
	return tool
}

// trade is the approval step of an order tool. The timeout covers raising the card, and not the wait for its answer.
func (d *Dispatcher) trade(ctx context.Context, tool Tool, env *Env, arguments string) (Result, error) {
	if env.Trading == nil {
		return Result{}, errNoAccounts
	}
	proposal, err := d.guard(ctx, tool, env, arguments)
	card, raised := proposal.Value.(trading.Card)
	if err != nil || !raised {
		return Result{}, err
	}
	return env.Settle(ctx, tool.Name, card)
}

type orderResult struct {
	Account   string `json:"account"`
	RealMoney bool   `json:"real_money"`
	Source    string `json:"source"`
	AsOf      string `json:"as_of"`
	Outcome   string `json:"outcome"`
	statement.Order
	Edited bool     `json:"edited_by_trader,omitempty"`
	Notes  []string `json:"notes,omitempty"`
}

// Settle gets the trader's answer to a card that the named tool or command has raised, and says what came of it.
func (env *Env) Settle(ctx context.Context, name string, card trading.Card) (Result, error) {
	env.show(card)
	// In the window the card is answered by a click, and elsewhere on the terminal. Real money always takes the click.
	if !env.Trading.Grant(ctx, env.Mandate, card) && (env.Approve == nil || !env.Trading.Attended() || env.Terminal && !card.Real) {
		if env.Approve == nil || !env.Approve(ctx, Tool{Name: name, Kind: Write}, card.Describe()) {
			card, _ = env.Trading.Reject(ctx, card.ID) // a card that has ended stays so
			env.show(card)
			return Result{}, unapproved(name)
		}
		_, _ = env.Trading.Confirm(ctx, card.ID) // Await gives the outcome
	}
	card = env.Trading.Await(ctx, card)
	if env.show(card); card.Err() != nil {
		return Result{}, card.Err()
	}
	result := orderResult{
		card.Account, card.Real, card.Result.Symbol.Venue(), env.Now().UTC().Format(time.RFC3339), card.Outcome,
		statement.OrderOf(*card.Result), card.Edited, card.Notes,
	}
	if status := card.Result.Status; status == engine.Unconfirmed || status == engine.Queued {
		result.Notes = append([]string{"The broker has not confirmed this order. Wick is looking it up; do not place it again."}, card.Notes...)
	}
	return Result{Summary: card.Outcome, Value: result}, nil
}

func (env *Env) show(card trading.Card) {
	if env.OnCard != nil {
		env.OnCard(card)
	}
}

func unapproved(name string) error {
	return fmt.Errorf("%s needs the trader's approval and did not get it, so it did not run", name)
}
