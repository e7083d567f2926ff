// Package statement puts accounts into the JSON that models read, so that tools and chips give the same figures in the same form.
package statement

import (
	"cmp"
	"encoding/json"
	"math"
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/market"
	"wick/internal/trading"
	"wick/internal/trading/engine"
)

func exact(value decimal.Decimal) json.Number { return json.Number(value.String()) }

// optional leaves a zero out of a field that is tagged omitempty.
func optional(value decimal.Decimal) json.Number {
	if value.IsZero() {
		return ""
	}
	return exact(value)
}

// moneyDigits cuts the long tails that shares of a cost have.
const moneyDigits = 8

func money(value decimal.Decimal) json.Number { return exact(value.Round(moneyDigits)) }

func stamp(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339)
}

// Header says whose figures follow, and from when.
type Header struct {
	Account   string `json:"account"`
	Source    string `json:"source"`
	RealMoney bool   `json:"real_money"`
	AsOf      string `json:"as_of"`
	Halted    bool   `json:"agents_halted,omitempty"`
	Warning   string `json:"warning,omitempty"`
}

// HeaderOf describes an account.
func HeaderOf(account *trading.Snapshot, now time.Time) Header {
	return Header{account.Name, cmp.Or(account.Site, "Wick paper trading"), account.Real, stamp(now), account.Halted, account.Trouble}
}

// Position is a holding.
type Position struct {
	Symbol     market.Symbol `json:"symbol"`
	Simulated  bool          `json:"simulated,omitempty"`
	Quantity   json.Number   `json:"quantity"`
	Average    json.Number   `json:"average_cost"`
	Last       json.Number   `json:"last_price"`
	AsOf       string        `json:"price_time"`
	Stale      string        `json:"stale,omitempty"`
	Currency   string        `json:"currency"`
	Rate       json.Number   `json:"usd_rate,omitempty"`
	Value      json.Number   `json:"value_usd"`
	OpenProfit json.Number   `json:"open_profit_usd"`
	Stop       json.Number   `json:"stop_loss,omitempty"`
	Target     json.Number   `json:"take_profit,omitempty"`
	Unguarded  json.Number   `json:"quantity_without_stop,omitempty"`
}

// foreign leaves out the rate of a dollar.
func foreign(rate decimal.Decimal) json.Number {
	if rate.Equal(decimal.NewFromInt(1)) {
		return ""
	}
	return exact(rate)
}

// PositionOf describes a holding.
func PositionOf(p trading.Position) Position {
	return Position{
		p.Symbol, p.Symbol.Simulated(), exact(p.Quantity), exact(p.Average.Round(int32(p.Digits) + 4)), exact(p.Last), stamp(p.AsOf), p.Stale,
		p.Currency, foreign(p.Rate), money(p.Value), money(p.OpenProfit), optional(p.Stop), optional(p.Target), optional(p.Quantity.Abs().Sub(p.Protected)),
	}
}

// Portfolio is an account's money and holdings.
type Portfolio struct {
	Header
	Worth      json.Number                   `json:"worth_usd"`
	Cash       json.Number                   `json:"cash"`
	Available  json.Number                   `json:"available_cash"`
	Holdings   map[market.Symbol]json.Number `json:"holdings"`
	Positions  []Position                    `json:"positions"`
	Deposits   json.Number                   `json:"deposits"`
	Realised   json.Number                   `json:"realised_profit_after_fees"`
	OpenProfit json.Number                   `json:"open_profit"`
	Today      json.Number                   `json:"profit_today"`
	Fees       json.Number                   `json:"fees_paid"`
	OpenOrders int                           `json:"open_orders"`
}

// PortfolioOf describes an account.
func PortfolioOf(a *trading.Snapshot, now time.Time) Portfolio {
	p := Portfolio{
		HeaderOf(a, now), money(a.Equity), money(a.Cash), money(a.Available), map[market.Symbol]json.Number{}, []Position{},
		money(a.Deposits), money(a.Realised), money(a.OpenProfit), money(a.Today), money(a.Fees), len(a.Orders),
	}
	for _, position := range a.Positions {
		p.Holdings[position.Symbol], p.Positions = exact(position.Quantity), append(p.Positions, PositionOf(position))
	}
	return p
}

// Order is an order under the names that place_order takes.
type Order struct {
	ID          string             `json:"order_id,omitempty"`
	Status      engine.Status      `json:"status,omitempty"`
	Reason      string             `json:"reason,omitempty"`
	Symbol      market.Symbol      `json:"symbol"`
	Simulated   bool               `json:"simulated,omitempty"`
	Side        engine.Side        `json:"side"`
	Amount      json.Number        `json:"amount"`
	Kind        engine.Kind        `json:"order_type"`
	Role        engine.Role        `json:"role"`
	TimeInForce engine.TimeInForce `json:"time_in_force"`
	Price       json.Number        `json:"price,omitempty"`
	Trigger     json.Number        `json:"trigger_price,omitempty"`
	Trail       string             `json:"trail,omitempty"`
	Stop        json.Number        `json:"stop_loss,omitempty"`
	Target      json.Number        `json:"take_profit,omitempty"`
	Filled      json.Number        `json:"filled_amount,omitempty"`
	FillPrice   json.Number        `json:"fill_price,omitempty"`
	Fee         json.Number        `json:"fee,omitempty"`
	Placed      string             `json:"placed,omitempty"`
}

// OrderOf describes an order.
func OrderOf(o engine.Order) Order {
	return Order{
		o.ID, o.Status, o.Reason, o.Symbol, o.Symbol.Simulated(), o.Side, exact(o.Quantity), o.Kind, o.Role, o.TimeInForce,
		optional(o.Price), optional(o.Trigger), trading.ArgsOf(o.Terms).Trail, optional(o.Stop), optional(o.Target),
		optional(o.Filled), optional(o.FillPrice()), optional(o.Fee.Round(moneyDigits)), stamp(o.Placed),
	}
}

// OrdersOf describes the orders in a symbol, or all of them if it is "".
func OrdersOf(orders []engine.Order, symbol market.Symbol) []Order {
	described := []Order{}
	for _, o := range orders {
		if symbol == "" || o.Symbol == symbol {
			described = append(described, OrderOf(o))
		}
	}
	return described
}

// Sizing is an order that was worked out and not placed.
type Sizing struct {
	Order
	Last    json.Number `json:"last_price"`
	Entry   json.Number `json:"expected_entry"`
	Value   json.Number `json:"value_usd"`
	Cost    json.Number `json:"entry_fee_usd"`
	Risk    json.Number `json:"risk_usd"`
	Reward  json.Number `json:"reward_usd,omitempty"`
	Notes   []string    `json:"notes,omitempty"`
	Refusal string      `json:"would_be_refused,omitempty"`
}

// SizingOf describes a preview.
func SizingOf(p trading.Preview) Sizing {
	order := OrderOf(p.Order)
	order.Placed = ""
	return Sizing{order, exact(p.Last), exact(p.Price), money(p.Value), money(p.Fee), money(p.Risk), optional(p.Reward.Round(moneyDigits)), p.Notes, p.Refusal}
}

// Trade is a fill. Profit is given only on one that reduced a position.
type Trade struct {
	Number    int64         `json:"trade"`
	Timestamp string        `json:"timestamp"`
	Symbol    market.Symbol `json:"symbol"`
	Simulated bool          `json:"simulated,omitempty"`
	Side      engine.Side   `json:"side"`
	Quantity  json.Number   `json:"quantity"`
	Price     json.Number   `json:"price"`
	Currency  string        `json:"currency"`
	Rate      json.Number   `json:"usd_rate,omitempty"`
	Fee       json.Number   `json:"fee"`
	Profit    json.Number   `json:"profit,omitempty"`
	Role      engine.Role   `json:"role,omitempty"`
	AskedBy   string        `json:"asked_by"`
	Note      string        `json:"note,omitempty"`
}

// TradeOf describes a fill.
func TradeOf(t trading.Trade) Trade {
	trade := Trade{
		t.Number, stamp(t.At), t.Symbol, t.Symbol.Simulated(), t.Side, exact(t.Quantity), exact(t.Price), t.Currency, foreign(t.Rate),
		money(t.Fee), "", t.Role, t.Origin.Who(), t.Note,
	}
	if t.Closed.IsPositive() {
		trade.Profit = money(t.Profit)
	}
	return trade
}

// Performance is an account's record. A figure that does not exist yet is null.
type Performance struct {
	Header
	Since        string        `json:"since"`
	Worth        json.Number   `json:"worth_usd"`
	Profit       json.Number   `json:"profit_usd"`
	Fees         json.Number   `json:"fees_paid"`
	Return       market.Number `json:"return_pct"`
	MaxDrawdown  market.Number `json:"max_drawdown_pct"`
	Closed       int           `json:"closed_trades"`
	WinRate      market.Number `json:"win_rate_pct"`
	ProfitFactor market.Number `json:"profit_factor"`
}

// PerformanceOf describes an account's record.
func PerformanceOf(a *trading.Snapshot, p trading.Performance, now time.Time) Performance {
	round := func(value float64) market.Number { return market.Number(math.Round(value*1e4)/1e4) + 0 }
	return Performance{
		HeaderOf(a, now), stamp(p.Curve[0].At), money(a.Equity), money(a.Equity.Sub(a.Deposits)), money(a.Fees),
		round(p.Return), round(p.MaxDrawdown), p.Closed, round(p.WinRate), round(p.ProfitFactor),
	}
}
