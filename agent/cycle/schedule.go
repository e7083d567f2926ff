package cycle

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
)

// Weekdays are the days that a form offers for a time, and cronDays the same in a schedule.
var (
	Weekdays = []string{"Every day", "Weekdays", "Mondays", "Tuesdays", "Wednesdays", "Thursdays", "Fridays", "Saturdays", "Sundays"}
	cronDays = []string{"*", "MON-FRI", "MON", "TUE", "WED", "THU", "FRI", "SAT", "SUN"}
)

// plainSchedule returns a schedule's time of day and its Weekdays, or nothing if it is not that simple.
func plainSchedule(schedule string) (at, days string) {
	fields := strings.Fields(strings.ToUpper(schedule))
	if len(fields) != 5 || fields[2] != "*" || fields[3] != "*" || !slices.Contains(cronDays, fields[4]) {
		return "", ""
	}
	clock, err := time.Parse("15 4", fields[1]+" "+fields[0])
	if err != nil {
		return "", ""
	}
	return clock.Format("15:04"), Weekdays[slices.Index(cronDays, fields[4])]
}

// cronOf is the reverse of plainSchedule. What is not a time of day is taken to be a schedule already.
func cronOf(at, days string) string {
	for _, layout := range []string{"15:04", "15.04", "15", "3:04pm", "3pm"} {
		if clock, err := time.Parse(layout, strings.ToLower(strings.Join(strings.Fields(at), ""))); err == nil {
			return fmt.Sprintf("%d %d * * %s", clock.Minute(), clock.Hour(), cronDays[max(0, slices.Index(Weekdays, days))])
		}
	}
	return strings.TrimSpace(at)
}

// when words a sound schedule.
func (t Trigger) when() string {
	at, days := plainSchedule(t.Schedule)
	if at == "" {
		return fmt.Sprintf("%s, %s", t.Schedule, t.zone)
	}
	switch {
	case t.TradingDays && slices.Index(Weekdays, days) <= 1:
		days = "trading days"
	case slices.Index(Weekdays, days) <= 1:
		days = strings.ToLower(days)
	}
	return fmt.Sprintf("%s %s, %s", at, strings.ReplaceAll(path.Base(t.zone.String()), "_", " "), days)
}
