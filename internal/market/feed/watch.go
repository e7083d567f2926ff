package feed

import (
	"context"
	"sync"

	"wick/internal/market"
	"wick/internal/transport"
)

// firstBars is how many bars a watch begins with.
const firstBars = 1000

// Watch is a live series. It is safe for concurrent use, and no method blocks.
type Watch struct {
	feed    *Feed
	end     context.CancelFunc
	changed chan struct{}
	older   chan struct{}

	mu     sync.Mutex
	series market.Series
	status market.Status
}

// Watch follows a symbol until it is closed. It looks the symbol up and loads
// about 1,000 bars in the background, and keeps retrying failures that can pass.
// While the state is Loading, the bars are from the cache and may be old.
// An empty interval is a file's own, or else an hour.
func (f *Feed) Watch(symbol market.Symbol, interval market.Interval) *Watch {
	ctx, end := context.WithCancel(f.life)
	w := &Watch{feed: f, end: end, changed: make(chan struct{}, 1), older: make(chan struct{}, 1)}
	w.series = market.Series{Instrument: market.Instrument{Symbol: symbol}, Interval: interval}
	f.spawn(func() { w.run(ctx, symbol, interval) })
	return w
}

// Changed receives when the bars or the status have changed. Signals are merged,
// and a newer AsOf alone sends none. The channel is never closed.
func (w *Watch) Changed() <-chan struct{} { return w.changed }

// Snapshot returns the series and its status, at the same cost for any length.
func (w *Watch) Snapshot() (market.Series, market.Status) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.series, w.status
}

// LoadOlder asks for more history, about as much again as the series holds.
// It does nothing while that is loading, or when there is no more.
func (w *Watch) LoadOlder() {
	if series, status := w.Snapshot(); series.Len() > 0 && !status.LoadingOlder && !status.Complete {
		signal(w.older)
	}
}

// Close stops the watch. Its last snapshot stays readable.
func (w *Watch) Close() { w.end() }

func (w *Watch) run(ctx context.Context, symbol market.Symbol, interval market.Interval) {
	w.preview(symbol, interval)
	for retries := newRetries(); ctx.Err() == nil; {
		again, err := w.follow(ctx, symbol, interval)
		if err != nil && ctx.Err() == nil {
			series, _ := w.Snapshot()
			w.publish(series, market.Status{State: failedState(err), Err: err})
		}
		if !again {
			return
		}
		if err != nil {
			_ = transport.Sleep(ctx, retries.after(err))
		}
	}
}

// preview shows cached bars before the venue is asked anything.
func (w *Watch) preview(symbol market.Symbol, interval market.Interval) {
	v, err := w.feed.venue(symbol.Venue())
	if err != nil {
		return
	}
	if instrument, ok := v.cache().Instrument(symbol); ok {
		if s, err := v.source(instrument, interval); err == nil {
			newTracker(w, s).showCached()
		}
	}
}

// follow serves the watch for as long as it can, and says whether to start again.
func (w *Watch) follow(ctx context.Context, symbol market.Symbol, interval market.Interval) (again bool, err error) {
	instrument, err := w.feed.Resolve(ctx, string(symbol))
	if err != nil {
		return !isLasting(err), err
	}
	v, err := w.feed.venue(instrument.Symbol.Venue())
	if err != nil {
		return false, err
	}
	if v.archive != nil {
		series, err := loadWhole(ctx, v.archive, instrument, interval)
		if err == nil {
			w.publish(series, market.Status{State: market.Static, Complete: true})
		}
		return false, err
	}
	s, err := v.source(instrument, interval)
	if err != nil {
		return false, err
	}
	newTracker(w, s).run(ctx)
	return true, nil
}

func (w *Watch) publish(series market.Series, status market.Status) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !sameBars(&series, &w.series) || !sameStatus(status, w.status) || series.Instrument.Source != w.series.Instrument.Source {
		signal(w.changed)
	}
	w.series, w.status = series, status
}

func sameBars(a, b *market.Series) bool {
	return a.Epoch == b.Epoch && a.Len() == b.Len() && a.Closed == b.Closed && a.Newest.Equal(b.Newest)
}
