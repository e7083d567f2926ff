package cycle

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"wick/internal/analysis/rule"
	"wick/internal/market"
	"wick/internal/scope"
)

// Trigger says when a cycle wakes. Any one of those that are set wakes it.
type Trigger struct {
	Schedule    string `toml:"schedule"`
	TimeZone    string `toml:"time_zone"`
	TradingDays bool   `toml:"trading_days"`
	BarClose    bool   `toml:"bar_close"`
	Rule        string `toml:"rule"`
	Alert       string `toml:"alert"`

	schedule cron.Schedule
	zone     *time.Location
}

// Event is a reason to run.
type Event struct {
	// Key names it. A cycle takes each key once, even across restarts.
	Key    string
	Reason string
	// Symbol is the one that it concerns, or "" for the cycle's first.
	Symbol market.Symbol
	// Skip, unless it is "", is why it is only logged.
	Skip string
}

func (t *Trigger) compile() (err error) {
	if t.zone, err = time.LoadLocation(t.TimeZone); err != nil {
		return wrong("time_zone", "%q is not a time zone; write one such as America/New_York", t.TimeZone)
	}
	if t.Schedule == "" && !t.BarClose && t.Rule == "" && t.Alert == "" {
		return wrong("trigger", "nothing wakes it; under [trigger], give a schedule, bar_close, a rule or an alert")
	}
	if t.Rule != "" {
		if _, err = rule.Compile(t.Rule); err != nil {
			return mistake{"rule", err}
		}
	}
	const shape = `write minute, hour, day of the month, month and weekday, as in "0 9 * * MON-FRI"`
	switch {
	case t.Schedule == "" && t.TradingDays:
		return wrong("trading_days", "trading_days needs a schedule; add one, or remove it")
	case t.Schedule == "":
		return nil
	case strings.Contains(t.Schedule, "="):
		return wrong("schedule", "the zone goes in time_zone; %s", shape)
	}
	if t.schedule, err = cron.NewParser(cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow).Parse(t.Schedule); err != nil {
		return wrong("schedule", "the schedule cannot be read (%w); %s", err, shape)
	}
	if t.Next(time.Unix(0, 0)).IsZero() {
		return wrong("schedule", "that date never comes; %s", shape)
	}
	return nil
}

// Next returns the first scheduled time after another, or zero without a schedule.
func (t Trigger) Next(after time.Time) time.Time {
	if t.schedule == nil {
		return time.Time{}
	}
	return t.schedule.Next(after.In(t.zone))
}

// Wakes words what wakes the cycle.
func (d Definition) Wakes() string {
	var parts []string
	if d.Trigger.schedule != nil {
		parts = append(parts, d.Trigger.when())
	}
	if d.Trigger.BarClose {
		parts = append(parts, fmt.Sprintf("each %s close", d.Interval))
	}
	if d.Trigger.Rule != "" {
		parts = append(parts, fmt.Sprintf("%s on %s", strings.Join(strings.Fields(d.Trigger.Rule), " "), d.Interval))
	}
	if d.Trigger.Alert != "" {
		parts = append(parts, "alert "+d.Trigger.Alert)
	}
	return strings.Join(parts, " or ")
}

// Due returns the last scheduled event after a time and up to the scope's clock. One that is later than patience is a skip.
func (d Definition) Due(ctx context.Context, sc *scope.Scope, after time.Time, patience time.Duration) (event Event, due bool) {
	var at time.Time
	now, passed := sc.Now(), 0
	for next := d.Trigger.Next(after); !next.IsZero() && !next.After(now); next = d.Trigger.Next(next) {
		at, passed = next, passed+1
	}
	if passed == 0 {
		return Event{}, false
	}
	// By the clock on the wall, so that the hour which autumn repeats runs once.
	when := at.Format("2006-01-02 15:04")
	event = Event{Key: "schedule " + when, Reason: fmt.Sprintf("it was scheduled for %s %s", when, d.Trigger.zone)}
	if late := now.Sub(at); late > 2*time.Minute {
		event.Reason += ", " + market.Age(late) + " ago"
	}
	if passed > 1 {
		event.Reason += fmt.Sprintf(", after %d times that were missed", passed-1)
	}
	if event.Skip = d.shutOn(ctx, sc, at); event.Skip == "" && now.Sub(at) > patience {
		event.Skip = "Wick was not running then"
	}
	return event, true
}

// shutOn says which market does not open on a day, if the cycle keeps to trading days.
func (d Definition) shutOn(ctx context.Context, sc *scope.Scope, at time.Time) string {
	if !d.Trigger.TradingDays {
		return ""
	}
	for _, typed := range d.Symbols {
		instrument, err := sc.Market.Resolve(ctx, typed)
		if err != nil {
			return fmt.Sprintf("Wick cannot tell whether %s trades that day (%v)", typed, err)
		}
		if start, end := instrument.BarSpan(market.Day, at.UnixMilli()); instrument.NextOpen(start) >= end {
			return "it is not a trading day for " + instrument.Symbol.Name()
		}
	}
	return ""
}
