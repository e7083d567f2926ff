package pricefile

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"wick/internal/market"
)

// minuteFile writes so many one-minute bars from the start of 2024.
func minuteFile(bars int, layout string) string {
	text := []byte("time,open,high,low,close,volume\n")
	for i := range bars {
		price := 40000 + 100*math.Sin(float64(i)/50)
		text = time.UnixMilli(market.Minute.Add(at("2024-01-01"), i)).UTC().AppendFormat(text, layout)
		text = fmt.Appendf(text, ",%.2f,%.2f,%.2f,%.2f,%d\n", price, price+5, price-5, price+1, i%997)
	}
	return string(text)
}

func zipped(t testing.TB, namesAndTexts ...string) string {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for pair := range slices.Chunk(namesAndTexts, 2) {
		entry, err := writer.Create(pair[0])
		if err == nil {
			_, err = entry.Write([]byte(pair[1]))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return archive.String()
}

func gzipped(t testing.TB, text string) string {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	if _, err := writer.Write([]byte(text)); errors.Join(err, writer.Close()) != nil {
		t.Fatal(err)
	}
	return packed.String()
}

func TestInstrument(t *testing.T) {
	series, _ := mustRead(t, Options{}, cleanFile)
	got := series.Instrument
	if got.Symbol != "file:a" || got.Source != "File" || market.JoinIntervals(got.Intervals) != "1d 1w 1M" ||
		series.AsOf.UnixMilli() != at("2024-01-19") || series.Closed != 3 {
		t.Errorf("got %+v as of %v", got, series.AsOf)
	}
}

func TestReportNamesEverythingLeftOut(t *testing.T) {
	_, report := mustRead(t, Options{}, `Prices
Day,Open,High,Low,Last,Volume
2024-01-08,null,null,null,null,null
2024-01-10,2,3,1,2.5,10
2024-01-09,2,3,1,2.5,-
2024-01-10,2,3,1,2.5,10
2024-01-11,,3,1,2.5,10
2024-01-12,2,#DIV/0!,1,2.5,10
2024-01-15,2,3,1,2.5,1,000
2024-01-16,2,3,1,3.5,10
2024-01-17,,,,2.5,
2024-01-18,2,3,1,2
Total,,,,,30
`)
	want := `4 bars of 1d from 2024-01-09 to 2024-01-17, UTC (the file names no zone)
1 gap; the longest lacks 3 bars between 2024-01-10 and 2024-01-16
Merged 1 repeated row
a.csv: 11 rows from line 3, decimal point, sorted by time
  Columns: time 1 "Day", open 2, high 3, low 4, close 5 "Last", volume 6
  Skipped 6 lines:
    line 3 (no prices)
    line 7 (no open)
    line 8 (the high "#DIV/0!" is not a number)
    line 9 ("2024-01-15,2,3,1,2.5,1,000" has too many cells)
    line 12 ("2024-01-18,2,3,1,2" has too few cells)
    line 13 ("Total" is not a date)
  Open, high or low filled in from the other prices in 1 bar
  Open or close outside high and low, kept as written, in 1 bar: line 10`
	if diff := cmp.Diff(want, report.String()); diff != "" {
		t.Error(diff)
	}
}

func TestLongFileKeepsItsOrderAndLineNumbers(t *testing.T) {
	const bars, spoiled = 30_000, 29_000
	lines := strings.Split(minuteFile(bars, "01/02/2006 15:04"), "\n")
	lines[spoiled-1] = "oops"
	for _, lineEnd := range []string{"\r\n", "\r"} {
		var progress []float64
		paths, options := []string{writeFile(t, "a.csv", strings.Join(lines, lineEnd))}, Options{Progress: func(f float64) { progress = append(progress, f) }}
		series, report, err := NewLibrary(t.TempDir()).Import(t.Context(), paths, options)
		if err != nil {
			t.Fatal(err)
		}
		file := report.Files[0]
		if series.Len() != bars-1 || file.Unsorted || file.DayOrder != MonthFirst || len(file.Skipped) != 1 || file.Skipped[0].Line != spoiled {
			t.Error(report)
		}
		if len(progress) < 3 || !slices.IsSorted(progress) || progress[len(progress)-1] != 1 {
			t.Errorf("progress went %v", progress)
		}
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	library := NewLibrary(t.TempDir())
	_, _, err := library.Import(ctx, []string{writeFile(t, "a.csv", minuteFile(30_000, time.DateTime))}, Options{Progress: func(float64) { cancel() }})
	if names, _ := library.Names(); !errors.Is(err, context.Canceled) || len(names) > 0 {
		t.Errorf("got %v, and %v were kept", err, names)
	}
}

func TestArchives(t *testing.T) {
	lines := strings.SplitAfter(cleanFile, "\n")
	series, _ := mustRead(t, Options{}, gzipped(t, cleanFile))
	checkBars(t, barsOf(series), cleanBars())
	series, report := mustRead(t, Options{}, zipped(t, "2.csv", lines[3], "1.csv", lines[1]+lines[2], "readme.txt", "Thanks", "__MACOSX/._1.csv", "\x00"))
	checkBars(t, barsOf(series), cleanBars())
	checkMentions(t, report.String(), "a.csv/1.csv: 2 rows", "Not read: a.csv/readme.txt")
}

func TestJoin(t *testing.T) {
	later := "1705449600000000,11,13.5,10.5,13\n1705536000000000,13,14,12.5,12.75\n"
	earlier := "1705363200000,10.5,12.25,9.75,11,1500\n1705449600000,11,13.5,10.5,13,2500\n"
	series, report := mustRead(t, Options{}, later, earlier)
	want := cleanBars()
	want[2].Volume = math.NaN()
	checkBars(t, barsOf(series), want)
	if report.Duplicates != 1 || series.Instrument.Symbol != "file:a" {
		t.Errorf("%s: %s", series.Instrument.Symbol, report)
	}
}

func TestConflictingBars(t *testing.T) {
	revised := "2024-01-18,13,14,12.5,13.25,950\n"
	for places, files := range map[string][]string{"lines 4 and 5": {cleanFile + revised}, "a.csv line 4 and b.csv line 1": {cleanFile, revised}} {
		question := mustAsk(t, Options{}, files...)
		checkMentions(t, question.Question, places, "close 12.75 and 13.25")
		for flag, want := range map[string]float64{"--duplicates first": 12.75, "--duplicates last": 13.25} {
			series, report := mustRead(t, answer(t, question, flag), files...)
			if checkMentions(t, report.String(), "Dropped 1 conflicting row"); series.Newest.Close != want {
				t.Errorf("%s keeps %v, want %v", flag, series.Newest.Close, want)
			}
		}
	}
}

func TestFilesThatDoNotBelongTogether(t *testing.T) {
	_, _, err := readTexts(t, Options{}, cleanFile, minuteFile(3, time.DateTime))
	checkMentions(t, fmt.Sprint(err), "a.csv has 1d bars but b.csv has 1m bars")
	checkMentions(t, mustAsk(t, Options{}, "ONE,2024-01-16,1.5\n", "TWO,2024-01-17,1.5\n").Error(), `"ONE"`, `"TWO"`, "--ticker all")
}

func TestRefusals(t *testing.T) {
	packed := gzipped(t, minuteFile(2000, time.DateTime))
	for text, cause := range map[string]string{
		"":                                   "empty",
		"Date,Open,High,Low,Close\n":         "header but no rows",
		"Date\tOpen\tClose\n":                "header but no rows",
		"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHD": "binary",
		"\xd0\xcf\x11\xe0":                   "save the sheet as CSV",
		"%PDF-1.7":                           "PDF",
		`[{"date":"2024-01-16","close":1}]`:  "JSON",
		"<!DOCTYPE html><title>429</title>":  "web page",

		zipped(t, "[Content_Types].xml", "<Types/>"): "save the sheet as CSV",
		zipped(t):                        "archive is empty",
		zipped(t, "a", cleanFile)[:60]:   "damaged",
		packed[:len(packed)/2]:           "cut short",
		strings.Repeat("x", blockSize+1): "line is longer",

		"Dear Ann,\nprices rose, then fell.\n":                                  "no line has both a date and a price",
		"name,age\nAnn,31\nBo,47\n":                                             `line 1 is "name,age"`,
		"Date,Open,High,Low\n2024-01-16,2,3,1\n":                                "no column holds a closing price",
		"Date,Close\n2024-01-16,1,5\n2024-01-17,2,5\n":                          "line 2 has 3 cells but the header names 2",
		"Date,Close\n2024-01-16,110'165\n":                                      "fractions",
		"Date,Open,Close\n2024-01-16,1.5,\n":                                    "line 2 has no close",
		closes("2024-01-16 10:00:00.100", "2024-01-16 10:00:00.350"):            "trades or quotes",
		"2024-01-16,1,2,3,4\n2024-01-17,4,3,1,2\n2024-01-18,2,1,4,3\n":          "cannot be a bar in any order",
		cleanFile + strings.Repeat("2024-01-19,soon,soon,soon,soon,soon\n", 11): `11 of 14 rows cannot be read, first line 5: the open "soon"`,
	} {
		_, _, err := readTexts(t, Options{}, text)
		checkMentions(t, fmt.Sprint(err), "a.csv: ", cause, "; ")
	}
}

func TestBadPaths(t *testing.T) {
	if _, _, err := readFiles(t.Context(), []string{t.TempDir() + "/gone.csv"}, Options{}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
	_, _, err := readFiles(t.Context(), []string{t.TempDir()}, Options{})
	checkMentions(t, fmt.Sprint(err), "is a folder")
	_, _, err = readFiles(t.Context(), nil, Options{})
	checkMentions(t, fmt.Sprint(err), "no price file")
}

func TestRowLimit(t *testing.T) {
	var set sourceSet
	if err := set.add(writeFile(t, "a.csv", minuteFile(1000, time.DateTime))); err != nil {
		t.Fatal(err)
	}
	for room, want := range map[int]error{1000: nil, 999: errTooLong, 100: errTooLong} {
		if _, err := scanFile(t.Context(), set.sources[0], 0, room, Options{}, func(float64) {}); !errors.Is(err, want) {
			t.Errorf("with room for %d rows got %v, want %v", room, err, want)
		}
	}
}
