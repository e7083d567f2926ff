package pricefile

import (
	"encoding/json"
	"math"
	"testing"
	"time"

	"wick/internal/market"
	"wick/internal/shareddata"
)

type expectedBar struct {
	Time                   time.Time
	Open, High, Low, Close float64
	Volume                 *float64
}

func (e expectedBar) bar() market.Bar {
	bar := market.Bar{Time: e.Time.UnixMilli(), Open: e.Open, High: e.High, Low: e.Low, Close: e.Close, Volume: math.NaN()}
	if e.Volume != nil {
		bar.Volume = *e.Volume
	}
	return bar
}

func TestRealExports(t *testing.T) {
	var expected map[string]struct {
		Bars           int
		Oldest, Newest expectedBar
	}
	if err := json.Unmarshal(shareddata.Read(t, "csv", "expected.json"), &expected); err != nil || len(expected) == 0 {
		t.Fatalf("no expectations: %v", err)
	}
	for name, want := range expected {
		t.Run(name, func(t *testing.T) {
			series, report, err := readFiles(t.Context(), []string{shareddata.Path(t, "csv", name)}, Options{})
			if err != nil {
				t.Fatal(err)
			}
			t.Logf("%d digits, %s", series.Instrument.Digits, report)
			if series.Len() != want.Bars || report.Files[0].SkippedCount != 0 {
				t.Errorf("got %d bars, want %d and none skipped", series.Len(), want.Bars)
			}
			checkBars(t, []market.Bar{series.At(0), series.Newest}, []market.Bar{want.Oldest.bar(), want.Newest.bar()})
		})
	}
}
