package alerts

import (
	"context"
	"time"

	"wick/internal/market"
	"wick/internal/market/feed"
)

// recheck is how often a series that has not moved is looked at, which tells a quiet market from a sleep.
const recheck = 30 * time.Second

// Follow runs a watcher on live data until ctx ends. OnHit is called on this goroutine, so it may save the
// watcher's Cursor; hits that come while it runs are merged into the next one. OnTrouble is told when
// the reason why nothing can be judged changes, and gets nil once there is none.
func Follow(ctx context.Context, source *feed.Feed, w *Watcher, now func() time.Time, onHit func(Hit), onTrouble func(error)) {
	var known string
	follow(ctx, source, w.Trigger.topic(), nil, func(v *view) {
		hit, err := v.show(w, now())
		if hit != nil {
			onHit(*hit)
		}
		if text := textOf(err); text != known {
			known = text
			onTrouble(err)
		}
	})
}

func (t Trigger) topic() feed.Topic { return feed.Topic{Symbol: t.Symbol, Interval: t.Interval} }

func textOf(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

// view is a live series at one moment.
type view struct {
	series     market.Series
	status     market.Status
	wantsOlder bool
}

// show has a watcher judge the series, if that can be trusted and reaches back far enough.
func (v *view) show(w *Watcher, now time.Time) (*Hit, error) {
	switch {
	case v.status.State == market.Loading || v.status.Err != nil:
		return nil, v.status.Err
	case !v.status.Complete && w.NeedsOlder(&v.series, now):
		// If older bars cannot be had, it is better to judge the newer ones than to fall silent.
		if v.wantsOlder = true; v.status.Warning == nil || v.status.LoadingOlder {
			return nil, nil
		}
	}
	return w.Check(&v.series, now)
}

// follow calls look whenever a series changes or wake receives.
func follow(ctx context.Context, source *feed.Feed, topic feed.Topic, wake <-chan struct{}, look func(*view)) {
	watch, ticker := source.Watch(topic.Symbol, topic.Interval), time.NewTicker(recheck)
	defer watch.Close()
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-watch.Changed():
		case <-ticker.C:
		case <-wake:
		}
		var v view
		v.series, v.status = watch.Snapshot()
		if look(&v); v.wantsOlder {
			watch.LoadOlder()
		}
	}
}
