// Package yahoo reads news, splits, earnings and insider trades from Yahoo Finance,
// without a key. The interface is unofficial and undocumented.
package yahoo

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	prices "wick/internal/market/yahoo"
	"wick/internal/research"
	"wick/internal/transport"
)

type source struct {
	name string
	// open serves what needs no session, within the same rate limit as prices.
	open    *transport.Service
	session *session
}

// New returns the source, on Yahoo's hosts or on WICK_YAHOO_URL and WICK_YAHOO_COOKIE_URL.
func New(network *transport.Network) research.Source {
	config := prices.Config()
	return source{config.Name, network.Shared(config), newSession(network, config)}
}

func (s source) Name() string { return s.name }

func (source) Covers(kind research.Kind, subject research.Subject) bool {
	return kind != research.Events && subject.Ticker != ""
}

func (s source) Fetch(ctx context.Context, request research.Request) (batch research.Batch, err error) {
	switch request.Kind {
	case research.News:
		batch.Stories, err = s.news(ctx, request.Ticker)
	case research.Splits:
		batch.Splits, err = s.splits(ctx, request.Ticker)
	case research.Earnings:
		batch.Reports, err = s.earnings(ctx, request.Subject)
	default:
		batch.Trades, err = s.insiders(ctx, request.Ticker)
	}
	return batch, err
}

func (s source) news(ctx context.Context, ticker string) (stories []research.Story, _ error) {
	var reply struct {
		News []struct {
			Title, Publisher, Link string
			ProviderPublishTime    int64
			RelatedTickers         []string
		}
	}
	query := url.Values{"q": {ticker}, "quotesCount": {"0"}, "newsCount": {"20"}}
	err := s.open.JSON(ctx, transport.Request{Path: "/v1/finance/search", Query: query}, &reply)
	for _, item := range reply.News {
		// A search also finds stories that only share some letters with the ticker.
		if slices.Contains(item.RelatedTickers, ticker) {
			stories = append(stories, research.Story{Title: item.Title, Publisher: item.Publisher, Link: item.Link, Time: time.Unix(item.ProviderPublishTime, 0)})
		}
	}
	return stories, err
}

func (s source) splits(ctx context.Context, ticker string) (splits []research.Split, _ error) {
	var reply struct {
		Chart struct {
			Result []struct {
				Events struct {
					Splits map[string]struct {
						Date                   int64
						Numerator, Denominator decimal.Decimal
					}
				}
			}
		}
	}
	// Monthly bars keep the reply small. Each event has its own date.
	query := url.Values{"range": {"max"}, "interval": {"1mo"}, "events": {"splits"}}
	switch err := s.open.JSON(ctx, transport.Request{Path: "/v8/finance/chart/" + url.PathEscape(ticker), Query: query}, &reply); {
	case notListed(err):
		return nil, nil
	case err != nil:
		return nil, err
	case len(reply.Chart.Result) == 0:
		return nil, transport.Unreadable(s.name, errors.New("the reply holds no chart"))
	}
	for _, split := range reply.Chart.Result[0].Events.Splits {
		if split.Date != 0 {
			splits = append(splits, research.Split{Time: time.Unix(split.Date, 0), Numerator: split.Numerator, Denominator: split.Denominator})
		}
	}
	return splits, nil
}

// notListed recognises a 404 in Yahoo's own format. A web page is an outage, whatever its status.
func notListed(err error) bool {
	refusal, ok := errors.AsType[*transport.StatusError](err)
	return ok && refusal.Status == http.StatusNotFound && json.Valid(refusal.Body)
}
