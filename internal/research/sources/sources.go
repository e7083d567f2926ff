// Package sources lists the research sources that Wick ships with.
package sources

import (
	"wick/internal/research"
	"wick/internal/research/alpaca"
	"wick/internal/research/finnhub"
	"wick/internal/research/forexfactory"
	"wick/internal/research/rss"
	"wick/internal/research/sec"
	"wick/internal/research/yahoo"
	"wick/internal/transport"
)

// Standard returns every source, the most trusted first. It opens no connection and reads no key.
// The secret function supplies keys by name, and contact the e-mail address that the SEC asks for.
func Standard(network *transport.Network, secret research.Secret, contact func() string) []research.Source {
	sources := []research.Source{
		sec.New(network, contact),
		finnhub.New(network, secret),
		yahoo.New(network),
		alpaca.New(network, secret),
		forexfactory.New(network),
	}
	for _, feed := range rss.Feeds {
		sources = append(sources, rss.New(network, feed))
	}
	return sources
}
