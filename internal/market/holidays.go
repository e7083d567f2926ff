package market

import (
	"slices"
	"time"
)

// Closures that no rule gives: days of mourning, a hurricane and September 2001.
var usClosures = []int{
	20010911, 20010912, 20010913, 20010914, 20040611, 20070102, 20121029, 20121030, 20181205, 20250109,
}

// usHoliday reports whether the US stock exchanges are shut on a weekday.
func usHoliday(day time.Time) bool {
	year, month, n := day.Date()
	weekday := day.Weekday()
	nth := func(m time.Month, w time.Weekday, week int) bool {
		return month == m && weekday == w && (n+6)/7 == week
	}
	// A holiday at the weekend moves to the nearest weekday, though never into the year before.
	observed := func(m time.Month, on int) bool {
		return month == m && (n == on || n == on-1 && weekday == time.Friday || n == on+1 && weekday == time.Monday)
	}
	return observed(time.January, 1) ||
		nth(time.January, time.Monday, 3) && year >= 1998 ||
		nth(time.February, time.Monday, 3) ||
		weekday == time.Friday && day.AddDate(0, 0, 2).Equal(easter(year)) ||
		month == time.May && weekday == time.Monday && n > 24 ||
		observed(time.June, 19) && year >= 2022 ||
		observed(time.July, 4) ||
		nth(time.September, time.Monday, 1) ||
		nth(time.November, time.Thursday, 4) ||
		observed(time.December, 25) ||
		slices.Contains(usClosures, year*10000+int(month)*100+n)
}

// usHalfDay reports whether a trading day ends at 13:00: the eves of
// Independence Day and Christmas, and the day after Thanksgiving.
func usHalfDay(day time.Time) bool {
	_, month, n := day.Date()
	return month == time.July && n == 3 || month == time.December && n == 24 ||
		month == time.November && day.Weekday() == time.Friday && n >= 23 && n <= 29
}

// easter is the anonymous Gregorian computus.
func easter(year int) time.Time {
	cycle, century, rest := year%19, year/100, year%100
	moon := (19*cycle + century - century/4 - (century-(century+8)/25+1)/3 + 15) % 30
	toSunday := (32 + 2*(century%4) + 2*(rest/4) - moon - rest%4) % 7
	return time.Date(year, time.March, 22+moon+toSunday-7*((cycle+11*moon+22*toSunday)/451), 0, 0, 0, 0, time.UTC)
}
