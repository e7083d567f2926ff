package research

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"time"

	"wick/internal/market"
)

// patience is how long a read waits for its sources. A slower one finishes in the background.
const patience = 15 * time.Second

// Reader answers as of a clock, and hides what became public later. Each read first
// starts a fetch of what is missing or old. Reads block, so keep them off the UI thread.
type Reader struct {
	library *Library
	now     func() time.Time
	zone    *time.Location
	waits   bool
}

// At returns a reader that waits for its fetches. Its messages give times in zone.
// On a nil library every read fails, saying so.
func (l *Library) At(now func() time.Time, zone *time.Location) Reader {
	return Reader{library: l, now: now, zone: cmp.Or(zone, time.UTC), waits: true}
}

// WithoutWaiting returns a reader that answers at once from what is stored.
// Version rises when a fetch that it started brings something.
func (r Reader) WithoutWaiting() Reader {
	r.waits = false
	return r
}

// load makes the data on some subjects current. Read the clock after it, or what it stored is still in the future.
func (r Reader) load(ctx context.Context, kind Kind, subjects ...Subject) (*database, error) {
	if r.library == nil {
		return nil, errors.New("news and company data are not available here; use prices instead")
	}
	data, err := r.library.open(ctx)
	if err != nil {
		return nil, err
	}
	var pending []chan struct{}
	for _, subject := range subjects {
		pending = append(pending, r.library.refresh(data, kind, subject, freshFor[kind])...)
	}
	if r.waits {
		limited, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		await(limited, pending)
	}
	return data, ctx.Err()
}

// knows reports whether anything is stored on a symbol, which shows without a request that it exists.
func (r Reader) knows(ctx context.Context, symbol market.Symbol) (known bool) {
	if data, err := r.load(ctx, News); err == nil {
		// After a failure the caller looks the symbol up, and its next read reports the cause.
		_ = data.each(ctx, func(rows *sql.Rows) error { return rows.Scan(&known) }, `SELECT EXISTS (SELECT 1 FROM story_topics WHERE topic = ?1)
			OR EXISTS (SELECT 1 FROM research_records WHERE kind IN (?2, ?3) AND topic = ?1)`, SubjectOf(symbol).topic(), Earnings, Insiders)
	}
	return known
}

// DefaultLimit is the size of a page whose Limit is zero.
const DefaultLimit = 100

// Range picks a page of rows.
type Range struct{ Offset, Limit int }

func (r Range) bounds() (offset, limit int) {
	return max(r.Offset, 0), cmp.Or(max(r.Limit, 0), DefaultLimit)
}

// Page is some rows of an answer, with the state of its sources.
type Page[T any] struct {
	Rows []T
	// Total counts the rows on all pages.
	Total int
	Status
}

func pageOf[T any](rows []T, wanted Range, status Status) Page[T] {
	offset, limit := wanted.bounds()
	rest := rows[min(offset, len(rows)):]
	return Page[T]{Rows: rest[:min(limit, len(rest))], Total: len(rows), Status: status}
}
