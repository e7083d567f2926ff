// Package alpaca reads news from Alpaca, with the same free key as its prices.
package alpaca

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"

	"wick/internal/market"
	prices "wick/internal/market/alpaca"
	"wick/internal/research"
	"wick/internal/transport"
)

const (
	name     = "Alpaca"
	maxPages = 2
)

type source struct {
	secret  research.Secret
	service *transport.Service
}

// New returns the source, on Alpaca's host or on WICK_ALPACA_URL.
func New(network *transport.Network, secret research.Secret) research.Source {
	// Prices take most of the plan's 200 requests a minute.
	return source{secret, network.Service(transport.Config{Name: name, URL: prices.URL(), Rate: 0.4, Burst: 6, Cooldown: 20 * time.Second})}
}

func (source) Name() string { return name }

func (source) Covers(kind research.Kind, subject research.Subject) bool {
	general := subject.Symbol == ""
	return kind == research.News && (subject.US || general && subject.Market == market.Stocks || !general && subject.Market == market.Crypto)
}

func (s source) Fetch(ctx context.Context, request research.Request) (batch research.Batch, _ error) {
	header := http.Header{}
	for _, part := range [][2]string{{"APCA-API-KEY-ID", prices.KeyIDName}, {"APCA-API-SECRET-KEY", prices.SecretName}} {
		value, err := research.Key(ctx, s.secret, name, part[1])
		if err != nil {
			return batch, err
		}
		header.Set(part[0], value)
	}
	query := url.Values{"limit": {"50"}, "include_content": {"true"}, "start": {request.Now.AddDate(0, 0, -7).UTC().Format(time.RFC3339)}}
	if request.US {
		query.Set("symbols", request.DottedTicker())
	} else if request.Ticker != "" {
		query.Set("symbols", strings.ReplaceAll(request.Ticker, "-", ""))
	}
	for range maxPages {
		var page struct {
			News []struct {
				Headline, Summary, Content, Source, URL string
				Created                                 string `json:"created_at"`
			}
			Next string `json:"next_page_token"`
		}
		err := s.service.JSON(ctx, transport.Request{Path: "/v1beta1/news", Query: query, Header: header}, &page)
		if research.Denied(err) {
			err = &research.KeyError{Refused: true, Advice: "Alpaca refused the key; replace it in Settings"}
		}
		if err != nil {
			return batch, err
		}
		for _, item := range page.News {
			created, _ := time.Parse(time.RFC3339, item.Created) // the library dates a story that has no time
			batch.Stories = append(batch.Stories, research.Story{
				Title: item.Headline, Time: created, Publisher: item.Source, Link: item.URL, Body: cmp.Or(item.Content, item.Summary),
			})
		}
		if query.Set("page_token", page.Next); page.Next == "" {
			break
		}
	}
	return batch, nil
}
