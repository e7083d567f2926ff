package pricefile

import (
	"regexp"
	"strings"
	"testing"
	"time"
)

const benchmarkBars = 1_000_000

func BenchmarkImport(b *testing.B) {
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
			text := shape.rewrite(minuteFile(benchmarkBars, shape.layout))
			paths, library := []string{writeFile(b, "a.csv", text)}, NewLibrary(b.TempDir())
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				if _, _, err := library.Import(b.Context(), paths, Options{}); err != nil {
					b.Fatal(err)
				}
				b.StopTimer()
				if err := library.Remove("a"); err != nil {
					b.Fatal(err)
				}
				b.StartTimer()
			}
		})
	}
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
