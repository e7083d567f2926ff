package feed_test

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"wick/internal/market"
	"wick/internal/market/feed"
	_ "wick/internal/seeded"
)

// announcer is a consumer that prints each bar once it is closed.
type announcer struct{ bars []market.Bar }

func (a *announcer) look(t *rapid.T, series market.Series) {
	for i := 1; i < series.Len(); i++ {
		if series.TimeAt(i) <= series.TimeAt(i-1) {
			t.Fatalf("bar %d is out of order", i)
		}
	}
	if series.Closed < len(a.bars) {
		t.Fatalf("closed bars fell from %d to %d", len(a.bars), series.Closed)
	}
	for i := len(a.bars); i < series.Closed; i++ {
		a.bars = append(a.bars, series.At(i))
	}
}

func TestAnyStreamEndsEqualToTheVenueWithEachCloseAnnouncedOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rapid.SyncTest(t, func(t *rapid.T) {
			v := newFake(market.Instrument{}, 46)
			v.trades = rapid.Bool().Draw(t, "trades")
			interval := rapid.SampledFrom([]market.Interval{market.Minute, market.Minute, "3m"}).Draw(t, "interval")
			f := feed.New(time.Now, v)
			defer f.Close()
			w := watch(f, interval)

			var consumer announcer
			var held []feed.Update
			snapshots := map[*market.Series][]market.Bar{}
			for range rapid.IntRange(10, 80).Draw(t, "steps") {
				pass(rapid.SampledFrom([]time.Duration{0, time.Second, 3 * time.Second, 25 * time.Second, 130 * time.Second}).Draw(t, "pause"))
				for _, u := range v.trade(rapid.Float64Range(50, 150).Draw(t, "price")) {
					switch rapid.SampledFrom([]string{"send", "send", "drop", "duplicate", "delay"}).Draw(t, "fate") {
					case "send":
						v.send(u)
					case "duplicate":
						v.send(u)
						held = append(held, u)
					case "delay":
						held = append(held, u)
					}
				}
				switch rapid.SampledFrom([]string{"", "", "release", "disconnect", "outage", "recover", "slow"}).Draw(t, "event") {
				case "release":
					v.send(rapid.Permutation(held).Draw(t, "order")...)
					held = nil
				case "disconnect":
					v.drop()
				case "outage":
					v.fail(errDown)
				case "recover":
					v.fail(nil)
				case "slow":
					latency := time.Duration(rapid.IntRange(0, 8).Draw(t, "latency")) * time.Second
					v.change(func() { v.latency[market.Minute] = latency })
				}
				series, _ := w.Snapshot()
				consumer.look(t, series)
				snapshots[&series] = rows(series)
			}

			v.fail(nil)
			pass(2 * time.Minute)
			series, _ := w.Snapshot()
			consumer.look(t, series)
			want := v.bars(interval)
			if wantTail(t, series, v); series.Len() != len(want) {
				t.Fatalf("%d bars, want %d", series.Len(), len(want))
			}
			// Every bar must be announced, apart from the forming one and, when resampling, the one that waits for it.
			waiting := map[bool]int{true: 1, false: 2}[interval == market.Minute]
			if n := len(consumer.bars); n < len(want)-waiting || !slices.Equal(consumer.bars, want[:n]) {
				t.Fatalf("announced %v, want %v", consumer.bars, want)
			}
			for snapshot, bars := range snapshots {
				if !slices.Equal(rows(*snapshot), bars) {
					t.Fatalf("a snapshot changed after it was taken")
				}
				if settled := len(bars) - 1; snapshot.Epoch == series.Epoch && !slices.Equal(bars[:settled], rows(series)[:settled]) {
					t.Fatalf("settled bars changed within an epoch")
				}
			}
		})
	})
}
