// Package binance translates Binance's keyless spot market data.
package binance

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"wick/internal/market"
	"wick/internal/market/feed"
	"wick/internal/transport"
)

const (
	title = "Binance"
	// Requests are weighed, and an address may use 6,000 a minute.
	weightPerSecond, weightBurst = 55, 2500
	lightWeight, infoWeight      = 2, 20

	invalidSymbolCode     = -1121
	illegalCharactersCode = -1100
)

// Provider serves the binance: symbols.
type Provider struct {
	network   *transport.Network
	rest      *transport.Service
	streamURL string
	listing   feed.Listing[symbolInfo]
	// described counts the symbols asked about.
	described atomic.Int32
}

// New returns a provider on the market-data hosts, or on WICK_BINANCE_URL and WICK_BINANCE_WS_URL.
func New(network *transport.Network) *Provider {
	return &Provider{
		network:   network,
		streamURL: transport.BaseURL("binance_ws", "wss://data-stream.binance.vision"),
		rest: network.Service(transport.Config{
			Name: title, URL: transport.BaseURL("binance", "https://data-api.binance.vision"),
			Rate: weightPerSecond, Burst: weightBurst, MaxBytes: 32 << 20, Cooldown: 10 * time.Second,
		}),
	}
}

// Venue implements feed.Provider.
func (*Provider) Venue() feed.Venue {
	return feed.Venue{
		ID: "binance", Title: title, Intervals: market.Intervals, PageSize: 1000,
		Poll: 5 * time.Second, Pace: time.Second, Fallback: "coinbase",
	}
}

// Spell implements feed.Provider. Pairs in real dollars are left to others.
func (*Provider) Spell(text string) (string, bool) {
	if pair, ok := market.ParsePair(text); ok {
		return pair.String(), pair.Crypto() && pair.Quote != "USD"
	}
	return strings.ToUpper(text), false
}

// Bars implements feed.Exchange.
func (p *Provider) Bars(ctx context.Context, request feed.Request) (feed.Page, error) {
	query := url.Values{
		"symbol":   {wireName(request.Instrument.Symbol.Name())},
		"interval": {string(request.Interval)},
		"limit":    {strconv.Itoa(request.Limit)},
	}
	if request.Before != 0 {
		query.Set("endTime", strconv.FormatInt(request.Before-1, 10))
	}
	var rows [][]feed.Figure
	if err := p.get(ctx, "klines", query, lightWeight, &rows); err != nil {
		return feed.Page{}, err
	}
	page := feed.Page{Last: len(rows) < request.Limit}
	for _, row := range rows {
		if len(row) < 6 || feed.AnyMissing(row[:6]...) {
			return feed.Page{}, transport.Unreadable(title, errors.New("a bar lacks its time, a price or its volume"))
		}
		page.Bars = append(page.Bars, feed.BarOf(int64(row[0].Value), row[1], row[2], row[3], row[4], row[5]))
	}
	return page, nil
}

// Ticker implements feed.Exchange.
func (p *Provider) Ticker(ctx context.Context, instrument market.Instrument) (market.Ticker, error) {
	var reply struct {
		OpenPrice, HighPrice, LowPrice, LastPrice, Volume feed.Figure
		CloseTime                                         int64
	}
	query := url.Values{"symbol": {wireName(instrument.Symbol.Name())}}
	if err := p.get(ctx, "ticker/24hr", query, lightWeight, &reply); err != nil {
		return market.Ticker{}, err
	}
	if feed.AnyMissing(reply.LastPrice) {
		return market.Ticker{}, transport.Unreadable(title, errors.New("the ticker has no price"))
	}
	return feed.BarOf(0, reply.OpenPrice, reply.HighPrice, reply.LowPrice, reply.LastPrice, reply.Volume).Ticker(reply.CloseTime), nil
}

func (p *Provider) get(ctx context.Context, endpoint string, query url.Values, weight int, result any) error {
	err := p.rest.JSON(ctx, transport.Request{Path: "/api/v3/" + endpoint, Query: query, Cost: weight}, result)
	if refusal, ok := errors.AsType[*transport.StatusError](err); ok {
		var body struct{ Code int }
		if json.Unmarshal(refusal.Body, &body) == nil && (body.Code == invalidSymbolCode || body.Code == illegalCharactersCode) {
			return fmt.Errorf("%w: %s does not list %s", feed.ErrUnknownSymbol, title, query.Get("symbol"))
		}
	}
	return err
}

func wireName(name string) string { return strings.ReplaceAll(name, "/", "") }
