package cell

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	_ "wick/internal/seeded"
)

func TestSplit(t *testing.T) {
	for _, c := range []struct {
		line      string
		separator byte
		want      []string
	}{
		{`a, b ,,c,`, ',', []string{"a", "b", "", "c", ""}},
		{`"1,5", " x ","a ""b"", c"`, ',', []string{"1,5", "x", `a ""b"", c`}},
		{`"open,1,2`, ',', []string{`"open`, "1", "2"}},
		{`"1"5,2`, ',', []string{`"1"5`, "2"}},
		{"a\t\tb", '\t', []string{"a", "", "b"}},
		{"  a   b c", ' ', []string{"a", "b", "c"}},
	} {
		var got []string
		for _, text := range Split([]byte(c.line), c.separator) {
			got = append(got, string(text))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("Split(%q) = %q, want %q", c.line, got, c.want)
		}
	}
}

func TestPlainAgreesWithNextAndNumber(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		line := rapid.StringMatching(`("?[0-9]{0,3}[.,]?[0-9]{0,2}"?[,; ]?){1,3}`).Draw(t, "line")
		quick := Cursor{Line: []byte(line), Separator: rapid.SampledFrom([]byte(",; ")).Draw(t, "separator")}
		slow, mark := quick, rapid.SampledFrom([]byte(".,")).Draw(t, "mark")
		if got, ok := quick.Plain(mark); ok {
			if want, ok := Number(slow.Next(), mark); !ok || got != want {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
		if quick.at != slow.at {
			t.Fatalf("the cursor is at %d, want %d", quick.at, slow.at)
		}
	})
}

func TestNumber(t *testing.T) {
	for mark, cases := range map[byte]map[string]float64{
		'.': {
			"0.00000812": 0.00000812, "8.12e-6": 0.00000812, "1E+3": 1000, ".5": 0.5, "5.": 5, "+2": 2, "-37.63": -37.63,
			"−1.5": -1.5, "(1,234.5)": -1234.5, "67,211.9": 67211.9, "12,34,567.5": 1234567.5, "1'234.5": 1234.5,
			"68.18K": 68180, "1.1M": 1.1e6, "3.12 B": 3.12e9, "2.5万": 25000, "$273.36": 273.36, "-$5": -5, "$-5": -5,
			"US$ 1.5": 1.5, "1.5 EUR": 1.5, "１２．５": 12.5, "0.1000000000000000055511151231": 0.1,
		},
		',': {"7.163,10": 7163.1, "1\u00a0234,5": 1234.5, "68,24M": 68.24e6, "1,5 Mio.": 1.5e6, "R$ 27,40": 27.4, "9,5 €": 9.5, "1.234": 1234},
	} {
		for text, want := range cases {
			if got, ok := Number([]byte(text), mark); !ok || got != want {
				t.Errorf("Number(%q, %q) = %v, %v; want %v", text, mark, got, ok, want)
			}
		}
	}
	for _, text := range []string{
		"", ".", "-", "1,5", "0,123", "1234,567", "1,2345", "1.2.3", "inf", "NaN", "1e999", "0x10", "about 5", "5%", "(5", "--5",
		"#DIV/0!", "2024-01-02", "64,000-64,500", "1 2", strings.Repeat("9", 400),
	} {
		if got, ok := Number([]byte(text), '.'); ok {
			t.Errorf("Number(%q) = %v, want a refusal", text, got)
		}
	}
}

func TestNumberIsTheNearestFloat(t *testing.T) {
	check := func(t rapid.TB, text string) {
		want, _ := strconv.ParseFloat(text, 64)
		if got, ok := Number([]byte(text), '.'); !ok || got != want {
			t.Fatalf("Number(%q) = %v, want %v", text, got, want)
		}
	}
	// Halfway between two floats, and just past it.
	for _, text := range []string{"9007199254740993", "9007199254740995", "9007199254740993.001", "4503599627370496.5", "9999999999999999999"} {
		check(t, text)
	}
	rapid.Check(t, func(t *rapid.T) {
		digits := rapid.StringMatching(`[0-9]{1,4}|[1-9][0-9]{15,21}`).Draw(t, "digits")
		for point := range len(digits) + 1 {
			check(t, digits[:point]+"."+digits[point:])
		}
	})
}

// utc reads the first of a column of stamps.
func utc(order Order, column ...string) (string, bool) {
	var cells [][]byte
	for _, text := range column {
		cells = append(cells, []byte(text))
	}
	reader, _ := FitStamps(cells)
	stamp, ok := reader.Read(cells[0])
	return time.UnixMilli(stamp.Base(order) + stamp.Millis - int64(stamp.Offset)*60_000).UTC().Format("2006-01-02 15:04:05.999"), ok && stamp.Allows(order)
}

func TestStamps(t *testing.T) {
	for want, texts := range map[string][]string{
		"2024-01-31 00:00:00": {
			"2024-01-31", "2024/1/31", "2024.01.31", "31.01.2024", "31/1/24", "20240131", "20240131.0", "31012024", "310124", "45322",
			"31 Jan 2024", "31-JAN-24", "31Jan2024", "Jan 31, 2024", "Wednesday, January 31st 2024", "31 de enero de 2024",
			"31 janv. 2024", "31 января 2024 г.", "2024年1月31日", "2024. 1. 31.", "2024-01-30 24:00", "31/01/2024 12:00 AM",
			"1706659200", "1706659200.0", "1706659200000", "1706659200000000", "1706659200000000000", "1.7066592e+12",
		},
		"2024-01-31 14:30:00": {
			"2024-01-31T14:30:00Z", "2024-01-31 14:30", "2024-01-31 09:30:00-05:00", "2024-01-31T20:00+0530", "2024-01-31 15:30:00+01",
			"31.01.2024 15:30:00.000 GMT+0100", "31/01/2024 2:30 PM", "31/01/2024 2:30:00\u202fp.m.", "20240131 143000", "202401311430",
			"20240131143000", "20240131T143000Z", "20240131 09:30:00 US/Eastern", "2024-01-31 09:30 EST", "31.1.2024 14.30",
			"Wed Jan 31 2024 20:00:00 GMT+0530 (India Standard Time)", "Wed Jan 31 14:30:00 2024", "45322.604166667", "45322,6042",
			"2024-01-31 00:00:00 14:30",
		},
		"2024-01-31 12:00:00":     {"2024-01-31 12-PM", "31/01/2024 12:00 PM"},
		"2024-01-31 14:30:05.123": {"2024-01-31 14:30:05.123456", "1706711405.123"},
		"2021-08-01 00:00:00":     {"Août 2021", "Aug-21", "2021-08", "08/2021", "202108"},
		"1962-01-02 00:00:00":     {"-252374400", "02/01/62"},
	} {
		for _, text := range texts {
			if got, ok := utc(DayFirst, text); !ok || got != want {
				t.Errorf("%q is %s, %v; want %s", text, got, ok, want)
			}
		}
	}
	for _, text := range []string{
		"", "Total", "12.5", "101", "0", "2023-02-29", "2024-13-01", "31/31/2024", "2024-01-31 25:00", "2024-01-31 10:61", "10:30",
		"2024-01-31 10:30 XYZ", "31 Jui 2024", "31-Jan", "2024-01-31 10:30+25:00",
	} {
		if IsStamp([]byte(text)) {
			t.Errorf("%q was taken for a time", text)
		}
	}
}

func TestBareClockIsReadByTheWholeColumn(t *testing.T) {
	for want, other := range map[string]string{"2024-01-31 09:30:00": "20240131 1600", "2024-01-31 00:09:30": "20240131 160000"} {
		if got, _ := utc(DayFirst, "20240131 930", other); got != want {
			t.Errorf("beside %q got %s, want %s", other, got, want)
		}
	}
}

func TestRememberedHourChangesNothing(t *testing.T) {
	layouts := []string{time.RFC3339, time.DateTime, "1/2/2006 3:04 PM", "02.01.2006 15:04:05.000 GMT-0700", "20060102 150405", time.ANSIC}
	rapid.Check(t, func(t *rapid.T) {
		layout, now := rapid.SampledFrom(layouts).Draw(t, "layout"), time.Date(2024, 1, 31, 22, 0, 0, 0, time.UTC)
		reader, _ := FitStamps([][]byte{[]byte(now.Format(layout))})
		for range 50 {
			now = now.Add(time.Duration(rapid.IntRange(1, 900).Draw(t, "seconds")) * time.Second)
			text := padded(now.Format(layout), "7")
			if at := rapid.IntRange(0, 2*len(text)).Draw(t, "spoiled"); at < len(text) {
				text[at] = rapid.SampledFrom([]byte("069:x ")).Draw(t, "with")
			}
			got, gotOK := reader.Read(text)
			if want, wantOK := reader.Clone().Read(text); gotOK != wantOK || (gotOK && got != want) {
				t.Fatalf("%q is %v, %v; want %v, %v", text, got, gotOK, want, wantOK)
			}
		}
	})
}
