package imported

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"wick/internal/market"
	"wick/internal/market/feed"
	"wick/internal/market/markettest"
	"wick/internal/market/pricefile"
)

// keep imports three days of two-hour bars as "gold". Bar i opens at price+i.
func keep(t *testing.T, dir string, price int) {
	rows := []byte("time,open,high,low,close,volume\n")
	for i := range 36 {
		at, open := time.Date(2026, time.September, 1, 2*i, 0, 0, 0, time.UTC), price+i
		rows = fmt.Appendf(rows, "%s,%d,%d,%d,%d,10\n", at.Format(time.RFC3339), open, open+2, open-1, open+1)
	}
	path := filepath.Join(t.TempDir(), "gold.csv")
	if err := os.WriteFile(path, rows, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, _, err := pricefile.NewLibrary(dir).Import(t.Context(), []string{path}, pricefile.Options{}); err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T) (*feed.Feed, string, market.Instrument) {
	dir := t.TempDir()
	keep(t, dir, 100)
	f := feed.New(time.Now, New(dir))
	t.Cleanup(f.Close)
	instrument, err := f.Resolve(t.Context(), "file:GOLD")
	if err != nil {
		t.Fatal(err)
	}
	return f, dir, instrument
}

func TestAFileKeepsItsIntervalUnlessALongerOneIsAskedFor(t *testing.T) {
	f, _, instrument := open(t)
	if want := []market.Interval{"2h", "4h", "1d", "1w", "1M"}; !slices.Equal(instrument.Intervals, want) || instrument.Symbol != "file:gold" {
		t.Errorf("got %+v", instrument)
	}
	for asked, bars := range map[market.Interval]int{"": 36, "1m": 36, "2h": 36, "4h": 18, "1d": 3, "1w": 1} {
		w := f.Watch(instrument.Symbol, asked)
		markettest.Eventually(t, "the file", func() bool { _, status := w.Snapshot(); return status.State == market.Static })
		if series, status := w.Snapshot(); series.Len() != bars || series.Closed != bars || series.Newest.Close != 136 || !status.Complete {
			t.Errorf("%q: %d bars, %d closed, %+v", asked, series.Len(), series.Closed, status)
		}
	}
	ticker, err := f.Ticker(t.Context(), instrument)
	if err != nil || ticker.Last != 136 || ticker.Reference != 124 || ticker.Volume != 120 || ticker.At.Day() != 3 {
		t.Errorf("got %+v, %v", ticker, err)
	}
}

func TestBarsAreSharedUntilTheFileIsReplaced(t *testing.T) {
	f, dir, instrument := open(t)
	whole, _ := f.History(t.Context(), instrument, "", feed.MaxBars)
	tail, _ := f.History(t.Context(), instrument, "", 6)
	if &tail.Settled.Open[0] != &whole.Settled.Open[30] {
		t.Error("the bars were copied")
	}
	if err := pricefile.NewLibrary(dir).Remove("gold"); err != nil {
		t.Fatal(err)
	}
	keep(t, dir, 500)
	// Some file systems keep coarse times.
	if err := os.Chtimes(dir, time.Time{}, time.Now().Add(time.Minute)); err != nil {
		t.Fatal(err)
	}
	if series, err := f.History(t.Context(), instrument, "", 1); err != nil || series.Newest.Close != 536 {
		t.Errorf("got %v, %v", series.Newest, err)
	}
}

func TestOnlyImportedNamesResolve(t *testing.T) {
	f, dir, _ := open(t)
	for _, text := range []string{"gold", "file:glod", "file:" + filepath.Join(dir, "gold"), "file:../" + filepath.Base(dir) + "/gold", "file:"} {
		if _, err := f.Resolve(t.Context(), text); !errors.Is(err, feed.ErrUnknownSymbol) {
			t.Errorf("%s: got %v", text, err)
		} else if !strings.ContainsAny(text, `/\`) && !strings.Contains(err.Error(), "file:gold") {
			t.Errorf("%s: %q does not suggest the file", text, err)
		}
	}
}
