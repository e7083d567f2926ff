package indicator

import (
	"fmt"
	"testing"

	"wick/internal/analysis/analysistest"
	"wick/internal/market"
)

var benchmarked = []string{"sma", "ema", "rsi", "macd", "bb", "atr", "stoch", "adx"}

// BenchmarkHistory computes a million bars, into new columns as the chart does and into
// columns that exist already as a caller of the TA-Lib C library does.
// Run it with -cpu 1,2 to see what a second core adds.
func BenchmarkHistory(b *testing.B) {
	series := analysistest.Series(analysistest.Walk(1, 1_000_000))
	for _, name := range benchmarked {
		spec := MustParse(name)
		b.Run(name+"/allocating", func(b *testing.B) {
			for b.Loop() {
				Compute(spec, series)
			}
		})
		b.Run(name+"/preallocated", func(b *testing.B) {
			columns := Compute(spec, series)
			for b.Loop() {
				study := NewStudy(spec)
				study.restart(&market.Series{Epoch: series.Epoch})
				for i, column := range columns {
					study.settled[i] = column.Settled[:0]
				}
				study.Update(series)
			}
		})
	}
}

// BenchmarkTick moves the newest bar, at two lengths of history.
func BenchmarkTick(b *testing.B) {
	for _, n := range []int{1000, 1_000_000} {
		series := analysistest.Series(analysistest.Walk(1, n))
		for _, name := range benchmarked {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				study := NewStudy(MustParse(name))
				study.Update(series)
				for b.Loop() {
					series.Newest.Close, series.Newest.Open = series.Newest.Open, series.Newest.Close
					study.Update(series)
				}
			})
		}
	}
}
