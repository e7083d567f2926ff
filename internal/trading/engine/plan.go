package engine

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/market"
)

// Request asks for an order. Kind defaults to Market and TimeInForce to GTC.
type Request struct {
	Terms
	// Risk, if set, replaces Quantity with the size that loses this much at the stop: dollars, or a percentage of equity.
	Risk Measure `json:"risk,omitzero"`
	// ReduceOnly trims the order to the position, and refuses it if there is none.
	ReduceOnly bool `json:"reduce_only,omitempty"`
}

// Conditions are what a book cannot know by itself. The zero value has no limits and an open market.
type Conditions struct {
	Now    time.Time
	Limits Limits
	Origin Origin
	// Intent and Approval are copied to the order and its receipt.
	Intent, Approval string
	Halted           bool
	// Stale is why the last price cannot be trusted, or nil.
	Stale error
	// Shut is set outside trading hours. DayEnd is when a day order would expire.
	Shut   bool
	DayEnd time.Time
}

// Plan is an order that has been checked, and what it would come to.
type Plan struct {
	Order Order `json:"order"`
	// Price is where it is expected to fill.
	Price decimal.Decimal `json:"price"`
	// These are dollars. Risk and Reward are the outcomes at the stop and the target, after both fees; zero without one.
	Value  decimal.Decimal `json:"value"`
	Fee    decimal.Decimal `json:"fee"`
	Risk   decimal.Decimal `json:"risk,omitzero"`
	Reward decimal.Decimal `json:"reward,omitzero"`
	// Notes say where the order differs from what was asked, or why it will wait.
	Notes []string `json:"notes,omitempty"`
}

// Plan checks a request and changes nothing. With a refusal it returns as much of the plan as could be worked out.
func (b *Book) Plan(r Request, c Conditions) (plan Plan, err error) {
	r.Kind, r.TimeInForce = cmp.Or(r.Kind, Market), cmp.Or(r.TimeInForce, GTC)
	plan.Order = Order{Terms: r.Terms, Role: Entry, Origin: c.Origin, Intent: c.Intent, Receipt: b.receipt(r.Symbol, c)}
	if err := checkShape(r.Terms); err != nil {
		return plan, err
	}
	if err := b.checkMarket(r.Terms, c); err != nil {
		return plan, err
	}
	o, last := &plan.Order, b.Quotes[r.Symbol].Price
	if o.Terms, err = b.onGrid(r.Terms); err != nil {
		return plan, err
	}
	plan.Price = b.expectedPrice(o.Terms)
	if err := cmp.Or(checkTrigger(o.Terms, last), checkExits(o.Terms, b.entryLevel(o.Terms))); err != nil {
		return plan, err
	}
	if err := b.size(&plan, r, c); err != nil {
		return plan, err
	}
	if b.price(&plan); r.TimeInForce == Day {
		o.Expires = c.DayEnd
	}
	if c.Shut {
		plan.Notes = append(plan.Notes, "The market is shut, so the order waits for it to open.")
	}
	if b.opens(o.Symbol, o.Side, o.Quantity).IsZero() {
		return plan, b.asExit(&plan, c)
	}
	o.Receipt.Checks, err = b.checkLimits(plan, c)
	return plan, err
}

func (b *Book) checkMarket(t Terms, c Conditions) error {
	switch {
	case !b.Quotes[t.Symbol].Price.IsPositive():
		return &LimitError{staleData, fmt.Sprintf("there is no price for %s (%v)", t.Symbol, cmp.Or(c.Stale, errors.New("none has come"))), "try again when there is one"}
	case t.TimeInForce.immediate() && (c.Shut || c.Stale != nil && !b.Remote):
		return fmt.Errorf("an %s order needs an open market and a fresh price; use gtc or day", t.TimeInForce)
	}
	return nil
}

func (b *Book) receipt(symbol market.Symbol, c Conditions) *Receipt {
	q := b.Quotes[symbol]
	return &Receipt{Price: q.Price, PriceAt: q.At, Rate: q.Rate, Approval: c.Approval}
}

// entryLevel returns where the market will be when an order fills.
func (b *Book) entryLevel(t Terms) decimal.Decimal {
	level := b.Quotes[t.Symbol].Price
	if !t.Trigger.IsZero() {
		level = t.Trigger
	}
	if !t.Price.IsZero() && t.Side.sign()*level.Cmp(t.Price) > 0 {
		return t.Price
	}
	return level
}

// expectedPrice is the worst price that an order should get, short of a gap.
func (b *Book) expectedPrice(t Terms) decimal.Decimal {
	level := b.entryLevel(t)
	switch {
	case t.Price.IsZero():
		return b.Costs.slip(b.Quotes[t.Symbol].Contract, t.Side, level)
	case t.Side == Buy:
		return t.Price
	}
	return level // a sale is never valued at a limit far below the market, which would slip under the limits
}

func (b *Book) size(plan *Plan, r Request, c Conditions) (err error) {
	o := &plan.Order
	if !r.Risk.IsZero() {
		if err := b.sizeByRisk(plan, r.Risk, c.Limits); err != nil {
			return err
		}
	}
	if r.ReduceOnly {
		if o.Quantity = b.Positions[o.Symbol].closes(o.Side, o.Quantity); o.Quantity.IsZero() {
			return noPosition(o.Symbol)
		}
	}
	asked := o.Quantity
	if o.Quantity, err = b.onStep(o.Terms, plan.Price); err == nil && !o.Quantity.Equal(asked) {
		plan.Notes = append(plan.Notes, fmt.Sprintf("The amount was rounded down to the step of %s.", b.Quotes[o.Symbol].Step))
	}
	return err
}

func (b *Book) sizeByRisk(plan *Plan, risk Measure, limits Limits) error {
	o, q := &plan.Order, b.Quotes[plan.Order.Symbol]
	budget := risk.Of(b.Equity())
	switch {
	case o.Stop.IsZero():
		return errors.New("sizing by risk needs a stop; give one")
	case !budget.IsPositive() || budget.GreaterThan(b.Equity()):
		return fmt.Errorf("the risk must be above zero and within the equity of %s", Dollars(b.Equity()))
	}
	o.Quantity = q.units(budget, b.unitLoss(o.Terms, plan.Price))
	if o.Quantity.IsZero() {
		return fmt.Errorf("a risk of %s does not cover one step of %s at that stop; risk more, or move the stop closer", Dollars(budget), q.Step)
	}
	// With no room at all, the size stays and the refusal names the limit.
	room, bound := b.room(o.Terms, limits)
	if most := b.Costs.affordable(q.Contract, room, plan.Price.Mul(q.Rate)); most.IsPositive() && most.LessThan(o.Quantity) {
		plan.Notes = append(plan.Notes, fmt.Sprintf("The full risk would take %s; %s allows %s.", o.Quantity, bound, most))
		o.Quantity = most
	}
	return nil
}

// unitProfit returns what one unit earns between two prices, in dollars after both fees.
func (b *Book) unitProfit(t Terms, entry, exit decimal.Decimal) decimal.Decimal {
	return t.Side.signed(exit.Sub(entry)).Sub(b.Costs.fee(entry.Add(exit))).Mul(b.Quotes[t.Symbol].Rate)
}

func (b *Book) unitLoss(t Terms, entry decimal.Decimal) decimal.Decimal {
	return b.unitProfit(t, entry, b.Costs.slip(b.Quotes[t.Symbol].Contract, t.Side.Opposite(), t.Stop)).Neg()
}

func (b *Book) price(plan *Plan) {
	t := plan.Order.Terms
	plan.Value = t.Quantity.Mul(plan.Price).Mul(b.Quotes[t.Symbol].Rate)
	plan.Fee = b.Costs.fee(plan.Value)
	opened := b.opens(t.Symbol, t.Side, t.Quantity)
	if !t.Stop.IsZero() {
		plan.Risk = opened.Mul(b.unitLoss(t, plan.Price))
	}
	if !t.Target.IsZero() {
		plan.Reward = opened.Mul(b.unitProfit(t, plan.Price, t.Target))
	}
	if plan.Reward.IsNegative() {
		plan.Notes = append(plan.Notes, "The target is so near that reaching it loses money after fees.")
	}
	if last := b.Quotes[t.Symbol].Price; t.Kind == Limit && t.Side.sign()*t.Price.Cmp(last) > 0 {
		plan.Notes = append(plan.Notes, fmt.Sprintf("The market, at %s, is already better than this limit, so the order does not wait.", last))
	}
	if opened.IsPositive() && t.Side == Sell {
		plan.Notes = append(plan.Notes, fmt.Sprintf("This sells %s short.", opened))
	}
}

// asExit finishes the plan of an order that only reduces a position. No limit applies to it.
func (b *Book) asExit(plan *Plan, c Conditions) error {
	o := &plan.Order
	if o.HasExits() {
		return errors.New("this order only reduces the position, so it takes no stop_loss or take_profit; leave them out")
	}
	o.Role = cmp.Or(map[Kind]Role{Market: Close, Limit: TakeProfit}[o.Kind], StopLoss)
	o.Receipt.Checks = []Check{{Limit: "exit", Detail: "no limit applies to an order that only reduces a position", Passed: true}}
	if c.Stale != nil && !b.Remote {
		plan.Notes = append(plan.Notes, "The order waits for a fresh price: "+c.Stale.Error()+".")
	}
	return nil
}

// Closing returns the request that closes a position at market: all of it if part is zero.
func (b *Book) Closing(symbol market.Symbol, part Measure) (Request, error) {
	position, held := b.Positions[symbol]
	if !held {
		return Request{}, noPosition(symbol)
	}
	quantity := position.Quantity.Abs()
	if !part.IsZero() {
		if part.Value.IsNegative() || part.Of(quantity).GreaterThan(quantity) {
			return Request{}, fmt.Errorf("cannot close %s of a position of %s; give a part of it, or nothing to close it all", part, quantity)
		}
		quantity = part.Of(quantity)
	}
	return Request{Symbol: symbol, Side: position.ExitSide(), Quantity: quantity, ReduceOnly: true}, nil
}
