package finding

import (
	"math"
	"slices"
	"strings"
	"testing"

	"wick/internal/analysis/analysistest"
	"wick/internal/market"
)

// expectTALib compares with TA-Lib's columns, which are empty until it has enough bars.
func expectTALib(t *testing.T, bars market.Bars, talib map[string][]float64, offset int) {
	t.Helper()
	series := analysistest.Series(bars)
	type key struct {
		kind string
		bar  int
	}
	got := map[key]string{}
	for _, f := range Candlesticks(series) {
		got[key{f.Kind, series.Index(f.KnownAt)}] = f.Bias
	}
	compared := 0
	for name, column := range talib {
		kind, ok := strings.CutPrefix(name, "cdl_")
		if !ok {
			continue
		}
		compared++
		kind, _, _ = strings.Cut(kind, "_pen")
		for bar, value := range column[offset:][:bars.Len()] {
			var want string
			switch {
			case math.IsNaN(value) || value == 0:
			case kind == "doji":
				want = Neutral
			default:
				want = side(math.Copysign(1, value)).bias()
			}
			if bias := got[key{kind, bar}]; bias != want {
				t.Errorf("%s at row %d is %q, want %q", kind, offset+bar, bias, want)
			}
		}
	}
	if compared != len(candlesticks) {
		t.Errorf("compared %d patterns", compared)
	}
}

func TestCandlesticksMatchTALib(t *testing.T) {
	for _, name := range []string{"aapl_1d", "btcusdt_1h"} {
		bars, _ := analysistest.Reference(t, "indicators", name+".csv")
		_, talib := analysistest.Reference(t, "indicators", name+".talib.csv")
		expectTALib(t, bars, talib, 0)
	}
	const window = 20
	bars, talib := analysistest.Reference(t, "indicators", "rare_patterns.talib.csv")
	for from := 0; from < bars.Len(); from += window {
		expectTALib(t, bars.Slice(from, from+window), talib, from)
	}
}

func TestEachCandlestick(t *testing.T) {
	// Each case follows ten white bars with a body of 2 and a range of 4. Prices are open, high, low, close.
	for label, candles := range map[string][][4]float64{
		"Doji":                 {{100, 102, 98, 100.1}},
		"Hammer":               {{101, 102, 98, 99}, {97.5, 98.6, 95, 98.5}},
		"Inverted hammer":      {{101, 102, 98, 99}, {97, 101, 96.9, 98}},
		"Hanging man":          {{99, 102, 98, 101}, {103, 103.1, 99, 102}},
		"Shooting star":        {{99, 102, 98, 101}, {103, 106, 101.9, 102}},
		"Bullish engulfing":    {{101, 102, 98, 99}, {99, 103, 97, 102}},
		"Bearish engulfing":    {{99, 102, 98, 101}, {102, 103, 97, 98}},
		"Bullish harami":       {{104, 105, 97, 98}, {100, 102, 99, 101}},
		"Bearish harami":       {{98, 105, 97, 104}, {100, 102, 99, 101}},
		"Piercing":             {{104, 105, 97, 98}, {96, 103, 95, 102}},
		"Dark cloud":           {{98, 105, 97, 104}, {106, 107, 99, 100}},
		"Morning star":         {{104, 105, 97, 98}, {97, 98, 95, 96}, {97, 103, 96, 102}},
		"Evening star":         {{98, 105, 97, 104}, {105, 107, 104, 106}, {105, 106, 99, 100}},
		"Three white soldiers": {{100, 103, 99, 103}, {102, 105, 101, 105}, {104, 107, 103, 107}},
		"Three black crows":    {{99, 102, 98, 101}, {100, 101, 97, 97}, {98, 99, 95, 95}, {96, 97, 93, 93}},
		"Bullish marubozu":     {{100, 104, 100, 104}},
		"Bearish marubozu":     {{100, 100, 96, 96}},
	} {
		bars := slices.Repeat([]market.Bar{{Open: 99, High: 102, Low: 98, Close: 101}}, candleContext)
		for _, c := range candles {
			bars = append(bars, market.Bar{Open: c[0], High: c[1], Low: c[2], Close: c[3]})
		}
		series := analysistest.Series(analysistest.Hourly(bars...))
		var got []string
		for _, f := range Candlesticks(series) {
			if f.KnownAt == series.Newest.Time && f.From == series.TimeAt(candleContext) {
				got = append(got, f.Label)
			}
		}
		if !slices.Equal(got, []string{label}) {
			t.Errorf("found %q, want %s", got, label)
		}
	}
}
