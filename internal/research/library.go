package research

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"wick/internal/market"
	"wick/internal/store"
)

// Config sets up a library.
type Config struct {
	// Sources are in order of trust: where two disagree, the earlier wins.
	Sources []Source
	// Now is the real clock, which says what is old and stamps what arrives.
	Now func() time.Time
	// Folder is the data folder, whose database is shared unless Use supplies it.
	// If it is "" or cannot be shared, the data is kept in memory.
	Folder string
	// OnChange is called after Version rises. It may be nil, and must not block.
	OnChange func()
}

// Library fetches and stores the data. It is safe for concurrent use.
type Library struct {
	config  Config
	version atomic.Uint64
	wake    chan struct{}

	// life ends at Close. Fetches run under it, so they outlast a caller who stops waiting.
	life    context.Context
	end     context.CancelFunc
	running sync.WaitGroup

	opening sync.Mutex
	given   *sql.DB
	opened  *store.Store
	data    *database

	mu       sync.Mutex
	progress map[job]progress
	// outages holds failures that would meet any request to a source, by its name.
	outages map[string]failure
	markers map[market.Symbol]*markerSet
}

// New returns a library. It opens nothing until it is read. Close it when done.
func New(config Config) *Library {
	l := &Library{
		config: config, wake: make(chan struct{}, 1),
		progress: map[job]progress{}, outages: map[string]failure{}, markers: map[market.Symbol]*markerSet{},
	}
	l.life, l.end = context.WithCancel(context.Background())
	return l
}

// Use supplies the database of the folder's owner. Call it before the first read.
func (l *Library) Use(db *sql.DB) {
	l.opening.Lock()
	defer l.opening.Unlock()
	l.given = db
}

// Close stops all fetches.
func (l *Library) Close() {
	l.mu.Lock()
	l.end()
	l.mu.Unlock()
	l.running.Wait()
	l.opening.Lock()
	defer l.opening.Unlock()
	if l.opened != nil {
		_ = l.opened.Close() // every write was committed, and can be fetched again
	}
}

// Version rises whenever stored data, a source's state or a symbol's markers change.
func (l *Library) Version() uint64 { return l.version.Load() }

func (l *Library) changed() {
	l.version.Add(1)
	if l.config.OnChange != nil {
		l.config.OnChange()
	}
}

// spawn runs work in the background unless the library is closed. The caller holds l.mu.
func (l *Library) spawn(work func()) bool {
	if l.life.Err() != nil {
		return false
	}
	l.running.Go(work)
	return true
}

// open returns the database, opening it at the first call.
func (l *Library) open(ctx context.Context) (_ *database, err error) {
	l.opening.Lock()
	defer l.opening.Unlock()
	switch {
	case l.life.Err() != nil:
		return nil, errors.New("news and company data have been closed; start Wick again")
	case l.data != nil:
		return l.data, nil
	case l.given == nil:
		if l.opened, err = l.shareOrMemory(context.WithoutCancel(ctx)); err != nil {
			return nil, err
		}
		l.given = l.opened.DB()
	}
	data := &database{l.given}
	if err := l.recallFetches(ctx, data); err != nil {
		return nil, err
	}
	l.data = data
	return data, nil
}

func (l *Library) shareOrMemory(ctx context.Context) (*store.Store, error) {
	if l.config.Folder != "" {
		shared, err := store.Share(ctx, l.config.Folder)
		if err == nil {
			return shared, nil
		}
		slog.Info("keeping research in memory", "cause", err)
	}
	return store.Memory(ctx)
}
