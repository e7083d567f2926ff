package pricefile

import (
	"cmp"
	"math"
	"slices"
	"time"

	"wick/internal/market/pricefile/cell"
)

// exchangeZones holds a zone for each rule of daylight saving that markets follow.
var exchangeZones = []string{
	"America/New_York", "America/Chicago", "America/Denver", "America/Los_Angeles", "Europe/London", "Europe/Berlin",
	"Europe/Athens", "Asia/Jerusalem", "Australia/Sydney", "Pacific/Auckland", "America/Sao_Paulo", "America/Santiago",
	"America/Mexico_City", "Europe/Moscow", "Europe/Istanbul",
}

func fixedZone(seconds int) *time.Location {
	if seconds == 0 {
		return time.UTC
	}
	return time.FixedZone("UTC"+time.Unix(0, 0).In(time.FixedZone("", seconds)).Format("-07:00"), seconds)
}

// zoneClock converts between a zone's clock and Unix milliseconds. It remembers
// the offset in force, since asking package time for every bar is slow.
type zoneClock struct {
	zone             *time.Location
	offset, from, to int64
}

func (c *zoneClock) offsetAt(t int64) int64 {
	if t < c.from || t >= c.to {
		local := time.UnixMilli(t).In(c.zone)
		_, seconds := local.Zone()
		start, end := local.ZoneBounds()
		c.offset, c.from, c.to = int64(seconds)*1000, math.MinInt64, math.MaxInt64
		if !start.IsZero() {
			c.from = start.UnixMilli()
		}
		if !end.IsZero() {
			c.to = end.UnixMilli()
		}
	}
	return c.offset
}

// instant returns the time at which the clock shows a reading. When clocks go
// back it shows each twice, and the first that follows the previous bar is meant.
func (c *zoneClock) instant(reading, previous int64) int64 {
	if reading-dayMillis >= c.from && reading+dayMillis < c.to {
		return reading - c.offset
	}
	return c.instantNearChange(reading, previous)
}

func (c *zoneClock) instantNearChange(reading, previous int64) int64 {
	before, after := c.offsetAt(reading-dayMillis), c.offsetAt(reading+dayMillis)
	early, late := reading-before, reading-after
	if before != after && c.offsetAt(late) == after && (c.offsetAt(early) != before || early <= previous) {
		return late
	}
	return early
}

// offsetChange is a bar whose written offset differs from the one before it, or is the last to have that one.
type offsetChange struct {
	time    int64
	seconds int
}

// settleZone gives every file its times, and returns the zone in which their dates read as written.
func settleZone(files []*file, given *time.Location) (*time.Location, error) {
	zone := cmp.Or(given, time.UTC)
	var offsets []offsetChange
	for _, f := range files {
		offsets = append(offsets, f.settleTimes(zone)...)
	}
	// UTC stamps say nothing of where the market is, so the trader's zone may label them.
	if !slices.ContainsFunc(offsets, func(change offsetChange) bool { return change.seconds != 0 }) {
		return zone, nil
	}
	written := zoneOfOffsets(offsets)
	floating := slices.IndexFunc(files, func(f *file) bool { return f.report.ZoneAssumed })
	switch {
	case floating < 0:
		return written, nil
	case given != nil:
		return given, nil
	}
	return nil, inFile(files[floating].report.Name, ask(
		[]Choice{zoneFlag.choice(written.String(), written.String()), zoneFlag.choice("UTC", "UTC")},
		"it has stamps without an offset, while others are in %s. Which zone are they in?", written))
}

// settleTimes turns the file's stamps into the times of its table, oldest first if it ran
// the other way. It returns where the written offsets change.
func (f *file) settleTimes(zone *time.Location) []offsetChange {
	order := cell.Order(max(0, slices.Index(dayOrders[:], f.report.DayOrder)))
	times, falling := f.table.Time, 0
	for i, stamp := range f.stamps {
		times[i] = stamp.Clock(order)
		falling += oneIf(i > 0 && times[i] < times[i-1]) - oneIf(i > 0 && times[i] > times[i-1])
	}
	if falling > 0 {
		f.table.reverse()
		slices.Reverse(f.stamps)
	}

	var offsets []offsetChange
	clock, previous := zoneClock{zone: zone}, int64(math.MinInt64)
	for i, stamp := range f.stamps {
		switch stamp.Anchor {
		case cell.Floating:
			times[i] = clock.instant(times[i], previous)
			f.report.ZoneAssumed = true
		case cell.Zoned:
			times[i] -= int64(stamp.Offset) * 60_000
			if i == 0 || i == len(times)-1 || f.stamps[i-1].Offset != stamp.Offset || f.stamps[i+1].Offset != stamp.Offset {
				offsets = append(offsets, offsetChange{times[i], int(stamp.Offset) * 60})
			}
		case cell.Instant:
		}
		previous = times[i]
	}
	f.stamps = nil
	return offsets
}

// zoneOfSessions returns the zone for daily or weekly Unix stamps. Where the week
// opens on Sunday evening in UTC, as in forex or Asia, each bar belongs to the next day.
func zoneOfSessions(times []int64) *time.Location {
	earliest, sundays := 24*time.Hour, 0
	for _, t := range times {
		utc := time.UnixMilli(t).UTC()
		clock := utc.Sub(utc.Truncate(24 * time.Hour))
		if clock < 13*time.Hour || clock%(30*time.Minute) != 0 || utc.Weekday() >= time.Friday {
			return time.UTC
		}
		earliest, sundays = min(earliest, clock), sundays+oneIf(utc.Weekday() == time.Sunday)
	}
	if sundays == 0 {
		return time.UTC
	}
	return fixedZone(int((24*time.Hour - earliest).Seconds()))
}

// zoneOfOffsets returns a zone whose clock shows the bars as they were written.
func zoneOfOffsets(offsets []offsetChange) *time.Location {
	bySeconds := func(a, b offsetChange) int { return a.seconds - b.seconds }
	east := slices.MaxFunc(offsets, bySeconds).seconds
	if slices.MinFunc(offsets, bySeconds).seconds == east {
		return fixedZone(east)
	}
	for _, name := range exchangeZones {
		zone, err := time.LoadLocation(name)
		if err == nil && !slices.ContainsFunc(offsets, func(change offsetChange) bool {
			_, seconds := time.UnixMilli(change.time).In(zone).Zone()
			return seconds != change.seconds
		}) {
			return zone
		}
	}
	// With the most easterly offset no midnight slips into the day before.
	return fixedZone(east)
}
