package cache

import (
	"bytes"
	"database/sql"
	"fmt"
	"log/slog"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/shopspring/decimal"
	"pgregory.net/rapid"

	"wick/internal/market"
	_ "wick/internal/seeded"
)

const key = "venue:COIN 1m"

// minutes returns bars from up to to of one endless series, which has no volume.
func minutes(from, to int) (bars market.Bars) {
	for i := from; i < to; i++ {
		price := 0.00000812 * float64(i+1)
		bars.Append(market.Bar{Time: start(i), Open: price, High: 2 * price, Low: price / 2, Close: price, Volume: math.NaN()})
	}
	return bars
}

func start(i int) int64 { return int64(i+1) * 60_000 }

func open(t *testing.T, path string, maxBytes int64) *Cache {
	c := New(path, maxBytes)
	t.Cleanup(func() { _ = c.Close() })
	return c
}

func equal(a, b market.Bars) bool {
	same := a.Len() == b.Len()
	for i := 0; same && i < a.Len(); i++ {
		same = a.At(i).Equal(b.At(i))
	}
	return same
}

func wantAll(t *testing.T, c *Cache, key string, want market.Bars) {
	t.Helper()
	if got, _ := c.Bars(key, 0, 1<<30); !equal(got, want) {
		t.Errorf("%s has %d bars, or wrong ones; want %d", key, got.Len(), want.Len())
	}
}

func TestNothingIsTouchedUntilFirstUse(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "odd ?#% name")
	c := open(t, filepath.Join(dir, "cache.db"), 0)
	if _, err := os.Stat(dir); err == nil {
		t.Fatal("the folder was made early")
	}
	fetched := time.UnixMilli(start(20_000))
	c.PutBars(key, minutes(0, 10_000), fetched)
	again := open(t, filepath.Join(dir, "cache.db"), 0)
	if got, asOf := again.Bars(key, 0, 5000); !equal(got, minutes(5000, 10_000)) || !asOf.Equal(fetched) {
		t.Errorf("got %d bars as of %v", got.Len(), asOf)
	}
}

func TestAnInstrumentComesBackWhole(t *testing.T) {
	c := open(t, filepath.Join(t.TempDir(), "cache.db"), 0)
	want := market.Instrument{
		Symbol: "yahoo:AAPL", Title: "Apple", Digits: 2, Zone: market.NewYork(), Delay: time.Minute, Intervals: market.Intervals,
		Hours: market.Hours{Calendar: market.USStocks, HasExtended: true}, Step: decimal.RequireFromString("0.00001"),
	}
	c.PutInstrument(want)
	got, _ := c.Instrument(want.Symbol)
	if diff := cmp.Diff(want, got, cmp.Transformer("name", (*time.Location).String)); diff != "" {
		t.Error(diff)
	}
	if _, found := c.Instrument("yahoo:MSFT"); found {
		t.Error("found an instrument that was never stored")
	}
}

func TestOverlappingRunsJoinAndOthersDoNot(t *testing.T) {
	c, all, round := open(t, filepath.Join(t.TempDir(), "cache.db"), 0), minutes(0, 20_001), 0
	// Round numbers make runs meet each other, and the edges of blocks, often.
	point := rapid.Custom(func(t *rapid.T) int {
		return min(20_000, rapid.IntRange(0, 8).Draw(t, "")*2500+rapid.IntRange(0, 2).Draw(t, ""))
	})
	rapid.Check(t, func(t *rapid.T) {
		round++
		key := fmt.Sprint("series ", round)
		held, linked := make([]bool, all.Len()), make([]bool, all.Len())
		for range rapid.IntRange(1, 5).Draw(t, "runs") {
			a, b := point.Draw(t, "a"), point.Draw(t, "b")
			from, to := min(a, b), max(a, b)
			run := market.Bars{}
			run.Extend(all.Slice(from, to+1))
			// The last bar of a run may be unfinished, and must not replace a finished one.
			if to < 20_000 && linked[to+1] {
				run.Close[to-from] = -1
			}
			c.PutBars(key, run, time.Time{})
			for i := from; i <= to; i++ {
				held[i], linked[i] = true, linked[i] || i > from
			}
		}
		for _, through := range rapid.SliceOfN(point, 3, 3).Draw(t, "reads") {
			count, first := rapid.SampledFrom([]int{1, 2, 3000, 30_000}).Draw(t, "count"), through
			for linked[first] && through-first+1 < count {
				first--
			}
			var want market.Bars
			if held[through] {
				want = all.Slice(first, through+1)
			}
			if got, _ := c.Bars(key, start(through), count); !equal(got, want) {
				t.Fatalf("through %d: got %d bars, or wrong ones; want %d", through, got.Len(), want.Len())
			}
		}
	})
}

func TestRestatedPricesReplaceTheSeries(t *testing.T) {
	c := open(t, filepath.Join(t.TempDir(), "cache.db"), 0)
	c.PutBars(key, minutes(0, 10_000), time.Time{})
	split := minutes(9990, 10_010)
	for i := range split.Open {
		split.Open[i] /= 4
	}
	c.PutBars(key, split, time.Time{})
	wantAll(t, c, key, split)
}

func TestADamagedFileIsRebuilt(t *testing.T) {
	rewrite := func(change func([]byte) []byte) func(string) error {
		return func(path string) error {
			content, _ := os.ReadFile(path)
			return os.WriteFile(path, change(content), 0o600)
		}
	}
	execute := func(statement string) func(string) error {
		return func(path string) error {
			db, _ := sql.Open("sqlite", path)
			defer func() { _ = db.Close() }()
			_, err := db.Exec(statement)
			return err
		}
	}
	for name, damage := range map[string]func(string) error{
		"deleted":       os.Remove,
		"overwritten":   rewrite(func([]byte) []byte { return bytes.Repeat([]byte("junk"), 5000) }),
		"cut short":     rewrite(func(content []byte) []byte { return content[:len(content)/2] }),
		"a flipped bit": rewrite(func(content []byte) []byte { content[len(content)-50_000] ^= 1; return content }),
		"a lost table":  execute("DROP TABLE blocks"),
		"a newer form":  execute("PRAGMA user_version = 99"),
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "cache.db")
			first := open(t, path, 0)
			first.PutBars(key, minutes(0, 10_000), time.Time{})
			if err := damage(path); err != nil {
				t.Skipf("this system protects an open file: %v", err)
			}
			second := open(t, path, 0)
			wantAll(t, second, key, market.Bars{})
			first.PutBars(key, minutes(0, 10), time.Time{})
			wantAll(t, second, key, minutes(0, 10))
		})
	}
}

func TestAnUnusablePathActsAsAnEmptyCache(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	c := open(t, filepath.Join(file, "cache.db"), 0)
	c.PutBars(key, minutes(0, 10), time.Time{})
	wantAll(t, c, key, market.Bars{})
}

func TestTheSizeIsBoundedAndTheOldestGoFirst(t *testing.T) {
	const limit = 2 << 20
	path := filepath.Join(t.TempDir(), "cache.db")
	c := open(t, path, limit)
	for i := range 20 {
		c.PutBars(fmt.Sprint(i), minutes(0, 10_000), time.Time{})
	}
	if file, err := os.Stat(path); err != nil || file.Size() > limit+(1<<20) {
		t.Errorf("the file is %d bytes, %v", file.Size(), err)
	}
	wantAll(t, c, "0", market.Bars{})
	wantAll(t, c, "19", minutes(0, 10_000))

	c.PutBars(key, minutes(0, 100_000), time.Time{})
	if kept, _ := c.Bars(key, 0, 100_000); kept.Len() < 20_000 || kept.Len() > 50_000 || !equal(kept, minutes(100_000-kept.Len(), 100_000)) {
		t.Errorf("a series larger than the cache kept %d bars, or not its newest", kept.Len())
	}
}

func TestTwoProcessesShareTheFile(t *testing.T) {
	const variable = "CACHE_TEST_WRITER"
	if path := os.Getenv(variable); path != "" {
		c := open(t, path, 0)
		for i := range 40 {
			c.PutBars(key, minutes(i*100, i*100+101), time.Time{})
			c.PutBars(fmt.Sprint(os.Getpid()), minutes(i*100, i*100+101), time.Time{})
		}
		return
	}
	path := filepath.Join(t.TempDir(), "cache.db")
	var writers []*exec.Cmd
	for range 2 {
		writer := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		writer.Env = slices.Concat(os.Environ(), []string{variable + "=" + path})
		if err := writer.Start(); err != nil {
			t.Fatal(err)
		}
		writers = append(writers, writer)
	}
	c := open(t, path, 0)
	for _, writer := range writers {
		if err := writer.Wait(); err != nil {
			t.Fatal(err)
		}
		wantAll(t, c, fmt.Sprint(writer.Process.Pid), minutes(0, 4001))
	}
	wantAll(t, c, key, minutes(0, 4001))
}

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	os.Exit(m.Run())
}
