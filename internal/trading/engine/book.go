package engine

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/market"
)

// Quote is what a book knows about a symbol that it trades.
type Quote struct {
	Contract
	// Price is the last one, from At. Rate is the dollars per unit of the contract's currency.
	Price decimal.Decimal `json:"price"`
	At    time.Time       `json:"at"`
	Rate  decimal.Decimal `json:"rate"`
	// Settled is how far the orders have been run against bars, and SplitsTo how far splits are accounted for.
	Settled  time.Time `json:"settled"`
	SplitsTo time.Time `json:"splits_to"`
}

// Book is one account's ledger and open orders. The zero value is empty and trades
// without costs. It is not safe for concurrent use; change a Clone, and swap it in.
type Book struct {
	Ledger
	Costs Costs `json:"costs"`
	// Remote is set where a broker fills the orders.
	Remote bool                    `json:"remote,omitempty"`
	Quotes map[market.Symbol]Quote `json:"quotes,omitempty"`
	// Orders have not ended. The oldest is first.
	Orders []*Order `json:"-"`
	// An order's id is Prefix and the next number.
	Prefix   string `json:"-"`
	Numbered int    `json:"numbered"`
	// Today is the start of the UTC day, and Overnight the profit up to then.
	Today     time.Time       `json:"today"`
	Overnight decimal.Decimal `json:"overnight"`
	// Recent holds the times of the last hour's entries.
	Recent []time.Time `json:"recent,omitempty"`

	touched []*Order
	events  []Event
}

// Changes are what has happened to a book.
type Changes struct {
	// Orders holds each changed order once, as it now stands.
	Orders []Order
	Events []Event
}

// Empty reports whether nothing has happened.
func (c Changes) Empty() bool { return len(c.Orders)+len(c.Events) == 0 }

// Drain returns the changes since it was last called.
func (b *Book) Drain() Changes {
	changes := Changes{Events: b.events}
	for _, o := range b.touched {
		o.touched = false
		changes.Orders = append(changes.Orders, *o)
	}
	b.touched, b.events = nil, nil
	return changes
}

// Clone returns a copy that shares nothing that changes, and has no changes to drain.
func (b *Book) Clone() *Book {
	c := *b
	c.Positions, c.Quotes, c.Recent = maps.Clone(b.Positions), maps.Clone(b.Quotes), slices.Clone(b.Recent)
	c.Orders, c.touched, c.events = make([]*Order, len(b.Orders)), nil, nil
	for i, o := range b.Orders {
		c.Orders[i] = new(*o)
		c.Orders[i].touched = false
	}
	return &c
}

// Restore puts back an open order that was stored.
func (b *Book) Restore(o Order) {
	o.cacheLevels()
	b.Orders = append(b.Orders, &o)
}

// Mark records a symbol's rules and latest price, which value its position. It fills nothing.
func (b *Book) Mark(contract Contract, price, rate decimal.Decimal, at, now time.Time) {
	b.beginDay(now)
	q, known := b.Quotes[contract.Symbol]
	if !known {
		q.Settled, q.SplitsTo = now, at
	}
	q.Contract, q.Price, q.Rate, q.At = contract, price, rate, at
	if b.Quotes == nil {
		b.Quotes = map[market.Symbol]Quote{}
	}
	b.Quotes[contract.Symbol] = q
}

// Settle records that a symbol's orders have met every bar up to now, and ends those whose day is over.
func (b *Book) Settle(symbol market.Symbol, now time.Time) {
	if q, known := b.Quotes[symbol]; known {
		q.Settled = now
		b.Quotes[symbol] = q
	}
	for _, o := range b.OrdersOn(symbol) {
		b.expire(o, now)
	}
}

// Forget drops the quotes of symbols with no position and no order.
func (b *Book) Forget() {
	maps.DeleteFunc(b.Quotes, func(symbol market.Symbol, _ Quote) bool {
		_, held := b.Positions[symbol]
		return !held && len(b.OrdersOn(symbol)) == 0
	})
}

// Deposit pays dollars in, or out if the amount is negative.
func (b *Book) Deposit(amount decimal.Decimal, now time.Time) {
	b.post(Event{Deposit: &Deposit{now, amount}})
}

// Value returns a position's worth in dollars, which is negative for a short.
func (b *Book) Value(symbol market.Symbol) decimal.Decimal {
	q := b.Quotes[symbol]
	return b.Positions[symbol].Quantity.Mul(q.Price).Mul(q.Rate)
}

// Equity returns cash plus the worth of all positions.
func (b *Book) Equity() decimal.Decimal {
	equity := b.Cash
	for symbol := range b.Positions {
		equity = equity.Add(b.Value(symbol))
	}
	return equity
}

// OpenProfit returns a position's worth less its cost. Its fees are already in Realised.
func (b *Book) OpenProfit(symbol market.Symbol) decimal.Decimal {
	return b.Value(symbol).Sub(b.Positions[symbol].Cost)
}

// ProfitToday returns the realised and open profit since midnight UTC.
func (b *Book) ProfitToday(now time.Time) decimal.Decimal {
	if dayOf(now).After(b.Today) {
		return decimal.Zero
	}
	return b.profit().Sub(b.Overnight)
}

func (b *Book) profit() decimal.Decimal { return b.Equity().Sub(b.Deposits) }

func dayOf(t time.Time) time.Time { return t.UTC().Truncate(24 * time.Hour) }

func (b *Book) beginDay(now time.Time) {
	if day := dayOf(now); day.After(b.Today) {
		b.Today, b.Overnight = day, b.profit()
	}
}

// Available returns the free cash less what open entries will need.
func (b *Book) Available() decimal.Decimal { return b.Free().Sub(b.reserved()) }

func (b *Book) reserved() (total decimal.Decimal) {
	for _, o := range b.Orders {
		if o.Role == Entry && o.Status != Cancelling {
			value := b.opens(o.Symbol, o.Side, o.Remaining()).Mul(b.expectedPrice(o.Terms)).Mul(b.Quotes[o.Symbol].Rate)
			total = total.Add(value).Add(b.Costs.fee(value))
		}
	}
	return total
}

// opens returns how much of a trade would open a position or add to it.
func (b *Book) opens(symbol market.Symbol, side Side, quantity decimal.Decimal) decimal.Decimal {
	return minus(quantity, b.Positions[symbol].closes(side, quantity))
}

// Find returns an open order.
func (b *Book) Find(id string) (*Order, error) {
	if i := slices.IndexFunc(b.Orders, func(o *Order) bool { return o.ID == id }); i >= 0 {
		return b.Orders[i], nil
	}
	return nil, fmt.Errorf("there is no open order %.40q; it may have been filled or cancelled, so list the open orders again", id)
}

// OrdersOn returns a symbol's open orders.
func (b *Book) OrdersOn(symbol market.Symbol) []*Order {
	return b.where(func(o *Order) bool { return o.Symbol == symbol })
}

func (b *Book) where(matches func(*Order) bool) (found []*Order) {
	for _, o := range b.Orders {
		if matches(o) {
			found = append(found, o)
		}
	}
	return found
}

func (b *Book) newID() string {
	b.Numbered++
	return b.Prefix + strconv.Itoa(b.Numbered)
}

// add takes in a new order.
func (b *Book) add(o Order, now time.Time) *Order {
	o.ID, o.Status, o.Placed, o.Since, o.touched = b.newID(), "", now, now, false
	if o.Group == "" {
		o.Group = o.ID
	}
	if b.Remote {
		b.move(&o, Queued, "")
	} else {
		b.move(&o, Working, "")
	}
	return &o
}

// touch notes that an order has changed.
func (b *Book) touch(o *Order) {
	o.cacheLevels()
	if !o.touched {
		o.touched, b.touched = true, append(b.touched, o)
	}
}

func (b *Book) post(event Event) {
	b.Post(event)
	b.events = append(b.events, event)
}

// fillOf returns the fill of some of an order.
func (b *Book) fillOf(o *Order, quantity, price decimal.Decimal, at time.Time, basis string) Fill {
	q := b.Quotes[o.Symbol]
	return Fill{
		At: at, Order: o.ID, Role: o.Role, Symbol: o.Symbol, Side: o.Side, Quantity: quantity, Price: price,
		Currency: q.Currency, Rate: q.Rate, Fee: b.Costs.fee(times(quantity.Mul(price), q.Rate)), Basis: basis, Origin: o.Origin,
	}
}
