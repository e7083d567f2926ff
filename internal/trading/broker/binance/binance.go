// Package binance translates Binance's signed spot trading API.
package binance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/market"
	"wick/internal/trading/broker"
	"wick/internal/trading/engine"
	"wick/internal/transport"
)

// Testnet and Live are Binance's sites.
var (
	Testnet = broker.Site{
		Broker: "binance", Title: "Binance testnet", Service: "binance_testnet", Standard: "https://testnet.binance.vision",
		KeyName: "BINANCE_TESTNET_API_KEY", SecretName: "BINANCE_TESTNET_API_SECRET", Fee: decimal.New(1, -1), Connect: connect,
	}
	Live = broker.Site{
		Broker: "binance", Title: "Binance live", Real: true, Service: "binance_live", Standard: "https://api.binance.com",
		KeyName: "BINANCE_LIVE_API_KEY", SecretName: "BINANCE_LIVE_API_SECRET", Fee: decimal.New(1, -1), Connect: connect,
	}
)

// cashAsset is the one currency that an account trades against, so that a coin is one position and not one for each pair.
const cashAsset = "USDT"

type client struct {
	broker.Config
	signer
}

func connect(config broker.Config) broker.Broker {
	// The rate is in Binance's weights, of which an address may use 6,000 a minute.
	return &client{config, signer{config: config, rest: config.Network.Service(transport.Config{
		Name: config.Title, URL: config.URL(), Rate: cmp.Or(config.Rate, 40), Burst: 1000, Timeout: config.Timeout, Cooldown: 10 * time.Second,
	})}}
}

func (c *client) Name(symbol market.Symbol) (string, error) {
	if symbol.Venue() != "binance" || !strings.HasSuffix(symbol.Name(), "/"+cashAsset) {
		return "", fmt.Errorf("%s trades Binance's %s pairs from Wick, and %s is not one; use a symbol such as binance:BTC/%[2]s", c.Title, cashAsset, symbol)
	}
	return wireName(symbol), nil
}

func wireName(symbol market.Symbol) string { return strings.ReplaceAll(symbol.Name(), "/", "") }

func symbolOf(coin string) market.Symbol { return market.Symbol("binance:" + coin + "/" + cashAsset) }

func (c *client) Supports(o engine.Order, _ decimal.Decimal) error {
	switch {
	case o.Kind == engine.Trailing:
		return c.Lacks("trailing stop", "use a stop")
	case o.TimeInForce == engine.Day:
		return c.Lacks("day order", "use gtc")
	case o.Side == engine.Sell && !o.IsExit():
		return c.Lacks("short sale", "sell no more than is held")
	case !o.IsExit() && o.HasExits() && o.Kind != engine.Market:
		// Wick places the exits after the fill, and may be closed when a resting order fills.
		return c.Lacks("bracket on a "+o.Kind.Label()+" order", "enter at market, or set the stop after the fill")
	}
	return nil
}

func (c *client) Place(ctx context.Context, orders ...engine.Order) (engine.Report, error) {
	o := orders[0]
	query := url.Values{"symbol": {wireName(o.Symbol)}, "side": {strings.ToUpper(string(o.Side))}, "quantity": {o.Quantity.String()}}
	if len(orders) > 1 {
		for name, value := range map[string]string{
			"aboveType": "LIMIT_MAKER", "aboveClientOrderId": o.ID, "abovePrice": o.Price.String(),
			"belowType": "STOP_LOSS", "belowClientOrderId": orders[1].ID, "belowStopPrice": orders[1].Trigger.String(),
		} {
			query.Set(name, value)
		}
		return engine.Report{}, judge(c.call(ctx, http.MethodPost, "orderList/oco", query, 1, new(struct{})))
	}
	query.Set("type", types[o.Kind])
	query.Set("newClientOrderId", o.ID)
	query.Set("newOrderRespType", "FULL")
	if !o.Price.IsZero() {
		query.Set("price", o.Price.String())
		query.Set("timeInForce", strings.ToUpper(string(o.TimeInForce)))
	}
	if !o.Trigger.IsZero() {
		query.Set("stopPrice", o.Trigger.String())
	}
	var reply order
	if err := c.call(ctx, http.MethodPost, "order", query, 1, &reply); err != nil || reply.Status == "" {
		return engine.Report{}, judge(err)
	}
	return c.withFees(ctx, reply)
}

func judge(err error) error {
	if code := codeOf(err); code == codeUnexpectedReply || code == codeBackendTimeout {
		return err
	}
	if status, ok := errors.AsType[*transport.StatusError](err); ok && strings.Contains(status.Detail, "Duplicate order") {
		return err // the order is there already
	}
	return broker.Judge(err)
}

func identify(o engine.Order) url.Values {
	if o.BrokerID != "" {
		return url.Values{"symbol": {wireName(o.Symbol)}, "orderId": {o.BrokerID}}
	}
	return url.Values{"symbol": {wireName(o.Symbol)}, "origClientOrderId": {o.ID}}
}

func (c *client) Lookup(ctx context.Context, o engine.Order) (engine.Report, error) {
	var reply order
	if err := c.call(ctx, http.MethodGet, "order", identify(o), 4, &reply); codeOf(err) == codeNoSuchOrder {
		return engine.Report{}, broker.ErrNotFound
	} else if err != nil {
		return engine.Report{}, err
	}
	return c.withFees(ctx, reply)
}

// withFees fetches an order's trades unless they came with it. A fee taken in the coin changes how much is held.
func (c *client) withFees(ctx context.Context, o order) (engine.Report, error) {
	if o.ExecutedQty.IsPositive() && len(o.Fills) == 0 {
		if err := c.call(ctx, http.MethodGet, "myTrades", url.Values{"symbol": {o.Symbol}, "orderId": {o.OrderID.String()}, "limit": {"1000"}}, 5, &o.Fills); err != nil {
			// Not wrapped: a refusal of this request is no refusal of the order.
			return engine.Report{}, errors.New(err.Error())
		}
	}
	report, err := o.report()
	if err == nil {
		err = o.addFees(&report)
	}
	if err != nil {
		return report, transport.Unreadable(c.Title, err)
	}
	return report, nil
}

func (c *client) Cancel(ctx context.Context, o engine.Order) error {
	err := c.call(ctx, http.MethodDelete, "order", identify(o), 1, new(struct{}))
	if code := codeOf(err); code == codeCancelRefused || code == codeNoSuchOrder {
		return nil
	}
	return err
}

func (c *client) Open(ctx context.Context) (reports []engine.Report, _ error) {
	var orders []order
	err := c.call(ctx, http.MethodGet, "openOrders", url.Values{}, 80, &orders)
	for _, o := range orders {
		if report, err := o.report(); err == nil && strings.HasSuffix(o.Symbol, cashAsset) {
			reports = append(reports, report)
		}
	}
	return reports, err
}

func (c *client) Statement(ctx context.Context) (broker.Statement, error) {
	var account struct {
		Balances []struct {
			Asset        string
			Free, Locked decimal.Decimal
		}
	}
	err := c.call(ctx, http.MethodGet, "account", url.Values{"omitZeroBalances": {"true"}}, 20, &account)
	if err == nil && account.Balances == nil {
		err = transport.Unreadable(c.Title, errors.New("the account has no list of balances"))
	}
	statement := broker.Statement{Wallet: true, Holdings: map[market.Symbol]engine.Holding{}}
	for _, balance := range account.Balances {
		if total := balance.Free.Add(balance.Locked); balance.Asset == cashAsset {
			statement.Cash = total
		} else {
			statement.Holdings[symbolOf(balance.Asset)] = engine.Holding{Quantity: total}
		}
	}
	return statement, err
}
