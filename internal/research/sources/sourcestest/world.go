// Package sourcestest serves every research source on loopback.
package sourcestest

import (
	"slices"
	"testing"

	"wick/internal/research/alpaca/alpacatest"
	"wick/internal/research/finnhub/finnhubtest"
	"wick/internal/research/forexfactory/forexfactorytest"
	"wick/internal/research/researchtest"
	"wick/internal/research/rss/rsstest"
	"wick/internal/research/sec/sectest"
	"wick/internal/research/yahoo/yahootest"
)

// World holds the servers.
type World struct {
	SEC, Finnhub, Yahoo, Alpaca, Calendar, RSS *researchtest.Server
}

// Start serves the sample data until the test ends. Sources that are made afterwards use it.
func Start(t testing.TB) World {
	return World{sectest.Start(t), finnhubtest.Start(t), yahootest.Start(t), alpacatest.Start(t), forexfactorytest.Start(t), rsstest.Start(t)}
}

// Requests lists what all the servers have been asked.
func (w World) Requests() []string {
	return slices.Concat(w.SEC.Requests(), w.Finnhub.Requests(), w.Yahoo.Requests(), w.Alpaca.Requests(), w.Calendar.Requests(), w.RSS.Requests())
}
