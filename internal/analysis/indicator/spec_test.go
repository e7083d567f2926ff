package indicator

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestParseReadsWhatPeopleType(t *testing.T) {
	for want, texts := range map[string][]string{
		"ema(21)": {
			"ema(21)", " EMA ( 21 ) ", "EMA 21", "ema21", "ema_21", "EMA-21", "ema:21", "21 EMA", "21ema", "21-period EMA",
			"ema(length=21)", "ema(period = 21)", "ema length=21", "ema(21.0)", "ema(close, 21)", "ema(21,)",
			`ema(21, "close")`, "exponential moving average 21",
		},
		"rsi(14)":                     {"RSI", "rsi()", "Relative Strength Index"},
		"macd(12,26,9)":               {"macd", "macd(12, 26, 9)", "MACD 12 26 9", "macd(,,9)"},
		"macd(12,26,5)":               {"macd(signal=5)"},
		"bb(20,2)":                    {"bollinger", "bb(20,2)", "Bollinger Bands 20, 2.0"},
		"willr(10)":                   {"Williams %R 10", "%R(10)", "10 %R"},
		"stochrsi(14,14,3,3)":         {"Stoch RSI", "stoch_rsi"},
		"ad":                          {"A/D", "ad()"},
		"vwap":                        {"VWAP", "vwap(1, day)"},
		"vwap(1,week)":                {"vwap week"},
		"sar(0.01,0.02,0.2)":          {"psar .01"},
		"avwap(2024-03-01T14:30:00Z)": {"avwap(2024-03-01 14:30)", "avwap 2024-03-01T09:30:00-05:00", "avwap(1709303400)", "anchored vwap 1709303400000"},
		"bb(20,2.5)":                  {"bb(20, stddev=2.50)"},
		"sma(20,hl2)":                 {"sma(20, hl2)", "sma(HL2)", "sma hl2", "sma(src=hl2)"},
	} {
		for _, text := range texts {
			spec, err := Parse(text)
			if err != nil || spec.String() != want || spec != MustParse(want) {
				t.Errorf("Parse(%q) = %v, %v; want %s", text, spec, err, want)
			}
		}
	}
}

func TestParseErrorsSayWhatToDo(t *testing.T) {
	for text, want := range map[string]string{
		"":                  "no indicator is named",
		"21":                "no indicator is named",
		"sma(0)":            `sma: length must be a whole number from 1 to 5000, not "0"`,
		"sma -5":            `not "-5"`,
		"sma(2.5)":          "whole number",
		"sma(1e9)":          "from 1 to 5000",
		"bb(20,NaN)":        "multiplier must be a number from 0.001 to 100",
		"sma(20,median)":    "source must be one of close, open",
		"sma(20,close,3,4)": "source is given twice",
		"sma(1,2,3)":        "too many arguments; use sma(length=20, source=close)",
		"sma(speed=3)":      `no parameter "speed"`,
		"sma(20":            "name(arguments)",
		"sma(rsi(14))":      "name(arguments)",
		"bolinger":          "did you mean bb?",
		"mcad(1,2,3)":       "did you mean macd?",
		"avwap":             "anchor is missing; give a date or time",
		"avwap(20)":         "anchor must be a date or time",
		"hma(1)":            "from 2 to 5000",
		"obv(3)":            "too many arguments; use obv",
		"astrology":         "use one of sma, ema",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%q) failed with %v; want %q", text, err, want)
		}
	}
}

func TestSpecDescribesItself(t *testing.T) {
	spec := MustParse("macd(5,35,5,hl2)")
	if got := spec.Label(); got != "MACD 5 35 5 hl2" {
		t.Errorf("label %q", got)
	}
	if got := MustParse("ema 21").Args(); !slices.Equal(got, []string{"21", "close"}) {
		t.Errorf("arguments %q", got)
	}
	got := append(MustParse("ema 21").Columns(), MustParse("bb").Columns()...)
	if !slices.Equal(got, []string{"ema(21)", "bb(20,2).basis", "bb(20,2).upper", "bb(20,2).lower"}) {
		t.Errorf("columns %q", got)
	}
	cloud := MustParse("ichimoku")
	if got := []int{spec.Shift(0), cloud.Shift(1), cloud.Shift(2), cloud.Shift(3), cloud.Shift(4)}; !slices.Equal(got, []int{0, 0, 25, 25, -25}) {
		t.Errorf("shifts %v", got)
	}
	if anchor, ok := MustParse("avwap(2024-03-01)").Anchor(); !ok || anchor != 1709251200000 {
		t.Errorf("anchor %v, %v", anchor, ok)
	}
	var zero Spec
	if zero.String()+zero.Label() != "" || zero.Columns() != nil || zero.UnmarshalText(nil) == nil {
		t.Error("the zero Spec names something")
	}
}

func TestSpecsSurviveJSON(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for _, d := range All() {
			spec := drawSpec(t, d)
			text, _ := json.Marshal(spec)
			var read Spec
			if err := json.Unmarshal(text, &read); err != nil || read != spec {
				t.Fatalf("%s came back as %v, %v", text, read, err)
			}
		}
	})
}

func TestParseTakesAnyText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SampledFrom([]string{"ema", "avwap", "(", ")", ",", " ", "=", "21", "-", ".", "length", "hl2", "\n", "é", "\xff"})
		for _, parts := range rapid.SliceOfN(rapid.SliceOfN(pieces, 0, 7), 20, 20).Draw(t, "texts") {
			if spec, err := Parse(strings.Join(parts, "")); (err == nil) == (spec == Spec{}) {
				t.Fatalf("Parse(%q) = %v, %v", parts, spec, err)
			}
		}
	})
}

func TestEveryNameFindsItsOwnIndicator(t *testing.T) {
	for _, d := range All() {
		for _, name := range d.spellings() {
			if found := Lookup(name); found != d {
				t.Errorf("%q finds %s, not %s", name, found.Name, d.Name)
			}
		}
	}
}
