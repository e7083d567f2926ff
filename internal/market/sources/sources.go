// Package sources lists the providers that Wick ships with.
package sources

import (
	"time"

	"wick/internal/market/alpaca"
	"wick/internal/market/binance"
	"wick/internal/market/coinbase"
	"wick/internal/market/demo"
	"wick/internal/market/feed"
	"wick/internal/market/imported"
	"wick/internal/market/yahoo"
	"wick/internal/transport"
)

// Standard returns every provider, in the order in which a name without a venue
// is tried. It opens no file or connection. The secret function supplies keys by
// name, and importsDir is the folder of imported price files.
func Standard(network *transport.Network, now func() time.Time, secret alpaca.Secret, importsDir string) []feed.Provider {
	return []feed.Provider{
		binance.New(network),
		coinbase.New(network),
		yahoo.New(network, now),
		alpaca.New(network, secret),
		demo.New(now),
		imported.New(importsDir),
	}
}
