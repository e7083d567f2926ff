// Package alpaca translates Alpaca's free US stock data, which covers the IEX exchange only.
package alpaca

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"wick/internal/market"
	"wick/internal/market/feed"
	"wick/internal/transport"
)

// The names of the two secrets that make up a key.
const (
	KeyIDName  = "ALPACA_API_KEY_ID"
	SecretName = "ALPACA_API_SECRET_KEY"
)

const (
	title       = "Alpaca"
	standardURL = "https://data.alpaca.markets"
	firstDay    = "2015-01-01"
	pageSize    = 10_000
	// A page can be empty and still not be the last.
	maxEmptyPages = 20
	keyAdvice     = "set a free key with `wick key set " + KeyIDName + "` and `wick key set " + SecretName + "`"
)

// Alpaca's hours begin on the clock, so the feed builds those that begin at the opening bell.
var timeframes = map[market.Interval]string{
	market.Minute: "1Min", market.Minutes5: "5Min", market.Minutes15: "15Min", market.Minutes30: "30Min", market.Day: "1Day",
}

// Secret returns the value of a named secret.
type Secret = func(ctx context.Context, name string) (string, error)

// Provider serves the alpaca: symbols.
type Provider struct {
	network   *transport.Network
	secret    Secret
	rest      *transport.Service
	streamURL string
}

// URL returns the base URL that the key is sent to: Alpaca's, or WICK_ALPACA_URL.
func URL() string { return transport.BaseURL("alpaca", standardURL) }

// Host returns the host of URL, with any port. The key also goes to the stream, but only
// if that is Alpaca's own beside Alpaca's URL, or has this same host name.
func Host() string { return parse(URL()).Host }

// New returns a provider on Alpaca's hosts, or on WICK_ALPACA_URL and
// WICK_ALPACA_WS_URL. It asks for the secrets only when it has a request to make.
func New(network *transport.Network, secret Secret) *Provider {
	return &Provider{
		network: network, secret: secret, streamURL: streamURL(),
		// The free plan allows 200 requests a minute.
		rest: network.Service(transport.Config{Name: title, URL: URL(), Rate: 2.8, Burst: 30, Cooldown: 20 * time.Second}),
	}
}

// Venue implements feed.Provider.
func (*Provider) Venue() feed.Venue {
	return feed.Venue{
		ID: "alpaca", Title: title, PageSize: pageSize, Poll: 15 * time.Second, Pace: 5 * time.Second,
		Intervals: []market.Interval{market.Minute, market.Minutes5, market.Minutes15, market.Minutes30, market.Day},
	}
}

// Spell implements feed.Provider. It claims nothing, since it needs a key. Share classes take a dot.
func (*Provider) Spell(text string) (string, bool) {
	return strings.NewReplacer("-", ".", "/", ".").Replace(strings.ToUpper(text)), false
}

// Search implements feed.Provider. The data service has no list of symbols.
func (*Provider) Search(context.Context, string) ([]market.Match, error) { return nil, nil }

// Describe implements feed.Provider.
func (p *Provider) Describe(ctx context.Context, name string) (market.Instrument, error) {
	instrument := usStock(name)
	ticker, err := p.Ticker(ctx, instrument)
	if ticker.Last < 1 {
		instrument.Digits = 4
	}
	return instrument, err
}

func usStock(name string) market.Instrument {
	return market.Instrument{
		Symbol: market.Symbol("alpaca:" + name), Market: market.Stocks, Currency: "USD", Digits: 2,
		Zone: market.NewYork(), Hours: market.Hours{Calendar: market.USStocks, HasExtended: true},
	}
}

type bar struct {
	T             time.Time
	O, H, L, C, V feed.Figure
}

func (b bar) whole() (market.Bar, bool) {
	return feed.BarOf(b.T.UnixMilli(), b.O, b.H, b.L, b.C, b.V), !b.T.IsZero() && !feed.AnyMissing(b.O, b.H, b.L, b.C)
}

// Ticker implements feed.Exchange.
func (p *Provider) Ticker(ctx context.Context, instrument market.Instrument) (market.Ticker, error) {
	name := instrument.Symbol.Name()
	var snapshots map[string]struct {
		LatestTrade struct {
			T time.Time
			P feed.Figure
		}
		DailyBar, PrevDailyBar bar
	}
	_, err := p.get(ctx, "/v2/stocks/snapshots", url.Values{"symbols": {name}}, &snapshots)
	refusal, refused := errors.AsType[*transport.StatusError](err)
	snapshot := snapshots[name]
	if err == nil && !snapshot.LatestTrade.P.Known || refused && strings.Contains(refusal.Detail, "invalid symbol") {
		err = fmt.Errorf("%w: %s does not list %s", feed.ErrUnknownSymbol, title, name)
	}
	day := snapshot.DailyBar
	reference := cmp.Or(snapshot.PrevDailyBar.C, day.O)
	return feed.BarOf(0, reference, day.H, day.L, snapshot.LatestTrade.P, day.V).Ticker(snapshot.LatestTrade.T.UnixMilli()), err
}

// Bars implements feed.Exchange.
func (p *Provider) Bars(ctx context.Context, request feed.Request) (feed.Page, error) {
	instrument, name := request.Instrument, request.Instrument.Symbol.Name()
	// Bars outside the regular session always come, and may have to be dropped.
	filtered := request.Interval.Intraday() && !instrument.Hours.Extended
	limit := request.Limit
	if filtered {
		limit = min(3*limit, pageSize)
	}
	query := url.Values{
		"symbols": {name}, "timeframe": {timeframes[request.Interval]}, "start": {firstDay},
		"limit": {strconv.Itoa(limit)}, "sort": {"desc"}, "adjustment": {"split"},
	}
	if request.Before != 0 {
		query.Set("end", time.UnixMilli(request.Before).Add(-time.Second).UTC().Format(time.RFC3339))
	}
	for range maxEmptyPages {
		var reply struct {
			Bars map[string][]bar
			Next string `json:"next_page_token"`
		}
		date, err := p.get(ctx, "/v2/stocks/bars", query, &reply)
		if err != nil {
			return feed.Page{}, err
		}
		page := feed.Page{Last: reply.Next == "", Now: date}
		for _, row := range reply.Bars[name] {
			bar, ok := row.whole()
			if !ok {
				return feed.Page{}, transport.Unreadable(title, errors.New("a bar lacks its time or a price"))
			}
			if page.From == 0 || bar.Time < page.From {
				page.From = bar.Time
			}
			if !filtered || instrument.OpenAt(bar.Time) {
				page.Bars = append(page.Bars, bar)
			}
		}
		if page.Last || page.From != 0 {
			return page, nil
		}
		query.Set("page_token", reply.Next)
	}
	return feed.Page{}, transport.Unreadable(title, errors.New("its pages are all empty"))
}

// get returns Alpaca's clock.
func (p *Provider) get(ctx context.Context, path string, query url.Values, result any) (time.Time, error) {
	id, secret, err := p.key(ctx)
	if err != nil {
		return time.Time{}, err
	}
	query.Set("feed", "iex")
	header := http.Header{"APCA-API-KEY-ID": {id}, "APCA-API-SECRET-KEY": {secret}}
	reply, err := p.rest.Do(ctx, transport.Request{Path: path, Query: query, Header: header})
	if refusal, ok := errors.AsType[*transport.StatusError](err); ok &&
		(refusal.Status == http.StatusUnauthorized || refusal.Status == http.StatusForbidden) {
		err = fmt.Errorf("%w; %s", err, keyAdvice)
	}
	if err != nil {
		return time.Time{}, err
	}
	return reply.Date, reply.Decode(result)
}

func (p *Provider) key(ctx context.Context) (id, secret string, err error) {
	if id, err = p.secret(ctx, KeyIDName); err == nil {
		secret, err = p.secret(ctx, SecretName)
	}
	if err != nil {
		return "", "", fmt.Errorf("%s has no key (%w); %s, or use a yahoo: symbol", title, err, keyAdvice)
	}
	if id == "" || secret == "" {
		return "", "", fmt.Errorf("%s has no key; %s, or use a yahoo: symbol", title, keyAdvice)
	}
	return id, secret, nil
}

// parse leaves a bad address for the request to report.
func parse(address string) *url.URL {
	parsed, err := url.Parse(address)
	if err != nil {
		return &url.URL{}
	}
	return parsed
}
