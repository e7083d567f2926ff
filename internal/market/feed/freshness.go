package feed

import (
	"fmt"
	"time"

	"wick/internal/market"
)

const (
	// staleAfter is the age at which data stops counting as live, on top of a venue's time between polls.
	staleAfter = 20 * time.Second
	// gapPatience is how long history may take to explain a gap, as a quiet symbol often has, before the series is stale.
	gapPatience = time.Second
	// correctPeriod is how often a bar built from trades is checked against history.
	correctPeriod = time.Minute
	// shutPeriod is how often a shut market is polled, in case its calendar is wrong.
	shutPeriod = 10 * time.Minute
)

// freshness is what a tracker needs to decide when to fetch and what state to show.
type freshness struct {
	// loaded is set once the venue has given history, and missed when the stream may have dropped news.
	loaded, fetching, missed bool
	askedAt, heardAt         time.Time
	// failure is that of the last fetch, and no other starts before retryAt.
	failure error
	retryAt time.Time
	retries retries
	// doubted is set when a fetch has ended without filling a gap.
	doubted bool
}

func (t *tracker) fetchDue() bool {
	if t.fetching || time.Now().Before(t.retryAt) {
		return false
	}
	waited := time.Since(t.askedAt)
	switch {
	case !t.loaded || t.failure != nil || t.missed || t.book.needsHistory():
		return true
	case !t.venue.feed.trading(t.instrument):
		return waited >= shutPeriod || waited >= settleTime/2 && t.book.Closed < t.book.Len()
	case time.Since(t.heardAt) >= t.venue.Poll:
		return waited >= t.venue.Poll
	}
	return t.book.built && waited >= correctPeriod
}

func (t *tracker) fetched(err error) {
	t.fetching, t.failure, t.doubted = false, err, t.book.hasGap()
	if err != nil {
		t.retryAt = time.Now().Add(t.retries.after(err))
		return
	}
	t.retries.Reset()
	t.retryAt, t.loaded = t.askedAt.Add(t.venue.Pace), true
}

func (t *tracker) status() market.Status {
	status := market.Status{State: market.Live, LoadingOlder: t.loadingOlder, Complete: t.complete, Warning: t.olderErr}
	limit := staleAfter + t.venue.Poll
	streaming := t.loaded && time.Since(t.heardAt) < limit && !t.book.hasGap()
	switch {
	case t.failure != nil && !streaming:
		status.State, status.Err = failedState(t.failure), t.failure
	case !t.loaded:
		status.State = market.Loading
	case !t.venue.feed.trading(t.instrument):
		status.State = market.Closed
	case t.book.hasGap() && (t.doubted || t.fetching && time.Since(t.askedAt) >= gapPatience):
		status.State = market.Stale
		status.Err = fmt.Errorf("some bars from %s may be missing; Wick is asking for them", t.venue.Title)
	case t.venue.feed.now().Sub(t.book.AsOf) > limit:
		status.State, status.Err = market.Stale, t.venue.overdue(t.instrument)
	case t.failure != nil:
		status.Warning = t.failure
	}
	if status.Warning == nil && status.State != market.Offline {
		status.Warning = t.venue.hub.down()
	}
	return status
}

func (v *venue) overdue(instrument market.Instrument) error {
	return fmt.Errorf("%s has sent nothing new for %s; Wick keeps asking", v.Title, instrument.Symbol.Name())
}
