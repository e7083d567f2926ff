package trading

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/scope"
	"wick/internal/trading/engine"
)

// Preview is what an action would come to.
type Preview struct {
	Account string `json:"account"`
	Real    bool   `json:"real,omitempty"`
	// Title is the action in words, such as "Buy 0.29 BTC/USDT, limit 63474.46".
	Title string `json:"title"`
	// Plan has the order with its size, prices and checks, and its value, fee, risk and reward in dollars.
	engine.Plan
	// Last is the market price, and Digits its decimals.
	Last   decimal.Decimal `json:"last"`
	Digits int             `json:"digits"`
	// Refusal is why it cannot be done, or "". The figures are then as many as could be worked out.
	Refusal string `json:"refusal,omitempty"`
}

// Describe words the preview in one line.
func (p Preview) Describe() string {
	parts := []string{p.Title + " on " + p.Account}
	if p.Real {
		parts[0] += " (REAL MONEY)"
	}
	if !p.Order.Stop.IsZero() {
		parts = append(parts, "stop "+p.Order.Stop.String())
	}
	if !p.Order.Target.IsZero() {
		parts = append(parts, "target "+p.Order.Target.String())
	}
	if !p.Risk.IsZero() {
		parts = append(parts, "risk "+engine.Dollars(p.Risk))
	}
	if !p.Value.IsZero() {
		parts = append(parts, "value "+engine.Dollars(p.Value), "fee "+engine.Dollars(p.Fee))
	}
	return strings.Join(append([]string{strings.Join(parts, ", ") + "."}, p.Notes...), " ")
}

// Preview works out an action without doing it, for a ticket. It fetches a price.
func (s *Service) Preview(ctx context.Context, sc *scope.Scope, args Asker) Preview {
	action, err := s.bind(ctx, sc, args)
	preview := Preview{Account: action.account}
	if err == nil {
		preview, err = s.preview(ctx, action)
	}
	if err != nil {
		preview.Refusal = err.Error()
	}
	return preview
}

func (s *Service) preview(ctx context.Context, action Action) (Preview, error) {
	seen, err := s.prepare(ctx, action)
	if err != nil {
		return Preview{Account: action.account}, err
	}
	a, err := s.account(action.account)
	if err != nil {
		return Preview{}, err
	}
	a.Book = a.Book.Clone()
	seen.track(a.Book)
	quote := a.Book.Quotes[action.symbol]
	plan, err := action.applyInMandate(&a, s.conditions(a, action, seen, s.current.Load().Halted))
	if action.Verb == Place || action.Verb == Close {
		plan.Order.ID, plan.Order.Group, plan.Order.Status = "", "", "" // they are the copy's
	}
	return Preview{Account: a.Name, Real: a.Real, Title: action.title(plan.Order), Plan: plan, Last: quote.Price, Digits: quote.Digits()}, err
}

// prepare brings an account up to date for an action, and returns what was seen of its symbol.
func (s *Service) prepare(ctx context.Context, action Action) (sighting, error) {
	a, err := s.account(action.account)
	if err != nil {
		return sighting{}, err
	}
	if action.Verb == Cancel && (a.link != nil || s.options.Now().Sub(a.looks[action.symbol].at) < catchUpAfter) {
		return sighting{}, nil // a cancel waits for nothing, unless its order may have filled unseen
	}
	seen := s.sight(ctx, a, action.symbol, nil)
	if err := ctx.Err(); err != nil {
		return seen, err // what was cut short says nothing of the venue
	}
	if err := s.take(a.Name, seen); err != nil {
		return seen, err
	}
	if a.link != nil && !s.options.ReadOnly {
		seen.unsure = cmp.Or(seen.unsure, s.reconcileFor(ctx, a, &seen))
	}
	// Limits on entries need the worth of every position. An exit does not wait for that.
	if position, held := a.Book.Positions[action.symbol]; action.Verb == Amend || action.Verb == Place && (!held || action.Request.Side != position.ExitSide()) {
		return seen, cmp.Or(s.refreshPrices(ctx, a.Name), ctx.Err())
	}
	return seen, ctx.Err()
}

func (s *Service) conditions(a account, action Action, seen sighting, halted bool) engine.Conditions {
	c := engine.Conditions{
		Now: s.options.Now(), Limits: a.Limits.Tightened(action.limits), Origin: action.origin, Intent: action.Intent, Halted: halted,
		Stale: cmp.Or(seen.stale, seen.unsure), Shut: seen.shut, DayEnd: seen.dayEnd,
	}
	if engine.Ahead(seen.at, c.Now) {
		c.Now = seen.now // the venue's, since this computer's clock is behind
	}
	if c.Stale == nil && seen.outdated(c.Now, a.Limits) {
		c.Stale = fmt.Errorf("the price of %s is no longer fresh", action.symbol)
	}
	return c
}

// execute is the one order path: a fresh price, the checks, the save, and only then the fill or the broker.
// With an approval comes stands, which says whether that still holds at the fresh price.
func (s *Service) execute(ctx context.Context, action Action, approval string, stands func(price decimal.Decimal) error) (engine.Order, error) {
	if earlier, err := s.earlier(ctx, action); err != nil || earlier != nil {
		return s.standing(ctx, action.account, earlier, err)
	}
	seen, err := s.prepare(ctx, action)
	if err == nil && stands != nil {
		err = stands(decimal.NewFromFloat(seen.price))
	}
	if err != nil {
		return engine.Order{}, err
	}
	var plan engine.Plan
	var earlier *engine.Order
	err = s.change(func(d *draft) (err error) {
		// Looked up again under the lock, for two clicks that arrive together.
		if earlier, err = s.earlier(ctx, action); err != nil || earlier != nil {
			return err
		}
		_, err = s.edit(d, action.account, func(a *account) (err error) {
			if err := checkRealMoney(a, d.Active, action, approval); err != nil {
				return err
			}
			c := s.conditions(*a, action, seen, d.Halted)
			c.Approval = approval
			seen.track(a.Book)
			if plan, err = action.applyInMandate(a, c); err == nil && action.Verb != Cancel && seen.tradable(c.Now, a.Limits) {
				seen.tick(a.Book, c.Now)
			}
			return err
		})
		return err
	})
	return s.standing(ctx, action.account, cmp.Or(earlier, &plan.Order), err)
}

func checkRealMoney(a *account, active string, action Action, approval string) error {
	switch {
	case !a.Real || action.Verb == Cancel:
		return nil
	case !strings.HasPrefix(approval, byClick):
		return errNeedsClick
	case a.Name != active:
		return fmt.Errorf("%s trades real money and is not the account on show; switch to it first", a.Name)
	}
	return nil
}

var errNeedsClick = errors.New("an order with real money takes a click on its card in Wick's window; nothing else can approve it")

// earlier returns the order that an action's intent has already led to, or nil.
func (s *Service) earlier(ctx context.Context, action Action) (*engine.Order, error) {
	if action.Intent == "" {
		return nil, nil
	}
	return s.journal.OrderFor(ctx, action.account, action.Intent)
}

// standing sees a saved order through to its broker, if it has one, and returns it as it then stands.
func (s *Service) standing(ctx context.Context, name string, o *engine.Order, err error) (engine.Order, error) {
	if err != nil {
		return engine.Order{}, err
	}
	// The order is saved. From here on, stopping the caller must not hide what became of it.
	ctx = context.WithoutCancel(ctx)
	if a, _ := s.account(name); a.link != nil {
		s.deliver(name, o.ID)
	}
	latest, err := s.journal.Order(ctx, name, o.ID)
	if err != nil || latest == nil {
		return *o, nil //nolint:nilerr // reporting a failure would invite a second order
	}
	if latest.Status == engine.Rejected {
		return *latest, errors.New(s.outcome(name, *latest))
	}
	return *latest, nil
}

// catchUpAfter is how long a symbol may go unseen before its bars must be fetched.
const catchUpAfter = 3 * time.Minute
