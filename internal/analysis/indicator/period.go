package indicator

import (
	"math"
	"time"

	"wick/internal/market"
)

// period finds where the venue's days, weeks, months or years begin.
type period struct {
	unit string
	end  int64
}

func newPeriod(m *memory, unit string) *period { return keep(m, period{unit, math.MinInt64}) }

// begins reports whether bar i is the first of a period.
func (p *period) begins(r *run, i int) bool {
	t := r.Time[i]
	if t < p.end {
		return false
	}
	zone := r.zone
	if !r.interval.Intraday() && t == market.Day.Floor(t) {
		// A daily bar stamped at midnight UTC names its date, wherever the venue is.
		zone = time.UTC
	}
	local := time.UnixMilli(t).In(zone)
	year, month, day := local.Date()
	switch periodUnit(p.unit, r.interval) {
	case "day":
		day++
	case "week":
		day += 7 - (int(local.Weekday())+6)%7
	case "month":
		month, day = month+1, 1
	case "year":
		year, month, day = year+1, 1, 1
	}
	end := time.Date(year, month, day, 0, 0, 0, 0, zone)
	if end.Hour() == 23 {
		// The clocks skip this midnight, and time.Date has answered with the hour before it.
		end = end.Add(time.Hour)
	}
	p.end = end.UnixMilli()
	return true
}

// periodUnit resolves "auto" as TradingView's pivots do.
func periodUnit(unit string, interval market.Interval) string {
	switch {
	case unit != "auto":
		return unit
	case interval.Duration() <= 15*time.Minute:
		return "day"
	case interval.Intraday():
		return "week"
	case interval.Duration() < market.Week.Duration():
		return "month"
	}
	return "year"
}

// periodBars returns the most bars that a period can hold, with an hour for a change of the clocks.
func periodBars(unit string, interval market.Interval) int {
	days := map[string]time.Duration{"day": 1, "week": 7, "month": 31, "year": 366}[periodUnit(unit, interval)]
	return int((days*24*time.Hour+time.Hour)/interval.Duration()) + 1
}
