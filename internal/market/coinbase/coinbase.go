// Package coinbase translates the keyless market data of Coinbase Exchange.
package coinbase

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/market"
	"wick/internal/market/feed"
	"wick/internal/transport"
)

const (
	title    = "Coinbase"
	pageSize = 300
)

// Provider serves the coinbase: symbols.
type Provider struct {
	network   *transport.Network
	rest      *transport.Service
	streamURL string
	listing   feed.Listing[product]
}

type product struct {
	ID     string          `json:"id"`
	Status string          `json:"status"`
	Tick   decimal.Decimal `json:"quote_increment"`
	Step   decimal.Decimal `json:"base_increment"`
	Least  feed.Figure     `json:"min_market_funds"`
}

// New returns a provider on Coinbase's hosts, or on WICK_COINBASE_URL and WICK_COINBASE_WS_URL.
func New(network *transport.Network) *Provider {
	return &Provider{
		network:   network,
		streamURL: transport.BaseURL("coinbase_ws", "wss://ws-feed.exchange.coinbase.com"),
		rest: network.Service(transport.Config{
			Name: title, URL: transport.BaseURL("coinbase", "https://api.exchange.coinbase.com"), Rate: 8, Burst: 10,
		}),
	}
}

// Venue implements feed.Provider.
func (*Provider) Venue() feed.Venue {
	return feed.Venue{
		ID: "coinbase", Title: title, PageSize: pageSize, Poll: 10 * time.Second, Pace: 2 * time.Second,
		Intervals: []market.Interval{market.Minute, market.Minutes5, market.Minutes15, market.Hour, market.Day},
	}
}

// Spell implements feed.Provider.
func (*Provider) Spell(text string) (string, bool) {
	if pair, ok := market.ParsePair(text); ok {
		return pair.String(), pair.Crypto()
	}
	return strings.ToUpper(text), false
}

// Describe implements feed.Provider.
func (p *Provider) Describe(ctx context.Context, name string) (market.Instrument, error) {
	products, err := p.products(ctx)
	if err != nil {
		return market.Instrument{}, err
	}
	i := slices.IndexFunc(products, func(p product) bool { return p.ID == productID(name) })
	if i < 0 {
		return market.Instrument{}, feed.ErrUnknownSymbol
	}
	found := products[i]
	_, quote, _ := strings.Cut(found.ID, "-")
	return market.Instrument{
		Symbol: symbolOf(found.ID), Market: market.Crypto, Currency: quote,
		Digits: market.Number(found.Tick.InexactFloat64()).Decimals(),
		Tick:   found.Tick, Step: found.Step, MinValue: decimal.NewFromFloat(found.Least.Value),
	}, nil
}

// Search implements feed.Provider. Coinbase has no search, so this is every pair that trades.
func (p *Provider) Search(ctx context.Context, _ string) (matches []market.Match, _ error) {
	products, err := p.products(ctx)
	for _, product := range products {
		matches = append(matches, market.Match{Symbol: symbolOf(product.ID), Market: market.Crypto})
	}
	return matches, err
}

func (p *Provider) products(ctx context.Context) ([]product, error) {
	return p.listing.Get(ctx, func(ctx context.Context) (products []product, _ error) {
		if err := p.rest.JSON(ctx, transport.Request{Path: "/products"}, &products); err != nil {
			return nil, err
		}
		return slices.DeleteFunc(products, func(p product) bool { return p.Status != "online" }), nil
	})
}

// Bars implements feed.Exchange. It always fills a page, since a small one costs the same.
func (p *Provider) Bars(ctx context.Context, request feed.Request) (feed.Page, error) {
	name := request.Instrument.Symbol.Name()
	page, err := p.window(ctx, name, request.Interval, request.Before)
	if err != nil || len(page.Bars) > 0 {
		return page, err
	}
	// Stretches without trades have no rows. The daily bars tell such a stretch from the start of history.
	days, err := p.window(ctx, name, market.Day, request.Before)
	var end int64
	for _, day := range days.Bars {
		end = max(end, market.Day.Add(day.Time, 1))
	}
	if page.Last = end == 0; page.From == 0 || end < page.From {
		page.From = end
	}
	return page, err
}

// window returns the bars in the page's worth of time that ends at before, or now if that is zero.
func (p *Provider) window(ctx context.Context, name string, interval market.Interval, before int64) (feed.Page, error) {
	var page feed.Page
	query := url.Values{"granularity": {strconv.Itoa(int(interval.Duration().Seconds()))}}
	if before != 0 {
		last := interval.Floor(before - 1)
		page.From = interval.Add(last, 1-pageSize)
		query.Set("start", time.UnixMilli(page.From).UTC().Format(time.RFC3339))
		query.Set("end", time.UnixMilli(last).UTC().Format(time.RFC3339))
	}
	var rows [][]feed.Figure
	if err := p.rest.JSON(ctx, transport.Request{Path: productPath(name, "candles"), Query: query}, &rows); err != nil {
		return page, err
	}
	for _, row := range rows {
		if len(row) < 6 || feed.AnyMissing(row[:6]...) {
			return page, transport.Unreadable(title, errors.New("a bar lacks its time, a price or its volume"))
		}
		start, low, high, open, last, volume := int64(row[0].Value)*1000, row[1], row[2], row[3], row[4], row[5]
		if before == 0 || start < before {
			page.Bars = append(page.Bars, feed.BarOf(start, open, high, low, last, volume))
		}
	}
	return page, nil
}

// Ticker implements feed.Exchange.
func (p *Provider) Ticker(ctx context.Context, instrument market.Instrument) (market.Ticker, error) {
	var stats struct{ Open, High, Low, Last, Volume feed.Figure }
	reply, err := p.rest.Do(ctx, transport.Request{Path: productPath(instrument.Symbol.Name(), "stats")})
	if err == nil {
		err = reply.Decode(&stats)
	}
	if err != nil {
		return market.Ticker{}, err
	}
	if !stats.Last.Known {
		return market.Ticker{}, transport.Unreadable(title, errors.New("the ticker has no price"))
	}
	ticker := feed.BarOf(0, stats.Open, stats.High, stats.Low, stats.Last, stats.Volume).Ticker(0)
	ticker.At = reply.Date // the figures have no time of their own, and this computer's clock may be wrong
	return ticker, nil
}

func productID(name string) string { return strings.ReplaceAll(name, "/", "-") }

func productPath(name, resource string) string {
	return "/products/" + url.PathEscape(productID(name)) + "/" + resource
}

func symbolOf(id string) market.Symbol {
	return market.Symbol("coinbase:" + strings.ReplaceAll(id, "-", "/"))
}
