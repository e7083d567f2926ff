// Package engine holds the rules of an account: its ledger, its orders, its limits and how orders
// fill. It does no I/O and reads no clock, so paper trading, replay and backtests share it.
//
// An order takes one path: Book.Plan checks it, Book.Submit accepts it, and Book.Tick or Book.Step
// fills it. Book.Drain then hands over what changed, for the caller to store.
package engine

import (
	"fmt"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/market"
)

// Side is the direction of an order.
type Side string

// The sides.
const (
	Buy  Side = "buy"
	Sell Side = "sell"
)

// Opposite returns the other side.
func (s Side) Opposite() Side {
	if s == Buy {
		return Sell
	}
	return Buy
}

// sign lets one comparison serve both sides: sign × (a − b) is positive when a is the worse price.
func (s Side) sign() int {
	if s == Buy {
		return 1
	}
	return -1
}

func (s Side) signed(amount decimal.Decimal) decimal.Decimal {
	if s == Buy {
		return amount
	}
	return amount.Neg()
}

// Kind says at what price an order trades.
type Kind string

// The kinds of order.
const (
	Market    Kind = "market"
	Limit     Kind = "limit"
	Stop      Kind = "stop"
	StopLimit Kind = "stop_limit"
	Trailing  Kind = "trailing_stop"
)

// Label returns the kind in words.
func (k Kind) Label() string { return strings.ReplaceAll(string(k), "_", " ") }

// TimeInForce says how long an order lasts.
type TimeInForce string

// An order lasts until it is cancelled, until the trading day ends, or for one attempt.
const (
	GTC TimeInForce = "gtc"
	Day TimeInForce = "day"
	IOC TimeInForce = "ioc"
	FOK TimeInForce = "fok"
)

func (t TimeInForce) immediate() bool { return t == IOC || t == FOK }

// Role says what an order does to the position.
type Role string

// An entry may open a position or add to it. The other roles are exits: they can only reduce it, and end with it.
const (
	Entry      Role = "entry"
	StopLoss   Role = "stop"
	TakeProfit Role = "target"
	Close      Role = "close"
)

// Measure is an amount, or a percentage of something.
type Measure struct {
	Value   decimal.Decimal `json:"value"`
	Percent bool            `json:"percent,omitempty"`
}

// IsZero reports whether no measure was given.
func (m Measure) IsZero() bool { return m.Value.IsZero() }

// Of returns the amount, taking a percentage from whole.
func (m Measure) Of(whole decimal.Decimal) decimal.Decimal {
	if m.Percent {
		return percentOf(whole, m.Value)
	}
	return m.Value
}

func (m Measure) String() string {
	if m.Percent {
		return m.Value.String() + "%"
	}
	return m.Value.String()
}

func percentOf(whole, percent decimal.Decimal) decimal.Decimal { return whole.Mul(percent).Shift(-2) }

// Terms are what the trader chooses about an order. A price that does not apply is zero.
type Terms struct {
	Symbol      market.Symbol   `json:"symbol"`
	Side        Side            `json:"side"`
	Kind        Kind            `json:"kind"`
	TimeInForce TimeInForce     `json:"time_in_force"`
	Quantity    decimal.Decimal `json:"quantity"`
	// Price is the limit, and Trigger the price that sets off a stop.
	Price   decimal.Decimal `json:"price,omitzero"`
	Trigger decimal.Decimal `json:"trigger,omitzero"`
	Trail   Measure         `json:"trail,omitzero"`
	// Stop and Target become exits when the order fills.
	Stop   decimal.Decimal `json:"stop,omitzero"`
	Target decimal.Decimal `json:"target,omitzero"`
}

// HasExits reports whether a stop or a target is attached.
func (t Terms) HasExits() bool { return !t.Stop.IsZero() || !t.Target.IsZero() }

// Level returns the price at which the order is drawn on a chart, or zero for a market order.
func (t Terms) Level() decimal.Decimal {
	if t.Kind == Limit {
		return t.Price
	}
	return t.Trigger
}

// Describe returns the terms in a phrase, such as "buy 0.29 BTC/USDT, limit 63474.46".
func (t Terms) Describe() string {
	text := fmt.Sprintf("%s %s %s", t.Side, t.Quantity, t.Symbol.Name())
	switch t.Kind {
	case Limit:
		return fmt.Sprintf("%s, limit %s", text, t.Price)
	case Stop:
		return fmt.Sprintf("%s, trigger %s", text, t.Trigger)
	case StopLimit:
		return fmt.Sprintf("%s, trigger %s, limit %s", text, t.Trigger, t.Price)
	case Trailing:
		return fmt.Sprintf("%s, trailing by %s", text, t.Trail)
	default:
		return text + " at market"
	}
}

// Origin says who asked for an order.
type Origin struct {
	// Agent is "" for the trader.
	Agent string `json:"agent,omitempty"`
	// Chat and Turn name the message that led to it. Turn counts from 0, and means nothing without a Chat.
	Chat string `json:"chat,omitempty"`
	Turn int    `json:"turn,omitempty"`
	// Outside marks an order or trade that was found at the broker.
	Outside bool `json:"outside,omitempty"`
}

// Who names the asker.
func (o Origin) Who() string {
	switch {
	case o.Outside:
		return "outside Wick"
	case o.Agent != "":
		return o.Agent
	}
	return "trader"
}

// Receipt is what was known when an order was accepted. It never changes; exits share their entry's.
type Receipt struct {
	// Price is the market price that the checks used, from PriceAt, and Rate the dollars per unit of its currency.
	Price   decimal.Decimal `json:"price"`
	PriceAt time.Time       `json:"price_at"`
	Rate    decimal.Decimal `json:"rate"`
	Checks  []Check         `json:"checks,omitempty"`
	// Approval says how the trader agreed, or is "" for an order that the trader placed directly.
	Approval string `json:"approval,omitempty"`
}

// Order is an order and how far it has come.
type Order struct {
	// ID is also the client order id that a broker is given.
	ID string `json:"id"`
	// Intent is the caller's own id. An account accepts each one once.
	Intent string `json:"intent,omitempty"`
	Terms
	Role Role `json:"role"`
	// Exits of one Group cancel each other.
	Group  string `json:"group,omitempty"`
	Status Status `json:"status"`
	// Reason says why an order ended unfilled, or is being cancelled.
	Reason string `json:"reason,omitempty"`

	// Filled is the quantity so far, Value its worth in the quote currency, and Fee its cost in dollars.
	Filled decimal.Decimal `json:"filled,omitzero"`
	Value  decimal.Decimal `json:"value,omitzero"`
	Fee    decimal.Decimal `json:"fee,omitzero"`
	// Withheld is the part of Filled that a broker kept as its fee.
	Withheld decimal.Decimal `json:"withheld,omitzero"`

	Placed time.Time `json:"placed"`
	// Since is when the present terms began. Earlier prices cannot fill it, so a bar may be run twice.
	Since   time.Time `json:"since"`
	Expires time.Time `json:"expires,omitzero"`
	// Triggered is set once a stop-limit has become a limit, and Resting once a limit has been left unfilled.
	Triggered bool `json:"triggered,omitempty"`
	Resting   bool `json:"resting,omitempty"`

	BrokerID string `json:"broker_id,omitempty"`
	// Replaces is the order that a broker must have cancelled before this one is sent.
	Replaces string `json:"replaces,omitempty"`
	// Former is what an exit was before a change, to go back to if the broker refuses it. Restored marks one that did go back.
	Former   *Terms `json:"former,omitempty"`
	Restored bool   `json:"restored,omitempty"`

	Origin  Origin   `json:"origin,omitzero"`
	Receipt *Receipt `json:"receipt,omitempty"`

	// Copies of Price and Trigger, so that a bar that fills nothing costs no decimal arithmetic.
	limit, trigger float64
	// touched is set while the order is among the book's undrained changes.
	touched bool
}

// Remaining returns the quantity that has not been filled.
func (o Order) Remaining() decimal.Decimal { return minus(o.Quantity, o.Filled) }

// IsExit reports whether the order can only reduce a position.
func (o Order) IsExit() bool { return o.Role != Entry }

// FillPrice returns the average price of the fills, or zero.
func (o Order) FillPrice() decimal.Decimal { return divide(o.Value, o.Filled) }

// Outcome says in a sentence how the order stands.
func (o Order) Outcome() string {
	done := map[Side]string{Buy: "Bought", Sell: "Sold"}[o.Side]
	traded := fmt.Sprintf("%s %s %s at %s", done, o.Filled, o.Symbol.Name(), o.FillPrice())
	if o.Status == Filled {
		return traded
	}
	text := o.Status.Label() + ": " + o.Describe()
	if o.Reason != "" {
		text += " (" + o.Reason + ")"
	}
	if o.Filled.IsPositive() {
		text += ". " + traded
	}
	return text
}

func (o *Order) cacheLevels() {
	// Converting is slow even for zero, and most orders of a backtest have no level.
	if o.limit, o.trigger = 0, 0; o.Kind != Market && !o.Status.Ended() {
		o.limit, o.trigger = o.Price.InexactFloat64(), o.Trigger.InexactFloat64()
	}
}

// divide rounds far below any tick or cent, and gives zero for a zero divisor.
func divide(a, b decimal.Decimal) decimal.Decimal {
	if b.IsZero() {
		return decimal.Zero
	}
	return a.DivRound(b, 18)
}
