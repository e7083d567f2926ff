package engine

import (
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/market"
)

// The reasons for an order to end at a broker that the trader did not ask for.
const (
	EndedByBroker = "the broker ended it"
	NotSent       = "it could not be sent in time"
)

// Report is a broker's account of an order. Its figures are running totals, so it can be applied twice.
type Report struct {
	// ID is the client order id.
	ID, BrokerID string
	Terms
	// Status is Working, or one that has ended.
	Status Status
	// Value and Fee are in the quote currency. Withheld is a further fee, taken from the quantity bought.
	Filled, Value, Fee, Withheld decimal.Decimal
	// At is when it last changed, or zero.
	At time.Time
	// Legs are the exits that the broker keeps with it.
	Legs []Report
}

// Apply brings an open order up to a broker's report. Call FitExits once the symbol's other reports are in.
func (b *Book) Apply(id string, r Report, now time.Time) {
	o, err := b.Find(id)
	if err != nil || o.Status == Queued || r.Filled.LessThan(o.Filled) {
		return // it has ended, or the report was overtaken
	}
	if r.BrokerID != "" && o.BrokerID != r.BrokerID {
		o.BrokerID = r.BrokerID
		b.touch(o)
	}
	// Trailing, splits and a partner's fills change an order at the broker.
	for field, value := range map[*decimal.Decimal]decimal.Decimal{&o.Quantity: r.Quantity, &o.Price: r.Price, &o.Trigger: r.Trigger} {
		if value.IsPositive() && !value.Equal(*field) {
			*field = value
			b.touch(o)
		}
	}
	if r.Filled.GreaterThan(o.Filled) {
		b.applyFill(o, r, now)
	}
	reason := ""
	if r.Status.Ended() && r.Status != Filled && o.Status != Cancelling {
		reason = EndedByBroker
	}
	b.move(o, r.Status, reason)

	if o.IsExit() {
		b.applyLegs(o, r.Legs, now)
	} else if o.Status.Ended() && o.HasExits() {
		b.protectEntry(o, r.Legs, now)
	}
}

func (b *Book) applyFill(o *Order, r Report, now time.Time) {
	quantity, withheld := r.Filled.Sub(o.Filled), r.Withheld.Sub(o.Withheld)
	price := divide(r.Value.Sub(o.Value), quantity)
	if !r.At.IsZero() {
		now = r.At
	}
	f := b.fillOf(o, quantity.Sub(withheld), price, now, "reported by the broker")
	total := r.Fee.Add(r.Withheld.Mul(divide(r.Value, r.Filled))).Mul(f.Rate)
	f.Fee = total.Sub(o.Fee)
	b.post(Event{Fill: &f})
	o.Filled, o.Value, o.Fee, o.Withheld = r.Filled, r.Value, total, r.Withheld
	b.touch(o)
	for _, next := range b.where(func(next *Order) bool { return next.Replaces == o.ID && next.Status == Queued && !next.IsExit() }) {
		b.cancel(next, "the order that it was to replace has traded")
	}
}

// applyLegs passes on the report of a target's stop, which the broker knows by an id of its own.
func (b *Book) applyLegs(o *Order, legs []Report, now time.Time) {
	for _, partner := range b.where(func(other *Order) bool { return other != o && other.Group == o.Group && other.IsExit() }) {
		if i := slices.IndexFunc(legs, func(leg Report) bool { return leg.Kind == partner.Kind }); i >= 0 {
			b.Apply(partner.ID, legs[i], now)
		}
	}
}

// protectEntry takes over the exits that the broker holds for an ended entry, or else queues them.
func (b *Book) protectEntry(entry *Order, legs []Report, now time.Time) {
	quantity := entry.Filled.Sub(entry.Withheld)
	if entry.Status != Filled || len(legs) == 0 {
		b.attachExits(entry, b.Quotes[entry.Symbol].Floor(quantity), now)
		return
	}
	for _, exit := range exitsOf(entry, quantity) {
		if i := slices.IndexFunc(legs, func(leg Report) bool { return leg.Kind == exit.Kind }); i >= 0 {
			exit.ID, exit.Placed, exit.Since = b.newID(), now, now
			b.move(&exit, Working, "")
			b.Apply(exit.ID, legs[i], now)
		}
	}
}

// Fail ends an order that the broker refused, or has never heard of.
func (b *Book) Fail(id, reason string) {
	if o, err := b.Find(id); err == nil {
		b.move(o, Rejected, reason)
	}
}

// Adopt takes in an open order that was placed outside Wick. What it has filled so far is left to Reconcile.
func (b *Book) Adopt(r Report, now time.Time) {
	o := &Order{
		ID: b.newID(), BrokerID: r.BrokerID, Terms: r.Terms, Role: Entry, Origin: Origin{Outside: true},
		Filled: r.Filled, Value: r.Value, Withheld: r.Withheld, Placed: now, Since: now,
	}
	o.Group, o.Fee = o.ID, r.Fee.Add(r.Withheld.Mul(o.FillPrice()))
	b.move(o, Working, "")
}

// Holding is a position as a broker states it. Average is zero where the broker does not know it.
type Holding struct{ Quantity, Average decimal.Decimal }

var cent = decimal.New(1, -2)

// Reconcile makes the ledger agree with a broker's statement, by trades and a deposit that are marked
// as coming from outside. Every marked symbol is compared; one that the statement lacks is not held.
func (b *Book) Reconcile(cash decimal.Decimal, holdings map[market.Symbol]Holding, now time.Time) {
	b.beginDay(now)
	before := b.profit()
	for symbol, q := range b.Quotes {
		held, stated := b.Positions[symbol].Quantity, holdings[symbol]
		gap := stated.Quantity.Sub(held)
		if gap.IsZero() {
			continue
		}
		o, price := Order{Symbol: symbol, Side: Buy, Origin: Origin{Outside: true}}, q.Price
		if gap.IsNegative() {
			o.Side = Sell
		}
		if held.IsZero() && stated.Average.IsPositive() {
			price = stated.Average
		}
		f := b.fillOf(&o, gap.Abs(), price, now, "found at the broker; the price is an estimate")
		f.Fee = decimal.Zero
		b.post(Event{Fill: &f})
		b.FitExits(symbol, now)
	}
	if gap := cash.Sub(b.Cash); gap.Abs().GreaterThanOrEqual(cent) {
		b.Deposit(gap, now)
	}
	// An old holding's gain or loss was not made today.
	b.Overnight = b.Overnight.Add(b.profit().Sub(before))
}
