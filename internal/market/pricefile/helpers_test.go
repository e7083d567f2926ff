package pricefile

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"wick/internal/market"
)

func writeFile(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// readFiles is Import without the keeping.
func readFiles(ctx context.Context, paths []string, options Options) (market.Series, Report, error) {
	content, report, err := read(ctx, paths, options)
	if err != nil {
		return market.Series{}, Report{}, err
	}
	return seriesOf(nameOf(paths[0]), content), report, nil
}

// readTexts reads the given contents as the files a.csv, b.csv and so on.
func readTexts(t testing.TB, options Options, contents ...string) (market.Series, Report, error) {
	t.Helper()
	var paths []string
	for i, content := range contents {
		paths = append(paths, writeFile(t, string(rune('a'+i))+".csv", content))
	}
	return readFiles(t.Context(), paths, options)
}

func mustRead(t testing.TB, options Options, contents ...string) (market.Series, Report) {
	t.Helper()
	series, report, err := readTexts(t, options, contents...)
	if err != nil {
		t.Fatal(err)
	}
	return series, report
}

// mustAsk returns the question that reading raises.
func mustAsk(t testing.TB, options Options, contents ...string) *ChoiceError {
	t.Helper()
	_, report, err := readTexts(t, options, contents...)
	question, ok := errors.AsType[*ChoiceError](err)
	if !ok {
		t.Fatalf("want a question, got error %v and report %s", err, report)
	}
	return question
}

func barsOf(series market.Series) []market.Bar {
	bars := make([]market.Bar, series.Len())
	for i := range bars {
		bars[i] = series.At(i)
	}
	return bars
}

func diffBars(got, want []market.Bar) string { return cmp.Diff(want, got, cmpopts.EquateNaNs()) }

func checkBars(t testing.TB, got, want []market.Bar) {
	t.Helper()
	if diff := diffBars(got, want); diff != "" {
		t.Errorf("bars differ (-want +got):\n%s", diff)
	}
}

func checkMentions(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

// at reads a UTC time, from a bare date up to seconds, as Unix milliseconds.
func at(text string) int64 {
	parsed, err := time.Parse(time.DateTime[:len(text)], text)
	if err != nil {
		panic(err)
	}
	return parsed.UnixMilli()
}

func zone(t testing.TB, name string) *time.Location {
	t.Helper()
	location, err := time.LoadLocation(name)
	if err != nil {
		t.Fatal(err)
	}
	return location
}
