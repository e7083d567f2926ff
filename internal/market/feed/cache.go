package feed

import (
	"time"

	"wick/internal/market"
)

// Cache keeps runs of bars between launches. A run has no bar missing, and its
// last bar may be unfinished. A cache that fails acts as an empty one.
type Cache interface {
	Instrument(symbol market.Symbol) (market.Instrument, bool)
	PutInstrument(instrument market.Instrument)
	// Bars returns up to count bars that end with the one that starts at through,
	// or with the newest if through is zero, and when that bar was last fetched.
	Bars(key string, through int64, count int) (market.Bars, time.Time)
	// PutBars stores a run. It joins the runs that it overlaps, or replaces them if it restates their prices.
	PutBars(key string, bars market.Bars, asOf time.Time)
}

type noCache struct{}

func (noCache) Instrument(market.Symbol) (_ market.Instrument, _ bool) { return }
func (noCache) PutInstrument(market.Instrument)                        {}
func (noCache) Bars(string, int64, int) (_ market.Bars, _ time.Time)   { return }
func (noCache) PutBars(string, market.Bars, time.Time)                 {}
