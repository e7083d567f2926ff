package pricefile

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"wick/internal/market"
)

func TestIntervalAndGaps(t *testing.T) {
	for _, c := range []struct {
		stamps   string
		interval market.Interval
		gaps     int
	}{
		{"2024-01-05", "1d", 0},
		{"2024-01-05,2024-01-08", "1d", 0},
		{"2024-01-11,2024-01-12,2024-01-16,2024-01-17", "1d", 1},
		{"2024-01-06,2024-01-07,2024-01-08,2024-01-09,2024-01-10,2024-01-11,2024-01-12,2024-01-15", "1d", 1},
		{"2024-07-01 16:00,2024-07-02 16:00,2024-07-03 13:00", "1d", 0},
		{"2024-01-01,2024-01-04,2024-01-07,2024-01-10", "3d", 0},
		{"2024-01-02,2024-01-08,2024-01-16,2024-01-22", "1w", 0},
		{"2024-01-31,2024-02-29,2024-03-28,2024-04-30", "1M", 0},
		{"2023-10-01,2024-01-01,2024-04-01", "3M", 0},
		{"2024-01-02 09:30,2024-01-02 13:30,2024-01-03 09:30,2024-01-03 13:30,2024-01-04 09:30", "4h", 0},
		{"2024-01-02 10:00,2024-01-02 10:03,2024-01-02 10:06,2024-01-02 10:12", "3m", 1},
		{"2024-01-02 10:00,2024-01-02 10:01,2024-01-02 10:03,2024-01-02 10:06,2024-01-02 10:10,2024-01-02 10:15", "1m", 4},
		{"2024-01-02 10:00:03,2024-01-02 11:00:21,2024-01-02 12:00:07", "1h", 0},
		{"2024-01-02 10:00:00,2024-01-02 10:00:01,2024-01-02 10:00:02", "1s", 0},
	} {
		if series, report := mustRead(t, Options{}, closes(strings.Split(c.stamps, ",")...)); series.Interval != c.interval || report.Gaps != c.gaps {
			t.Errorf("%s: want %s with %d gaps, got %s", c.stamps, c.interval, c.gaps, report)
		}
	}
}

func TestDailyBarsKeepTheirDate(t *testing.T) {
	for wantZone, c := range map[string]struct {
		offsets [2]string
		given   *time.Location
	}{
		"UTC":              {},
		"Asia/Tokyo":       {given: zone(t, "Asia/Tokyo")},
		"UTC+05:30":        {offsets: [2]string{"+05:30", "+05:30"}, given: zone(t, "America/Chicago")},
		"Europe/Berlin":    {offsets: [2]string{"+01:00", "+02:00"}},
		"UTC+07:00":        {offsets: [2]string{"+06:00", "+07:00"}},
		"America/New_York": {given: zone(t, "America/New_York")},
	} {
		series, _ := mustRead(t, Options{Zone: c.given}, closes("2024-03-29 00:00"+c.offsets[0], "2024-04-01 00:00"+c.offsets[1]))
		location := series.Instrument.Location()
		date := func(i int) string { return time.UnixMilli(series.TimeAt(i)).In(location).Format(time.DateOnly) }
		if location.String() != wantZone || date(0) != "2024-03-29" || date(1) != "2024-04-01" || series.Interval != market.Day {
			t.Errorf("want %s, got %s bars on %s and %s in %s", wantZone, series.Interval, date(0), date(1), location)
		}
	}
}

func TestClocksChanging(t *testing.T) {
	for first, stamps := range map[string][]string{
		"2026-11-01 04:30": {"2026-11-01 00:30", "2026-11-01 01:30", "2026-11-01 01:30", "2026-11-01 02:30"},
		"2026-03-08 05:30": {"2026-03-08 00:30", "2026-03-08 01:30", "2026-03-08 03:30", "2026-03-08 04:30"},
	} {
		for range 2 {
			series, _ := mustRead(t, Options{Zone: zone(t, "America/New_York")}, closes(stamps...))
			for i := range stamps {
				if want := market.Hour.Add(at(first), i); series.Len() != len(stamps) || series.TimeAt(i) != want {
					t.Fatalf("%v: got %v", stamps, barsOf(series))
				}
			}
			slices.Reverse(stamps)
		}
	}
}

func TestUnixTimeIgnoresTheZone(t *testing.T) {
	series, report := mustRead(t, Options{Zone: zone(t, "Asia/Tokyo")}, "1735689600000000,1,2,0.5,1.5,10\n")
	if series.TimeAt(0) != at("2025-01-01") || report.Files[0].ZoneAssumed {
		t.Error(report)
	}
}

func TestDailyUnixTimesOnTheEveBelongToTheNextDay(t *testing.T) {
	for first, want := range map[string]string{
		"2024-01-14 22:00": "2024-01-15 00:00", "2024-01-14 18:30": "2024-01-15 00:00",
		"2024-01-14 07:00": "2024-01-14 07:00", "2024-01-16 14:30": "2024-01-16 14:30",
	} {
		_, report := mustRead(t, Options{}, closes(fmt.Sprint(at(first)), fmt.Sprint(market.Day.Add(at(first), 1))))
		if got := report.First.Format("2006-01-02 15:04"); got != want || report.First.UnixMilli() != at(first) {
			t.Errorf("%s UTC is labelled %s, want %s", first, got, want)
		}
	}
}

func TestFilesWithAndWithoutOffsets(t *testing.T) {
	files := []string{closes("2024-01-16 00:00-05:00"), closes("2024-01-17")}
	series, _ := mustRead(t, answer(t, mustAsk(t, Options{}, files...), "--zone UTC-05:00"), files...)
	if series.TimeAt(1) != at("2024-01-17 05:00") {
		t.Errorf("got %v", barsOf(series))
	}
}

func TestAZoneThatTheFileNamesIsUsedOrAskedAbout(t *testing.T) {
	for _, c := range []struct{ heading, suffix, flag, want string }{
		{"Gmt time", "", "", "09:30"}, {"time_utc", "", "", "09:30"}, {"Time (UTC+2)", "", "", "07:30"}, {"Date [Asia/Tokyo]", "", "", "00:30"},
		{"Time (ET)", "", "", "13:30"}, {"Time (EST)", "Z", "", "09:30"}, {"Date", " CDT", "", "14:30"},
		{"Time (EET)", "", "--zone Europe/Athens", "06:30"}, {"Time (EET)", "", "--zone UTC+02:00", "07:30"},
		{"Date", " CST", "--zone Asia/Shanghai", "01:30"}, {"Date", " IST", "--zone Asia/Kolkata", "04:00"},
	} {
		text, options := strings.Replace(closes("2024-07-16 09:30"+c.suffix, "2024-07-16 09:31"+c.suffix), "Date", c.heading, 1), Options{}
		if c.flag != "" {
			options = answer(t, mustAsk(t, options, text), c.flag)
		}
		series, report := mustRead(t, options, text)
		if want := at("2024-07-16 " + c.want); series.TimeAt(0) != want || series.TimeAt(1) != want+minuteMillis || report.Files[0].ZoneAssumed {
			t.Errorf("%+v: %s", c, report)
		}
	}
	for _, heading := range []string{"Date et heure", "Date/Time"} {
		if _, report := mustRead(t, Options{}, strings.Replace(closes("2024-07-16 09:30"), "Date", heading, 1)); !report.Files[0].ZoneAssumed {
			t.Errorf("%s names the zone %s", heading, report.Zone)
		}
	}
}

func TestDaysOfAMarketInTheEastKeepTheirDatesWhenWrittenInUTC(t *testing.T) {
	for want, stamps := range map[string][]string{
		"2022-01-03": {"2022-01-02T15:00:00Z", "2022-01-03T15:00:00Z", "2022-01-04T15:00:00Z"},
		"2022-01-01": {"2021-12-31T15:00:00Z", "2022-01-31T15:00:00Z", "2022-02-28T15:00:00Z"},
		"2022-01-06": {"2022-01-06T21:00:00Z", "2022-01-07T21:00:00Z", "2022-01-10T21:00:00Z"},
	} {
		if _, report := mustRead(t, Options{}, closes(stamps...)); report.First.Format(time.DateOnly) != want {
			t.Errorf("want %s: %s", want, report)
		}
	}
}

func TestATwoDigitYearIsNeverInTheFuture(t *testing.T) {
	later := time.Now().Year() + 2
	if _, report := mustRead(t, Options{}, closes(fmt.Sprintf("13 Jan %d", later%100))); report.First.Year() != later-100 {
		t.Error(report)
	}
}

func TestTheAnswerForOneFileDoesNotShiftAnotherThatNamesItsZone(t *testing.T) {
	var options Options
	if err := setZone(&options, "athens"); err != nil {
		t.Fatal(err)
	}
	series, report := mustRead(t, options, "Time (EET),Close\n2024-07-04 12:00,1.5\n", "Time (UTC),Close\n2024-07-04 13:00,2.5\n")
	if series.TimeAt(0) != at("2024-07-04 09:00") || series.TimeAt(1) != at("2024-07-04 13:00") {
		t.Error(report)
	}
}
