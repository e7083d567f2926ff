package feed

import (
	"context"
	"sync"
	"time"

	"wick/internal/market"
)

const (
	// checkPeriod is how often a watch looks at the clock.
	checkPeriod = time.Second
	savePeriod  = 30 * time.Second
	// olderPause follows a failure to load older bars, since a chart asks again with each frame.
	olderPause = 10 * time.Second
	// maxOlderPages bounds one wait for older bars.
	maxOlderPages = 50
)

// tracker keeps one watch's book in step with the venue.
type tracker struct {
	source
	watch *Watch
	wake  chan struct{}
	jobs  sync.WaitGroup

	mu        sync.Mutex
	book      book
	resampler market.Resampler
	freshness
	// visible is set once the book holds history, and not just what the stream has sent.
	visible                bool
	loadingOlder, complete bool
	olderErr               error
	olderFailed            time.Time
	// saved is the last closed bar that the cache is known to have.
	saved int64
}

func newTracker(w *Watch, s source) *tracker {
	return &tracker{
		source: s, watch: w, wake: make(chan struct{}, 1), retries: newRetries(),
		book: newBook(s.instrument, s.interval), resampler: market.Resampler{Interval: s.wanted},
	}
}

// run returns when ctx ends or the extended hours setting changes.
func (t *tracker) run(ctx context.Context) {
	ctx, stop := context.WithCancel(ctx)
	t.showCached()
	leave := t.venue.hub.subscribe(t.instrument, t.interval, t)
	defer func() {
		leave()
		stop()
		t.jobs.Wait()
		t.save()
	}()
	check, save := time.NewTicker(checkPeriod), time.NewTicker(savePeriod)
	defer check.Stop()
	defer save.Stop()
	for ctx.Err() == nil && t.wantsExtended() == t.instrument.Hours.Extended {
		t.check(ctx)
		select {
		case <-ctx.Done():
		case <-check.C:
		case <-t.wake:
		case <-save.C:
			t.save()
		case <-t.watch.older:
			t.startOlder(ctx)
		}
	}
}

// firstCount keeps a resampled chart from waiting on many pages.
func (t *tracker) firstCount() int {
	return min(t.needed(firstBars), max(3*firstBars, t.venue.PageSize, t.needed(10)))
}

func (t *tracker) showCached() {
	cached := t.cached(t.firstCount())
	t.mu.Lock()
	defer t.mu.Unlock()
	t.book.merge(cached)
	t.book.AsOf, t.visible, t.saved = cached.asOf, cached.bars.Len() > 0, t.book.lastClosed()
	t.publish()
}

func (t *tracker) check(ctx context.Context) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.fetchDue() {
		t.fetching, t.missed, t.askedAt = true, false, time.Now()
		t.book.expect(time.Since(t.heardAt) < lateTime)
		held := t.book
		reload := !t.loaded || held.Len() == 0
		t.jobs.Go(func() { t.refresh(ctx, held, reload) })
	}
	t.publish()
}

// refresh fetches from the last closed bar on. That bar is asked for again
// because a change in it shows a split, after which every bar has to be reloaded.
func (t *tracker) refresh(ctx context.Context, held book, reload bool) {
	var fetched run
	var err error
	if !reload {
		fetched, err = t.since(ctx, held.TimeAt(max(0, held.Closed-1)))
		reload = err == nil && !held.continues(fetched)
	}
	if reload {
		fetched, err = t.newest(ctx, t.firstCount())
	}
	if ctx.Err() != nil {
		return
	}

	t.mu.Lock()
	defer t.mu.Unlock()
	if err == nil {
		t.merge(fetched, reload)
	}
	t.fetched(err)
	t.publish()
}

func (t *tracker) merge(fetched run, reload bool) {
	if reload {
		t.complete = fetched.complete
	} else if from, _ := fetched.bars.Search(t.book.TimeAt(0)); from > 0 {
		fetched.bars = fetched.bars.Slice(from, fetched.bars.Len()) // A poll leaves the start alone.
	}
	before := t.book.Series
	t.book.merge(fetched)
	// Bars that keep changing are fresh, whatever a wrong local clock makes of their times.
	if !reload && !before.Newest.Equal(t.book.Newest) {
		fetched.asOf = t.venue.feed.now()
	}
	if setBack := t.book.AsOf.After(t.venue.feed.now()); setBack || fetched.asOf.After(t.book.AsOf) {
		t.book.AsOf = fetched.asOf
	}
	if t.visible = true; reload {
		t.saved = t.book.lastClosed()
	}
}

func (t *tracker) update(u *Update) {
	now := t.venue.feed.now()
	t.mu.Lock()
	defer t.mu.Unlock()
	needed := t.book.needsHistory()
	switch {
	case u.Kind == KindLoss:
		t.missed = true
	case u.Kind == KindBar && t.book.applyBar(u), u.Kind == KindTrade && t.book.applyTrade(u):
		t.book.AsOf, t.heardAt = now, time.Now()
		t.publish()
	}
	if !needed && t.book.needsHistory() {
		signal(t.wake)
	}
}

func (t *tracker) link(error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.missed, t.heardAt = true, time.Time{}
	signal(t.wake)
}

func (t *tracker) startOlder(ctx context.Context) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.loadingOlder || t.complete || !t.visible || t.book.Len() == 0 || time.Since(t.olderFailed) < olderPause {
		return
	}
	t.loadingOlder = true
	edge, held := t.book.At(0), t.book.Len()
	count := min(max(t.firstCount(), min(held, maxOlderPages*t.venue.PageSize)), MaxBars-held)
	t.jobs.Go(func() {
		older, err := t.older(ctx, edge, count)
		if ctx.Err() != nil {
			return
		}
		t.mu.Lock()
		defer t.mu.Unlock()
		// The book may have been reloaded meanwhile.
		if first := t.book.At(0); first.Time == edge.Time && !first.Restates(edge) {
			t.book.prepend(older.bars)
			t.complete = older.complete || t.book.Len() >= MaxBars
		}
		if t.loadingOlder, t.olderErr = false, err; err != nil {
			t.olderFailed = time.Now()
		}
		t.publish()
	})
}

// save gives the cache the bars that have closed since last time, and the one after them.
func (t *tracker) save() {
	t.mu.Lock()
	from, to := max(0, t.book.Index(t.saved)), t.book.Closed
	if to < t.book.Len() && t.book.linked(to) {
		to++
	}
	bars, asOf, loaded := t.book.between(min(from, to), to), t.book.AsOf, t.loaded
	if to < t.book.Len() {
		asOf = time.Time{} // The book's age is not that of these bars.
	}
	t.saved = t.book.lastClosed()
	t.mu.Unlock()
	if loaded && bars.Len() > 0 {
		t.venue.cache().PutBars(t.key(), bars, asOf)
	}
}

func (t *tracker) publish() {
	series := market.Series{Instrument: t.instrument, Interval: t.wanted}
	if t.visible {
		series = t.resampler.Apply(t.book.snapshot(), t.complete)
	}
	t.watch.publish(series, t.status())
}
