package trading

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/shopspring/decimal"

	"wick/internal/market"
	"wick/internal/scope"
	"wick/internal/trading/engine"
)

// Verb says what an action does.
type Verb string

// The verbs.
const (
	Place   Verb = "place"
	Close   Verb = "close"
	Amend   Verb = "amend"
	Protect Verb = "protect"
	Cancel  Verb = "cancel"
)

// Asker is the arguments of something to do to an account: OrderArgs, CloseArgs, AmendArgs, ExitArgs or CancelArgs.
type Asker interface {
	// Action reads the arguments, and fails on a figure that is not one.
	Action() (Action, error)
}

// Action is something to do to an account's orders.
type Action struct {
	Verb Verb
	// Typed is the symbol as it was given, and Order the id of an open order. One of them is set.
	Typed, Order string
	Request      engine.Request
	Part         engine.Measure
	Change       engine.Amendment
	Level        decimal.Decimal
	// Intent makes placing an order safe to repeat.
	Intent string
	// limits and only are a mandate's.
	mandated bool
	limits   engine.Limits
	only     []market.Symbol

	// These are set by bind, so that a card acts on the account and symbol that it shows.
	account string
	symbol  market.Symbol
	origin  engine.Origin
}

// bind reads arguments and ties them to the scope's account and to one symbol.
func (s *Service) bind(ctx context.Context, sc *scope.Scope, args Asker) (Action, error) {
	action, err := args.Action()
	if err != nil {
		return action, err
	}
	a, err := s.account(sc.Account)
	if err != nil {
		return action, err
	}
	action.account, action.origin = a.Name, engine.Origin{Agent: sc.Agent, Chat: sc.Chat, Turn: sc.Turn}
	if action.Typed == "" {
		o, err := a.Book.Find(action.Order)
		if err == nil {
			action.symbol = o.Symbol
		}
		return action, err
	}
	action.symbol, err = a.resolve(ctx, sc, action.Typed, action.Verb == Place)
	return action, err
}

// Symbol returns the symbol under which the scope's account would hold what was typed, or else the scope's symbol.
func (s *Service) Symbol(ctx context.Context, sc *scope.Scope, typed string) (market.Symbol, error) {
	a, err := s.account(sc.Account)
	if err != nil {
		return "", err
	}
	return a.resolve(ctx, sc, cmp.Or(typed, string(sc.Symbol)), false)
}

func (a account) resolve(ctx context.Context, sc *scope.Scope, typed string, preferChart bool) (market.Symbol, error) {
	if symbol := a.heldAs(typed, sc.Symbol, preferChart); symbol != "" {
		return a.tradable(symbol)
	}
	instrument, err := sc.Instrument(ctx, typed)
	if err != nil {
		return "", err
	}
	return a.tradable(instrument.Symbol)
}

// heldAs finds a typed symbol among the account's, which needs no venue to answer. It returns "" unless that is certain.
func (a account) heldAs(typed string, onChart market.Symbol, preferChart bool) (found market.Symbol) {
	typed = strings.TrimSpace(typed)
	matches := func(symbol market.Symbol) bool {
		return strings.EqualFold(typed, string(symbol)) || strings.EqualFold(typed, symbol.Name())
	}
	if _, held := a.Book.Quotes[onChart]; matches(onChart) && (held || preferChart) {
		return onChart
	}
	for symbol := range a.Book.Quotes {
		if matches(symbol) && found != "" {
			return ""
		} else if matches(symbol) {
			found = symbol
		}
	}
	return found
}

// tradable refuses a symbol that the account cannot trade, and returns the one that it keeps the position under.
func (a account) tradable(symbol market.Symbol) (market.Symbol, error) {
	switch {
	case symbol.Venue() == "file":
		return "", fmt.Errorf("%s is a file and has no live price, so it cannot be traded; backtest it, or use a live symbol", symbol)
	case a.link == nil:
		return symbol, nil
	case symbol.Simulated():
		return "", fmt.Errorf("%s is simulated, so it trades only on Wick's paper accounts; switch to %s", symbol, DefaultAccount)
	}
	name, err := a.link.Name(symbol)
	// Two venues may quote what is one position at the broker.
	for known := range a.Book.Quotes {
		if other, _ := a.link.Name(known); err == nil && other == name {
			return known, nil
		}
	}
	return symbol, err
}

// apply does an action to an account, whose book must be a copy.
func (action Action) apply(a *account, c engine.Conditions) (plan engine.Plan, err error) {
	book, held := a.Book, a.Book.Positions[action.symbol].Quantity
	switch action.Verb {
	case Cancel:
		return book.Cancel(action.Order, c.Now)
	case Protect:
		return book.Protect(action.symbol, action.Change.Stop, action.Change.Target, c)
	case Amend:
		if o, err := book.Find(action.Order); err == nil && (o.Kind == engine.Limit || o.Triggered) {
			action.Change.Price = firstSet(action.Level, action.Change.Price)
		} else {
			action.Change.Trigger = firstSet(action.Level, action.Change.Trigger)
		}
		plan, err = book.Amend(action.Order, action.Change, c)
	case Close:
		if action.Request, err = book.Closing(action.symbol, action.Part); err == nil {
			plan, err = book.Submit(action.Request, c)
		}
	case Place:
		action.Request.Symbol = action.symbol
		plan, err = book.Submit(action.Request, c)
	}
	// What the broker cannot do at all is said before any limit.
	if a.link != nil && plan.Value.IsPositive() {
		err = cmp.Or(a.link.Supports(plan.Order, held), err)
	}
	return plan, err
}

func firstSet(a, b decimal.Decimal) decimal.Decimal {
	if a.IsZero() {
		return b
	}
	return a
}

// fixed returns the action with the size and role of its plan, so that approving a card does what the card showed.
func (action Action) fixed(plan engine.Plan) Action {
	if action.Verb == Place || action.Verb == Close {
		terms := plan.Order.Terms
		if terms.Kind == engine.Trailing {
			terms.Trigger = decimal.Zero
		}
		action.Verb, action.Request = Place, engine.Request{Terms: terms, ReduceOnly: plan.Order.IsExit()}
	}
	return action
}

// title words an action for a card or a ticket.
func (action Action) title(o engine.Order) string {
	switch action.Verb {
	case Cancel:
		return "Cancel the order to " + o.Describe()
	case Amend:
		return "Change the order to " + o.Describe()
	case Protect:
		return fmt.Sprintf("Set the exits of %s %s", o.Quantity, o.Symbol.Name())
	default:
		return engine.Capital(o.Describe())
	}
}
