package feed_test

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"wick/internal/market"
	"wick/internal/market/cache"
	"wick/internal/market/feed"
	"wick/internal/transport"
)

// launch is one run of the program, with its cache in dir.
func launch(dir string, v *fake) (f *feed.Feed, quit func()) {
	store := cache.New(filepath.Join(dir, "cache.db"), 0)
	f = feed.New(time.Now, v)
	f.UseCache(store)
	return f, func() {
		f.Close()
		_ = store.Close()
	}
}

func history(t testing.TB, f *feed.Feed, interval market.Interval, count int) market.Series {
	t.Helper()
	instrument, err := f.Resolve(t.Context(), string(coin))
	if err != nil {
		t.Fatal(err)
	}
	series, err := f.History(t.Context(), instrument, interval, count)
	if err != nil {
		t.Fatal(err)
	}
	return series
}

func launchHistory(t testing.TB, dir string, v *fake, count int) market.Series {
	t.Helper()
	f, quit := launch(dir, v)
	defer quit()
	return history(t, f, market.Minute, count)
}

func tradeFor(v *fake, minutes int) {
	for range minutes {
		time.Sleep(time.Minute)
		v.trade(103)
	}
}

func TestHistoryPagesAndResamples(t *testing.T) {
	at(t, wednesday, func(t *testing.T) {
		v := newFake(market.Instrument{}, 3003)
		f := newFeed(t, v)
		for _, c := range []struct {
			interval    market.Interval
			count, want int
		}{{"1m", 1, 1}, {"1m", 1234, 1234}, {"1m", feed.MaxBars, 3003}, {"15m", 150, 150}, {"1h", 500, 51}, {"7m", 20, 20}} {
			series := history(t, f, c.interval, c.count)
			if wantTail(t, series, v); series.Len() != c.want || series.Closed != c.want-1 || !series.AsOf.Equal(time.Now()) {
				t.Errorf("%+v: %d bars, %d closed, as of %v", c, series.Len(), series.Closed, series.AsOf)
			}
		}
		for _, count := range []int{0, -1, feed.MaxBars + 1} {
			if _, err := f.History(t.Context(), market.Instrument{Symbol: coin}, market.Minute, count); err == nil {
				t.Errorf("%d bars were accepted", count)
			}
		}
	})
}

func TestOnlyMissingBarsAreFetched(t *testing.T) {
	at(t, wednesday, func(t *testing.T) {
		dir, v := t.TempDir(), newFake(market.Instrument{}, 9000)
		launchHistory(t, dir, v, 5000)
		v.trade(150) // The cached forming bar is now out of date.
		tradeFor(v, 10)
		v.asked()
		series := launchHistory(t, dir, v, 5000)
		if asked := v.asked(); len(asked) != 1 || asked[0].Limit > 15 || series.Len() != 5000 {
			t.Errorf("%d bars took %+v", series.Len(), asked)
		}
		wantTail(t, series, v)
	})
}

func TestSeparateRunsAreBridgedAndNeverSpliced(t *testing.T) {
	at(t, wednesday, func(t *testing.T) {
		dir, v := t.TempDir(), newFake(market.Instrument{}, 3000)
		launchHistory(t, dir, v, 3000)
		tradeFor(v, 700)
		launchHistory(t, dir, v, 100)

		v.fail(errDown)
		if series := launchHistory(t, dir, v, 3000); series.Len() != 100 {
			t.Errorf("offline gave %d bars, across a hole", series.Len())
		}
		v.fail(nil)
		v.asked()
		series := launchHistory(t, dir, v, 3700)
		if wantTail(t, series, v); series.Len() != 3700 || len(v.asked()) != 3 {
			t.Errorf("%d bars, or cached ones were fetched again", series.Len())
		}
	})
}

func TestCachedBarsAreAdjustedAfterASplit(t *testing.T) {
	for _, away := range []int{1, 700} {
		at(t, "2020-08-28 10:00:00", func(t *testing.T) {
			dir, v := t.TempDir(), newFake(market.Instrument{}, 3000)
			launchHistory(t, dir, v, 3000)
			tradeFor(v, away)
			v.split()
			launchHistory(t, dir, v, 100)
			wantTail(t, launchHistory(t, dir, v, 3000), v)
			v.fail(errDown)
			wantTail(t, launchHistory(t, dir, v, 3000), v)
		})
	}
}

func TestAChartSeenBeforeDrawsAtOnceAndOffline(t *testing.T) {
	at(t, wednesday, func(t *testing.T) {
		dir, v := t.TempDir(), newFake(market.Instrument{Digits: 3}, 3000)
		f, quit := launch(dir, v)
		w := watch(f, market.Minute)
		w.LoadOlder()
		for i := range 20 {
			pass(4 * time.Second)
			v.send(v.trade(float64(150 + i))...)
		}
		seenAt := time.Now()
		quit()

		pass(time.Hour)
		v.fail(errDown)
		f, quit = launch(dir, v)
		w = watch(f, market.Minute)
		w.LoadOlder()
		pass(time.Second)
		series, _ := wantState(t, w, market.Offline)
		if wantTail(t, series, v); series.Len() != 2000 || series.Closed != 1999 || !series.AsOf.Equal(seenAt) || series.Instrument.Digits != 3 {
			t.Errorf("%d bars, %d closed, as of %v, %+v", series.Len(), series.Closed, series.AsOf, series.Instrument)
		}
		if offline := history(t, f, market.Minute, 50); !offline.AsOf.Equal(seenAt) || offline.Len() != 50 {
			t.Errorf("history has %d bars as of %v, want as of %v", offline.Len(), offline.AsOf, seenAt)
		}
		quit()

		v.fail(nil)
		v.trade(99)
		v.change(func() { v.latency[market.Minute] = time.Second })
		f, quit = launch(dir, v)
		defer quit()
		w = watch(f, market.Minute)
		if series, _ := wantState(t, w, market.Loading); series.Len() != 1000 {
			t.Errorf("%d bars while the venue is slow", series.Len())
		}
		pass(2 * time.Second)
		series, _ = wantState(t, w, market.Live)
		wantTail(t, series, v)
	})
}

func TestARefusalIsNotHiddenByTheCache(t *testing.T) {
	at(t, wednesday, func(t *testing.T) {
		v := newFake(market.Instrument{}, 100)
		f, quit := launch(t.TempDir(), v)
		defer quit()
		instrument := history(t, f, market.Minute, 50).Instrument
		v.fail(&transport.StatusError{Service: "Fake", Status: 451})
		if _, err := f.History(t.Context(), instrument, market.Minute, 50); err == nil {
			t.Error("old bars stood in for a refusal")
		}
	})
}

// BenchmarkReopenMillion is a fresh launch that asks for a million bars, all but the newest few of them cached.
func BenchmarkReopenMillion(b *testing.B) {
	const million = 1_000_000
	dir, v := b.TempDir(), newFake(market.Instrument{}, million)
	store := cache.New(filepath.Join(dir, "cache.db"), 0)
	store.PutBars(string(coin)+" 1m", market.BarsOf(v.minutes...), time.Now())
	if err := store.Close(); err != nil {
		b.Fatal(err)
	}
	v.minutes = slices.Clone(v.minutes[million-100:])
	for b.Loop() {
		if series := launchHistory(b, dir, v, million); series.Len() != million {
			b.Fatalf("%d bars", series.Len())
		}
	}
}
