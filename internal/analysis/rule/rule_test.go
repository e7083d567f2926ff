package rule_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"wick/internal/analysis/analysistest"
	"wick/internal/analysis/indicator"
	"wick/internal/analysis/rule"
	"wick/internal/market"
	_ "wick/internal/seeded"
)

func compile(t rapid.TB, text string) *rule.Rule {
	t.Helper()
	r, err := rule.Compile(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return r
}

func TestMeaning(t *testing.T) {
	series := analysistest.Series(analysistest.Closes(3, 2, 2, 4, 5, 1))
	for text, want := range map[string]string{
		"close > 2":                            "100110",
		"Price >= 4 AND close != 5":            "000100",
		"2 <= hlc3 < 4":                        "111000",
		"close > close[1]":                     "?00110",
		"not (close > close[1])":               "?11001",
		"close > close[2] or close == 3":       "1?0110",
		"close > close[2] and close < 3":       "0?0000",
		"(close > 2)[1]":                       "?10011",
		"crossover(close, 2)":                  "?00100",
		"crossunder(close, 2.5)":               "010001",
		"cross(close, 2.5)":                    "?10101",
		"close > sma(2)":                       "?00110",
		"sma(close * 2, 2) == 4":               "?01000",
		"sma(sma(2), 2) == 2.25":               "??1000",
		"volume == sma(volume, 3)":             "??1111",
		"close > highest(high, 2)[1]":          "??0110",
		"close == lowest(low, 3)":              "??1001",
		"abs(change(close, 2)) == 3":           "??0011",
		"within(close == 4, 2)":                "?00110",
		"-close < -4 || min(close, 2) < 2":     "000011",
		"1 / (close - 2) > 0":                  "1??110",
		"close > 4 // a note\nor max(1,2) < 2": "000010",
	} {
		r, got := compile(t, text), ""
		evaluator, signals := r.Evaluator(), r.Signals(series)
		for i := range series.Len() {
			holds, known := evaluator.At(series, i)
			got += map[[2]bool]string{{true, true}: "1", {false, true}: "0", {false, false}: "?"}[[2]bool{holds, known}]
			if signals[i] != holds {
				t.Errorf("%s: bar %d differs between Signals and At", text, i)
			}
		}
		if got != want {
			t.Errorf("%s = %s, want %s", text, got, want)
		}
	}
}

func TestEveryOutputIsTheChartsOwn(t *testing.T) {
	series := analysistest.Series(analysistest.Walk(1, 400))
	for _, definition := range indicator.All() {
		call := definition.Name
		if _, err := definition.With(); err != nil {
			call += `("2024-01-03")`
		}
		for column, output := range definition.Outputs {
			evaluator, spec := compile(t, call+"."+output.Name+" > 0").Evaluator(), indicator.MustParse(call)
			evaluator.At(series, 399)
			got, want := evaluator.Readings(399)[spec.Columns()[column]], indicator.Compute(spec, series)[column].At(399-max(0, spec.Shift(column)))
			if got != want && !(math.IsNaN(got) && math.IsNaN(want)) {
				t.Errorf("%s.%s = %v, want %v", call, output.Name, got, want)
			}
		}
	}
}

func TestErrorsPointAtTheMistake(t *testing.T) {
	var many []string
	for length := range 21 {
		many = append(many, fmt.Sprintf("sma(%d) > 0", length+1))
	}
	for text, want := range map[string]string{
		"":                                "the rule is empty",
		"close > smaa(10)":                `column 9, at "smaa(10)": unknown name "smaa"; did you mean sma?`,
		"close > 1 and\n clsoe > 2":       "line 2, column 2",
		"rsi(14)":                         "a number where a condition is needed",
		"close + (open > 1) > 2":          "a condition where a number is needed",
		"not close > open":                "in brackets",
		"rsi(0) < 30":                     "length must be a whole number",
		"macd.sig > 0":                    `column 6, at "sig > 0": macd has no output "sig"; use one of: macd, signal, histogram`,
		"close[-1] > close":               "can only look back",
		"close[99999] > 1":                "from 0 to 5000",
		"close(1) > 1":                    "write close[1]",
		"crossover(close)":                "write crossover(a, b)",
		"crossover(close, sma(5)":         "not closed",
		"close >":                         "ends too soon",
		"close = 5":                       "compare with ==",
		"close > 64,000":                  "only digits",
		"roc > 5%":                        "as a factor",
		"rsi crosses above 30":            "crossover(a, b)",
		"atr(close) > 1":                  "plain number",
		"sma(5 + 5) > 1":                  "plain number",
		"all(1..9999999, # > 0)":          "unknown name",
		"let x = 1; x > 0":                "rules hold only",
		`close > "5"`:                     "rules hold only",
		"close in 1..5":                   "rules have no in",
		strings.Repeat("1+", 150) + "1>0": "at most 200 parts",
		strings.Repeat("(", 2000):         "at most 1000 characters",
		strings.Join(many, " or "):        "at most 20 indicators",
	} {
		_, err := rule.Compile(text)
		if _, ok := errors.AsType[*rule.Error](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func TestWarmupAddsUpAlongTheRule(t *testing.T) {
	if got := compile(t, "crossover(sma(sma(10), 5)[3], sma(12))").Warmup(market.Hour); got != 19 {
		t.Errorf("warm-up = %d, want 10 + 5 + 3 + 1", got)
	}
	now := time.Date(2024, 1, 11, 0, 0, 0, 0, time.UTC)
	if got := compile(t, `close > avwap("2024-01-01")`).Bars(1, market.Hour, now); got < 241 {
		t.Errorf("%d bars do not reach the anchor", got)
	}
}

func TestAveragesRecoverFromGapsInTheirInput(t *testing.T) {
	series := analysistest.Series(analysistest.Closes(slices.Concat([]float64{3, 3, 3, 3, 2}, slices.Repeat([]float64{3}, 40))...))
	for _, name := range []string{"sma", "ema", "wma", "hma", "dema", "kama", "highest"} {
		if !compile(t, name+"(1 / (close - 2), 3) > 0.5").At(series, 44) {
			t.Errorf("%s never recovers from a division by zero", name)
		}
	}
}

var terms = []string{
	"close", "hl2[2]", "sma(5)", "ema(rsi(4), 3)", "bb(5,1).upper", "supertrend(3,1)", "ichimoku(2,3,4,3).span_a",
	"ichimoku(2,3,4,3).lagging", "highest(high, 4)[1]", "vwap", "sar", "pivots.r1", "100 + change(macd(2,4,2).signal, 2)",
}

func TestLaterBarsChangeNoSignal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		term := rapid.SampledFrom(terms)
		form := rapid.SampledFrom([]string{"%s > %s", "cross(%s, %s)", "within(crossunder(%s, %s), 3)"}).Draw(t, "form")
		r := compile(t, fmt.Sprintf(form, term.Draw(t, "a"), term.Draw(t, "b")))
		bars, clock := analysistest.Walk(rapid.Uint64().Draw(t, "seed"), 1200), rapid.IntRange(1, 1199).Draw(t, "clock")
		other, changed := analysistest.Walk(7, 1200), bars.Slice(0, clock)
		changed.Extend(other.Slice(clock, 1200))
		want := r.Signals(analysistest.Series(bars))[:clock]
		if !slices.Equal(r.Signals(analysistest.Series(changed))[:clock], want) {
			t.Fatal("a later bar changed an earlier signal")
		}
		// A live series shows each bar first as the newest.
		live, evaluator := analysistest.Series(bars), r.Evaluator()
		for i := range min(clock, 80) {
			live.Settled, live.Newest = bars.Slice(0, i), bars.At(i)
			if holds, _ := evaluator.At(live, i); holds != want[i] {
				t.Fatalf("bar %d differs when it is judged live", i)
			}
		}
	})
}

func TestAnyTextCompilesOrFailsCleanly(t *testing.T) {
	words := strings.Fields(`close sma macd ( ) ( ) [ ] . , 1 0.5 - > and not signal highest "x" ? : | # é ?. nil`)
	series, empty := analysistest.Series(analysistest.Walk(1, 30)), &market.Series{}
	rapid.Check(t, func(t *rapid.T) {
		for range 30 {
			text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 1, 6).Draw(t, "words"), " ") + " > 1"
			if r, err := rule.Compile(text); err != nil && strings.Contains(err.Error(), "\n") {
				t.Fatalf("the error has several lines: %v", err)
			} else if err == nil && (len(r.Signals(series)) != 30 || len(r.Signals(empty)) != 0) {
				t.Fatal("there is not one signal for each bar")
			}
		}
	})
}
