package trading

import (
	"context"
	"errors"
	"fmt"

	"wick/internal/command"
	"wick/internal/scope"
	"wick/internal/trading/engine"
)

// TicketArgs are the arguments of the command place_order.
type TicketArgs struct {
	OrderArgs
	Intent string `json:"intent,omitempty" jsonschema:"any id; a second order with the same one is not placed"`
}

// Action implements Asker.
func (a TicketArgs) Action() (Action, error) {
	action, err := a.OrderArgs.Action()
	action.Intent = a.Intent
	return action, err
}

// DepositArgs pay dollars into a paper account.
type DepositArgs struct {
	Amount string `json:"amount" jsonschema:"dollars; negative to take out"`
}

// NoteArgs replace the note on a trade.
type NoteArgs struct {
	Trade int64  `json:"trade" jsonschema:"its number"`
	Text  string `json:"text"`
	// Account lets Undo find the trade after a switch.
	Account string `json:"account,omitempty"`
}

// CardArgs name a card.
type CardArgs struct {
	Card string `json:"card"`
}

// EditArgs give a card new terms.
type EditArgs struct {
	CardArgs
	OrderArgs
}

type (
	none   = struct{}
	result = command.Result
)

// Commands returns everything that the trader can do to the accounts. Agents can run none of them, and
// only a note can be undone. Halt calls stopAgents first. A result's Object is an order's id, or a card's.
func (s *Service) Commands(stopAgents func(*scope.Scope)) []command.Command {
	return append(s.accountCommands(),
		orderCommand[TicketArgs](s, "place_order", "Place an order"),
		orderCommand[AmendArgs](s, "amend_order", "Change an order"),
		orderCommand[ExitArgs](s, "set_exits", "Set a position's stop or target"),
		orderCommand[CancelArgs](s, "cancel_order", "Cancel an order"),
		orderCommand[CloseArgs](s, "close_position", "Close a position"),
		command.New("halt", "Halt all agents", command.Trader, func(ctx context.Context, sc *scope.Scope, _ none) (result, error) {
			stopAgents(sc)
			cancelled, err := s.halt(context.WithoutCancel(ctx))
			return result{Summary: fmt.Sprintf("Halted all agents and cancelled %d of their entries; exits stay", cancelled)}, err
		}),
		command.New("resume", "Resume agents", command.Trader, func(context.Context, *scope.Scope, none) (result, error) {
			return result{Summary: "Resumed agents"}, s.resume()
		}),
		command.New("approve_card", "Approve", command.Plumbing, func(ctx context.Context, sc *scope.Scope, args CardArgs) (result, error) {
			if sc.Chat != "" { // typed, and so no click
				return answered(s.Confirm(ctx, args.Card))
			}
			return answered(s.Approve(ctx, args.Card))
		}),
		command.New("reject_card", "Reject", command.Plumbing, func(ctx context.Context, _ *scope.Scope, args CardArgs) (result, error) {
			return answered(s.Reject(ctx, args.Card))
		}),
		command.New("edit_card", "Edit", command.Plumbing, func(ctx context.Context, _ *scope.Scope, args EditArgs) (result, error) {
			card, err := s.Edit(ctx, args.Card, args.OrderArgs)
			return Asking(card), err
		}),
	)
}

// answered takes a second answer quietly, since it is usually a double click.
func answered(card Card, err error) (result, error) {
	if errors.Is(err, ErrAnswered) {
		return result{Object: card.ID}, nil
	}
	if err == nil && (card.State == Failed || card.State == Expired) {
		err = errors.New("nothing was done: " + card.Outcome)
	}
	return result{Summary: engine.Capital(card.Outcome), Object: card.ID}, err
}

// Asking returns the result of a command that has raised a card.
func Asking(card Card) command.Result {
	return result{Summary: "Waiting for approval: " + card.Title, Object: card.ID}
}

// orderCommand acts at once, except with real money, where it raises a card.
func orderCommand[A Asker](s *Service, id, label string) command.Command {
	return command.New(id, label, command.Trader, func(ctx context.Context, sc *scope.Scope, args A) (result, error) {
		action, err := s.bind(ctx, sc, args)
		if err != nil {
			return result{}, err
		}
		if a, _ := s.account(action.account); a.Real && action.Verb != Cancel {
			card, err := s.propose(ctx, action)
			return Asking(card), err
		}
		order, err := s.execute(ctx, action, "", nil)
		return result{Summary: s.outcome(action.account, order), Object: order.ID}, err
	})
}

func (s *Service) accountCommands() []command.Command {
	return []command.Command{
		command.New("new_account", "New account", command.Trader, func(_ context.Context, _ *scope.Scope, args AccountArgs) (result, error) {
			return result{Summary: "Made the account " + args.Name}, s.newAccount(args)
		}),
		command.New("switch_account", "Switch account", command.Trader, func(ctx context.Context, sc *scope.Scope, args SwitchArgs) (result, error) {
			name, err := s.switchAccount(ctx, args)
			if err == nil {
				sc.Account = name
			}
			return result{Summary: "Switched to " + name}, err
		}),
		command.New("deposit", "Deposit", command.Trader, func(_ context.Context, sc *scope.Scope, args DepositArgs) (result, error) {
			amount, err := parseAmount("amount", args.Amount)
			if err != nil {
				return result{}, err
			}
			return result{Summary: "Changed the cash by " + engine.Dollars(amount)}, s.deposit(sc.Account, amount)
		}),
		command.New("set_limits", "Change limits", command.Trader, func(_ context.Context, sc *scope.Scope, args LimitArgs) (result, error) {
			_, err := s.update(sc.Account, args.apply)
			return result{Summary: "Changed the limits"}, err
		}),
		command.New("set_costs", "Change fee and slippage", command.Trader, func(_ context.Context, sc *scope.Scope, args CostArgs) (result, error) {
			_, err := s.update(sc.Account, args.apply)
			return result{Summary: "Changed the costs"}, err
		}),
		command.New("note_trade", "Note on a trade", command.Trader, func(ctx context.Context, sc *scope.Scope, args NoteArgs) (result, error) {
			if args.Account == "" {
				args.Account = sc.Account
			}
			earlier, err := s.note(ctx, args.Account, args.Trade, args.Text)
			args.Text = earlier
			return result{Summary: fmt.Sprintf("Noted trade %d", args.Trade), Inverse: new(command.With("note_trade", args))}, err
		}),
	}
}
