package alpaca

import (
	"cmp"
	"errors"
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/trading/engine"
)

// prices are those of an order, or of one of its exits.
type prices struct {
	Limit decimal.Decimal `json:"limit_price,omitzero"`
	Stop  decimal.Decimal `json:"stop_price,omitzero"`
}

// terms are common to requests and replies. Wick's kinds and times in force have Alpaca's spellings.
type terms struct {
	ClientID    string             `json:"client_order_id"`
	Symbol      string             `json:"symbol"`
	Side        engine.Side        `json:"side"`
	Type        engine.Kind        `json:"type"`
	TimeInForce engine.TimeInForce `json:"time_in_force"`
	Quantity    decimal.Decimal    `json:"qty"`
	prices
	TrailPrice   decimal.Decimal `json:"trail_price,omitzero"`
	TrailPercent decimal.Decimal `json:"trail_percent,omitzero"`
}

type request struct {
	terms
	Class      string  `json:"order_class,omitempty"`
	TakeProfit *prices `json:"take_profit,omitempty"`
	StopLoss   *prices `json:"stop_loss,omitempty"`
}

func newOrder(name string, orders []engine.Order) request {
	o := orders[0]
	r := request{ClientID: o.ID, Symbol: name, Side: o.Side, Type: o.Kind, TimeInForce: o.TimeInForce, Quantity: o.Quantity}
	if len(orders) > 1 {
		r.Class, r.TakeProfit, r.StopLoss = "oco", &prices{Limit: o.Price}, &prices{Stop: orders[1].Trigger}
		return r
	}
	switch {
	case o.Kind != engine.Trailing:
		r.prices = prices{o.Price, o.Trigger}
	case o.Trail.Percent:
		r.TrailPercent = o.Trail.Value
	default:
		r.TrailPrice = o.Trail.Value
	}
	if !o.Stop.IsZero() {
		r.Class, r.StopLoss = "oto", &prices{Stop: o.Stop}
	}
	if !o.Target.IsZero() {
		if r.Class, r.TakeProfit = "oto", (&prices{Limit: o.Target}); r.StopLoss != nil {
			r.Class = "bracket"
		}
	}
	return r
}

type order struct {
	terms
	ID         string          `json:"id"`
	AssetClass string          `json:"asset_class"`
	Status     string          `json:"status"`
	Filled     decimal.Decimal `json:"filled_qty"`
	Average    decimal.Decimal `json:"filled_avg_price"`
	FilledAt   time.Time       `json:"filled_at"`
	ReplacedBy string          `json:"replaced_by"`
	Legs       []order         `json:"legs"`
}

// Every other status, known or not, leaves the order open.
var endings = map[string]engine.Status{
	"filled": engine.Filled, "canceled": engine.Cancelled, "replaced": engine.Cancelled, "expired": engine.Expired, "rejected": engine.Rejected,
}

func (o order) report() (engine.Report, error) {
	if o.ID == "" || o.Status == "" || (o.Status == "filled" || o.Filled.IsPositive()) && !o.Filled.Mul(o.Average).IsPositive() {
		return engine.Report{}, errors.New("an order lacks its id, its status or its fill")
	}
	r := engine.Report{
		ID: o.ClientID, BrokerID: o.ID, Status: cmp.Or(endings[o.Status], engine.Working), Filled: o.Filled, Value: o.Filled.Mul(o.Average), At: o.FilledAt,
		Symbol: symbolOf(o.Symbol), Side: o.Side, Kind: o.Type, TimeInForce: o.TimeInForce, Quantity: o.Quantity, Price: o.Limit, Trigger: o.Stop,
		Trail: engine.Measure{Value: o.TrailPrice.Add(o.TrailPercent), Percent: o.TrailPercent.IsPositive()},
	}
	for _, leg := range o.Legs {
		report, err := leg.report()
		if err != nil {
			return r, err
		}
		r.Legs = append(r.Legs, report)
	}
	return r, nil
}

type position struct {
	Symbol     string          `json:"symbol"`
	AssetClass string          `json:"asset_class"`
	Side       string          `json:"side"`
	Quantity   decimal.Decimal `json:"qty"`
	Average    decimal.Decimal `json:"avg_entry_price"`
}

func (p position) holding() engine.Holding {
	if p.Side == "short" {
		p.Quantity = p.Quantity.Abs().Neg()
	}
	return engine.Holding{Quantity: p.Quantity, Average: p.Average}
}
