package engine

import (
	"errors"
	"fmt"
	"time"

	"github.com/shopspring/decimal"
)

// Submit plans a request and accepts it. It fills at the next Tick or Step, or is queued for the broker.
func (b *Book) Submit(r Request, c Conditions) (Plan, error) {
	plan, err := b.Plan(r, c)
	if err != nil {
		return plan, err
	}
	// A broker holds a position for its exits. Only a close may push them aside.
	crowded := b.Remote && plan.Order.IsExit() && b.unheld(r.Symbol, true).LessThan(plan.Order.Quantity)
	if crowded && plan.Order.Role != Close {
		return plan, errHeld(r.Symbol)
	}
	o := b.add(plan.Order, c.Now)
	if crowded {
		b.makeRoom(o, c.Now)
	}
	if o.Role == Entry && c.Limits.OrdersPerHour > 0 {
		b.Recent = append(b.lastHour(c.Now), c.Now)
	}
	plan.Order = *o
	return plan, nil
}

// Amendment holds new terms for an open order. A zero figure stays as it was.
type Amendment struct {
	Quantity decimal.Decimal `json:"quantity,omitzero"`
	Price    decimal.Decimal `json:"price,omitzero"`
	Trigger  decimal.Decimal `json:"trigger,omitzero"`
	Stop     decimal.Decimal `json:"stop,omitzero"`
	Target   decimal.Decimal `json:"target,omitzero"`
}

func (a Amendment) request(o *Order) (Request, error) {
	r := Request{Terms: o.Terms, ReduceOnly: o.IsExit()}
	if r.Quantity = o.Remaining(); o.Triggered {
		r.Kind, r.Trigger = Limit, decimal.Zero
	}
	if o.Kind == Trailing {
		r.Trigger = decimal.Zero
	}
	changed := false
	for field, value := range map[*decimal.Decimal]decimal.Decimal{
		&r.Quantity: a.Quantity, &r.Price: a.Price, &r.Trigger: a.Trigger, &r.Stop: a.Stop, &r.Target: a.Target,
	} {
		if !value.IsZero() {
			*field, changed = value, true
		}
	}
	if !changed {
		return r, errors.New("nothing would change; give a new price or amount")
	}
	return r, nil
}

// Amend changes an open order, which is checked again as if it were new. At a broker it is cancelled and replaced.
func (b *Book) Amend(id string, change Amendment, c Conditions) (Plan, error) {
	old, err := b.Find(id)
	if err != nil {
		return Plan{}, err
	}
	if old.Status != Working {
		return Plan{}, fmt.Errorf("order %s is %s; wait for the broker's answer", id, old.Status)
	}
	r, err := change.request(old)
	if err != nil {
		return Plan{}, err
	}
	without := b.Clone()
	without.Orders = without.where(func(o *Order) bool { return o.ID != id })
	if old.Kind == Trailing && !change.Trigger.IsZero() {
		// Dragging a trailing stop sets its distance.
		if err := checkTrigger(r.Terms, b.Quotes[old.Symbol].Price); err != nil {
			return Plan{}, err
		}
		r.Trail, r.Trigger = Measure{Value: b.Quotes[old.Symbol].Price.Sub(change.Trigger).Abs()}, decimal.Zero
	}
	plan, err := without.Plan(r, c)
	if err != nil {
		return plan, err
	}
	next := plan.Order
	if old.Kind == Trailing && change.Trigger.IsZero() {
		next.Trigger = old.Trigger
	}
	// An agent's entry stays an agent's, so that Halt finds it.
	if next.Expires = old.Expires; c.Origin.Agent == "" && !old.Origin.Outside {
		next.Origin = old.Origin
	}
	if b.Remote && len(b.partners(old)) > 0 && !change.Quantity.IsZero() {
		return plan, errors.New("at a broker a stop and its target have one size; cancel one of them first, or close part of the position")
	}
	if b.Remote {
		plan.Order = *b.replace(old, next, c.Now)
		return plan, nil
	}
	old.Terms, old.Role, old.Origin, old.Receipt = next.Terms, next.Role, next.Origin, next.Receipt
	old.Since, old.Triggered, old.Resting = c.Now, false, false
	b.touch(old)
	plan.Order = *old
	return plan, nil
}

// Cancel ends an open order, or asks the broker to. Its partner, if it is one of a pair of exits, stays.
func (b *Book) Cancel(id string, now time.Time) (Plan, error) {
	o, err := b.Find(id)
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{Order: *o}
	if o.Role == StopLoss {
		plan.Notes = []string{"This removes the position's stop."}
	}
	// A broker cancels both of a pair.
	if partners := b.partners(o); b.Remote && o.Status != Queued && o.Status != Cancelling {
		b.reissue(partners, now)
	}
	b.cancel(o, "")
	return plan, nil
}

// CancelAgentEntries cancels every entry that an agent asked for, and returns how many there were.
func (b *Book) CancelAgentEntries() int {
	entries := b.where(func(o *Order) bool { return o.Role == Entry && o.Origin.Agent != "" && o.Status != Cancelling })
	for _, o := range entries {
		b.cancel(o, "agents were halted")
	}
	return len(entries)
}

func (b *Book) cancel(o *Order, reason string) {
	if b.Remote && o.Status != Queued {
		b.move(o, Cancelling, reason)
	} else {
		b.move(o, Cancelled, reason)
	}
}
