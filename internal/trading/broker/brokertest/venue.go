// Package brokertest is the part of a loopback broker that no protocol changes: its orders,
// balances and faults. Each broker's test server adds the wire format. It shares no code with the fill engine.
package brokertest

import (
	"errors"
	"slices"
	"strconv"
	"sync"

	"github.com/shopspring/decimal"
)

// State is how an order stands.
type State int

// The states. A held order waits for its parent to fill.
const (
	Open State = iota
	Held
	Filled
	Cancelled
)

// Order is an order as the venue keeps it.
type Order struct {
	ID, ClientID, Name, Type string
	Buy                      bool
	Quantity, Limit, Stop    decimal.Decimal
	State                    State
	Filled, Value            decimal.Decimal
	// Fee is in the coin for a purchase, and in cash for a sale.
	Fee decimal.Decimal
	// Legs are listed under this order. A partner is cancelled when this one ends.
	Legs    []*Order
	Partner *Order
	// Successor is the order that Replace put in its place.
	Successor *Order
}

// Live reports whether the order has not ended.
func (o *Order) Live() bool { return o.State == Open || o.State == Held }

// ErrInsufficient is the refusal of an order that the balances do not cover.
var ErrInsufficient = errors.New("insufficient balance")

// Venue is an account with 100,000 in cash. It is safe for concurrent use.
type Venue struct {
	mu   sync.Mutex
	desk Desk
	faults
}

// Desk is the venue's state. A protocol holds it for the length of one request.
type Desk struct {
	Cash     decimal.Decimal
	Holdings map[string]decimal.Decimal
	Orders   []*Order
	// FeeRate is a fraction, and Shorts allows selling what is not held.
	FeeRate decimal.Decimal
	Shorts  bool
	// Shut leaves even market orders open.
	Shut   bool
	prices map[string]decimal.Decimal
	// hidden is how many more lookups will find nothing.
	hidden int
}

// With runs use with the state to itself.
func (v *Venue) With(use func(*Desk)) {
	v.mu.Lock()
	defer v.mu.Unlock()
	use(&v.desk)
}

// SetPrice moves a symbol, by its name on the wire, and fills the orders that this reaches.
func (v *Venue) SetPrice(name string, price float64) {
	v.With(func(d *Desk) {
		d.prices[name] = decimal.NewFromFloat(price)
		d.match()
	})
}

// Orders returns a copy of every order ever accepted, oldest first.
func (v *Venue) Orders() (orders []Order) {
	v.With(func(d *Desk) {
		for _, o := range d.Orders {
			orders = append(orders, *o)
		}
	})
	return orders
}

// Live returns the orders that have not ended.
func (v *Venue) Live() []Order {
	return slices.DeleteFunc(v.Orders(), func(o Order) bool { return !o.Live() })
}

// Price returns a symbol's price, which is zero if it is not listed.
func (d *Desk) Price(name string) decimal.Decimal { return d.prices[name] }

// Accept takes an order with its legs and partner, and fills what it can.
func (d *Desk) Accept(o *Order) error {
	held := d.Holdings[o.Name]
	if o.Buy && !held.IsNegative() && o.Quantity.Mul(d.prices[o.Name]).GreaterThan(d.Cash) ||
		!o.Buy && (held.IsPositive() || !d.Shorts) && o.Quantity.GreaterThan(held.Sub(d.Locked(o.Name))) {
		return ErrInsufficient
	}
	for _, each := range append([]*Order{o, o.Partner}, o.Legs...) {
		if each != nil && each.ID == "" {
			each.ID = strconv.Itoa(len(d.Orders) + 1)
			d.Orders = append(d.Orders, each)
		}
	}
	d.match()
	return nil
}

// Locked returns the quantity that open sales hold. A pair holds it once.
func (d *Desk) Locked(name string) (locked decimal.Decimal) {
	for _, o := range d.Orders {
		if o.State == Open && !o.Buy && o.Name == name && (o.Partner == nil || o.Stop.IsZero()) {
			locked = locked.Add(o.Quantity.Sub(o.Filled))
		}
	}
	return locked
}

// Find returns the newest order with an id or a client id, or nil.
func (d *Desk) Find(id, clientID string) *Order {
	for _, o := range slices.Backward(d.Orders) {
		if o.ID == id || clientID != "" && o.ClientID == clientID {
			return o
		}
	}
	return nil
}

// Lookup is Find as a client sees it, which may lag.
func (d *Desk) Lookup(id, clientID string) *Order {
	if d.hidden > 0 {
		d.hidden--
		return nil
	}
	return d.Find(id, clientID)
}

// Cancel ends an order with its partner and legs, and reports whether it was live.
func (d *Desk) Cancel(o *Order) bool {
	if o == nil || !o.Live() {
		return false
	}
	o.State = Cancelled
	for _, other := range append([]*Order{o.Partner}, o.Legs...) {
		d.Cancel(other)
	}
	return true
}

// Replace ends a stop and gives its place to one at another price, as a change in the broker's own app does.
func (d *Desk) Replace(o *Order, stop decimal.Decimal) {
	next := *o
	next.ID, next.ClientID, next.Stop = strconv.Itoa(len(d.Orders)+1), "replaces-"+o.ID, stop
	if o.Partner != nil {
		o.Partner.Partner = &next
	}
	o.State, o.Successor, d.Orders = Cancelled, &next, append(d.Orders, &next)
}

func (d *Desk) match() {
	for _, o := range d.Orders {
		if o.State != Open || d.Shut {
			continue
		}
		sign, price := map[bool]int{true: 1, false: -1}[o.Buy], d.prices[o.Name]
		if (o.Stop.IsZero() || sign*price.Cmp(o.Stop) >= 0) && (o.Limit.IsZero() || sign*price.Cmp(o.Limit) <= 0) {
			d.Fill(o, o.Quantity.Sub(o.Filled), price)
		}
	}
}

// Fill trades some of an order.
func (d *Desk) Fill(o *Order, quantity, price decimal.Decimal) {
	value := quantity.Mul(price)
	fee := value.Mul(d.FeeRate)
	if o.Buy {
		fee = quantity.Mul(d.FeeRate)
		d.Cash, d.Holdings[o.Name] = d.Cash.Sub(value), d.Holdings[o.Name].Add(quantity).Sub(fee)
	} else {
		d.Cash, d.Holdings[o.Name] = d.Cash.Add(value).Sub(fee), d.Holdings[o.Name].Sub(quantity)
	}
	if o.Filled, o.Value, o.Fee = o.Filled.Add(quantity), o.Value.Add(value), o.Fee.Add(fee); o.Filled.Equal(o.Quantity) {
		o.State = Filled
		d.Cancel(o.Partner)
		for _, leg := range o.Legs {
			if leg.State == Held {
				leg.State = Open
			}
		}
	}
}
