// Package rss reads news feeds, which need no key. Each feed is a source of its own, so it fails alone.
package rss

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/url"
	"time"

	"github.com/mmcdole/gofeed"

	"wick/internal/market"
	"wick/internal/market/yahoo"
	"wick/internal/research"
	"wick/internal/transport"
)

// Feed describes a feed.
type Feed struct {
	// ID is the middle of WICK_<ID>_URL, which replaces Host. WICK_RSS_URL replaces every feed's.
	ID, Name, Host, Path string
	// Market is the one whose general news it has. Without one, the feed takes a ticker.
	Market string
}

// Feeds lists the feeds that Wick reads.
var Feeds = []Feed{
	{"yahoo_rss", "Yahoo Finance RSS", "https://feeds.finance.yahoo.com", "/rss/2.0/headline", ""},
	{"cnbc", "CNBC", "https://www.cnbc.com", "/id/100003114/device/rss/rss.html", market.Stocks},
	{"coindesk", "CoinDesk", "https://www.coindesk.com", "/arc/outboundfeeds/rss/", market.Crypto},
	{"cointelegraph", "Cointelegraph", "https://cointelegraph.com", "/rss", market.Crypto},
	{"decrypt", "Decrypt", "https://decrypt.co", "/feed", market.Crypto},
	{"fxstreet", "FXStreet", "https://www.fxstreet.com", "/rss/news", market.Forex},
}

type source struct {
	feed    Feed
	service *transport.Service
}

// New returns the source of a feed.
func New(network *transport.Network, feed Feed) research.Source {
	config := transport.Config{
		Name: feed.Name, URL: transport.BaseURL(feed.ID, transport.BaseURL("rss", feed.Host)),
		Rate: 1, Burst: 10, MaxBytes: 4 << 20, Cooldown: 5 * time.Minute,
	}
	if feed.Market == "" {
		config.Header = yahoo.Config().Header
	}
	return source{feed, network.Service(config)}
}

func (s source) Name() string { return s.feed.Name }

func (s source) Covers(kind research.Kind, subject research.Subject) bool {
	if subject.Ticker != "" {
		return kind == research.News && s.feed.Market == ""
	}
	return kind == research.News && s.feed.Market == subject.Market
}

func (s source) Fetch(ctx context.Context, request research.Request) (batch research.Batch, _ error) {
	var query url.Values
	if request.Ticker != "" {
		query = url.Values{"s": {request.Ticker}, "region": {"US"}, "lang": {"en-US"}}
	}
	reply, err := s.service.Do(ctx, transport.Request{Path: s.feed.Path, Query: query})
	if err != nil {
		return batch, err
	}
	parsed, err := gofeed.NewParser().Parse(bytes.NewReader(reply.Body))
	if err != nil {
		return batch, transport.Unreadable(s.feed.Name, fmt.Errorf("not a whole news feed: %.100w", err))
	}
	for _, item := range parsed.Items {
		story := research.Story{Title: item.Title, Link: item.Link, Body: cmp.Or(item.Content, item.Description)}
		if published := cmp.Or(item.PublishedParsed, item.UpdatedParsed); published != nil {
			story.Time = *published
		}
		if address, err := url.Parse(item.Link); err == nil && s.feed.Market == "" {
			story.Publisher = address.Hostname() // this feed gathers others' stories, and does not name them
		}
		batch.Stories = append(batch.Stories, story)
	}
	return batch, nil
}
