package market

import (
	"slices"
	"testing"
	"time"
)

func millis(clock string) int64 {
	t, err := time.Parse("2006-01-02 15:04", clock)
	if err != nil {
		panic(err)
	}
	return t.UnixMilli()
}

func clockOf(t int64) string { return time.UnixMilli(t).UTC().Format("2006-01-02 15:04") }

func zone(name string) *time.Location {
	location, err := time.LoadLocation(name)
	if err != nil {
		panic(err)
	}
	return location
}

var (
	stock    = Instrument{Zone: NewYork(), Hours: Hours{Calendar: USStocks}}
	extended = Instrument{Zone: NewYork(), Hours: Hours{Calendar: USStocks, Extended: true}}
	forex    = Instrument{Zone: zone("Europe/London"), Hours: Hours{Calendar: ForexWeek}}
	future   = Instrument{Zone: NewYork(), Hours: Hours{Calendar: FuturesWeek}}
	xetra    = Instrument{Zone: zone("Europe/Berlin"), Hours: Hours{Calendar: Weekdays, Open: 9 * time.Hour, Close: 17*time.Hour + 30*time.Minute}}
)

func TestBarsStartOnTheVenuesCalendar(t *testing.T) {
	for _, c := range []struct {
		instrument     Instrument
		interval       Interval
		t, start, next string
	}{
		{Instrument{}, Week, "2026-09-02 10:00", "2026-08-31 00:00", "2026-09-07 00:00"},
		{Instrument{}, Month, "2026-09-02 10:00", "2026-09-01 00:00", "2026-10-01 00:00"},
		{stock, Week, "2026-09-02 10:00", "2026-08-31 04:00", "2026-09-07 04:00"},
		{stock, Month, "2026-11-30 15:00", "2026-11-01 04:00", "2026-12-01 05:00"},
		{stock, Day, "2026-09-05 01:00", "2026-09-04 04:00", "2026-09-08 04:00"},
		{stock, Hour, "2026-09-02 14:00", "2026-09-02 13:30", "2026-09-02 14:30"},
		{stock, Hours4, "2026-09-02 19:59", "2026-09-02 17:30", "2026-09-03 13:30"},
		{stock, Hour, "2026-11-27 17:45", "2026-11-27 17:30", "2026-11-30 14:30"},
		{extended, Hour, "2026-09-02 13:10", "2026-09-02 13:00", "2026-09-02 13:30"},
		{extended, Hour, "2026-09-02 23:10", "2026-09-02 23:00", "2026-09-03 08:00"},
		{forex, Day, "2026-09-02 23:30", "2026-09-02 23:00", "2026-09-03 23:00"},
		{forex, Hour, "2026-09-04 20:30", "2026-09-04 20:00", "2026-09-06 21:00"},
		{future, Minute, "2026-09-02 20:59", "2026-09-02 20:59", "2026-09-02 22:00"},
		{xetra, Hour, "2026-09-04 15:29", "2026-09-04 15:00", "2026-09-07 07:00"},
		// Santiago has no midnight on 6 September.
		{Instrument{Zone: zone("America/Santiago")}, Hour, "2026-09-06 03:30", "2026-09-06 03:00", "2026-09-06 04:00"},
		{Instrument{Zone: zone("America/Santiago")}, Day, "2026-09-06 03:30", "2026-09-05 04:00", "2026-09-06 04:00"},
	} {
		start, next := c.instrument.BarStart(c.interval, millis(c.t)), c.instrument.NextBar(c.interval, millis(c.t))
		if clockOf(start) != c.start || clockOf(next) != c.next {
			t.Errorf("%v %s at %s: %s then %s, want %s then %s", c.instrument.Hours, c.interval, c.t, clockOf(start), clockOf(next), c.start, c.next)
		}
	}
}

func TestTheRepeatedHourHasItsOwnBars(t *testing.T) {
	instrument := Instrument{Zone: NewYork()}
	for _, at := range []int64{millis("2026-11-01 05:30"), millis("2026-11-01 06:30")} {
		start := instrument.BarStart(Minutes30, at)
		if label := time.UnixMilli(start).In(instrument.Location()).Format("15:04"); start != at || label != "01:30" {
			t.Errorf("%s starts at %s, labelled %s", clockOf(at), clockOf(start), label)
		}
	}
}

func TestUSHolidaysAndEarlyCloses(t *testing.T) {
	for year, want := range map[int][]string{
		2022: {"01-17", "02-21", "04-15", "05-30", "06-20", "07-04", "09-05", "11-24", "11-25 early", "12-26"},
		2025: {"01-01", "01-09", "01-20", "02-17", "04-18", "05-26", "06-19", "07-03 early", "07-04", "09-01", "11-27", "11-28 early", "12-24 early", "12-25"},
		2026: {"01-01", "01-19", "02-16", "04-03", "05-25", "06-19", "07-03", "09-07", "11-26", "11-27 early", "12-24 early", "12-25"},
		2027: {"01-01", "01-18", "02-15", "03-26", "05-31", "06-18", "07-05", "09-06", "11-25", "11-26 early", "12-24"},
	} {
		var got []string
		for noon := time.Date(year, 1, 1, 12, 0, 0, 0, NewYork()); noon.Year() == year; noon = noon.AddDate(0, 0, 1) {
			switch {
			case noon.Weekday() == time.Saturday || noon.Weekday() == time.Sunday:
			case !stock.OpenAt(noon.UnixMilli()):
				got = append(got, noon.Format("01-02"))
			case !stock.OpenAt(noon.Add(time.Hour).UnixMilli()):
				got = append(got, noon.Format("01-02 early"))
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%d: got %v, want %v", year, got, want)
		}
	}
}

func TestRewindSkipsClosedHours(t *testing.T) {
	tuesday := millis("2026-09-08 13:40") // Ten minutes into the session after Labor Day.
	for _, c := range []struct {
		interval Interval
		bars     int
		want     string
	}{{Minute, 10, "2026-09-08 04:00"}, {Minute, 11, "2026-09-04 04:00"}, {Day, 2, "2026-09-03 04:00"}} {
		if got := clockOf(stock.Rewind(c.interval, tuesday, c.bars)); got != c.want {
			t.Errorf("%d bars of %s: got %s, want %s", c.bars, c.interval, got, c.want)
		}
	}
}
