// Package imported serves the price files that the trader has imported, as file: symbols.
package imported

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"wick/internal/market"
	"wick/internal/market/feed"
	"wick/internal/market/pricefile"
)

// Provider implements feed.Archive.
type Provider struct {
	dir     string
	library *pricefile.Library

	// A file is looked up and then charted or read by several tools, so the last one loaded is kept.
	mu       sync.Mutex
	last     market.Series
	modified time.Time
}

// New returns a provider for the library in dir, which need not exist.
func New(dir string) *Provider { return &Provider{dir: dir, library: pricefile.NewLibrary(dir)} }

// Venue implements feed.Provider.
func (*Provider) Venue() feed.Venue {
	return feed.Venue{ID: pricefile.Venue, Title: "File", Local: true}
}

// Spell implements feed.Provider. It claims nothing, so a file named AAPL never hides the stock.
func (*Provider) Spell(text string) (string, bool) { return text, false }

// Describe implements feed.Provider.
func (p *Provider) Describe(ctx context.Context, name string) (market.Instrument, error) {
	series, err := p.Load(ctx, name)
	return series.Instrument, err
}

// Search implements feed.Provider.
func (p *Provider) Search(context.Context, string) (matches []market.Match, _ error) {
	names, err := p.library.Names()
	for _, name := range names {
		matches = append(matches, market.Match{Symbol: market.Symbol(pricefile.Venue + ":" + name), Title: name})
	}
	return matches, err
}

// Load implements feed.Archive. The instrument's first interval is the file's own.
func (p *Provider) Load(ctx context.Context, name string) (market.Series, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	// Every import and removal, by any process, changes the folder's time.
	var modified time.Time
	if folder, err := os.Stat(p.dir); err == nil {
		modified = folder.ModTime()
	}
	if p.last.Len() > 0 && modified.Equal(p.modified) && strings.EqualFold(p.last.Instrument.Symbol.Name(), name) {
		return p.last, nil
	}
	series, err := p.library.Load(ctx, name)
	if errors.Is(err, pricefile.ErrNotImported) {
		err = fmt.Errorf("%w: %w", feed.ErrUnknownSymbol, err)
	}
	if err != nil {
		return market.Series{}, err
	}
	p.last, p.modified = series, modified
	return series, nil
}
