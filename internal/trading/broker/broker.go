// Package broker says what Wick needs from a broker. Each sub-package only translates a wire
// format; saving, looking up and reconciling are done once, in package trading.
package broker

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/market"
	"wick/internal/trading/engine"
	"wick/internal/transport"
)

// Broker is one account at a broker. It is safe for concurrent use.
type Broker interface {
	// Name returns the broker's name for a symbol, or says that it does not trade it.
	Name(symbol market.Symbol) (string, error)
	// Supports refuses, by name, a kind of order that the broker lacks. Held is the position, negative if short.
	Supports(order engine.Order, held decimal.Decimal) error
	// Place sends one order, or a target and its stop, exactly once. The report is of the first, and has no
	// Status if the reply gave none. After any error but a *Refusal, the order may or may not exist.
	Place(ctx context.Context, orders ...engine.Order) (engine.Report, error)
	// Lookup fails with ErrNotFound if the broker does not know the order, or not yet.
	Lookup(ctx context.Context, order engine.Order) (engine.Report, error)
	// Cancel asks for a cancellation, which only Lookup can confirm. An order that has already ended is no error.
	Cancel(ctx context.Context, order engine.Order) error
	// Open lists the open orders. Their fees and legs may be left out.
	Open(ctx context.Context) ([]engine.Report, error)
	Statement(ctx context.Context) (Statement, error)
}

// Statement is what a broker says that an account holds.
type Statement struct {
	// Cash is in dollars.
	Cash     decimal.Decimal
	Holdings map[market.Symbol]engine.Holding
	// Wallet is set where the holdings may be any coins at all. Only those that Wick trades become positions.
	Wallet bool
}

// ErrNotFound means that a broker does not know an order.
var ErrNotFound = errors.New("the broker does not know the order")

// Refusal is a failure after which the order certainly does not exist.
type Refusal struct{ Cause error }

func (r *Refusal) Error() string { return r.Cause.Error() }
func (r *Refusal) Unwrap() error { return r.Cause }

// Passing reports whether the broker never considered the order: it could not be reached, or wants fewer requests.
func (r *Refusal) Passing() bool {
	status, answered := errors.AsType[*transport.StatusError](r.Cause)
	return answered && status.RateLimited() || neverLeft(r.Cause)
}

func neverLeft(err error) bool {
	dial, failed := errors.AsType[*net.OpError](err)
	return failed && dial.Op == "dial" || errors.Is(err, transport.ErrOffline)
}

// Judge marks a failure as a *Refusal if the request was turned down or never left this computer.
func Judge(err error) error {
	status, answered := errors.AsType[*transport.StatusError](err)
	if answered && status.Status/100 == 4 && status.Status != http.StatusRequestTimeout || neverLeft(err) {
		return &Refusal{err}
	}
	return err
}

// Site is one of a broker's hosts. Each has keys of its own.
type Site struct {
	// Broker is the id that an account names, and Title what messages call the site.
	Broker, Title string
	Real          bool
	// Service names the variable that replaces Standard, as in WICK_<SERVICE>_URL.
	Service, Standard   string
	KeyName, SecretName string
	// Fee is the usual fee in percent, for estimates. The ledger takes what the broker reports.
	Fee decimal.Decimal
	// Connect returns a client, and opens nothing until it is used.
	Connect func(Config) Broker
}

// URL returns the base URL in force.
func (s Site) URL() string { return transport.BaseURL(s.Service, s.Standard) }

// Host returns the host, with any port, that the site's keys are bound to.
func (s Site) Host() string {
	address, err := url.Parse(s.URL())
	if err != nil {
		return ""
	}
	return address.Host
}

// Config is what a client needs.
type Config struct {
	Site
	Network *transport.Network
	// Secret returns a secret that may be sent to a host.
	Secret func(ctx context.Context, name, host string) (string, error)
	// Timeout bounds a request, and Rate is the requests allowed each second. Zero means the broker's usual one.
	Timeout time.Duration
	Rate    float64
}

// Keys returns the site's key and secret. Its error is a *Refusal.
func (c Config) Keys(ctx context.Context) (key, secret string, err error) {
	if key, err = c.Secret(ctx, c.KeyName, c.Host()); err == nil {
		secret, err = c.Secret(ctx, c.SecretName, c.Host())
	}
	if err != nil {
		return "", "", &Refusal{fmt.Errorf("%s needs its own keys: %w", c.Title, err)}
	}
	return key, secret, nil
}

// Lacks returns the refusal of something that a broker cannot do.
func (s Site) Lacks(what, instead string) error {
	return fmt.Errorf("%s takes no %s from Wick; %s", s.Title, what, instead)
}
