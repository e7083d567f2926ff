package app

import (
	"slices"
	"sync/atomic"

	"wick/internal/market"
	"wick/internal/research"
	"wick/internal/research/sources"
)

// researching holds what the loader of news and company data needs besides the workspace.
type researching struct {
	heldSymbols atomic.Pointer[func() []market.Symbol]
}

func (d *Desk) newLibrary() *research.Library {
	return research.New(research.Config{
		Sources: sources.Standard(d.Network, d.providerKey, func() string { return d.Settings().SECContact }),
		Now:     d.clock, Folder: d.Folder, OnChange: d.changed.raise,
	})
}

// ResearchHoldings names the function that lists the symbols held, whose news and company data are then kept
// fresh. The loader calls it from its own goroutine, each minute and after each Research.Wake.
func (d *Desk) ResearchHoldings(held func() []market.Symbol) {
	d.heldSymbols.Store(&held)
	d.Research.Wake()
}

func (d *Desk) interest() (interest research.Interest) {
	workspace := d.Workspace.Snapshot()
	interest.Active = []market.Symbol{workspace.Chart().Symbol}
	for slot := range workspace.Grid {
		interest.Active = append(interest.Active, workspace.Charts[slot].Symbol)
	}
	if held := d.heldSymbols.Load(); held != nil {
		interest.Active = append(interest.Active, slices.Sorted(slices.Values((*held)()))...)
	}
	interest.Watched = workspace.Watchlists[workspace.Watchlist]
	return interest
}

// Browse returns the reader for the window's tabs. Its reads block on the database but never on the
// network: they start a fetch of what is missing, and Research.Version rises when that ends.
func (d *Desk) Browse() research.Reader {
	return d.Research.At(d.clock, d.Settings().Zone()).WithoutWaiting()
}
