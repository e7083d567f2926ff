package feed_test

import (
	"sync/atomic"
	"testing"
	"time"

	"wick/internal/market"
	"wick/internal/market/feed"
)

func TestAClockThatJumpsClosesNoBarAndHidesNoSilence(t *testing.T) {
	for _, jump := range []time.Duration{3 * time.Hour, -3 * time.Hour, 400 * 24 * time.Hour, -400 * 24 * time.Hour} {
		at(t, wednesday, func(t *testing.T) {
			var skew atomic.Int64
			v := newFake(market.Instrument{}, 200)
			f := feed.New(func() time.Time { return time.Now().Add(time.Duration(skew.Load())) }, v)
			defer f.Close()
			w, price := watch(f, market.Minute), 150.0
			follows := func() {
				t.Helper()
				for range 12 {
					price++
					v.send(v.trade(price)...)
					pass(10 * time.Second)
				}
				series, status := w.Snapshot()
				if wantTail(t, series, v); series.Closed != series.Len()-1 || status.State != market.Live {
					t.Fatalf("after a jump of %v: %d of %d bars are closed, and the status is %+v", jump, series.Closed, series.Len(), status)
				}
			}
			for _, by := range []time.Duration{jump, -jump} {
				follows()
				skew.Add(int64(by))
				follows()
			}
			skew.Add(int64(jump))
			pass(5 * time.Minute)
			wantState(t, w, market.Stale)
			follows()
		})
	}
}
