package pricefile

import (
	"errors"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"
	"pgregory.net/rapid"

	"wick/internal/market"
	_ "wick/internal/seeded"
)

func TestMain(m *testing.M) {
	// The fuzzer leaves its signal handler running.
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("os/signal.NotifyContext.func1"))
}

func drawBars(t *rapid.T) []market.Bar {
	interval := rapid.SampledFrom(market.Intervals).Draw(t, "interval")
	start := interval.Floor(rapid.Int64Range(at("1980-01-01"), at("2040-01-01")).Draw(t, "start"))
	scale := math.Pow10(rapid.IntRange(0, 8).Draw(t, "digits"))
	price := rapid.IntRange(-1000, 10_000_000).Draw(t, "price")
	bars := make([]market.Bar, rapid.IntRange(1, 40).Draw(t, "count"))
	for i := range bars {
		open := price
		price += rapid.IntRange(-50, 50).Draw(t, "move")
		bars[i] = market.Bar{
			Time: interval.Add(start, i), Open: float64(open) / scale, Close: float64(price) / scale,
			High: float64(max(open, price)+i%7) / scale, Low: float64(min(open, price)-i%5) / scale,
			Volume: float64(rapid.IntRange(0, 2_000_000_000).Draw(t, "volume")),
		}
	}
	return bars
}

// drawFile writes bars in a random dialect, and returns the answers to the questions that it may fairly raise.
func drawFile(t *rapid.T, bars []market.Bar) (text string, answers []string) {
	layout := rapid.SampledFrom([]string{
		time.RFC3339, time.DateTime, "02.01.2006 15:04:05", "1/2/06 3:04:05 PM", "20060102 150405", "Jan 2, 2006 15:04:05", "s", "ms",
	}).Draw(t, "layout")
	separator := rapid.SampledFrom([]string{",", ";", "\t", "|"}).Draw(t, "separator")
	decimal := rapid.SampledFrom([]Decimal{Point, Comma}).Draw(t, "decimal")
	quoteAll, order := rapid.Bool().Draw(t, "quote"), rapid.Permutation([]int{0, 1, 2, 3, 4, 5}).Draw(t, "columns")
	line := func(cells ...string) string {
		var arranged []string
		for _, i := range order {
			if quoteAll || strings.Contains(cells[i], separator) {
				cells[i] = `"` + cells[i] + `"`
			}
			arranged = append(arranged, cells[i])
		}
		return strings.Join(arranged, separator)
	}

	lines := []string{line("Time", "Open", "High", "Low", "Close", "Volume")}
	for _, bar := range rapid.Permutation(slices.Concat(bars, bars[:len(bars)/4])).Draw(t, "rows") {
		cells := []string{time.UnixMilli(bar.Time).UTC().Format(layout)}
		if unit := map[string]int64{"s": 1000, "ms": 1}[layout]; unit > 0 {
			cells[0] = strconv.FormatInt(bar.Time/unit, 10)
		}
		for _, figure := range []float64{bar.Open, bar.High, bar.Low, bar.Close, bar.Volume} {
			cells = append(cells, strings.Replace(market.Number(figure).String(), ".", map[Decimal]string{Point: ".", Comma: ","}[decimal], 1))
		}
		lines = append(lines, line(cells...))
	}
	dayOrder := map[bool]DayOrder{true: MonthFirst, false: DayFirst}[strings.HasPrefix(layout, "1/2")]
	return strings.Join(lines, rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "line end")),
		[]string{"--decimal " + string(decimal), "--day-order " + string(dayOrder)}
}

func TestWrittenBarsComeBackExactly(t *testing.T) {
	path, library := writeFile(t, "a.csv", ""), NewLibrary(t.TempDir())
	rapid.Check(t, func(t *rapid.T) {
		bars := drawBars(t)
		text, answers := drawFile(t, bars)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		var options Options
		_, _, err := library.Import(t.Context(), []string{path}, options)
		for range answers {
			if question, ok := errors.AsType[*ChoiceError](err); ok {
				// Where two orders give the same dates, only the first is offered.
				right := slices.IndexFunc(question.Choices, func(c Choice) bool { return slices.Contains(answers, c.Flag) })
				question.Choices[max(0, right)].Apply(&options)
				_, _, err = library.Import(t.Context(), []string{path}, options)
			}
		}
		series, loadErr := library.Load(t.Context(), "a")
		if diff := diffBars(barsOf(series), bars); errors.Join(err, loadErr, library.Remove("a")) != nil || diff != "" {
			t.Fatalf("%s\n%v\n%s", text, err, diff)
		}
	})
}

// FuzzRead checks that any bytes give a sound series or a one-line error, and that every offered choice settles its question.
func FuzzRead(f *testing.F) {
	for _, text := range sameBars {
		f.Add([]byte(text))
	}
	for _, text := range []string{
		closes("01/02/24", "02/02/24"), closes("2024-03-29 00:00+01:00", "2024-04-01 00:00+02:00"), "Date;Close\n16.01.2024;1,234\n",
		headed("Date,Open,Low,High,Close,Volume"), "A,20240116,1.5\nB,20240116,2.5\n", gzipped(f, cleanFile), zipped(f, "a.csv", cleanFile),
	} {
		f.Add([]byte(text))
	}
	path := writeFile(f, "a.csv", "")
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		series, report, err := readFiles(t.Context(), []string{path}, Options{})
		if question, ok := errors.AsType[*ChoiceError](err); ok {
			for _, choice := range question.Choices {
				var options Options
				choice.Apply(&options)
				if _, _, again := readFiles(t.Context(), []string{path}, options); again != nil && again.Error() == err.Error() {
					t.Fatalf("%s changes nothing: %v", choice.Flag, err)
				}
			}
		}
		if err != nil {
			if strings.Contains(err.Error(), "\n") {
				t.Fatalf("the error has several lines: %v", err)
			}
			return
		}
		if _, err := market.ParseInterval(string(series.Interval)); err != nil || series.Len() == 0 || series.Len() != report.Bars {
			t.Fatalf("%v: %s", err, report)
		}
		for i, bar := range barsOf(series) {
			for _, price := range []float64{bar.Open, bar.High, bar.Low, bar.Close} {
				if math.IsNaN(price) || math.IsInf(price, 0) || (i > 0 && bar.Time <= series.TimeAt(i-1)) {
					t.Fatalf("bar %d is %v", i, bar)
				}
			}
		}
	})
}
