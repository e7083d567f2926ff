// Package yahoo translates Yahoo Finance: stocks, indices, futures and
// currencies, without a key. The interface is unofficial and undocumented.
package yahoo

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"

	"wick/internal/market"
	"wick/internal/market/feed"
	"wick/internal/transport"
)

const (
	title = "Yahoo Finance"
	// Yahoo answers anything but a browser's name with a rate limit.
	browser = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/150.0.0.0 Safari/537.36"
)

// Provider serves the yahoo: symbols.
type Provider struct {
	network   *transport.Network
	rest      *transport.Service
	streamURL string
	now       func() time.Time
}

// New returns a provider on Yahoo's hosts, or on WICK_YAHOO_URL and WICK_YAHOO_WS_URL.
func New(network *transport.Network, now func() time.Time) *Provider {
	return &Provider{
		network: network, now: now,
		streamURL: transport.BaseURL("yahoo_ws", "wss://streamer.finance.yahoo.com/?version=2"),
		rest:      network.Shared(Config()),
	}
}

// Config describes Yahoo's service, which also has news and company data.
func Config() transport.Config {
	return transport.Config{
		Name: title, URL: transport.BaseURL("yahoo", "https://query1.finance.yahoo.com"),
		Rate: 4, Burst: 20, Cooldown: 2 * time.Minute, Header: http.Header{"User-Agent": {browser}},
	}
}

// Venue implements feed.Provider. Yahoo's own 30-minute, weekly and monthly bars are unreliable, so the feed builds them.
func (*Provider) Venue() feed.Venue {
	return feed.Venue{
		ID: "yahoo", Title: title, PageSize: 20_000, Poll: 15 * time.Second, Pace: 10 * time.Second,
		Intervals: []market.Interval{market.Minute, market.Minutes5, market.Minutes15, market.Hour, market.Day},
	}
}

// Spell implements feed.Provider. Yahoo lists nearly everything, so it claims any one word but a stablecoin pair.
func (*Provider) Spell(text string) (string, bool) {
	name := strings.ToUpper(text)
	pair, isPair := market.ParsePair(name)
	switch {
	case isPair && pair.Forex():
		return pair.Base + pair.Quote + "=X", true
	case isPair && len(pair.Quote) > 3:
		return name, false
	case isPair && pair.Quote == "USD" && len(name) > 5:
		return pair.Base + "-USD", true
	}
	// A share class takes a dash. Any other suffix is an exchange, as in OCDO.L.
	name = strings.ReplaceAll(name, "/", "-")
	if strings.HasSuffix(name, ".A") || strings.HasSuffix(name, ".B") {
		name = strings.Replace(name, ".", "-", 1)
	}
	return name, !strings.Contains(name, " ")
}

// Search implements feed.Provider.
func (p *Provider) Search(ctx context.Context, query string) (matches []market.Match, _ error) {
	if query == "" {
		return nil, nil
	}
	var reply struct {
		Quotes []struct{ Symbol, ShortName, LongName, QuoteType string }
	}
	values := url.Values{"q": {query}, "quotesCount": {"20"}, "newsCount": {"0"}}
	if err := p.rest.JSON(ctx, transport.Request{Path: "/v1/finance/search", Query: values}, &reply); err != nil {
		return nil, err
	}
	for _, quote := range reply.Quotes {
		if quote.Symbol != "" && quote.QuoteType != "OPTION" {
			matches = append(matches, market.Match{
				Symbol: symbolOf(quote.Symbol), Title: cmp.Or(quote.LongName, quote.ShortName), Market: marketOf(quote.QuoteType),
			})
		}
	}
	return matches, nil
}

func symbolOf(name string) market.Symbol { return market.Symbol("yahoo:" + name) }

func marketOf(quoteType string) string {
	switch quoteType {
	case "CURRENCY":
		return market.Forex
	case "CRYPTOCURRENCY":
		return market.Crypto
	}
	return market.Stocks
}
