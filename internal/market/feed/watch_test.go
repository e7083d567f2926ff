package feed_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"wick/internal/market"
	"wick/internal/market/demo"
	"wick/internal/market/feed"
	"wick/internal/transport"
)

const wednesday = "2026-09-02 10:02:30"

func usStock() market.Instrument {
	return market.Instrument{Zone: market.NewYork(), Hours: market.Hours{Calendar: market.USStocks}}
}

func TestAHealthyStreamNeedsNoMoreHistory(t *testing.T) {
	at(t, wednesday, func(t *testing.T) {
		v := newFake(market.Instrument{}, 3000)
		w := watch(newFeed(t, v), market.Minute)
		first, _ := wantState(t, w, market.Live)
		kept := rows(first)
		v.asked()
		for i := range 150 {
			v.send(v.trade(float64(200 + i))...)
			pass(2 * time.Second)
		}
		series, _ := wantState(t, w, market.Live)
		wantTail(t, series, v)
		if first.Len() != 1000 || series.Len() != 1005 || series.Closed != 1004 || series.Epoch != first.Epoch {
			t.Errorf("%d bars became %d, %d closed, epoch %d to %d", first.Len(), series.Len(), series.Closed, first.Epoch, series.Epoch)
		}
		if asked := v.asked(); len(asked) > 0 {
			t.Errorf("history was asked for %d times", len(asked))
		}
		if !slices.Equal(kept, rows(first)) {
			t.Error("an old snapshot changed")
		}
	})
}

func TestOnlyRealChangesSignal(t *testing.T) {
	at(t, "2026-09-02 10:02:00", func(t *testing.T) {
		v := newFake(market.Instrument{}, 100)
		w := watch(newFeed(t, v), market.Minute)
		signalled(w.Changed())
		updates := v.trade(150)
		if v.send(updates...); !signalled(w.Changed()) {
			t.Error("a new price gave no signal")
		}
		v.send(updates...)
		if pass(20 * time.Second); signalled(w.Changed()) {
			t.Error("a repeat, or polls that found nothing new, gave a signal")
		}
	})
}

func TestADroppedStreamSubscribesAgain(t *testing.T) {
	at(t, wednesday, func(t *testing.T) {
		v := newFake(market.Instrument{}, 100)
		w := watch(newFeed(t, v), market.Minute)
		v.drop()
		pass(2 * time.Second)
		if want := []feed.Topic{{Symbol: coin, Interval: market.Minute}}; !slices.Equal(v.topics(), want) {
			t.Fatalf("subscribed to %v", v.topics())
		}
		v.send(v.trade(150)...)
		if series, status := wantState(t, w, market.Live); series.Newest.Close != 150 || status.Warning != nil {
			t.Errorf("close %v, warning %v", series.Newest.Close, status.Warning)
		}
	})
}

func TestASilentStreamIsPolledBehindAndRenewed(t *testing.T) {
	at(t, wednesday, func(t *testing.T) {
		v := newFake(market.Instrument{}, 100)
		w := watch(newFeed(t, v), market.Minute)
		for i := range 8 {
			v.trade(float64(150 + i))
			pass(6 * time.Second)
			series, _ := wantState(t, w, market.Live)
			wantTail(t, series, v)
		}
		if v.connections() != 2 {
			t.Errorf("%d connections, want the silent one replaced once", v.connections())
		}
	})
}

func TestFreshnessFollowsDataAndNotTheConnection(t *testing.T) {
	at(t, wednesday, func(t *testing.T) {
		v := newFake(market.Instrument{}, 100)
		w := watch(newFeed(t, v), market.Minute)
		pass(10 * time.Minute)
		series, status := wantState(t, w, market.Stale)
		if age := time.Since(series.AsOf); age < 8*time.Minute || !strings.Contains(status.Err.Error(), "Fake") || len(v.open()) != 1 {
			t.Errorf("age %v, error %q, %d open streams", age, status.Err, len(v.open()))
		}
		if v.connections() > 6 {
			t.Errorf("a quiet symbol caused %d connections", v.connections())
		}
		v.send(v.trade(150)...)
		wantState(t, w, market.Live)
	})
}

func TestAShutMarketIsClosedAndNotStale(t *testing.T) {
	at(t, "2026-09-04 19:59:30", func(t *testing.T) { // The Friday before Labor Day.
		v := newFake(usStock(), 600)
		v.trades = true
		w := watch(newFeed(t, v), market.Minute)
		wantState(t, w, market.Live)
		pass(5 * time.Minute)
		if series, _ := wantState(t, w, market.Closed); series.Closed != series.Len() {
			t.Errorf("%d of %d bars are closed after the bell", series.Closed, series.Len())
		}
		v.asked()
		pass(time.Until(moment("2026-09-08 13:29:00")))
		wantState(t, w, market.Closed)
		if asked := len(v.asked()); asked > 600 || v.connections() != 1 {
			t.Errorf("the long weekend took %d requests and %d connections", asked, v.connections())
		}
		pass(61 * time.Second)
		v.send(v.trade(104)...)
		series, _ := wantState(t, w, market.Live)
		wantTail(t, series, v)
	})
}

func TestAnOutageIsBackfilledFromTheHalfBuiltBar(t *testing.T) {
	at(t, wednesday, func(t *testing.T) {
		v := newFake(market.Instrument{}, 100)
		w := watch(newFeed(t, v), market.Minute)
		before, _ := w.Snapshot()
		v.fail(errDown)
		v.drop()
		for i := range 28 { // Until 10:07:10.
			v.trade(float64(150 + i))
			pass(10 * time.Second)
		}
		if series, status := wantState(t, w, market.Offline); !errors.Is(status.Err, errDown) || !slices.Equal(rows(series), rows(before)) {
			t.Fatalf("the last good chart did not stay, or the error is %v", status.Err)
		}
		v.fail(nil)
		pass(45 * time.Second)
		series, _ := wantState(t, w, market.Live)
		wantTail(t, series, v)
		if halfBuilt := series.At(before.Len() - 1); halfBuilt.Close != 152 || series.Len() != 105 || series.Closed != 104 {
			t.Errorf("10:02 is %v; %d of %d closed", halfBuilt, series.Closed, series.Len())
		}
	})
}

func TestAGapIsStaleWhileItsBarsAreOnTheirWay(t *testing.T) {
	at(t, wednesday, func(t *testing.T) {
		v := newFake(market.Instrument{}, 100)
		w := watch(newFeed(t, v), market.Minute)
		v.change(func() { v.latency[market.Minute] = 5 * time.Minute })
		for i := range 28 {
			v.trade(float64(150 + i))
			pass(10 * time.Second)
		}
		v.send(v.trade(180)...)
		pass(2 * time.Second)
		if _, status := wantState(t, w, market.Stale); !strings.Contains(status.Err.Error(), "may be missing") {
			t.Errorf("the reason is %v", status.Err)
		}
		v.change(func() { v.latency[market.Minute] = 0 })
		pass(time.Minute)
		v.send(v.trade(181)...)
		pass(2 * time.Second)
		series, _ := wantState(t, w, market.Live)
		wantTail(t, series, v)
	})
}

func TestAnOldBarFromTheStreamIsIgnored(t *testing.T) {
	at(t, "2026-09-02 10:05:10", func(t *testing.T) {
		v := newFake(market.Instrument{}, 100)
		w := watch(newFeed(t, v), market.Minute)
		old := market.Bar{Time: moment("2026-09-02 10:00:00").UnixMilli(), Open: 1, High: 1, Low: 1, Close: 1}
		future := market.Bar{Time: moment("2031-01-01 00:00:00").UnixMilli(), Open: 1, High: 1, Low: 1, Close: 1}
		v.send(feed.Update{Symbol: coin, Interval: market.Minute, Bar: old, Final: true}, feed.Update{Symbol: coin, Interval: market.Minute, Bar: future})
		v.send(v.trade(150)...)
		series, _ := w.Snapshot()
		if wantTail(t, series, v); series.Len() != 100 || series.Closed != 99 {
			t.Errorf("%d of %d closed", series.Closed, series.Len())
		}
	})
}

func TestAVenuesGlitchesMoveNoPrice(t *testing.T) {
	at(t, "2026-09-02 10:05:10", func(t *testing.T) {
		v := newFake(market.Instrument{}, 100)
		w := watch(newFeed(t, v), market.Minute)
		v.send(v.trade(150)...)
		now, start := time.Now().UnixMilli(), moment("2026-09-02 10:05:00").UnixMilli()
		for _, glitch := range []feed.Update{
			{Kind: feed.KindTrade, At: now},
			{Kind: feed.KindTrade, At: now * 1000, Price: 7},
			{At: now, Bar: market.Bar{Time: start, Open: 150, High: 150, Close: 150}},
			{At: now, Bar: market.Bar{Time: start, Open: 150, High: 140, Low: 160, Close: 150}},
		} {
			glitch.Symbol, glitch.Interval = coin, market.Minute
			v.send(glitch)
			series, _ := w.Snapshot()
			wantTail(t, series, v)
		}
	})
}

func TestABackfillCompletesAResampledBar(t *testing.T) {
	at(t, "2026-09-02 10:00:30", func(t *testing.T) {
		v := newFake(market.Instrument{}, 100)
		w := watch(newFeed(t, v), "3m")
		v.fail(errDown)
		pass(time.Minute)
		v.send(v.trade(150)[0]) // 10:00 closes, and the news of 10:01 is lost.
		pass(2 * time.Minute)
		v.send(v.trade(160)[1])
		v.fail(nil)
		pass(time.Minute)
		series, _ := w.Snapshot()
		wantTail(t, series, v)
	})
}

func TestASlowReplyDoesNotUndoTheStream(t *testing.T) {
	at(t, wednesday, func(t *testing.T) {
		v := newFake(market.Instrument{}, 100)
		v.latency[market.Minute] = 3 * time.Second
		w := watch(newFeed(t, v), market.Minute)
		pass(time.Second)
		v.send(v.trade(150)...)
		if series, _ := wantState(t, w, market.Loading); series.Len() != 0 {
			t.Errorf("%d bars showed before history", series.Len())
		}
		pass(2 * time.Second)
		series, _ := wantState(t, w, market.Live)
		wantTail(t, series, v)
	})
}

func TestAReplyForTheOldIntervalIsDiscarded(t *testing.T) {
	at(t, wednesday, func(t *testing.T) {
		v := newFake(market.Instrument{}, 100)
		v.latency[market.Minute] = 3 * time.Second
		f := newFeed(t, v)
		old := watch(f, market.Minute)
		old.Close()
		w := watch(f, market.Minutes5)
		pass(4 * time.Second)
		v.send(feed.Update{Symbol: coin, Interval: market.Minute, Bar: market.Bar{Time: market.Minute.Floor(time.Now().UnixMilli())}})
		series, _ := wantState(t, w, market.Live)
		wantTail(t, series, v)
		if stale, _ := old.Snapshot(); stale.Len() != 0 || series.Interval != market.Minutes5 || v.connections() != 1 || len(v.topics()) != 1 {
			t.Errorf("the closed watch has %d bars; %d connections with %v", stale.Len(), v.connections(), v.topics())
		}
		w.Close()
		if pass(time.Minute); len(v.open()) != 0 {
			t.Error("an unused stream stayed open")
		}
	})
}

func TestAWrongLocalClockClosesNothing(t *testing.T) {
	for _, skew := range []time.Duration{-3 * time.Hour, 9 * time.Hour} {
		at(t, "2026-09-02 18:02:10", func(t *testing.T) {
			v := newFake(usStock(), 200)
			f := feed.New(func() time.Time { return time.Now().Add(skew) }, v)
			defer f.Close()
			w := watch(f, market.Minute)
			for i := range 30 {
				v.send(v.trade(float64(150 + i))...)
				pass(10 * time.Second)
				series, _ := w.Snapshot()
				if wantTail(t, series, v); series.Closed != series.Len()-1 {
					t.Fatalf("with the clock %v out, %d of %d bars are closed", skew, series.Closed, series.Len())
				}
			}
		})
	}
}

func TestASplitReloadsAnOpenChart(t *testing.T) {
	at(t, wednesday, func(t *testing.T) {
		v := newFake(market.Instrument{}, 3000)
		w := watch(newFeed(t, v), market.Minute)
		v.split()
		pass(6 * time.Second)
		series, _ := wantState(t, w, market.Live)
		if wantTail(t, series, v); series.Len() != 1000 {
			t.Errorf("%d bars", series.Len())
		}
	})
}

func TestAnUnreachableVenueStillSuggestsForASlip(t *testing.T) {
	v := newFake(market.Instrument{}, 1)
	v.fail(errDown)
	f := newFeed(t, v, demo.New(time.Now))
	if _, err := f.Resolve(t.Context(), "alpah"); !errors.Is(err, errDown) || !strings.Contains(err.Error(), "did you mean demo:ALPHA") {
		t.Errorf("got %v", err)
	}
}

func TestRetryAfterIsRespected(t *testing.T) {
	at(t, wednesday, func(t *testing.T) {
		v := newFake(market.Instrument{}, 100)
		w := watch(newFeed(t, v), market.Minute)
		v.fail(&transport.StatusError{Service: "Fake", Status: 429, RetryAfter: 2 * time.Minute})
		pass(6 * time.Second)
		v.asked()
		v.fail(nil)
		pass(110 * time.Second)
		if wantState(t, w, market.Stale); len(v.asked()) != 0 {
			t.Error("the venue was asked during its pause")
		}
		pass(10 * time.Second)
		v.send(v.trade(150)...)
		wantState(t, w, market.Live)
	})
}

func TestOnlyFailuresThatCanPassAreRetried(t *testing.T) {
	at(t, wednesday, func(t *testing.T) {
		v := newFake(market.Instrument{}, 100)
		v.fail(errDown)
		f := newFeed(t, v)
		w, unknown, seconds := watch(f, market.Minute), f.Watch("fake:NOPE", market.Minute), watch(f, market.Second)
		wantState(t, w, market.Offline)
		v.fail(nil)
		pass(2 * time.Second)
		wantState(t, w, market.Live)
		if _, status := wantState(t, unknown, market.Offline); !errors.Is(status.Err, feed.ErrUnknownSymbol) {
			t.Error(status.Err)
		}
		if _, status := wantState(t, seconds, market.Offline); !strings.Contains(status.Err.Error(), "no 1s bars; use one of 1m 5m 15m") {
			t.Error(status.Err)
		}
	})
}

func TestOlderPagesGrowUntilHistoryEnds(t *testing.T) {
	at(t, wednesday, func(t *testing.T) {
		v := newFake(market.Instrument{}, 9000)
		w := watch(newFeed(t, v), market.Minute)
		v.change(func() { v.latency[market.Minute] = 10 * time.Millisecond })
		var lengths []int
		for range 5 {
			w.LoadOlder()
			pass(time.Millisecond)
			w.LoadOlder()
			pass(time.Second)
			series, _ := w.Snapshot()
			lengths = append(lengths, series.Len())
		}
		series, status := w.Snapshot()
		wantTail(t, series, v)
		if !slices.Equal(lengths, []int{2000, 4000, 8000, 9000, 9000}) || !status.Complete || status.LoadingOlder || series.Closed != 8999 {
			t.Errorf("lengths %v, status %+v, %d closed", lengths, status, series.Closed)
		}
	})
}

func TestFailedOlderHistoryIsAWarningAndIsNotHammered(t *testing.T) {
	at(t, wednesday, func(t *testing.T) {
		v := newFake(market.Instrument{}, 3000)
		w := watch(newFeed(t, v), market.Minute)
		v.asked()
		v.fail(errDown)
		for range 20 {
			w.LoadOlder()
			pass(10 * time.Millisecond)
		}
		if _, status := wantState(t, w, market.Live); !errors.Is(status.Warning, errDown) || len(v.asked()) != 1 {
			t.Errorf("status %+v", status)
		}
	})
}
