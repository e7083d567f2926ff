package charts

import (
	"time"

	"wick/internal/market"
)

// LabelZone returns the zone in which a series' times are shown. Daily and
// longer bars keep their venue's date, whatever the display zone.
func LabelZone(series *market.Series, display *time.Location) *time.Location {
	if display == nil || !series.Interval.Intraday() {
		return series.Instrument.Location()
	}
	return display
}

// AppendBarTime adds a bar's time, as finely as its interval needs.
func AppendBarTime(text []byte, at time.Time, interval market.Interval) []byte {
	switch {
	case !interval.Intraday():
		return at.AppendFormat(text, "2 Jan 2006")
	case interval.Duration() < time.Minute:
		return at.AppendFormat(text, "2 Jan 2006 15:04:05")
	}
	return at.AppendFormat(text, "2 Jan 2006 15:04")
}

// UntilClose returns how long the newest bar has left, or 0 if it is not forming.
func UntilClose(scene *Scene, now time.Time) time.Duration {
	series := &scene.Series
	if scene.Status.State != market.Live || series.Closed == series.Len() || series.Interval.Duration() < time.Minute || series.Instrument.Delay > 0 {
		return 0
	}
	_, end := series.Instrument.BarSpan(series.Interval, series.Newest.Time)
	return max(0, time.UnixMilli(end).Sub(now))
}
