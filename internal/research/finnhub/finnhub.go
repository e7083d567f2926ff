// Package finnhub reads news, earnings, insider trades and the economic calendar from Finnhub, with a free key.
package finnhub

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"wick/internal/market"
	"wick/internal/research"
	"wick/internal/transport"
)

// Name is what messages call the service, and KeyName is the name of its secret.
const (
	Name    = "Finnhub"
	KeyName = "FINNHUB_API_KEY"
)

func baseURL() string { return transport.BaseURL("finnhub", "https://finnhub.io/api/v1") }

// Host returns the host that the key is sent to: Finnhub's, or that of WICK_FINNHUB_URL.
func Host() string {
	address, err := url.Parse(baseURL())
	if err != nil {
		return "" // a request reports the bad address
	}
	return address.Host
}

// Source is Finnhub.
type Source struct {
	secret  research.Secret
	service *transport.Service
}

// New returns the source. It asks for the key only when it has a request to make.
func New(network *transport.Network, secret research.Secret) Source {
	// The free plan allows 60 requests a minute, bursts included.
	return Source{secret, network.Shared(transport.Config{Name: Name, URL: baseURL(), Rate: 0.75, Burst: 14, Cooldown: time.Minute})}
}

// Name implements research.Source.
func (Source) Name() string { return Name }

// Covers implements research.Source. The free plan has US companies only.
func (Source) Covers(kind research.Kind, subject research.Subject) bool {
	return kind != research.Splits && (subject.Symbol == "" || subject.US)
}

// Fetch implements research.Source.
func (s Source) Fetch(ctx context.Context, request research.Request) (batch research.Batch, err error) {
	switch request.Kind {
	case research.News:
		batch.Stories, err = s.news(ctx, request)
	case research.Earnings:
		batch.Reports, err = s.earnings(ctx, request)
	case research.Insiders:
		batch.Trades, err = s.insiders(ctx, request)
	default:
		batch.Events, err = s.events(ctx, request)
	}
	return batch, err
}

// Test makes one request with the key, and words the outcome.
func (s Source) Test(ctx context.Context) (string, error) {
	stories, err := s.news(ctx, research.Request{Market: market.Stocks})
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("Finnhub accepted the key. Stories received: %d.", len(stories)), nil
}

func (s Source) get(ctx context.Context, path string, query url.Values, result any) error {
	key, err := research.Key(ctx, s.secret, Name, KeyName)
	if err != nil {
		return err
	}
	err = s.service.JSON(ctx, transport.Request{Path: path, Query: query, Header: http.Header{"X-Finnhub-Token": {key}}}, result)
	switch research.HTTPStatus(err) {
	case http.StatusUnauthorized:
		return &research.KeyError{Refused: true, Advice: "Finnhub refused the key; replace it in Settings or with \"wick key set " + KeyName + "\""}
	case http.StatusForbidden:
		return &research.KeyError{Refused: true, Advice: "Finnhub keeps this data for paid plans; other sources are used without one"}
	}
	return err
}

// during returns a query for the request's symbol, if it has one, over the days before and after now.
func during(request research.Request, before, after int) url.Values {
	date := func(days int) []string { return []string{request.Now.UTC().AddDate(0, 0, days).Format(time.DateOnly)} }
	query := url.Values{"from": date(-before), "to": date(after)}
	if request.Ticker != "" {
		query.Set("symbol", request.DottedTicker())
	}
	return query
}

var categories = map[string]string{market.Stocks: "general", market.Crypto: "crypto", market.Forex: "forex"}

func (s Source) news(ctx context.Context, request research.Request) (stories []research.Story, _ error) {
	path, query := "/news", url.Values{"category": {categories[request.Market]}}
	if request.Ticker != "" {
		path, query = "/company-news", during(request, 7, 1)
	}
	var items []struct {
		Datetime                       int64
		Headline, Summary, Source, URL string
	}
	err := s.get(ctx, path, query, &items)
	for _, item := range items {
		stories = append(stories, research.Story{Title: item.Headline, Time: time.Unix(item.Datetime, 0), Publisher: item.Source, Link: item.URL, Body: item.Summary})
	}
	return stories, err
}
