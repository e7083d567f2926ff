// Package alpaca translates Alpaca's trading API for US stocks.
package alpaca

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/market"
	"wick/internal/trading/broker"
	"wick/internal/trading/engine"
	"wick/internal/transport"
)

// Paper and Live are Alpaca's sites.
var (
	Paper = broker.Site{
		Broker: "alpaca", Title: "Alpaca paper", Service: "alpaca_paper", Standard: "https://paper-api.alpaca.markets",
		KeyName: "ALPACA_PAPER_API_KEY_ID", SecretName: "ALPACA_PAPER_API_SECRET_KEY", Connect: connect,
	}
	Live = broker.Site{
		Broker: "alpaca", Title: "Alpaca live", Real: true, Service: "alpaca_live", Standard: "https://api.alpaca.markets",
		KeyName: "ALPACA_LIVE_API_KEY_ID", SecretName: "ALPACA_LIVE_API_SECRET_KEY", Connect: connect,
	}
)

type client struct {
	broker.Config
	rest *transport.Service
}

func connect(config broker.Config) broker.Broker {
	// Alpaca allows 200 requests a minute.
	return &client{config, config.Network.Service(transport.Config{
		Name: config.Title, URL: config.URL(), Rate: cmp.Or(config.Rate, 2.8), Burst: 30, Timeout: config.Timeout, Cooldown: 10 * time.Second,
	})}
}

var usTicker = map[string]*regexp.Regexp{
	"yahoo":  regexp.MustCompile(`^[A-Z]{1,5}(-[A-Z])?$`),
	"alpaca": regexp.MustCompile(`^[A-Z]{1,5}(\.[A-Z]+)?$`),
}

func (c *client) Name(symbol market.Symbol) (string, error) {
	if pattern := usTicker[symbol.Venue()]; pattern == nil || !pattern.MatchString(symbol.Name()) {
		return "", fmt.Errorf("%s trades US stocks, and %s is not one; switch to another account", c.Title, symbol)
	}
	return strings.ReplaceAll(symbol.Name(), "-", "."), nil
}

// symbolOf takes prices from Yahoo, which needs no further key.
func symbolOf(name string) market.Symbol {
	return market.Symbol("yahoo:" + strings.ReplaceAll(name, ".", "-"))
}

func (c *client) Supports(o engine.Order, held decimal.Decimal) error {
	switch {
	case !o.IsExit() && !held.IsZero() && held.IsPositive() == (o.Side == engine.Sell):
		return c.Lacks("order that reverses a position", "close it first")
	case o.IsExit() || !o.HasExits():
		return nil
	case o.Kind == engine.Trailing:
		return c.Lacks("trailing stop with a stop_loss or take_profit", "leave them out")
	case o.TimeInForce != engine.GTC:
		// The exits would expire with the entry, and leave the position bare.
		return c.Lacks(string(o.TimeInForce)+" order with a stop_loss or take_profit", "use gtc")
	}
	return nil
}

func (c *client) Place(ctx context.Context, orders ...engine.Order) (engine.Report, error) {
	name, err := c.Name(orders[0].Symbol)
	if err != nil {
		return engine.Report{}, &broker.Refusal{Cause: err}
	}
	body, _ := json.Marshal(newOrder(name, orders)) // text and decimals always encode
	report, err := c.order(ctx, transport.Request{Method: http.MethodPost, Path: "/v2/orders", Body: body})
	if status, ok := errors.AsType[*transport.StatusError](err); ok && strings.Contains(status.Detail, "client_order_id must be unique") {
		return report, err // the order is there already
	}
	return report, broker.Judge(err)
}

func (c *client) Lookup(ctx context.Context, o engine.Order) (engine.Report, error) {
	if o.BrokerID == "" {
		report, err := c.order(ctx, transport.Request{Path: "/v2/orders:by_client_order_id", Query: url.Values{"client_order_id": {o.ID}}})
		// Only a request by Alpaca's own id can ask for the legs.
		if err != nil || len(report.Legs) > 0 || !o.HasExits() && o.Role != engine.TakeProfit {
			return report, err
		}
		o.BrokerID = report.BrokerID
	}
	return c.order(ctx, byID(o.BrokerID))
}

func byID(id string) transport.Request {
	return transport.Request{Path: "/v2/orders/" + url.PathEscape(id), Query: url.Values{"nested": {"true"}}}
}

func (c *client) order(ctx context.Context, request transport.Request) (engine.Report, error) {
	var reply order
	if err := c.call(ctx, request, &reply); request.Method == "" && statusOf(err) == http.StatusNotFound {
		return engine.Report{}, broker.ErrNotFound
	} else if err != nil {
		return engine.Report{}, err
	}
	if err := c.followReplacements(ctx, &reply); err != nil {
		// Not wrapped: a refusal of this request is no refusal of the order.
		return engine.Report{}, errors.New(err.Error())
	}
	report, err := reply.report()
	if err != nil {
		return report, transport.Unreadable(c.Title, err)
	}
	return report, nil
}

// followReplacements puts its successor in the place of an order or leg that was changed at Alpaca, by the
// trader or for a corporate action. One that has traded is left to end, since its fills are not its successor's.
func (c *client) followReplacements(ctx context.Context, o *order) error {
	const mostHops = 20
	for hop := 0; hop < mostHops && o.Status == "replaced" && o.ReplacedBy != "" && o.Filled.IsZero(); hop++ {
		var next order
		if err := c.call(ctx, byID(o.ReplacedBy), &next); err != nil {
			return err
		}
		if len(next.Legs) == 0 {
			next.Legs = o.Legs
		}
		*o = next
	}
	for i := range o.Legs {
		if err := c.followReplacements(ctx, &o.Legs[i]); err != nil {
			return err
		}
	}
	return nil
}

func (c *client) Cancel(ctx context.Context, o engine.Order) (err error) {
	if o.BrokerID == "" {
		var report engine.Report
		report, err = c.Lookup(ctx, o)
		o.BrokerID = report.BrokerID
	}
	if err == nil {
		err = c.call(ctx, transport.Request{Method: http.MethodDelete, Path: "/v2/orders/" + url.PathEscape(o.BrokerID)}, nil)
	}
	if status := statusOf(err); status == http.StatusNotFound || status == http.StatusUnprocessableEntity || errors.Is(err, broker.ErrNotFound) {
		return nil
	}
	return err
}

func (c *client) Open(ctx context.Context) (reports []engine.Report, _ error) {
	var orders []order
	err := c.call(ctx, transport.Request{Path: "/v2/orders", Query: url.Values{"status": {"open"}, "limit": {"500"}, "nested": {"true"}}}, &orders)
	for _, o := range orders {
		// Orders for a dollar amount, options and coins are not Wick's to manage.
		if report, err := o.report(); err == nil && report.Quantity.IsPositive() && isStock(o.AssetClass) {
			reports = append(reports, report)
		}
	}
	return reports, err
}

func isStock(class string) bool { return class == "" || class == "us_equity" }

func (c *client) Statement(ctx context.Context) (broker.Statement, error) {
	var account struct{ Cash *decimal.Decimal }
	var positions []position
	err := c.call(ctx, transport.Request{Path: "/v2/account"}, &account)
	if err == nil {
		err = c.call(ctx, transport.Request{Path: "/v2/positions"}, &positions)
	}
	if err == nil && (account.Cash == nil || positions == nil) {
		err = transport.Unreadable(c.Title, errors.New("the account has no cash figure or no list of positions"))
	}
	if err != nil {
		return broker.Statement{}, err
	}
	statement := broker.Statement{Cash: *account.Cash, Holdings: map[market.Symbol]engine.Holding{}}
	for _, p := range positions {
		if isStock(p.AssetClass) {
			statement.Holdings[symbolOf(p.Symbol)] = p.holding()
		}
	}
	return statement, nil
}

func (c *client) call(ctx context.Context, request transport.Request, result any) error {
	key, secret, err := c.Keys(ctx)
	if err != nil {
		return err
	}
	request.Header = http.Header{"APCA-API-KEY-ID": {key}, "APCA-API-SECRET-KEY": {secret}, "Content-Type": {"application/json"}}
	reply, err := c.rest.Do(ctx, request)
	if status, ok := errors.AsType[*transport.StatusError](err); ok && status.Status == http.StatusForbidden && request.Method == http.MethodPost {
		// Here 403 means too little cash or stock, which the usual advice about networks would hide.
		return &broker.Refusal{Cause: fmt.Errorf("%s refused the order (%s); check the account's cash, holdings and keys", c.Title, status.Detail)}
	}
	if err != nil || result == nil {
		return err
	}
	return reply.Decode(result)
}

func statusOf(err error) int {
	if status, ok := errors.AsType[*transport.StatusError](err); ok {
		return status.Status
	}
	return 0
}
