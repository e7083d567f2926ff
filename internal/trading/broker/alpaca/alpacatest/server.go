// Package alpacatest serves Alpaca's trading API on loopback. It is built from the vendor's contract, not from recordings.
package alpacatest

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/shopspring/decimal"

	"wick/internal/trading/broker"
	"wick/internal/trading/broker/brokertest"
)

type object = map[string]any

// Start serves one of Alpaca's sites until the test ends. Symbols go by names such as "AAPL".
func Start(t testing.TB, site broker.Site) *brokertest.Venue {
	venue := brokertest.Start(t, site, serve)
	venue.With(func(d *brokertest.Desk) { d.Shorts = true })
	return venue
}

func failure(status, code int, message string) (int, any) {
	return status, object{"code": code, "message": message}
}

func serve(d *brokertest.Desk, r *http.Request, body []byte) (int, any) {
	if r.Header.Get("APCA-API-KEY-ID") != brokertest.Key || r.Header.Get("APCA-API-SECRET-KEY") != brokertest.Secret {
		return failure(http.StatusUnauthorized, 40110000, "request is not authorized")
	}
	id, nested := strings.TrimPrefix(r.URL.Path, "/v2/orders/"), r.URL.Query().Get("nested") == "true"
	switch r.Method + " " + r.URL.Path {
	case "POST /v2/orders":
		return place(d, body)
	case "GET /v2/account":
		return http.StatusOK, object{"status": "ACTIVE", "currency": "USD", "cash": d.Cash}
	case "GET /v2/positions":
		return http.StatusOK, positions(d)
	case "GET /v2/orders":
		open := []object{}
		for _, o := range d.Orders {
			if o.State == brokertest.Open {
				open = append(open, encode(o, nested))
			}
		}
		return http.StatusOK, open
	case "GET /v2/orders/" + id, "GET /v2/orders:by_client_order_id":
		if o := d.Lookup(id, r.URL.Query().Get("client_order_id")); o != nil {
			return http.StatusOK, encode(o, nested)
		}
	case "DELETE /v2/orders/" + id:
		if o := d.Find(id, ""); d.Cancel(o) {
			return http.StatusNoContent, nil
		} else if o != nil {
			return failure(http.StatusUnprocessableEntity, 42210000, "order is not cancelable")
		}
	}
	return failure(http.StatusNotFound, 40410000, "not found")
}

type prices struct {
	Limit decimal.Decimal `json:"limit_price"`
	Stop  decimal.Decimal `json:"stop_price"`
}

type request struct {
	prices
	Symbol, Side, Type string
	Qty                decimal.Decimal
	ClientID           string          `json:"client_order_id"`
	Class              string          `json:"order_class"`
	TakeProfit         *prices         `json:"take_profit"`
	StopLoss           *prices         `json:"stop_loss"`
	TrailPrice         decimal.Decimal `json:"trail_price"`
	TrailPercent       decimal.Decimal `json:"trail_percent"`
}

func place(d *brokertest.Desk, body []byte) (int, any) {
	var r request
	err := json.Unmarshal(body, &r)
	price, both := d.Price(r.Symbol), r.TakeProfit != nil && r.StopLoss != nil
	switch {
	case err != nil || price.IsZero() || !r.Qty.IsPositive() || both != (r.Class == "bracket" || r.Class == "oco"):
		return failure(http.StatusUnprocessableEntity, 40010001, "invalid order")
	case r.Limit.GreaterThan(decimal.NewFromInt(1)) && !r.Limit.Equal(r.Limit.Round(2)):
		return failure(http.StatusUnprocessableEntity, 42210000, "sub-penny increment does not fulfill minimum pricing criteria")
	case d.Find("", r.ClientID) != nil:
		return failure(http.StatusUnprocessableEntity, 40010001, "client_order_id must be unique")
	}
	o := &brokertest.Order{ClientID: r.ClientID, Name: r.Symbol, Type: r.Type, Buy: r.Side == "buy", Quantity: r.Qty, Limit: r.Limit, Stop: r.Stop}
	if r.Type == "trailing_stop" {
		trail := r.TrailPrice.Add(price.Mul(r.TrailPercent).Shift(-2))
		if o.Stop = price.Sub(trail); o.Buy {
			o.Stop = price.Add(trail)
		}
	}
	addLegs(o, r)
	// The reply shows the order as accepted, even if it fills at once.
	accepted := encode(o, false)
	if err := d.Accept(o); err != nil {
		return failure(http.StatusForbidden, 40310000, err.Error())
	}
	accepted["id"], accepted["status"] = o.ID, "accepted"
	return http.StatusOK, accepted
}

func addLegs(o *brokertest.Order, r request) {
	leg := func(kind string, p *prices) *brokertest.Order {
		added := &brokertest.Order{
			ClientID: "leg-" + kind + "-" + o.ClientID, Name: o.Name, Type: kind, Buy: !o.Buy, Quantity: o.Quantity,
			Limit: p.Limit, Stop: p.Stop, State: brokertest.Held,
		}
		o.Legs = append(o.Legs, added)
		return added
	}
	switch {
	case r.Class == "oco":
		stop := leg("stop", r.StopLoss)
		o.Limit, o.Partner, stop.Partner, stop.Buy, stop.State = r.TakeProfit.Limit, stop, o, o.Buy, brokertest.Open
	case r.Class == "bracket":
		target, stop := leg("limit", r.TakeProfit), leg("stop", r.StopLoss)
		target.Partner, stop.Partner = stop, target
	case r.TakeProfit != nil:
		leg("limit", r.TakeProfit)
	case r.StopLoss != nil:
		leg("stop", r.StopLoss)
	}
}

func encode(o *brokertest.Order, nested bool) object {
	orNull := func(value decimal.Decimal) any {
		if value.IsZero() {
			return nil
		}
		return value
	}
	encoded := object{
		"id": o.ID, "client_order_id": o.ClientID, "symbol": o.Name, "asset_class": "us_equity", "type": o.Type, "time_in_force": "gtc",
		"side": map[bool]string{true: "buy", false: "sell"}[o.Buy], "qty": o.Quantity, "limit_price": orNull(o.Limit), "stop_price": orNull(o.Stop),
		"status": [...]string{"new", "held", "filled", "canceled"}[o.State], "filled_qty": o.Filled, "filled_avg_price": nil, "filled_at": nil, "legs": nil,
	}
	if o.Filled.IsPositive() {
		if encoded["filled_avg_price"] = o.Value.Div(o.Filled); o.Live() {
			encoded["status"] = "partially_filled"
		}
	}
	if o.Successor != nil {
		encoded["status"], encoded["replaced_by"] = "replaced", o.Successor.ID
	}
	if nested && len(o.Legs) > 0 {
		var legs []object
		for _, leg := range o.Legs {
			legs = append(legs, encode(leg, false))
		}
		encoded["legs"] = legs
	}
	return encoded
}

func positions(d *brokertest.Desk) []object {
	list := []object{}
	for name, quantity := range d.Holdings {
		if !quantity.IsZero() {
			side := map[bool]string{true: "long", false: "short"}[quantity.IsPositive()]
			list = append(list, object{"symbol": name, "asset_class": "us_equity", "side": side, "qty": quantity, "avg_entry_price": d.Price(name)})
		}
	}
	return list
}
