package trading

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/shopspring/decimal"

	"wick/internal/market"
	"wick/internal/trading/engine"
)

// Mandate is the terms on which unattended work may trade.
type Mandate struct {
	// Run names one piece of work. Within it, asking twice for the same order places one.
	Run string
	// Limits apply on top of the account's, and can only tighten them. A stop that they require cannot be taken off again.
	Limits engine.Limits
	// Symbols, unless it is nil, are the only ones whose orders and positions may be touched.
	Symbols []market.Symbol
	// Approval, unless it is "", words the standing approval that answers the cards. It never covers real money.
	Approval string
}

// Bind returns arguments that are held to the mandate. A nil one changes nothing.
func (m *Mandate) Bind(args Asker) Asker {
	if m == nil {
		return args
	}
	return mandated{args, m}
}

type mandated struct {
	args    Asker
	mandate *Mandate
}

// Action implements Asker.
func (m mandated) Action() (Action, error) {
	action, err := m.args.Action()
	action.mandated = true
	if action.limits, action.only = m.mandate.Limits, m.mandate.Symbols; action.Verb == Place || action.Verb == Close {
		action.Intent = fmt.Sprintf("%s/%.8x", m.mandate.Run, sha256.Sum256(fmt.Appendf(nil, "%#v", m.args)))
	}
	return action, err
}

// inMandate compares names, since a broker keeps one position for what two venues quote.
func (action Action) inMandate() error {
	if action.only == nil || slices.ContainsFunc(action.only, func(symbol market.Symbol) bool { return symbol.Name() == action.symbol.Name() }) {
		return nil
	}
	return fmt.Errorf("%s is not one of this cycle's symbols, so nothing was done; keep to %v", action.symbol.Name(), action.only)
}

// applyInMandate is apply, but refuses to take a compulsory stop off a position or to move it further away. Getting out is always allowed.
func (action Action) applyInMandate(a *account, c engine.Conditions) (engine.Plan, error) {
	if required := action.limits.RequireStop || action.mandated && a.Limits.RequireStop; !required || action.Verb == Place || action.Verb == Close {
		return action.apply(a, c)
	}
	before, furthestBefore := stopped(a.Book, action.symbol)
	plan, err := action.apply(a, c)
	after, furthest := stopped(a.Book, action.symbol)
	// At a broker, set_exits cancels the old stop before the new one exists.
	replacing := action.Verb == Protect
	if replacing && action.Change.Stop.IsPositive() {
		furthest = behind(a.Book, action.symbol, action.Change.Stop)
	}
	if err == nil && (!replacing && after.LessThan(before) || before.IsPositive() && furthest.GreaterThan(furthestBefore)) {
		err = fmt.Errorf("this cycle must keep a stop on %s, and no further away, so nothing was done; tighten the stop, or close the position", action.symbol.Name())
	}
	return plan, err
}

// stopped returns how much of a position has a stop to rely on, and how far behind the price the furthest is. One that expires, or whose limit may be jumped, is not.
func stopped(book *engine.Book, symbol market.Symbol) (covered, furthest decimal.Decimal) {
	for _, o := range book.Orders {
		stands := !o.Status.Ended() && o.Status != engine.Cancelling && o.TimeInForce == engine.GTC
		if stands && o.Symbol == symbol && o.Role == engine.StopLoss && o.Kind != engine.StopLimit {
			covered, furthest = covered.Add(o.Remaining()), decimal.Max(furthest, behind(book, symbol, o.Level()))
		}
	}
	return decimal.Min(covered, book.Positions[symbol].Quantity.Abs()), furthest
}

// behind returns how far a level lies on the losing side of a position's price.
func behind(book *engine.Book, symbol market.Symbol, level decimal.Decimal) decimal.Decimal {
	return book.Quotes[symbol].Price.Sub(level).Mul(decimal.NewFromInt(int64(book.Positions[symbol].Quantity.Sign())))
}

// Grant answers a card with a mandate's standing approval, and reports whether that covers it. Await gives the outcome.
func (s *Service) Grant(ctx context.Context, m *Mandate, card Card) bool {
	if m == nil || m.Approval == "" || card.Real {
		return false
	}
	_, _ = s.approve(ctx, card.ID, m.Approval) // an earlier answer stands
	return true
}

// Placed returns the order that some bound arguments have led to on an account, as it now stands, or nil.
func (s *Service) Placed(ctx context.Context, name string, bound Asker) (*engine.Order, error) {
	action, err := bound.Action()
	if err != nil {
		return nil, err
	}
	a, err := s.account(name)
	if action.account = a.Name; err != nil {
		return nil, err
	}
	return s.earlier(ctx, action)
}

// Imitate gives a new paper account some cash, limits and costs, as a replay's scratch account needs.
func (s *Service) Imitate(name string, cash decimal.Decimal, limits engine.Limits, costs engine.Costs) error {
	_, err := s.update(name, func(a *account) error {
		a.Limits, a.Book.Costs = limits, costs
		a.Book.Deposit(cash.Sub(a.Book.Cash), s.options.Now())
		return nil
	})
	return err
}

// Meet runs a paper account's orders against a bar that ended at a time in Unix milliseconds. A replay calls it for each bar.
func (s *Service) Meet(name string, symbol market.Symbol, bar market.Bar, end int64) error {
	_, err := s.update(name, func(a *account) error {
		a.Book.Step(symbol, bar, end)
		a.Book.Settle(symbol, s.options.Now())
		return nil
	})
	return err
}
