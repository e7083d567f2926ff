package indicator

import (
	"math"
	"testing"

	"wick/internal/analysis/analysistest"
)

func FuzzSpec(f *testing.F) {
	for _, seed := range []string{"21-period EMA", "macd(,,9)", "bb(20, stddev=2.50)", "avwap(2024-03-01 14:30)", "psar .01", "ichimoku(1,1,1,1)", "vp(2)", "hma 1", "pivots week"} {
		f.Add(seed)
	}
	series := analysistest.Series(analysistest.Walk(1, 80))
	f.Fuzz(func(t *testing.T, text string) {
		spec, err := Parse(text)
		if err != nil {
			return
		}
		if again, err := Parse(spec.String()); err != nil || again != spec {
			t.Fatalf("%q is saved as %q, which reads as %v, %v", text, spec, again, err)
		}
		for _, column := range Compute(spec, series) {
			for i := range series.Len() {
				if math.IsInf(column.At(i), 0) {
					t.Fatalf("%s is infinite at bar %d", spec, i)
				}
			}
		}
	})
}
