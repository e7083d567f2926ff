package market

import (
	"sync"
	"time"
	_ "time/tzdata" // Windows and small containers have no zone database.
)

// Calendar names a weekly pattern of trading.
type Calendar string

// The calendars.
const (
	// AlwaysOpen never shuts.
	AlwaysOpen Calendar = ""
	// USStocks is 09:30 to 16:00 in New York, with the exchanges' holidays and early closes.
	USStocks Calendar = "us-stocks"
	// Weekdays is Hours.Open to Hours.Close in the instrument's zone. It knows no holidays.
	Weekdays Calendar = "weekdays"
	// ForexWeek runs from Sunday 17:00 to Friday 17:00 in New York.
	ForexWeek Calendar = "forex"
	// FuturesWeek is ForexWeek with a break from 17:00 to 18:00 each day.
	FuturesWeek Calendar = "futures"
)

// Hours says when an instrument trades.
type Hours struct {
	Calendar Calendar
	// Open and Close are times of day, for Weekdays.
	Open, Close time.Duration
	// HasExtended is set where the venue has data from 04:00 to 20:00 in New York,
	// and Extended while that data is wanted.
	HasExtended, Extended bool
}

// NewYork returns the zone of the US exchanges.
var NewYork = sync.OnceValue(func() *time.Location {
	zone, err := time.LoadLocation("America/New_York")
	if err != nil {
		panic(err) // The zone database is compiled in.
	}
	return zone
})

const (
	usPreOpen    = 4 * time.Hour
	usOpen       = 9*time.Hour + 30*time.Minute
	usEarlyClose = 13 * time.Hour
	usClose      = 16 * time.Hour
	usPostLength = 4 * time.Hour
	rollover     = 17 * time.Hour
)

// session is a stretch of trading within one day, as times of day.
type session struct{ open, close time.Duration }

// OpenAt reports whether the instrument trades at t, in Unix milliseconds.
func (i Instrument) OpenAt(t int64) bool { return i.NextOpen(t) == t }

// NextOpen returns the first moment of trading at or after t.
func (i Instrument) NextOpen(t int64) int64 {
	if i.Hours.Calendar == AlwaysOpen {
		return t
	}
	for day := i.tradingDate(t); ; day = day.add(1) {
		for _, s := range i.sessions(day) {
			if t < day.at(s.close) {
				return max(t, day.at(s.open))
			}
		}
	}
}

// Rewind returns a time from which at least the given number of bars trade before t.
func (i Instrument) Rewind(interval Interval, t int64, bars int) int64 {
	if i.Hours.Calendar == AlwaysOpen {
		return interval.Add(i.BarStart(interval, t), -bars)
	}
	left := int64(bars) * interval.Duration().Milliseconds()
	for day := i.tradingDate(t); ; day = day.add(-1) {
		sessions := i.sessions(day)
		if interval.Intraday() {
			for _, s := range sessions {
				left -= max(0, min(t, day.at(s.close))-day.at(s.open))
			}
		} else if len(sessions) > 0 && day.at(dayLength) <= t {
			left -= dayLength.Milliseconds()
		}
		if left <= 0 {
			return i.BarStart(Day, day.at(0))
		}
	}
}

// tradingDate returns the day that holds t in the zone of the calendar.
func (i Instrument) tradingDate(t int64) date {
	if i.Hours.Calendar == Weekdays {
		return dateOf(t, i.Location())
	}
	return dateOf(t, NewYork())
}

func (i Instrument) sessions(day date) []session {
	weekday := day.utc.Weekday()
	switch i.Hours.Calendar {
	case ForexWeek:
		return weekSessions(weekday, rollover)
	case FuturesWeek:
		return weekSessions(weekday, rollover+time.Hour)
	}
	if weekday == time.Saturday || weekday == time.Sunday || i.Hours.Calendar == USStocks && usHoliday(day.utc) {
		return nil
	}
	regular := i.regular(day)
	if i.Hours.Extended {
		return []session{{usPreOpen, regular.close + usPostLength}}
	}
	return []session{regular}
}

// regular returns the main session of a stock exchange, were it open that day.
func (i Instrument) regular(day date) session {
	switch {
	case i.Hours.Calendar != USStocks:
		return session{i.Hours.Open, i.Hours.Close}
	case usHalfDay(day.utc):
		return session{usOpen, usEarlyClose}
	}
	return session{usOpen, usClose}
}

func weekSessions(weekday time.Weekday, reopen time.Duration) []session {
	day, evening := session{0, rollover}, session{reopen, dayLength}
	switch weekday {
	case time.Saturday:
		return nil
	case time.Sunday:
		return []session{evening}
	case time.Friday:
		return []session{day}
	}
	return []session{day, evening}
}
