package feed

import (
	"context"
	"sync"
	"time"

	"wick/internal/market"
)

const listingTimeout = time.Minute

// Listing holds a venue's whole list of symbols, for a provider that has no search of its own.
// The zero value is ready.
type Listing struct {
	mu       sync.Mutex
	download *download
}

type download struct {
	done    chan struct{}
	matches []market.Match
	err     error
}

// Get returns the list, fetching it until that has once succeeded. The list is
// large and each keystroke cancels the last search, so the download outlives ctx.
func (l *Listing) Get(ctx context.Context, fetch func(context.Context) ([]market.Match, error)) ([]market.Match, error) {
	l.mu.Lock()
	if l.download == nil {
		l.download = &download{done: make(chan struct{})}
		go l.run(context.WithoutCancel(ctx), l.download, fetch)
	}
	d := l.download
	l.mu.Unlock()
	select {
	case <-d.done:
		return d.matches, d.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (l *Listing) run(ctx context.Context, d *download, fetch func(context.Context) ([]market.Match, error)) {
	ctx, cancel := context.WithTimeout(ctx, listingTimeout)
	defer cancel()
	defer close(d.done)
	if d.matches, d.err = fetch(ctx); d.err != nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.download = nil
	}
}
