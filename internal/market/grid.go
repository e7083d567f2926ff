package market

import "time"

// BarStart returns the start of the bar that holds t on the venue's calendar.
// Days, weeks and months begin at midnight in the instrument's zone. On a stock
// exchange, shorter bars count from the opening bell. Times are Unix milliseconds.
func (i Instrument) BarStart(interval Interval, t int64) int64 {
	start, _ := i.BarSpan(interval, t)
	return start
}

// BarSpan returns the start and the exclusive end of the bar that holds t.
func (i Instrument) BarSpan(interval Interval, t int64) (start, end int64) {
	zone := i.Location()
	if zone == time.UTC && i.Hours.Calendar == AlwaysOpen {
		start = interval.Floor(t)
		return start, interval.Add(start, 1)
	}
	day := dateOf(t, zone)
	if !interval.Intraday() {
		first := interval.Floor(day.utc.UnixMilli())
		midnight := func(utc int64) int64 { return date{time.UnixMilli(utc).UTC(), zone}.at(0) }
		return midnight(first), midnight(interval.Add(first, 1))
	}
	// No bar straddles midnight or a bell.
	from, to := day.at(0), day.at(dayLength)
	for _, bell := range i.bells(day) {
		if at := day.at(bell); at <= t {
			from = at
		} else {
			to = min(to, at)
		}
	}
	length := interval.Duration().Milliseconds()
	start = t - (t-from)%length
	return start, min(start+length, to)
}

// NextBar returns the start of the bar that is due after the one that holds t, skipping closed hours.
func (i Instrument) NextBar(interval Interval, t int64) int64 {
	_, end := i.BarSpan(interval, t)
	return i.BarStart(interval, i.NextOpen(end))
}

func (i Instrument) bells(day date) []time.Duration {
	switch i.Hours.Calendar {
	case USStocks:
		return []time.Duration{usPreOpen, usOpen, i.regular(day).close}
	case Weekdays:
		return []time.Duration{i.Hours.Open, i.Hours.Close}
	}
	return nil
}

// date is a day in a zone. It is held as the same date in UTC, where every day has 24 hours.
type date struct {
	utc  time.Time
	zone *time.Location
}

func dateOf(t int64, zone *time.Location) date {
	year, month, day := time.UnixMilli(t).In(zone).Date()
	return date{time.Date(year, month, day, 0, 0, 0, 0, time.UTC), zone}
}

func (d date) add(days int) date {
	return date{d.utc.Add(time.Duration(days) * dayLength), d.zone}
}

// at returns the moment when the zone's clocks show a time of day.
func (d date) at(clock time.Duration) int64 {
	year, month, day := d.utc.Date()
	t := time.Date(year, month, day, 0, int(clock/time.Minute), 0, 0, d.zone)
	// Where summer time skips midnight, time.Date can answer with the evening before.
	if clock%dayLength == 0 && t.Hour() == 23 {
		t = t.Add(time.Hour)
	}
	return t.UnixMilli()
}
