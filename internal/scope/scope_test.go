package scope

import (
	"context"
	"testing"
	"time"

	"wick/internal/market"
)

// twoSources has two bars on the chart, which close at 1, and one at the venue, which closes at 2.
type twoSources struct {
	Market
	status market.Status
}

func (twoSources) Resolve(_ context.Context, text string) (market.Instrument, error) {
	return market.Instrument{Symbol: market.Symbol(text)}, nil
}

func (m twoSources) Shown(market.Symbol, market.Interval) (market.Series, market.Status) {
	return market.NewSeries(market.Instrument{}, market.Hour, market.BarsOf(market.Bar{Time: 1}, market.Bar{Time: 2, Close: 1}), time.Time{}), m.status
}

func (twoSources) History(context.Context, market.Instrument, market.Interval, int) (market.Series, error) {
	return market.NewSeries(market.Instrument{}, market.Hour, market.BarsOf(market.Bar{Close: 2}), time.Time{}), nil
}

func TestRecentUsesTheChartOnlyWhenItIsCurrentAndLongEnough(t *testing.T) {
	for _, c := range []struct {
		status market.Status
		count  int
		want   float64
	}{
		{market.Status{State: market.Live}, 2, 1},
		{market.Status{State: market.Live}, 3, 2},
		{market.Status{State: market.Closed, Complete: true}, 3, 1},
		{market.Status{State: market.Stale}, 1, 2},
		{market.Status{State: market.Loading}, 1, 2},
	} {
		sc := Scope{Market: twoSources{status: c.status}}
		if series, err := sc.Recent(t.Context(), market.Instrument{}, market.Hour, c.count); err != nil || series.Newest.Close != c.want {
			t.Errorf("%+v: got %v (%v)", c, series.Newest.Close, err)
		}
	}
}

func TestTheChartsBareNameMeansTheChartsVenue(t *testing.T) {
	sc := Scope{Symbol: "alpaca:AAPL", Market: twoSources{}}
	for typed, want := range map[string]market.Symbol{"": "alpaca:AAPL", " aapl ": "alpaca:AAPL", "yahoo:AAPL": "yahoo:AAPL", "MSFT": "MSFT"} {
		if got, _ := sc.Instrument(t.Context(), typed); got.Symbol != want {
			t.Errorf("%q: got %s", typed, got.Symbol)
		}
	}
}

func TestOnlyAnOmittedIntervalIsAdapted(t *testing.T) {
	daily := market.Instrument{Intervals: []market.Interval{market.Day, market.Week}}
	for fallback, want := range map[market.Interval]market.Interval{market.Hour: market.Day, market.Week: market.Week, market.Month: market.Week} {
		if got, err := IntervalFor(daily, "", fallback); err != nil || got != want {
			t.Errorf("%s: got %s (%v)", fallback, got, err)
		}
	}
	if _, err := IntervalFor(daily, "1h", market.Day); err == nil {
		t.Error("hourly bars were accepted for daily data")
	}
}
