package research

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"wick/internal/crash"
	"wick/internal/transport"
)

const (
	fetchTimeout = 2 * time.Minute
	// The pauses before a source that failed is tried again.
	retryDown       = time.Minute
	retryWithoutKey = 10 * time.Minute
	retryRefusedKey = time.Hour
)

// job is one source's share of one kind of data on one topic.
type job struct {
	source string
	kind   Kind
	topic  string
}

// progress is how a job stands.
type progress struct {
	// fetched is when its source last answered, or zero.
	fetched       time.Time
	notApplicable bool
	failure
	// done is open while a fetch runs, and otherwise nil.
	done chan struct{}
}

type failure struct {
	err     error
	retryAt time.Time
}

func (l *Library) recallFetches(ctx context.Context, data *database) error {
	return data.each(ctx, func(rows *sql.Rows) error {
		var j job
		var fetched int64
		var applicable bool
		err := rows.Scan(&j.source, &j.kind, &j.topic, &fetched, &applicable)
		l.mu.Lock()
		defer l.mu.Unlock()
		l.progress[j] = progress{fetched: time.UnixMilli(fetched), notApplicable: !applicable}
		return err
	}, "SELECT source, kind, topic, fetched, applicable FROM research_fetches")
}

// Retry forgets every failure, as after a key was entered, so that the sources are asked again.
func (l *Library) Retry() {
	l.mu.Lock()
	clear(l.outages)
	for j, p := range l.progress {
		p.failure = failure{}
		l.progress[j] = p
	}
	l.mu.Unlock()
	l.changed()
}

func (l *Library) sourcesOf(kind Kind, subject Subject) (sources []Source) {
	for _, source := range l.config.Sources {
		if subject.has(kind) && source.Covers(kind, subject) {
			sources = append(sources, source)
		}
	}
	return sources
}

// refresh starts a fetch at every source whose answer is older than maxAge, and
// returns a channel for each fetch under way, which closes when it ends.
func (l *Library) refresh(data *database, kind Kind, subject Subject, maxAge time.Duration) (pending []chan struct{}) {
	now := l.config.Now()
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, source := range l.sourcesOf(kind, subject) {
		j := job{source.Name(), kind, subject.topic()}
		p := l.progress[j]
		// An answer from the future means that the clock was wrong, so it counts as old.
		fresh := now.Sub(p.fetched).Abs() < maxAge
		switch outage := l.outages[j.source]; {
		case p.done != nil || fresh || now.Before(p.retryAt):
		case now.Before(outage.retryAt):
			p.failure = outage
		case l.spawn(func() { l.run(source, j, Request{kind, subject, now, data}) }):
			p.done = make(chan struct{})
		}
		if l.progress[j] = p; p.done != nil {
			pending = append(pending, p.done)
		}
	}
	return pending
}

// await waits for fetches to end, or for ctx to.
func await(ctx context.Context, pending []chan struct{}) {
	for _, done := range pending {
		select {
		case <-done:
		case <-ctx.Done():
		}
	}
}

// run fetches and stores one job, and records how that went.
func (l *Library) run(source Source, j job, request Request) {
	ctx, cancel := context.WithTimeout(l.life, fetchTimeout)
	defer cancel()
	batch, err := guarded(ctx, source, request)
	now, notApplicable, stored := l.config.Now(), errors.Is(err, ErrNotApplicable), false
	if err == nil || notApplicable {
		err = request.memos.write(ctx, func(ctx context.Context, tx *sql.Tx) (err error) {
			if stored, err = batch.save(ctx, tx, j, now); err == nil {
				_, err = tx.ExecContext(ctx, "INSERT OR REPLACE INTO research_fetches VALUES (?, ?, ?, ?, ?)",
					j.source, j.kind, j.topic, now.UnixMilli(), !notApplicable)
			}
			return err
		})
	} else if ctx.Err() != nil {
		err = fmt.Errorf("%s did not finish within %v; try again later", j.source, fetchTimeout)
	}

	l.mu.Lock()
	before := l.progress[j]
	after := progress{fetched: now, notApplicable: notApplicable}
	if err != nil {
		pause, wholeSource := retryAfter(err)
		after = progress{before.fetched, before.notApplicable, failure{err, now.Add(pause)}, nil}
		if wholeSource {
			l.outages[j.source] = after.failure
		}
	}
	l.progress[j] = after
	l.mu.Unlock()
	if stored || before.state() != after.state() {
		l.changed()
	}
	close(before.done)
}

// guarded keeps a fault in one source from ending the program.
func guarded(ctx context.Context, source Source, request Request) (_ Batch, err error) {
	defer crash.Recover("reading "+source.Name(), &err)
	return source.Fetch(ctx, request)
}

// retryAfter says how long to pause after a failure, and whether the source's other jobs should too.
func retryAfter(err error) (pause time.Duration, wholeSource bool) {
	if key, ok := errors.AsType[*KeyError](err); ok && key.Refused {
		return retryRefusedKey, false
	} else if ok {
		return retryWithoutKey, true
	}
	if refusal, ok := errors.AsType[*transport.StatusError](err); ok {
		return max(retryDown, refusal.RetryAfter), false
	}
	_, unreachable := errors.AsType[*transport.UnreachableError](err)
	return retryDown, unreachable
}

// save stores a batch, and reports whether any of it was new.
func (b Batch) save(ctx context.Context, tx *sql.Tx, j job, now time.Time) (bool, error) {
	switch j.kind {
	case News:
		return saveStories(ctx, tx, j, now, b.Stories)
	case Earnings:
		return saveRecords(ctx, tx, j, now, b.Reports)
	case Insiders:
		return saveRecords(ctx, tx, j, now, b.Trades)
	case Splits:
		return saveRecords(ctx, tx, j, now, b.Splits)
	}
	return saveRecords(ctx, tx, j, now, b.Events)
}
