package feed

import (
	"context"
	"sync"
	"time"
)

const listingTimeout = time.Minute

// Listing holds a venue's whole list of symbols, for a provider that has no search of its own.
// The zero value is ready.
type Listing[T any] struct {
	mu       sync.Mutex
	download *download[T]
}

type download[T any] struct {
	done  chan struct{}
	items []T
	err   error
}

// Get returns the list, fetching it until that has once succeeded. The list is
// large and each keystroke cancels the last search, so the download outlives ctx.
func (l *Listing[T]) Get(ctx context.Context, fetch func(context.Context) ([]T, error)) ([]T, error) {
	l.mu.Lock()
	if l.download == nil {
		l.download = &download[T]{done: make(chan struct{})}
		go l.run(context.WithoutCancel(ctx), l.download, fetch)
	}
	d := l.download
	l.mu.Unlock()
	select {
	case <-d.done:
		return d.items, d.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (l *Listing[T]) run(ctx context.Context, d *download[T], fetch func(context.Context) ([]T, error)) {
	ctx, cancel := context.WithTimeout(ctx, listingTimeout)
	defer cancel()
	defer close(d.done)
	if d.items, d.err = fetch(ctx); d.err != nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.download = nil
	}
}
