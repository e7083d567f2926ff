package indicator

import (
	"strings"
	"testing"
)

func TestParseReadsWhatPeopleType(t *testing.T) {
	for want, texts := range map[string][]string{
		"ema(21)": {
			"ema(21)", " EMA ( 21 ) ", "EMA 21", "ema21", "ema_21", "EMA-21", "ema:21", "21 EMA", "21ema", "21-period EMA",
			"ema(length=21)", "ema(period = 21)", "ema length=21", "ema(21.0)", "ema(close, 21)", "ema(21,)",
			`ema(21, "close")`, "exponential moving average 21",
		},
		"rsi(14)":       {"RSI", "rsi()", "Relative Strength Index"},
		"macd(12,26,9)": {"macd", "macd(12, 26, 9)", "MACD 12 26 9", "macd(,,9)"},
		"macd(12,26,5)": {"macd(signal=5)"},
		"bb(20,2)":      {"bollinger", "bb(20,2)", "Bollinger Bands 20, 2.0"},
		"bb(20,2.5)":    {"bb(20, stddev=2.50)"},
		"sma(20,hl2)":   {"sma(20, hl2)", "sma(HL2)", "sma hl2", "sma(src=hl2)"},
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
		"astrology":         "use one of sma, ema",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%q) failed with %v; want %q", text, err, want)
		}
	}
}
