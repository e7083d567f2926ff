// Package transport is the one way out of the process: HTTP and WebSocket for
// every outside service, with the offline guard, rate limits, retries and size caps.
package transport

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"
)

// ErrOffline is the cause of every connection that offline mode refuses.
var ErrOffline = errors.New("offline mode allows only this computer; start Wick without --offline to go online")

const (
	userAgent      = "Wick"
	connectTimeout = 8 * time.Second
	maxRedirects   = 5
)

// Network opens connections. It is safe for concurrent use.
type Network struct {
	offline bool
	client  *http.Client
	shared  sync.Map
}

// New returns a network. An offline one refuses every host but loopback, before any name lookup.
func New(offline bool) *Network {
	n := &Network{offline: offline}
	n.client = &http.Client{
		Transport: &http.Transport{
			Proxy:               n.proxy,
			DialContext:         n.dial,
			ForceAttemptHTTP2:   true,
			TLSHandshakeTimeout: connectTimeout,
			IdleConnTimeout:     90 * time.Second,
			MaxIdleConnsPerHost: 8,
		},
		CheckRedirect: stayOnHost,
	}
	return n
}

// Offline reports whether only loopback can be reached.
func (n *Network) Offline() bool { return n.offline }

// Do sends one request, with no retry, time limit or size cap. It suits
// streamed replies; everything else goes through a Service.
func (n *Network) Do(req *http.Request) (*http.Response, error) {
	if req.Header.Get("User-Agent") == "" {
		req.Header.Set("User-Agent", userAgent)
	}
	return n.client.Do(req)
}

// Close drops idle connections.
func (n *Network) Close() { n.client.CloseIdleConnections() }

func (n *Network) dial(ctx context.Context, network, address string) (net.Conn, error) {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	if n.offline && !IsLoopback(host) {
		return nil, ErrOffline
	}
	dialer := net.Dialer{Timeout: connectTimeout}
	return dialer.DialContext(ctx, network, address)
}

// A proxy on loopback would carry an offline request outside.
func (n *Network) proxy(req *http.Request) (*url.URL, error) {
	if n.offline {
		return nil, nil
	}
	return http.ProxyFromEnvironment(req)
}

// Keys travel in headers, so a redirect may not take them to another server.
func stayOnHost(req *http.Request, via []*http.Request) error {
	first := via[0].URL
	if req.URL.Host != first.Host || req.URL.Scheme != first.Scheme || len(via) > maxRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}

// IsLoopback reports whether host, without a port, names this computer.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

// BaseURL returns the environment's WICK_<NAME>_URL, or else standard.
// The name is a service ("binance") or its stream ("binance_ws").
func BaseURL(name, standard string) string {
	if override := os.Getenv("WICK_" + strings.ToUpper(name) + "_URL"); override != "" {
		return strings.TrimRight(override, "/")
	}
	return standard
}

// UnreachableError means that no reply came from a service.
type UnreachableError struct {
	Service string
	Cause   error
}

// Unreachable names the service in a connection failure, and drops the URL, which may hold a query.
func Unreachable(service string, cause error) *UnreachableError {
	if withURL, ok := errors.AsType[*url.Error](cause); ok {
		cause = withURL.Err
	}
	return &UnreachableError{Service: service, Cause: cause}
}

func (e *UnreachableError) Error() string {
	if errors.Is(e.Cause, ErrOffline) {
		return fmt.Sprintf("cannot reach %s: %v", e.Service, ErrOffline)
	}
	return fmt.Sprintf("cannot reach %s (%v); check the connection", e.Service, e.Cause)
}

func (e *UnreachableError) Unwrap() error { return e.Cause }
