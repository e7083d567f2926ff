package research

import (
	"time"

	"wick/internal/market"
)

const day = 24 * time.Hour

// onChart places a bare date at 14:30 UTC, which is inside that day's session in America
// and Europe, and still that day in Tokyo. It is zero if the date cannot be read.
func onChart(date string) time.Time {
	midnight, err := time.Parse(time.DateOnly, date)
	if err != nil {
		return time.Time{}
	}
	return midnight.Add(14*time.Hour + 30*time.Minute)
}

// InNewYork returns a time of day on a date in New York, or zero if the date cannot be read.
func InNewYork(date string, hour, minute int) time.Time {
	t, err := time.Parse(time.DateOnly, date)
	if err != nil {
		return time.Time{}
	}
	return time.Date(t.Year(), t.Month(), t.Day(), hour, minute, 0, 0, market.NewYork())
}

// EndOfDay returns the time by which whatever was published on a date was out.
func EndOfDay(date string) time.Time { return InNewYork(date, 24, 0) }

// weekStart returns the Sunday in New York on which the calendar's week began.
func weekStart(now time.Time) time.Time {
	now = now.In(market.NewYork())
	return time.Date(now.Year(), now.Month(), now.Day()-int(now.Weekday()), 0, 0, 0, 0, now.Location())
}

// tradingDays counts the US trading days after today, up to and including a date within a year.
func tradingDays(now time.Time, date string) (count int) {
	stock := market.Instrument{Zone: market.NewYork(), Hours: market.Hours{Calendar: market.USStocks}}
	noon, last := InNewYork(now.In(market.NewYork()).Format(time.DateOnly), 12, 0), InNewYork(date, 12, 0)
	for days := 1; days <= 366 && !noon.AddDate(0, 0, days).After(last); days++ {
		if stock.OpenAt(noon.AddDate(0, 0, days).UnixMilli()) {
			count++
		}
	}
	return count
}
