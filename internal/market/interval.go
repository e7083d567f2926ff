package market

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Interval is the length of a bar: a count and one of s, m, h, d, w or M (month).
type Interval string

// The standard intervals. A price file may have any other.
const (
	Second    Interval = "1s"
	Minute    Interval = "1m"
	Minutes5  Interval = "5m"
	Minutes15 Interval = "15m"
	Minutes30 Interval = "30m"
	Hour      Interval = "1h"
	Hours4    Interval = "4h"
	Day       Interval = "1d"
	Week      Interval = "1w"
	Month     Interval = "1M"
)

// Intervals lists the standard intervals, shortest first.
var Intervals = []Interval{Second, Minute, Minutes5, Minutes15, Minutes30, Hour, Hours4, Day, Week, Month}

const (
	dayLength = 24 * time.Hour
	// The Unix epoch was a Thursday, and weeks begin on Monday.
	firstMonday = int64(4 * dayLength / time.Millisecond)
)

var unitLengths = map[byte]time.Duration{
	's': time.Second, 'm': time.Minute, 'h': time.Hour, 'd': dayLength, 'w': 7 * dayLength, 'M': 30 * dayLength,
}

var unitSpellings = map[string]string{
	"s": "s", "sec": "s", "m": "m", "min": "m", "h": "h", "hr": "h", "hour": "h",
	"d": "d", "day": "d", "w": "w", "wk": "w", "week": "w", "mo": "M", "month": "M",
}

// ParseInterval reads "1h", "4H", "15min" and the like. "1M" is a month and "1m" a minute.
func ParseInterval(text string) (Interval, error) {
	text = strings.TrimSpace(text)
	spelling := strings.TrimLeft(text, "0123456789")
	count, err := strconv.Atoi(text[:len(text)-len(spelling)])
	unit := unitSpellings[strings.ToLower(spelling)]
	if spelling == "M" {
		unit = "M"
	}
	if err != nil || count < 1 || count > 1000 || unit == "" {
		return "", fmt.Errorf("%q is not an interval; use one of %s", text, JoinIntervals(Intervals))
	}
	if unit == "m" && count%60 == 0 {
		count, unit = count/60, "h"
	}
	return Interval(strconv.Itoa(count) + unit), nil
}

// JoinIntervals lists intervals for a message.
func JoinIntervals(intervals []Interval) string {
	return strings.Trim(fmt.Sprint(intervals), "[]")
}

func (i Interval) parts() (count int, unit byte) {
	if i == "" {
		return 1, 'm'
	}
	count, _ = strconv.Atoi(string(i[:len(i)-1]))
	return max(count, 1), i[len(i)-1]
}

// Duration returns the usual length of a bar; a month counts as 30 days.
func (i Interval) Duration() time.Duration {
	count, unit := i.parts()
	return time.Duration(count) * unitLengths[unit]
}

// Intraday reports whether a bar is shorter than a day.
func (i Interval) Intraday() bool { return i.Duration() < dayLength }

// Floor returns the start of the bar that holds t, on the UTC calendar. Times are Unix milliseconds.
func (i Interval) Floor(t int64) int64 {
	count, unit := i.parts()
	if unit == 'M' {
		year, month, _ := time.UnixMilli(t).UTC().Date()
		return time.Date(year, month-(month-1)%time.Month(count), 1, 0, 0, 0, 0, time.UTC).UnixMilli()
	}
	origin, length := int64(0), i.Duration().Milliseconds()
	if unit == 'w' {
		origin = firstMonday
	}
	return t - ((t-origin)%length+length)%length
}

// Add moves t by a number of bars, on the UTC calendar.
func (i Interval) Add(t int64, bars int) int64 {
	if count, unit := i.parts(); unit == 'M' {
		return time.UnixMilli(t).UTC().AddDate(0, count*bars, 0).UnixMilli()
	}
	return t + int64(bars)*i.Duration().Milliseconds()
}
