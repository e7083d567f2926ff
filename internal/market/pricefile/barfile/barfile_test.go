package barfile

import (
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"wick/internal/market"
	_ "wick/internal/seeded"
)

// version1 is a file as the first release wrote it. Never change it: traders have such files.
const version1 = "" +
	"5749434b42415253010000006c00000002000000000000007b227469746c65223a2241434d45222c22696e74657276616c223a223164222c2264" +
	"6967697473223a322c227a6f6e65223a7b226e616d65223a22416d65726963612f4e65775f596f726b222c226f6666736574223a2d3138303030" +
	"2c226669786564223a66616c73657d7d80f88ac88c0100008054b1cd8c0100000000000000002540000000000000264000000000008028400000" +
	"000000002b4000000000008023407b14ae47e17a84bf00000000000026400000000000002a400000000000709740000000000000f87f216d2429"

// version2 holds the same bars. Never change it either.
const version2 = "" +
	"5749434b42415253020000006c00000002000000000000007b227469746c65223a2241434d45222c22696e74657276616c223a223164222c2264" +
	"6967697473223a322c227a6f6e65223a7b226e616d65223a22416d65726963612f4e65775f596f726b222c226f6666736574223a2d3138303030" +
	"2c226669786564223a66616c73657d7d000080f88ac88c010000005c2605000000000100690000000000000005000000000000000200c9040000" +
	"000000007d000000000000000200cf0300000000000030fcffffffffffff00000b000000000000000200000000000000ff000000000000709740" +
	"010000000090603f5aad918d"

var storedContent = Content{
	Description{Title: "ACME", Interval: market.Day, Digits: 2, Zone: Zone{Name: "America/New_York", Offset: -18000}},
	market.BarsOf(
		market.Bar{Time: 1704171600000, Open: 10.5, High: 12.25, Low: 9.75, Close: 11, Volume: 1500},
		market.Bar{Time: 1704258000000, Open: 11, High: 13.5, Low: -0.01, Close: 13, Volume: math.NaN()},
	),
}

func read(t *testing.T, file []byte) (Content, error) {
	return Read(t.Context(), bytes.NewReader(file), int64(len(file)))
}

func storedFiles(t *testing.T) (files [][]byte) {
	for _, text := range []string{version1, version2} {
		file, err := hex.DecodeString(text)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	return files
}

func TestEveryVersionStillOpens(t *testing.T) {
	for _, file := range storedFiles(t) {
		got, err := read(t, file)
		if diff := cmp.Diff(storedContent, got, cmpopts.EquateNaNs()); err != nil || diff != "" {
			t.Error(err, diff)
		}
	}
}

func written(t rapid.TB, content Content) []byte {
	var file bytes.Buffer
	if err := Write(context.Background(), &file, content); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestEveryBitComesBack(t *testing.T) {
	figure := rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{math.NaN(), math.Inf(-1), math.Copysign(0, -1), 0.1 + 0.2, 8.12e-6, 1 << 60}))
	rapid.Check(t, func(rt *rapid.T) {
		count := rapid.SampledFrom([]int{1, 2, 9, blockBars, 2*blockBars + 1}).Draw(rt, "count")
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(rt, "seed"), 0))
		scale, spread := math.Pow10(rapid.IntRange(0, 17).Draw(rt, "decimals")), int64(1)<<rapid.IntRange(0, 62).Draw(rt, "spread")
		price := func() float64 { return float64(random.Int64N(spread)-spread/3) / scale }
		want := Content{Description: storedContent.Description}
		for range count {
			want.Bars.Append(market.Bar{Time: 2 * (random.Int64N(spread) - spread/2), Open: price(), High: price(), Low: price(), Close: price(), Volume: math.NaN()})
		}
		for _, odd := range rapid.SliceOfN(figure, 0, 3).Draw(rt, "odd figures") {
			figures(&want.Bars)[random.IntN(5)][random.IntN(count)] = odd
		}
		got, err := read(t, written(rt, want))
		if err != nil || got.Description != want.Description || !slices.Equal(got.Bars.Time, want.Bars.Time) {
			rt.Fatalf("got %+v with %d bars, %v", got.Description, got.Bars.Len(), err)
		}
		for i, column := range figures(&got.Bars) {
			if !slices.EqualFunc(column, figures(&want.Bars)[i], func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }) {
				rt.Fatalf("column %d differs", i)
			}
		}
	})
}

func TestQuotedPricesTakeFewBytes(t *testing.T) {
	var content Content
	for i := range 10_000 {
		price := float64(4_000_000+i*7919%5000) / 100
		content.Bars.Append(market.Bar{Time: int64(i) * 60_000, Open: price, High: price, Low: price, Close: price, Volume: float64(i * i % 999)})
	}
	if size := len(written(t, content)); size > 11*content.Bars.Len() {
		t.Errorf("%d bars take %d bytes", content.Bars.Len(), size)
	}
}

func TestAnyDamageIsNoticed(t *testing.T) {
	for _, whole := range storedFiles(t) {
		for at := range whole {
			file := slices.Clone(whole)
			if _, err := read(t, file[:at]); !errors.Is(err, ErrDamaged) {
				t.Errorf("cut to %d bytes: %v", at, err)
			}
			file[at] ^= 0x40
			want := ErrDamaged
			if inVersion := at >= 8 && at < 12; inVersion {
				want = ErrNewer
			}
			if _, err := read(t, file); !errors.Is(err, want) {
				t.Errorf("byte %d changed: got %v, want %v", at, err, want)
			}
		}
	}
}

func TestZoneSurvives(t *testing.T) {
	london, err := time.LoadLocation("Europe/London")
	if err != nil {
		t.Fatal(err)
	}
	winter := time.Date(2024, 1, 15, 0, 0, 0, 0, time.UTC)
	summer := winter.AddDate(0, 6, 0)
	for _, zone := range []*time.Location{time.UTC, london, time.FixedZone("CET", 3600)} {
		if got, want := summer.In(ZoneOf(zone, winter).Location()).String(), summer.In(zone).String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if _, offset := summer.In(Zone{Name: "Gone/Away", Offset: 7200}.Location()).Zone(); offset != 7200 {
		t.Errorf("an unknown zone has offset %d, want the stored one", offset)
	}
}
