package rule_test

import (
	"strings"
	"testing"
	"time"

	"wick/internal/analysis/analysistest"
	"wick/internal/analysis/rule"
	"wick/internal/market"
)

func FuzzRule(f *testing.F) {
	for _, seed := range []string{
		"crossover(sma(10), sma(20)) and rsi(14) < 70", "2 <= hlc3 < 4", "not (close > close[1])[2]", "macd(12,26,9).signal > 0",
		"sma(close * 2, 2) == 4", "close > highest(high, 20)[1] or -abs(close / 0) != 1e308", `close ? "x" : nil`,
	} {
		f.Add(seed)
	}
	series, empty := analysistest.Series(analysistest.Walk(1, 60)), &market.Series{}
	f.Fuzz(func(t *testing.T, text string) {
		r, err := rule.Compile(text)
		switch {
		case err != nil && strings.Contains(err.Error(), "\n"):
			t.Fatalf("the error has several lines: %v", err)
		case err != nil:
		case len(r.Signals(series)) != 60 || len(r.Signals(empty)) != 0:
			t.Fatal("there is not one signal for each bar")
		case r.Bars(1, market.Hour, time.Unix(1e9, 0)) < 1:
			t.Fatal("the rule asks for no bars")
		}
	})
}
