package finding

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"wick/internal/analysis/analysistest"
	"wick/internal/market"
	_ "wick/internal/seeded"
)

type finder func(*market.Series) []Finding

var (
	permanent = []finder{Swings, Candlesticks, Patterns, Signals}
	growing   = []finder{Levels, TrendLines}
)

func everything(series *market.Series) []Finding {
	var all []Finding
	for _, find := range slices.Concat(permanent, growing) {
		all = append(all, find(series)...)
	}
	return all
}

func diff(want, got any) string {
	// Printing is far quicker than cmp, and NaN prints the same each time.
	if fmt.Sprint(want) == fmt.Sprint(got) {
		return ""
	}
	return cmp.Diff(want, got, cmpopts.EquateNaNs(), cmpopts.EquateApprox(1e-12, 0))
}

// drawBars returns a walk that may be negative, and may be rounded so coarsely that ties and flat stretches are common.
func drawBars(t *rapid.T) market.Bars {
	offset := rapid.SampledFrom([]float64{0, -100, -200}).Draw(t, "offset")
	tick := rapid.SampledFrom([]float64{1e-6, 0.05, 1}).Draw(t, "tick")
	bars := analysistest.Walk(rapid.Uint64().Draw(t, "seed"), 100*rapid.IntRange(1, 9).Draw(t, "hundreds of bars"))
	return analysistest.Map(bars, func(price float64) float64 { return math.Round(price/tick)*tick + offset })
}

// earlier returns the first n bars as closed, followed by a wild one that is still open.
func earlier(bars market.Bars, n int) *market.Series {
	series := analysistest.Series(bars)
	series.Settled, series.Closed = bars.Slice(0, n), n
	series.Newest = market.Bar{Time: bars.Time[n], Open: 1, High: 999, Low: -999, Close: 500}
	return series
}

func TestNoFindingChangesOnceLaterBarsArrive(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		bars := drawBars(t)
		for _, find := range permanent {
			all := find(analysistest.Series(bars))
			if len(all) == 0 {
				continue
			}
			// The bars on either side of a finding are where a look ahead would show.
			known := analysistest.Series(bars).Index(rapid.SampledFrom(all).Draw(t, "finding").KnownAt)
			for n := known; n <= min(known+1, bars.Len()-1); n++ {
				want := slices.DeleteFunc(slices.Clone(all), func(f Finding) bool { return f.KnownAt >= bars.Time[n] })
				if d := diff(want, find(earlier(bars, n))); d != "" {
					t.Fatalf("after %d bars: %s", n, d)
				}
			}
		}
	})
}

func TestLevelsAndLinesOnlyGainTouchesOrRetire(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		bars := drawBars(t)
		n := bars.Len() - rapid.IntRange(1, 99).Draw(t, "later bars")
		for _, find := range growing {
			before := find(earlier(bars, n))
			for _, now := range find(analysistest.Series(bars)) {
				i := slices.IndexFunc(before, func(f Finding) bool { return f.ID() == now.ID() })
				if (i >= 0) != (now.KnownAt < bars.Time[n]) {
					t.Fatalf("%+v was found too early, too late, or again after it was retired", now)
				}
				if i < 0 {
					continue
				}
				was := before[i]
				if was.Touches > now.Touches || !slices.Equal(was.Points, now.Points[:was.Touches]) || diff(was.Level, now.Level) != "" {
					t.Fatalf("%+v became %+v", was, now)
				}
			}
		}
	})
}

func TestFindingsAreWellFormed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		series, ids := analysistest.Series(drawBars(t)), map[string]bool{}
		for _, f := range everything(series) {
			sound := !ids[f.ID()] && f.From == f.Points[0].Time && f.From <= f.KnownAt && (f.Touches > 0 || f.To <= f.KnownAt)
			for i, point := range f.Points {
				sound = sound && math.Abs(point.Price) < 1000 && (i == 0 || point.Time > f.Points[i-1].Time)
			}
			if !math.IsNaN(f.Entry) {
				s := map[string]side{Bullish: up, Bearish: down}[f.Bias]
				sound = sound && s.past(f.Entry, f.Stop) > 0 && s.past(f.Target, f.Entry) > 0
			}
			if !sound {
				t.Fatalf("%+v", f)
			}
			ids[f.ID()] = true
		}
	})
}

func TestPriceMagnitudeDoesNotMatter(t *testing.T) {
	ids := func(scale float64) (ids []string) {
		bars := analysistest.Map(analysistest.Walk(1, 2000), func(price float64) float64 { return price * scale })
		for _, f := range everything(analysistest.Series(bars)) {
			ids = append(ids, f.ID())
		}
		return ids
	}
	if d := diff(ids(1), ids(1e-10)); d != "" {
		t.Error(d)
	}
}

func TestNothingIsFoundInEmptyOrFlatSeries(t *testing.T) {
	for _, n := range []int{0, 1, 2, 500} {
		if found := everything(analysistest.Series(analysistest.Closes(slices.Repeat([]float64{0.1}, n)...))); len(found) > 0 {
			t.Errorf("%d flat bars gave %+v", n, found)
		}
	}
}

func TestRealPricesGiveNeitherTooFewFindingsNorTooMany(t *testing.T) {
	for _, name := range []string{"aapl_1d", "btcusdt_1h"} {
		bars, _ := analysistest.Reference(t, "indicators", name+".csv")
		for _, c := range []struct {
			what        string
			find        finder
			least, most int
		}{
			{"swings", Swings, 50, 125}, {"levels", Levels, 3, 12}, {"trend lines", TrendLines, 1, 6},
			{"patterns", Patterns, 8, 30}, {"signals", Signals, 60, 160},
		} {
			if n := len(c.find(analysistest.Series(bars))); n < c.least || n > c.most {
				t.Errorf("%s has %d %s in 1,000 bars", name, n, c.what)
			}
		}
	}
}

func BenchmarkEverything(b *testing.B) {
	for _, n := range []int{1000, 100_000} {
		series := analysistest.Series(analysistest.Walk(1, n))
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				everything(series)
			}
		})
	}
}
