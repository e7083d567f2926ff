package pricefile

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"wick/internal/market"
)

// closes writes a file with one rising close for each stamp.
func closes(stamps ...string) string {
	text := "Date,Close\n"
	for i, stamp := range stamps {
		text += fmt.Sprintf("%s,%d.5\n", stamp, i+1)
	}
	return text
}

// answer picks the choice with the given flag, and checks that the button and the flag do the same.
func answer(t *testing.T, question *ChoiceError, flag string) Options {
	t.Helper()
	i := slices.IndexFunc(question.Choices, func(c Choice) bool { return c.Flag == flag })
	if i < 0 || !strings.Contains(question.Error(), flag) {
		t.Fatalf("%s is not offered: %v", flag, question)
	}
	var clicked, typed Options
	question.Choices[i].Apply(&clicked)
	for _, f := range Flags() {
		if value, found := strings.CutPrefix(flag, "--"+f.Name+" "); found {
			if err := f.Set(&typed, value); err != nil {
				t.Fatal(err)
			}
		}
	}
	if fmt.Sprint(clicked) != fmt.Sprint(typed) {
		t.Fatalf("the button gives %v and the flag %v", clicked, typed)
	}
	return clicked
}

func TestDayOrderFromTheData(t *testing.T) {
	for name, c := range map[string]struct {
		stamps []string
		order  DayOrder
	}{
		"a day past 12":       {[]string{"12/01/2024", "13/01/2024"}, DayFirst},
		"hours over midnight": {[]string{"01/02/2024 22:00", "01/02/2024 23:00", "01/03/2024 00:00"}, MonthFirst},
		"days over a weekend": {[]string{"04.01.2024", "05.01.2024", "08.01.2024", "09.01.2024"}, DayFirst},
		"months over a year":  {[]string{"11/01/2023", "12/01/2023", "01/01/2024", "02/01/2024"}, MonthFirst},
		"short year first":    {[]string{"24-01-30", "24-01-31", "24-02-01"}, YearFirst},
		"short year last":     {[]string{"30/01/24", "31/01/24", "01/02/24"}, DayFirst},
		"the same either way": {[]string{"01/01/2024 10:00", "01/01/2024 11:00"}, DayFirst},
	} {
		if _, report := mustRead(t, Options{}, closes(c.stamps...)); report.Files[0].DayOrder != c.order || report.Gaps != 0 {
			t.Errorf("%s: %s", name, report)
		}
	}
}

func TestDayOrderTie(t *testing.T) {
	text := closes("01/01/2024", "02/01/2024", "03/01/2024")
	question := mustAsk(t, Options{}, text)
	checkMentions(t, question.Error(), "a.csv", "line 3", `"02/01/2024"`, "2 January 2024", "1 February 2024")
	for flag, want := range map[string]market.Interval{"--day-order day-first": market.Day, "--day-order month-first": market.Month} {
		if series, _ := mustRead(t, answer(t, question, flag), text); series.Interval != want {
			t.Errorf("%s gives %s bars, want %s", flag, series.Interval, want)
		}
	}
}

func TestTiedFileFollowsTheOthers(t *testing.T) {
	tied := closes("02/01/2024 10:00", "02/01/2024 11:00")
	series, _ := mustRead(t, Options{}, tied, closes("02/13/2024 10:00", "02/13/2024 11:00"))
	if series.TimeAt(0) != at("2024-02-01 10:00") {
		t.Errorf("the first bar is at %v", time.UnixMilli(series.TimeAt(0)).UTC())
	}
	question := mustAsk(t, Options{}, tied, closes("01/01/2024 10:00", "01/01/2024 11:00"))
	checkMentions(t, question.Question, "a.csv", "02/01/2024")
}

func TestMixedOrWrongDayOrder(t *testing.T) {
	mixed := closes("15/01/2024", "16/01/2024", "01/17/2024", "18/01/2024")
	question := mustAsk(t, Options{}, mixed)
	checkMentions(t, question.Question, `line 2 has "15/01/2024"`, `line 4 has "01/17/2024"`)
	_, report := mustRead(t, answer(t, question, "--day-order day-first"), mixed)
	checkMentions(t, report.String(), "3 bars", "line 4 (the date is not day-first)")

	question = mustAsk(t, Options{DayOrder: MonthFirst}, closes("12/01/2024", "13/01/2024"))
	checkMentions(t, question.Error(), "line 3", "not a month-first date", "--day-order day-first")
}

func TestAmbiguousNumber(t *testing.T) {
	text := "Date;Close\n16.01.2024;1,234\n17.01.2024;1,240\n"
	question := mustAsk(t, Options{}, text)
	checkMentions(t, question.Question, "line 2", `"1,234"`)
	for flag, want := range map[string]float64{"--decimal point": 1234, "--decimal comma": 1.234} {
		if series, _ := mustRead(t, answer(t, question, flag), text); series.At(0).Close != want {
			t.Errorf("%s gives %v, want %v", flag, series.At(0).Close, want)
		}
	}
	checkMentions(t, mustAsk(t, Options{}, strings.ReplaceAll(text, ",", ".")).Question, `"1.234"`)
}

func TestQuestionsAboutColumns(t *testing.T) {
	for name, c := range map[string]struct{ text, mention, flag string }{
		"high and low swapped": {headed("Date,Open,Low,High,Close,Volume"), "contradict the header: line 2", "--columns open=2,high=3,low=4,close=5,volume=6"},
		"unusual order":        {shaped("", "2024-01-{D},{L},{H},{O},{C},{V}"), "line 1 reads as", "--columns open=4,high=3,low=2,close=5,volume=6"},
		"bid and ask": {shaped("time,askopen,askhigh,asklow,askclose,BidOpen,BidHigh,BidLow,BidClose,Volume\n", "2024-01-{D},1,1,1,1,{O},{H},{L},{C},{V}"),
			"2 sets", "--columns open=6,high=7,low=8,close=9,volume=10"},
		"symbols side by side": {shaped("Price,Close,Close,High,High,Low,Low,Open,Open,Volume,Volume\nTicker,A,B,A,B,A,B,A,B,A,B\nDate,,,,,,,,,,\n",
			"2024-01-{D},1,{C},1,{H},1,{L},1,{O},1,{V}"), "2 sets", "--columns open=9,high=5,low=7,close=3,volume=11"},
		"close not named": {headed("Date,Open,High,Low,Finish,Volume"), "no column is named Close", "--columns open=2,high=3,low=4,close=5,volume=6"},
		"symbol column": {shaped("Symbol,Date,Open,High,Low,Close,Volume\n", "ONE,2024-01-{D},1,1,1,1,1\nTWO,"+cleanForm),
			`line 3 has "TWO"`, "--ticker TWO"},
		"chain of contracts": {shaped("Symbol,Date,Open,High,Low,Close,Volume\n", "ES{D},"+cleanForm), "3 symbols", "--ticker all"},
	} {
		t.Run(name, func(t *testing.T) {
			question := mustAsk(t, Options{}, c.text)
			checkMentions(t, question.Question, c.mention)
			series, _ := mustRead(t, answer(t, question, c.flag), c.text)
			checkBars(t, barsOf(series), cleanBars())
		})
	}
}

func TestOpenAndCloseSwapped(t *testing.T) {
	text := "Date,Close,High,Low,Open\n"
	for i := range 12 {
		text += fmt.Sprintf("2024-01-%02d,%d,%d,%d,%d\n", i+1, 10+i, 12+i, 9+i, 11+i)
	}
	question := mustAsk(t, Options{}, text)
	checkMentions(t, question.Question, "open and close exchanged")
	for flag, want := range map[string]float64{"--columns open=2,high=3,low=4,close=5": 11, "--columns open=5,high=3,low=4,close=2": 10} {
		if series, _ := mustRead(t, answer(t, question, flag), text); series.At(0).Close != want {
			t.Errorf("%s gives a close of %v, want %v", flag, series.At(0).Close, want)
		}
	}
}

func TestNumbersThatMayNotBePrices(t *testing.T) {
	checkMentions(t, mustAsk(t, Options{}, shaped("date,temperature\n", "2024-01-{D},{C}")).Error(), "may not be a price file", "--columns close=2")
}

func TestAbsentTicker(t *testing.T) {
	text := shaped("Ticker,Date,Close\n", "ACME,2024-01-{D},{C}")
	checkMentions(t, mustAsk(t, Options{Ticker: "other"}, text).Error(), `"other"`, "--ticker ACME")
	if series, _ := mustRead(t, Options{Ticker: "acme"}, text); series.Instrument.Title != "ACME" {
		t.Errorf("the title is %q", series.Instrument.Title)
	}
}

func TestFlagsCheckTheirValues(t *testing.T) {
	bad := map[string][]string{
		"day-order": {"dmy"}, "zone": {"Mars/Olympus"}, "decimal": {"dot"}, "duplicates": {"both"},
		"columns": {"time,open", "close=0", "close,close", "price", "open=2,close=2"},
	}
	for _, flag := range Flags() {
		for _, value := range bad[flag.Name] {
			if flag.Set(&Options{}, value) == nil {
				t.Errorf("--%s took %q", flag.Name, value)
			}
		}
	}
	for value, want := range map[string]string{"Europe/Paris": "Europe/Paris", "+05:30": "UTC+05:30", "utc-5": "UTC-05:00", "utc": "UTC"} {
		var options Options
		if err := zoneFlag.Set(&options, value); err != nil || options.Zone.String() != want {
			t.Errorf("--zone %s gives %v, %v", value, options.Zone, err)
		}
	}
	if _, _, err := readTexts(t, Options{DayOrder: "dmy"}, cleanFile); err == nil {
		t.Error("an unknown day order was taken")
	}
}

func TestFilesWithPricesOfAnotherSizeAreJoinedOnlyOnRequest(t *testing.T) {
	const coin = "2024-01-19,0.000008,0.000009,0.000007,0.000008,5\n"
	question := mustAsk(t, Options{}, coin, cleanFile)
	checkMentions(t, question.Question, "from 12.75 in b.csv to 0.000008 in a.csv")
	if series, _ := mustRead(t, answer(t, question, "--ticker all"), coin, cleanFile); series.Len() != 4 {
		t.Errorf("%d bars were joined", series.Len())
	}
}
