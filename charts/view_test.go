package charts_test

import (
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"

	"wick/charts"
	"wick/internal/analysis/analysistest"
	"wick/internal/analysis/indicator"
	"wick/internal/market"
	"wick/internal/market/markettest"
	_ "wick/internal/seeded"
)

func TestZoomKeepsThePointUnderThePointerStill(t *testing.T) {
	series := analysistest.Series(analysistest.Walk(1, 5000))
	rapid.Check(t, func(t *rapid.T) {
		view := charts.Latest(200).Pan(series, -rapid.Float64Range(500, 3000).Draw(t, "pan"))
		across, factor := rapid.Float64Range(0, 1).Draw(t, "across"), rapid.Float64Range(0.3, 3).Draw(t, "factor")
		under := func(v charts.View) float64 { return v.Right(series) - (1-across)*v.Bars }
		if zoomed := view.Zoom(series, factor, across); math.Abs(under(zoomed)-under(view)) > 1e-6 {
			t.Fatalf("it moved from %v to %v", under(view), under(zoomed))
		}
	})
}

func TestOlderHistoryMovesNeitherTheViewNorAnAnchorPastTheLastBar(t *testing.T) {
	whole := analysistest.Series(analysistest.Walk(1, 3000))
	recent := whole.Tail(1000)
	view, future := charts.DefaultView.Pan(&recent, -300.25), whole.Interval.Add(whole.Newest.Time, 12)
	distance := func(series *market.Series) float64 { return charts.PositionOf(series, future) - view.Right(series) }
	if distance(&recent) != distance(whole) || charts.PositionOf(whole, future) != 3011 {
		t.Errorf("the anchor was %v bars from the edge, and is %v", distance(&recent), distance(whole))
	}
}

func TestOnlyAViewOfTheNewestBarFollowsNewOnes(t *testing.T) {
	bars := analysistest.Walk(1, 1001)
	before, after := analysistest.Series(bars.Slice(0, 1000)), analysistest.Series(bars)
	for pan, moves := range map[float64]float64{10: 1, -200: 0} {
		view := charts.DefaultView.Pan(before, pan)
		if got := view.Right(after) - view.Right(before); got != moves {
			t.Errorf("after a pan of %v a new bar moved the view by %v", pan, got)
		}
	}
}

func TestAnAnchorPastFridaysCloseKeepsItsPlaceOnMonday(t *testing.T) {
	stock := markettest.Stock("AAPL", "Apple").Instrument
	friday := market.Bar{Time: stock.BarStart(market.Day, time.Date(2026, 5, 22, 18, 0, 0, 0, time.UTC).UnixMilli())}
	series := market.NewSeries(stock, market.Day, market.BarsOf(friday), time.Time{})
	// The Monday is Memorial Day.
	if got := time.UnixMilli(charts.TimeAt(&series, 2)).In(stock.Location()).Format(time.DateTime); got != "2026-05-27 00:00:00" {
		t.Errorf("two bars ahead is %s", got)
	}
}

func TestTimeAndPositionAreInverses(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		interval := rapid.SampledFrom(market.Intervals).Draw(t, "interval")
		var bars market.Bars
		for at, i := interval.Floor(analysistest.Start), 0; i < 20; i++ {
			bars.Append(market.Bar{Time: at})
			at = interval.Add(at, rapid.IntRange(1, 3).Draw(t, "gap"))
		}
		series, position := market.NewSeries(market.Instrument{}, interval, bars, time.Time{}), rapid.IntRange(-200, 3000).Draw(t, "position")
		if got := charts.PositionOf(&series, charts.TimeAt(&series, position)); got != float64(position) {
			t.Fatalf("position %d came back as %v", position, got)
		}
	})
}

func TestExtentsEqualAPlainScanAsBarsArrive(t *testing.T) {
	bars := analysistest.Walk(2, 3000)
	state := charts.NewState("test:WALK")
	state.Charts[0].Indicators["i1"] = charts.Indicator{ID: "i1", Spec: indicator.MustParse("sma(100)")}
	rapid.Check(t, func(t *rapid.T) {
		var stage charts.Stage
		epoch := market.NewEpoch()
		for count := 1; count < bars.Len(); count += rapid.IntRange(1, 1500).Draw(t, "more") {
			series := analysistest.Series(bars.Slice(0, count))
			series.Epoch = epoch
			scene := stage.Compose(&charts.Snapshot{State: &state}, 0, *series, market.Status{}, nil)
			from, to := rapid.IntRange(-5, count).Draw(t, "from"), rapid.IntRange(0, count+5).Draw(t, "to")
			for _, track := range []charts.Track{scene.High, scene.Studies[0].Outputs[0]} {
				wantLow, wantHigh := math.Inf(1), math.Inf(-1)
				for i := max(from, 0); i < min(to, count); i++ {
					if value := track.At(i); !math.IsNaN(value) {
						wantLow, wantHigh = min(wantLow, value), max(wantHigh, value)
					}
				}
				if low, high := track.Extent(from, to); low != wantLow || high != wantHigh {
					t.Fatalf("bars %d to %d of %d: got %v and %v, want %v and %v", from, to, count, low, high, wantLow, wantHigh)
				}
			}
		}
	})
}
