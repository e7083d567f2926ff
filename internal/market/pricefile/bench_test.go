package pricefile

import (
	"flag"
	"regexp"
	"strings"
	"testing"
	"time"
)

const benchmarkBars = 1_000_000

var givenFile = flag.String("file", "", "the price file for BenchmarkImport, in place of made-up ones")

func BenchmarkImport(b *testing.B) {
	if *givenFile != "" {
		benchmarkImport(b, *givenFile)
		return
	}
	for _, shape := range []struct {
		name, layout string
		rewrite      func(string) string
	}{
		{"iso", time.DateTime, strings.Clone},
		{"usDates", "01/02/2006 15:04:05", strings.Clone},
		{"decimalComma", "02/01/2006 15:04:05", strings.NewReplacer(",", ";", ".", ",").Replace},
		{"quoted", time.DateTime, func(text string) string { return regexp.MustCompile(`[^,\n]+`).ReplaceAllString(text, `"$0"`) }},
	} {
		b.Run(shape.name, func(b *testing.B) {
			benchmarkImport(b, writeFile(b, "a.csv", shape.rewrite(minuteFile(benchmarkBars, shape.layout))))
		})
	}
}

func benchmarkImport(b *testing.B, path string) {
	library, bars := NewLibrary(b.TempDir()), 0
	b.ReportAllocs()
	for b.Loop() {
		series, _, err := library.Import(b.Context(), []string{path}, Options{})
		if err != nil {
			b.Fatal(err)
		}
		b.StopTimer()
		bars = series.Len()
		if err := library.Remove(series.Instrument.Symbol.Name()); err != nil {
			b.Fatal(err)
		}
		b.StartTimer()
	}
	b.ReportMetric(float64(bars), "bars")
}

func BenchmarkLoad(b *testing.B) {
	library := NewLibrary(b.TempDir())
	name := mustImport(b, library, "a.csv", minuteFile(benchmarkBars, time.DateTime))
	for b.Loop() {
		if _, err := library.Load(b.Context(), name); err != nil {
			b.Fatal(err)
		}
	}
}
