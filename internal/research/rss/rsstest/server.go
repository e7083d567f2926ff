// Package rsstest serves every news feed on loopback.
package rsstest

import (
	"fmt"
	"html"
	"strings"
	"testing"
	"time"

	"wick/internal/research"
	"wick/internal/research/researchtest"
	"wick/internal/research/rss"
)

// Start serves one story on each market's feeds and one on ACME, until the test ends.
func Start(t testing.TB) *researchtest.Server {
	s := researchtest.Start(t, "rss", nil)
	for _, feed := range rss.Feeds {
		if feed.Market != "" {
			s.Reply(feed.Path, Feed(research.Story{
				Title: "A calm day for " + feed.Market, Link: "https://news.example/" + feed.ID, Body: "<p>Little moved.</p>", Time: researchtest.Now.Add(-3 * time.Hour),
			}))
			continue
		}
		s.Reply(feed.Path, Feed())
		s.Reply(feed.Path+"?s=ACME", Feed(research.Story{
			Title: "Acme opens an anvil plant", Link: "https://news.example/anvil?.tsrc=rss", Body: "It will employ <b>400</b> people.", Time: researchtest.Now.Add(-time.Hour),
		}))
	}
	return s
}

// Feed writes stories as RSS.
func Feed(stories ...research.Story) string {
	var items strings.Builder
	for _, story := range stories {
		fmt.Fprintf(&items, "<item><title>%s</title><link>%s</link><pubDate>%s</pubDate><description>%s</description><dc:description/></item>",
			html.EscapeString(story.Title), html.EscapeString(story.Link), story.Time.Format(time.RFC1123Z), html.EscapeString(story.Body))
	}
	return `<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/"><channel>` + items.String() + "</channel></rss>"
}
