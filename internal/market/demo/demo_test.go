package demo

import (
	"math"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"wick/internal/market"
	"wick/internal/market/feed"
)

var now = time.Date(2026, time.September, 2, 10, 2, 37, 0, time.UTC).UnixMilli()

func sum(bars []market.Bar) market.Bar {
	whole := bars[0]
	for _, bar := range bars[1:] {
		whole = whole.Join(bar)
	}
	return whole
}

func TestEveryIntervalIsTheSumOfTheShorterOnes(t *testing.T) {
	for _, l := range listings {
		for i, long := range market.Intervals[1:] {
			short := market.Intervals[i]
			if long == market.Month {
				short = market.Day
			}
			from := long.Add(long.Floor(now), -20)
			parts := l.walk.Bars(short, from, now)
			for _, bar := range l.walk.Bars(long, from, now) {
				inside := slices.DeleteFunc(slices.Clone(parts), func(part market.Bar) bool { return long.Floor(part.Time) != bar.Time })
				if sum(inside) != bar || bar.Low <= 0 || bar.Low > min(bar.Open, bar.Close) || bar.High < max(bar.Open, bar.Close) {
					t.Fatalf("%s %s: %v is not the sound sum of its parts, %v", l.name, long, bar, sum(inside))
				}
			}
		}
	}
}

func TestThePastIsFixedAndTheFutureHidden(t *testing.T) {
	walk := listings[0].walk
	then := walk.Bars(market.Hour, now-day, now)
	later := walk.Bars(market.Hour, now-day, now+day)
	forming := len(then) - 1
	if !slices.Equal(then[:forming], later[:forming]) {
		t.Error("closed bars changed")
	}
	seconds := walk.Bars(market.Second, then[forming].Time, now+hour)
	if elapsed := sum(seconds[:157]); then[forming] != elapsed {
		t.Errorf("the forming bar is %v, but its elapsed seconds make %v", then[forming], elapsed)
	}
	if want := (market.Bar{Time: 1788256800000, Open: 520.96, High: 522.15, Low: 519.05, Close: 520.22, Volume: 175560}); then[0] != want {
		t.Errorf("got %#v; saved drawings rely on %v", then[0], want)
	}
}

func TestCandlesLookLikeAMarket(t *testing.T) {
	for _, interval := range []market.Interval{market.Minute, market.Minutes15, market.Hour, market.Day} {
		var bodies, ranges, widest, rising float64
		bars := listings[0].walk.Bars(interval, interval.Add(now, -999), now)
		for _, bar := range bars {
			span := math.Log(bar.High / bar.Low)
			bodies, ranges, widest = bodies+math.Abs(math.Log(bar.Close/bar.Open)), ranges+span, max(widest, span)
			if bar.Close > bar.Open {
				rising++
			}
		}
		if share, spike := bodies/ranges, widest/(ranges/1000); share < 0.35 || share > 0.65 || spike > 8 || rising < 400 || rising > 600 {
			t.Errorf("%s: bodies fill %.2f, the widest is %.1f times the mean, %v rise", interval, share, spike, rising)
		}
	}
	if price := listings[4].walk.ticker(now).Last; price < 0.000003 || price > 0.00002 || market.Number(price).Decimals() > 8 {
		t.Errorf("the sub-cent coin is at %v", price)
	}
}

func TestALiveChartTicksAtBinancesPaceAndMatchesHistory(t *testing.T) {
	for interval, ticks := range map[market.Interval]int{market.Second: 130, market.Minute: 65} {
		synctest.Test(t, func(t *testing.T) {
			time.Sleep(time.Until(time.UnixMilli(now + 500)))
			f := feed.New(time.Now, New(time.Now))
			defer f.Close()
			w := f.Watch("demo:alpha", interval)
			synctest.Wait()
			first, _ := w.Snapshot()
			<-w.Changed()
			signals := 0
			for range 130 {
				time.Sleep(time.Second)
				if synctest.Wait(); len(w.Changed()) > 0 {
					<-w.Changed()
					signals++
				}
			}
			series, status := w.Snapshot()
			want := listings[0].walk.Bars(interval, first.TimeAt(0), time.Now().UnixMilli())
			if signals != ticks || status.State != market.Live || series.Epoch != first.Epoch || series.Closed != len(want)-1 {
				t.Fatalf("%s: %d signals, %+v, %d of %d closed", interval, signals, status, series.Closed, len(want))
			}
			for i, bar := range want[:series.Closed] {
				if series.At(i) != bar {
					t.Fatalf("%s: bar %d is %v, want %v", interval, i, series.At(i), bar)
				}
			}
		})
	}
}

func TestHistoryPagesBackToItsStart(t *testing.T) {
	f := feed.New(func() time.Time { return time.UnixMilli(now) }, New(func() time.Time { return time.UnixMilli(now) }))
	defer f.Close()
	instrument, err := f.Resolve(t.Context(), "demo:BETA")
	if err != nil {
		t.Fatal(err)
	}
	for _, interval := range []market.Interval{market.Hour, market.Week, market.Month} {
		series, err := f.History(t.Context(), instrument, interval, feed.MaxBars)
		want := listings[1].walk.Bars(interval, 0, now)
		if err != nil || series.Len() != len(want) {
			t.Fatalf("%s: %d bars, want %d; %v", interval, series.Len(), len(want), err)
		}
		for i, bar := range want {
			if series.At(i) != bar {
				t.Fatalf("%s: bar %d is %v, want %v", interval, i, series.At(i), bar)
			}
		}
	}
}

func BenchmarkThousandBars(b *testing.B) {
	for _, interval := range []market.Interval{market.Second, market.Hour, market.Day} {
		b.Run(string(interval), func(b *testing.B) {
			for b.Loop() {
				listings[0].walk.Bars(interval, interval.Add(now, -999), now)
			}
		})
	}
}
