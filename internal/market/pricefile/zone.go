package pricefile

import (
	"cmp"
	"math"
	"slices"
	"time"

	"wick/internal/market"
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

// writtenOffset is the offset of a bar at either end of a run that has it.
type writtenOffset struct {
	time    int64
	seconds int
}

// settleZone gives every file its times, and returns the zone in which their dates read as written.
func settleZone(files []*file, given *time.Location) (*time.Location, error) {
	named := given
	for _, f := range files {
		named = cmp.Or(named, f.layout.zone)
	}
	zone := cmp.Or(named, time.UTC)
	var offsets []writtenOffset
	for _, f := range files {
		offsets = append(offsets, f.settleTimes(cmp.Or(f.layout.zone, zone))...)
	}
	// UTC stamps say nothing of where the market is, so the trader's zone may label them.
	if !slices.ContainsFunc(offsets, func(offset writtenOffset) bool { return offset.seconds != 0 }) {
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
func (f *file) settleTimes(zone *time.Location) []writtenOffset {
	order := cell.Order(max(0, slices.Index(dayOrders[:], f.report.DayOrder)))
	times := f.table.Time
	f.stamps.read(times, times, order)
	if mostlyFalling(times) {
		f.table.reverse()
		f.stamps.reverse()
	}

	var offsets []writtenOffset
	clock, previous := zoneClock{zone: zone}, int64(math.MinInt64)
	for _, run := range f.stamps {
		times := times[run.from:run.to]
		switch run.Anchor {
		case cell.Floating:
			f.report.ZoneAssumed = f.layout.zone == nil
			if zone == time.UTC {
				break
			}
			for i := range times {
				times[i] = clock.instant(times[i], previous)
				previous = times[i]
			}
		case cell.Zoned:
			for i := range times {
				times[i] -= int64(run.Offset) * 60_000
			}
			offsets = append(offsets, writtenOffset{times[0], int(run.Offset) * 60}, writtenOffset{times[len(times)-1], int(run.Offset) * 60})
		case cell.Instant:
		}
		previous = times[len(times)-1]
	}
	f.stamps = nil
	return offsets
}

func mostlyFalling(times []int64) bool {
	falling := 0
	for i := 1; i < len(times); i++ {
		falling += cmp.Compare(times[i-1], times[i])
	}
	return falling > 0
}

// zoneOfSessions returns the zone for daily or longer bars stamped in UTC. Where the week opens on Sunday
// evening, as in forex or Asia, or each month on the eve of its first day, a bar belongs to the next day.
func zoneOfSessions(times []int64, interval market.Interval) *time.Location {
	earliest, sundays, monthly := 24*time.Hour, 0, interval.Duration() >= market.Month.Duration()
	for _, t := range times {
		utc := time.UnixMilli(t).UTC()
		clock := utc.Sub(utc.Truncate(24 * time.Hour))
		onEve := utc.Weekday() < time.Friday
		if monthly {
			onEve = utc.AddDate(0, 0, 1).Day() == 1
		}
		if clock < 13*time.Hour || clock%(30*time.Minute) != 0 || !onEve {
			return time.UTC
		}
		earliest, sundays = min(earliest, clock), sundays+oneIf(monthly || utc.Weekday() == time.Sunday)
	}
	if sundays == 0 {
		return time.UTC
	}
	return fixedZone(int((24*time.Hour - earliest).Seconds()))
}

// zoneOfOffsets returns a zone whose clock shows the bars as they were written.
func zoneOfOffsets(offsets []writtenOffset) *time.Location {
	bySeconds := func(a, b writtenOffset) int { return a.seconds - b.seconds }
	east := slices.MaxFunc(offsets, bySeconds).seconds
	if slices.MinFunc(offsets, bySeconds).seconds == east {
		return fixedZone(east)
	}
	for _, name := range exchangeZones {
		zone, err := time.LoadLocation(name)
		if err == nil && !slices.ContainsFunc(offsets, func(offset writtenOffset) bool {
			_, seconds := time.UnixMilli(offset.time).In(zone).Zone()
			return seconds != offset.seconds
		}) {
			return zone
		}
	}
	// With the most easterly offset no midnight slips into the day before.
	return fixedZone(east)
}
