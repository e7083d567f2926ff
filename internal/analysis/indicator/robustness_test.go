package indicator

import (
	"math"
	"slices"
	"testing"

	"wick/internal/analysis/analysistest"
	"wick/internal/market"
)

// hasValue reports whether every output has a finite value at bar i. Supertrend shows one of its two at a time.
func hasValue(spec Spec, columns []Column, i int) bool {
	missing := 0
	for _, column := range columns {
		if value := column.At(i); math.IsNaN(value) || math.IsInf(value, 0) {
			missing++
		}
	}
	if spec.Definition() == &supertrend {
		return missing == 1
	}
	return missing == 0
}

// joined returns the parts one after the other, an hour apart.
func joined(parts ...market.Bars) *market.Series {
	var bars []market.Bar
	for _, part := range parts {
		for i := range part.Len() {
			bars = append(bars, part.At(i))
		}
	}
	return analysistest.Series(analysistest.Hourly(bars...))
}

func flat(price float64, n int) market.Bars {
	return analysistest.Closes(slices.Repeat([]float64{price}, n)...)
}

func TestEmptyAndOneBarSeries(t *testing.T) {
	for _, spec := range defaults(t) {
		for _, series := range []*market.Series{{}, joined(flat(5, 1))} {
			columns := Compute(spec, series)
			if len(columns) != len(spec.Columns()) {
				t.Fatalf("%s gave %d columns", spec, len(columns))
			}
			for _, column := range columns {
				if len(column.Settled) != 0 || math.IsInf(column.Newest, 0) || (series.Len() == 0 && !math.IsNaN(column.Newest)) {
					t.Errorf("%s of %d bars = %v", spec, series.Len(), column)
				}
			}
		}
	}
}

func TestFlatPricesGiveTheDocumentedValues(t *testing.T) {
	for _, price := range []float64{100, 0.1, 8.12e-6} {
		series := joined(flat(price, 400))
		for _, spec := range defaults(t) {
			d := spec.Definition()
			want := map[string]float64{"rsi": 50, "stoch": 50, "stochrsi": 50, "mfi": 50, "ultosc": 50, "willr": -50, "aroon": 100}[d.Name]
			if !d.OwnPane {
				want = price
			}
			columns := Compute(spec, series)
			for i, column := range columns {
				if math.Abs(column.Newest-want) > 1e-15*math.Abs(want) || !hasValue(spec, columns, 399) {
					t.Errorf("%s at a flat %v = %v, want %v", spec.Columns()[i], price, column.Newest, want)
				}
			}
		}
		// Any wobble here would be read as a cross.
		for _, name := range []string{"sma", "ema", "wma", "hma", "bb().upper", "linreg"} {
			if got := values(t, name, series)[50:]; slices.Min(got) != price || slices.Max(got) != price {
				t.Errorf("%s at a flat %v runs from %v to %v", name, price, slices.Min(got), slices.Max(got))
			}
		}
	}
}

func TestValuesContinueThroughFlatAndNegativePrices(t *testing.T) {
	walk := analysistest.Walk(1, 400)
	for name, middle := range map[string]market.Bars{
		"flat":     flat(100, 12000),
		"negative": analysistest.Map(walk, func(price float64) float64 { return price - 140 }),
	} {
		series := joined(walk, middle, walk)
		for _, spec := range defaults(t) {
			columns, from := Compute(spec, series), 399
			if name == "negative" && spec.Definition() == &trix {
				from = 800
			}
			for i := from; i < series.Len(); i++ {
				if !hasValue(spec, columns, i) {
					t.Fatalf("%s has no value at bar %d around %s prices", spec, i, name)
				}
				if bounds := spec.Definition().Bounds; bounds != nil && (columns[0].At(i) < bounds[0]-1e-9 || columns[0].At(i) > bounds[1]+1e-9) {
					t.Fatalf("%s = %v at bar %d around %s prices", spec, columns[0].At(i), i, name)
				}
			}
		}
	}
}

func TestValuesRecoverFromZeroPricesAndMissingVolume(t *testing.T) {
	walk, unknown := analysistest.Walk(1, 400), analysistest.Walk(2, 100)
	for i := range unknown.Volume {
		unknown.Volume[i] = gap
	}
	needVolume := []string{"vwma", "vwap", "avwap", "mfi", "obv", "ad", "cmf"}
	series := joined(walk, unknown, flat(0, 50), walk)
	for _, spec := range defaults(t) {
		columns := Compute(spec, series)
		if hasValue(spec, columns, 499) == slices.Contains(needVolume, spec.Definition().Name) {
			t.Errorf("%s without volume = %v", spec, columns[0].At(499))
		}
		if slices.ContainsFunc(columns[0].Settled, func(x float64) bool { return math.IsInf(x, 0) }) || !hasValue(spec, columns, series.Len()-1) {
			t.Errorf("%s did not recover", spec)
		}
	}
}

func TestStochasticRSIIgnoresRoundingWhilePricesStandStill(t *testing.T) {
	got := values(t, "stochrsi", joined(analysistest.Walk(1, 100), flat(100, 200)))[130:]
	if slices.Min(got) != 50 || slices.Max(got) != 50 {
		t.Errorf("stochrsi runs from %v to %v", slices.Min(got), slices.Max(got))
	}
}

func TestPriceMagnitudeDoesNotMatter(t *testing.T) {
	bars := analysistest.Walk(1, 500)
	for _, scale := range []float64{1e-12, 1e10} {
		scaled := analysistest.Series(analysistest.Map(bars, func(price float64) float64 { return price * scale }))
		for _, spec := range defaults(t) {
			plain := Compute(spec, analysistest.Series(bars))
			for i, column := range Compute(spec, scaled) {
				want := flatten(plain[i])
				for j := range want {
					if spec.Definition().Unit == Price {
						want[j] *= scale
					}
				}
				expectClose(t, spec.Columns()[i], flatten(column), want, 0, 1e-9)
			}
		}
	}
}

func TestExtremesOrderNegativePrices(t *testing.T) {
	series := analysistest.Series(analysistest.Closes(-3, -1, 2, -5, -4))
	expectClose(t, "upper", values(t, "donchian(2).upper", series), []float64{gap, -1, 2, 2, -4}, 0, 0)
	expectClose(t, "lower", values(t, "donchian(2).lower", series), []float64{gap, -3, -1, -5, -5}, 0, 0)
	expectClose(t, "roc", values(t, "roc(1)", series), []float64{gap, 200. / 3, 300, -350, 20}, 0, 1e-15)
}

func TestNoDriftOverAMillionBars(t *testing.T) {
	// Errors left by the huge early prices would swamp the small late ones.
	bars := analysistest.Walk(1, 1_000_000)
	for _, column := range [][]float64{bars.Open, bars.High, bars.Low, bars.Close} {
		for i := range 900_000 {
			column[i] *= 1e9
		}
	}
	const recent, compared = 5003, 500
	whole, end := analysistest.Series(bars), analysistest.Series(bars.Slice(bars.Len()-recent, bars.Len()))
	// One indicator for each kind of running state.
	for _, name := range []string{"ema", "macd", "rsi", "linreg", "stddev", "stoch", "vwap().upper"} {
		expectClose(t, name, values(t, name, whole)[bars.Len()-recent:], values(t, name, end), recent-compared, 1e-12)
	}
}
