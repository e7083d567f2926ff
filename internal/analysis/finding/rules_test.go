package finding

import (
	"math"
	"slices"
	"strings"
	"testing"

	"wick/internal/analysis/analysistest"
	"wick/internal/market"
)

// path returns bars that step by 1 from corner to corner, so that the ATR is just under 1.
func path(corners ...float64) market.Bars {
	price := corners[0]
	bars := []market.Bar{{Open: price, High: price, Low: price, Close: price}}
	for _, corner := range corners[1:] {
		for price != corner {
			next := price + math.Copysign(1, corner-price)
			bars = append(bars, market.Bar{Open: price, High: max(price, next), Low: min(price, next), Close: next})
			price = next
		}
	}
	return analysistest.Hourly(bars...)
}

func along(corners ...float64) *market.Series { return analysistest.Series(path(corners...)) }

func mirrored(bars market.Bars) *market.Series {
	return analysistest.Series(analysistest.Map(bars, func(price float64) float64 { return 200 - price }))
}

func at(bar int) int64 { return market.Hour.Add(analysistest.Start, bar) }

func ofKind(kind string, findings []Finding) []Finding {
	return slices.DeleteFunc(findings, func(f Finding) bool { return f.Kind != kind })
}

func TestSwingsAreKnownOnceThePriceRetreats(t *testing.T) {
	// The dip from 112 to 111 is too small to count.
	var got []any
	for _, f := range Swings(along(100, 110, 104, 112, 111, 115, 108)) {
		got = append(got, f.Kind, f.Points, f.KnownAt, f.Note)
	}
	want := []any{
		"swing_high", []Point{{at(10), 110}}, at(12), "",
		"swing_low", []Point{{at(16), 104}}, at(18), "",
		"swing_high", []Point{{at(29), 115}}, at(31), "higher high",
	}
	if d := diff(want, got); d != "" {
		t.Error(d)
	}
}

func TestLevelsCountTouchesAndChangeRole(t *testing.T) {
	inside := []float64{90, 110, 100, 110, 100, 110, 105}
	levels := Levels(along(inside...))
	var got []any
	for _, f := range levels {
		got = append(got, f.Kind, f.Level, f.Touches, f.KnownAt)
	}
	if d := diff([]any{"resistance", 110.0, 3, at(42), "support", 100.0, 2, at(52)}, got); d != "" {
		t.Fatal(d)
	}
	after := Levels(along(append(inside, 120, 110, 118)...))[0]
	if after.ID() != levels[0].ID() || after.Kind != "support" || after.Note != "4 touches: 1 from above, 3 from below" {
		t.Errorf("after a retest from above: %+v", after)
	}
	if old := Levels(along(append(inside, 105+levelLife)...)); len(old) > 0 {
		t.Errorf("untouched levels remain: %+v", old)
	}
}

func TestTrendLinesLastUntilACloseBreaksThem(t *testing.T) {
	corners := []float64{110, 100, 112, 104, 116, 108, 115}
	rising, falling := TrendLines(along(corners...)), TrendLines(mirrored(path(corners...)))
	if len(rising) != 1 || len(falling) != 1 {
		t.Fatalf("found %+v and %+v", rising, falling)
	}
	want := []any{"rising_trend_line", []Point{{at(10), 100}, {at(30), 104}, {at(50), 108}}, at(32), "3 touches; at 109.40 on the last closed bar", "falling_trend_line"}
	if d := diff(want, []any{rising[0].Kind, rising[0].Points, rising[0].KnownAt, rising[0].Note, falling[0].Kind}); d != "" {
		t.Error(d)
	}
	if broken := ofKind("rising_trend_line", TrendLines(along(append(corners, 109)...))); len(broken) > 0 {
		t.Errorf("a broken line remains: %+v", broken)
	}
}

func TestPatternsAndTheirMirrorImages(t *testing.T) {
	for _, c := range []struct {
		kind, mirror string
		corners      []float64
		// The trade is entered on the last bar.
		level, stop, target float64
	}{
		{"double_top", "double_bottom", []float64{110, 100, 120, 110, 120, 109}, 110, 120, 100},
		{"head_and_shoulders", "inverse_head_and_shoulders", []float64{110, 100, 116, 110, 124, 110, 117, 109}, 110, 117, 96},
		{"ascending_triangle", "descending_triangle", []float64{100, 90, 120, 108, 120, 114, 121}, 120, 114, 132},
		{"symmetrical_triangle", "symmetrical_triangle", []float64{100, 90, 124, 104, 120, 110, 119}, 118, 110, 138},
		{"bull_flag", "bear_flag", []float64{100, 101, 100, 101, 100, 110, 107, 111}, 110, 107, 119},
	} {
		bars := path(c.corners...)
		series, entry := analysistest.Series(bars), c.corners[len(c.corners)-1]
		found, mirror := ofKind(c.kind, Patterns(series)), ofKind(c.mirror, Patterns(mirrored(bars)))
		if len(found) != 1 || len(mirror) != 1 {
			t.Errorf("%s: found %+v and %+v", c.kind, found, mirror)
			continue
		}
		f, m := found[0], mirror[0]
		want := []float64{c.level, entry, c.stop, c.target}
		got, reflected := []float64{f.Level, f.Entry, f.Stop, f.Target}, []float64{200 - m.Level, 200 - m.Entry, 200 - m.Stop, 200 - m.Target}
		if !slices.EqualFunc(want, got, nearly) || !slices.EqualFunc(want, reflected, nearly) || f.KnownAt != series.Newest.Time || f.Bias == m.Bias {
			t.Errorf("%s: found %+v and %+v", c.kind, f, m)
		}
		if early := ofKind(c.kind, Patterns(earlier(bars, bars.Len()-1))); len(early) > 0 {
			t.Errorf("%s was reported before its breakout closed", c.kind)
		}
	}
}

func nearly(a, b float64) bool { return math.Abs(a-b) < 0.2 }

func TestNearMissesAreNotPatterns(t *testing.T) {
	for name, c := range map[string]struct {
		kind    string
		corners []float64
	}{
		"unequal peaks":        {"double_top", []float64{110, 100, 120, 110, 123, 105}},
		"nothing to reverse":   {"double_top", []float64{120, 110, 120, 110, 120, 105}},
		"stopped out first":    {"double_top", []float64{110, 100, 120, 110, 120, 115, 124, 105}},
		"low head":             {"head_and_shoulders", []float64{110, 100, 120, 110, 121, 110, 120, 105}},
		"uneven shoulders":     {"head_and_shoulders", []float64{110, 100, 114, 110, 124, 110, 121, 105}},
		"a range":              {"ascending_triangle", []float64{100, 90, 120, 108, 120, 108, 125}},
		"first leg is a trend": {"ascending_triangle", []float64{100, 105, 100, 120, 114, 120, 100}},
		"deep pause":           {"bull_flag", []float64{100, 101, 100, 101, 100, 110, 104, 112}},
	} {
		if found := ofKind(c.kind, Patterns(along(c.corners...))); len(found) > 0 {
			t.Errorf("%s: found %+v", name, found)
		}
	}
}

func TestDivergenceNeedsANewExtremeOnWeakerRSI(t *testing.T) {
	bars := path(100, 130, 120, 131, 125)
	bearish, bullish := ofKind("bearish_rsi_divergence", Patterns(analysistest.Series(bars))), ofKind("bullish_rsi_divergence", Patterns(mirrored(bars)))
	if len(bearish) != 1 || len(bullish) != 1 || bearish[0].KnownAt != at(53) || !slices.Equal(bearish[0].Points, []Point{{at(30), 130}, {at(51), 131}}) {
		t.Errorf("found %+v and %+v", bearish, bullish)
	}
	if found := ofKind("bearish_rsi_divergence", Patterns(along(100, 130, 120, 129, 123))); len(found) > 0 {
		t.Errorf("a lower high gave %+v", found)
	}
}

func TestSignalsAtATurn(t *testing.T) {
	// The last dip and rise bring MACD under its signal line and back while it is below zero.
	bars := path(400, 190, 195, 180, 380)
	var kinds, mirrorKinds []string
	for _, f := range Signals(analysistest.Series(bars)) {
		if f.KnownAt <= at(230) {
			continue
		}
		kinds = append(kinds, f.Kind)
		if f.Bias != Bullish || f.Entry != f.Points[0].Price || !nearly(f.Stop, f.Entry-2) || !nearly(f.Target, f.Entry+4) {
			t.Errorf("%+v", f)
		}
		if f.Kind == "breakout" && (f.Level != 190 || f.Entry != 191) {
			t.Errorf("%+v", f)
		}
	}
	for _, f := range Signals(mirrored(bars)) {
		if f.KnownAt > at(230) {
			mirrorKinds = append(mirrorKinds, f.Kind)
		}
	}
	want := []string{
		"bullish_macd_cross oversold bullish_ema_cross breakout golden_cross",
		"bearish_macd_cross overbought bearish_ema_cross breakdown death_cross",
	}
	if d := diff(want, []string{strings.Join(kinds, " "), strings.Join(mirrorKinds, " ")}); d != "" {
		t.Error(d)
	}
}

func TestNoTradeAimsBeyondZero(t *testing.T) {
	found := ofKind("breakdown", Signals(along(23, 3)))
	if len(found) != 1 || !math.IsNaN(found[0].Entry) || !math.IsNaN(found[0].Target) {
		t.Errorf("found %+v", found)
	}
}

func TestTrend(t *testing.T) {
	rising := path(100, 130, 122, 150, 143, 170)
	for _, c := range []struct {
		series            *market.Series
		direction, reason string
	}{
		{analysistest.Series(rising), Rising, "higher high, then higher low"},
		{mirrored(rising), Falling, "The close (30.00) is below EMA 50"},
		{along(slices.Repeat([]float64{100, 102}, 40)...), Sideways, "level with it"},
		{analysistest.Series(analysistest.Closes(make([]float64, 60)...)), Sideways, "ADX 14 is 0.0 (weak)"},
		{along(100, 110), Unknown, "the series has 11"},
		{&market.Series{}, Unknown, "the series has 0"},
	} {
		if direction, reason := Trend(c.series); direction != c.direction || !strings.Contains(reason, c.reason) {
			t.Errorf("got %s: %s Want %s: %s", direction, reason, c.direction, c.reason)
		}
	}
}
