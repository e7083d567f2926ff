package barfile

import (
	"bytes"
	"encoding/hex"
	"errors"
	"math"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"wick/internal/market"
)

// version1 is a file as the first release wrote it. Never change it: traders have such files.
const version1 = "" +
	"5749434b42415253010000006c00000002000000000000007b227469746c65223a2241434d45222c22696e74657276616c223a223164222c2264" +
	"6967697473223a322c227a6f6e65223a7b226e616d65223a22416d65726963612f4e65775f596f726b222c226f6666736574223a2d3138303030" +
	"2c226669786564223a66616c73657d7d80f88ac88c0100008054b1cd8c0100000000000000002540000000000000264000000000008028400000" +
	"000000002b4000000000008023407b14ae47e17a84bf00000000000026400000000000002a400000000000709740000000000000f87f216d2429"

var version1Content = Content{
	Description{Title: "ACME", Interval: market.Day, Digits: 2, Zone: Zone{Name: "America/New_York", Offset: -18000}},
	market.BarsOf(
		market.Bar{Time: 1704171600000, Open: 10.5, High: 12.25, Low: 9.75, Close: 11, Volume: 1500},
		market.Bar{Time: 1704258000000, Open: 11, High: 13.5, Low: -0.01, Close: 13, Volume: math.NaN()},
	),
}

func read(t *testing.T, file []byte) (Content, error) {
	return Read(t.Context(), bytes.NewReader(file), int64(len(file)))
}

func version1File(t *testing.T) []byte {
	file, err := hex.DecodeString(version1)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestVersion1StillOpens(t *testing.T) {
	got, err := read(t, version1File(t))
	if diff := cmp.Diff(version1Content, got, cmpopts.EquateNaNs()); err != nil || diff != "" {
		t.Fatal(err, diff)
	}
}

func TestRoundTripAcrossBlocks(t *testing.T) {
	want := Content{Description: version1Content.Description}
	for i := range blockValues + 3 {
		x := float64(i)
		want.Bars.Append(market.Bar{Time: int64(i - 5), Open: x + 0.1, High: x + 0.2, Low: x + 0.3, Close: x + 0.4, Volume: x + 0.5})
	}
	var file bytes.Buffer
	if err := Write(t.Context(), &file, want); err != nil {
		t.Fatal(err)
	}
	got, err := read(t, file.Bytes())
	if err != nil || got.Description != want.Description || got.Bars.Len() != want.Bars.Len() {
		t.Fatalf("got %+v with %d bars, %v", got.Description, got.Bars.Len(), err)
	}
	for i := range want.Bars.Len() {
		if got.Bars.At(i) != want.Bars.At(i) {
			t.Fatalf("bar %d is %v, want %v", i, got.Bars.At(i), want.Bars.At(i))
		}
	}
}

func TestAnyDamageIsNoticed(t *testing.T) {
	for at := range version1File(t) {
		file := version1File(t)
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
