package indicator

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"wick/internal/analysis/analysistest"
	"wick/internal/market"
	_ "wick/internal/seeded"
)

func TestProfileSpreadsVolumeOverEachBarsRange(t *testing.T) {
	series := analysistest.Series(analysistest.Hourly(
		market.Bar{Open: 50, High: 50, Low: 50, Close: 50, Volume: 999},
		market.Bar{Open: 10, High: 14, Low: 10, Close: 14, Volume: 40},
		market.Bar{Open: 1, High: 99, Low: 1, Close: 99, Volume: gap},
		market.Bar{Open: 13, High: 13, Low: 11.5, Close: 12, Volume: 60},
	))
	spec := MustParse("vp(4,70)")
	var got Profile
	spec.Profile(series, 1, 99, &got)
	want := Profile{
		Rows:    []ProfileRow{{10, 11, 10, 0}, {11, 12, 10, 20}, {12, 13, 10, 40}, {13, 14, 10, 0}},
		Control: 2, AreaFirst: 1, AreaLast: 2, PointOfControl: 12.5, ValueLow: 11, ValueHigh: 13,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if allocations := testing.AllocsPerRun(10, func() { spec.Profile(series, 0, 4, &got) }); allocations > 0 {
		t.Errorf("a reused profile allocates %v times", allocations)
	}
	if spec.Profile(series, -5, 1, &got); len(got.Rows) != 1 || got.PointOfControl != 50 {
		t.Errorf("one price gave %+v", got)
	}
	if spec.Profile(series, 2, 3, &got); len(got.Rows) != 0 || !math.IsNaN(got.PointOfControl) {
		t.Errorf("no volume gave %+v", got)
	}
	if MustParse("sma").Profile(series, 0, 4, &got); len(got.Rows) != 0 {
		t.Errorf("sma gave %+v", got)
	}
}

func TestProfileHoldsAllTheVolume(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		spec, bars := drawSpec(t, &volumeProfile), drawBars(t, 200)
		var profile Profile
		spec.Profile(analysistest.Series(bars), 0, bars.Len(), &profile)
		var traded, inRows, inArea float64
		for _, volume := range bars.Volume {
			if volume > 0 {
				traded += volume
			}
		}
		for i, row := range profile.Rows {
			inRows += row.Volume()
			if i >= profile.AreaFirst && i <= profile.AreaLast {
				inArea += row.Volume()
			}
		}
		if share := arguments(spec.Args()).factor(1) / 100; !(math.Abs(inRows-traded) <= 1e-9*traded) || inArea < (share-1e-9)*traded {
			t.Fatalf("%v traded, but the rows hold %v and the value area %v", traded, inRows, inArea)
		}
	})
}
