// Package binancetest serves Binance's spot trading API on loopback. It is built from the vendor's contract, not from recordings.
package binancetest

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/trading/broker"
	"wick/internal/trading/broker/brokertest"
)

type object = map[string]any

// The server's clock is wrong on purpose, so that a client has to allow for it.
const clockAhead = time.Minute

// Start serves one of Binance's sites until the test ends, with a fee of 0.1%. Symbols go by names such as "BTCUSDT".
func Start(t testing.TB, site broker.Site) *brokertest.Venue {
	venue := brokertest.Start(t, site, serve)
	venue.With(func(d *brokertest.Desk) { d.FeeRate = decimal.New(1, -3) })
	return venue
}

func failure(code int, message string) (int, any) {
	return http.StatusBadRequest, object{"code": code, "msg": message}
}

func serve(d *brokertest.Desk, r *http.Request, _ []byte) (int, any) {
	now, query := time.Now().Add(clockAhead).UnixMilli(), r.URL.Query()
	payload, signature, _ := strings.Cut(r.URL.RawQuery, "&signature=")
	mac := hmac.New(sha256.New, []byte(brokertest.Secret))
	mac.Write([]byte(payload))
	sent, _ := strconv.ParseInt(query.Get("timestamp"), 10, 64) // zero is outside the window
	switch {
	case r.URL.Path == "/api/v3/time":
		return http.StatusOK, object{"serverTime": now}
	case r.Header.Get("X-MBX-APIKEY") != brokertest.Key:
		return http.StatusUnauthorized, object{"code": -2015, "msg": "Invalid API-key, IP, or permissions for action."}
	case signature != hex.EncodeToString(mac.Sum(nil)):
		return failure(-1022, "Signature for this request is not valid.")
	case sent >= now+1000 || now-sent > 5000:
		return failure(-1021, "Timestamp for this request is outside of the recvWindow.")
	}
	return route(d, r.Method+" "+strings.TrimPrefix(r.URL.Path, "/api/v3/"), query)
}

func route(d *brokertest.Desk, call string, query url.Values) (int, any) {
	id, clientID := query.Get("orderId"), query.Get("origClientOrderId")
	switch call {
	case "POST order":
		return place(d, parse(query, "type", "newClientOrderId", "price", "stopPrice"))
	case "POST orderList/oco":
		above := parse(query, "aboveType", "aboveClientOrderId", "abovePrice", "aboveStopPrice")
		below := parse(query, "belowType", "belowClientOrderId", "belowPrice", "belowStopPrice")
		above.Partner, below.Partner = below, above
		if status, reply := place(d, above); status != http.StatusOK {
			return status, reply
		}
		return http.StatusOK, object{"orderListId": 1, "contingencyType": "OCO", "listOrderStatus": "EXECUTING"}
	case "GET order":
		if o := d.Lookup(id, clientID); o != nil {
			return http.StatusOK, encode(o)
		}
	case "GET myTrades":
		if o := d.Find(id, ""); o != nil {
			return http.StatusOK, trades(o)
		}
	case "DELETE order":
		if o := d.Find(id, clientID); d.Cancel(o) {
			return http.StatusOK, encode(o)
		}
		return failure(-2011, "Unknown order sent.")
	case "GET openOrders":
		open := []object{}
		for _, o := range d.Orders {
			if o.Live() {
				open = append(open, encode(o))
			}
		}
		return http.StatusOK, open
	case "GET account":
		balances := []object{{"asset": "USDT", "free": d.Cash, "locked": "0"}}
		for name, held := range d.Holdings {
			balances = append(balances, object{"asset": coin(name), "free": held.Sub(d.Locked(name)), "locked": d.Locked(name)})
		}
		return http.StatusOK, object{"canTrade": true, "balances": balances}
	}
	return failure(-2013, "Order does not exist.")
}

func coin(name string) string { return strings.TrimSuffix(name, "USDT") }

func parse(query url.Values, kind, clientID, limit, stop string) *brokertest.Order {
	number := func(name string) decimal.Decimal {
		value, _ := decimal.NewFromString(query.Get(name)) // an absent one is zero
		return value
	}
	return &brokertest.Order{
		ClientID: query.Get(clientID), Name: query.Get("symbol"), Type: query.Get(kind), Buy: query.Get("side") == "BUY",
		Quantity: number("quantity"), Limit: number(limit), Stop: number(stop),
	}
}

func place(d *brokertest.Desk, o *brokertest.Order) (int, any) {
	switch earlier := d.Find("", o.ClientID); {
	case d.Price(o.Name).IsZero():
		return failure(-1121, "Invalid symbol.")
	case !o.Quantity.IsPositive() || strings.Contains(o.Type, "LIMIT") == o.Limit.IsZero() || strings.Contains(o.Type, "STOP") == o.Stop.IsZero():
		return failure(-1102, "A mandatory parameter was not sent, was empty/null, or malformed.")
	case earlier != nil && earlier.Live(): // once an order has ended, its client id buys again
		return failure(-2010, "Duplicate order sent.")
	case d.Accept(o) != nil:
		return failure(-2010, "Account has insufficient balance for requested action.")
	}
	reply := encode(o)
	reply["fills"] = trades(o)
	return http.StatusOK, reply
}

func encode(o *brokertest.Order) object {
	status := [...]string{"NEW", "PENDING_NEW", "FILLED", "CANCELED"}[o.State]
	if o.Live() && o.Filled.IsPositive() {
		status = "PARTIALLY_FILLED"
	}
	return object{
		"symbol": o.Name, "orderId": json.Number(o.ID), "clientOrderId": o.ClientID, "type": o.Type, "timeInForce": "GTC", "status": status,
		"side": map[bool]string{true: "BUY", false: "SELL"}[o.Buy], "price": o.Limit, "stopPrice": o.Stop,
		"origQty": o.Quantity, "executedQty": o.Filled, "cummulativeQuoteQty": o.Value,
	}
}

func trades(o *brokertest.Order) []object {
	if o.Filled.IsZero() {
		return []object{}
	}
	asset := map[bool]string{true: coin(o.Name), false: "USDT"}[o.Buy]
	return []object{{"price": o.Value.Div(o.Filled), "qty": o.Filled, "commission": o.Fee, "commissionAsset": asset}}
}
