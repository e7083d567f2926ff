package charts

import (
	"math"
	"slices"
	"sync/atomic"

	"wick/internal/market"
)

// PositionOf returns the position of the bar that holds a time, estimated for times outside the series.
func PositionOf(series *market.Series, t int64) float64 {
	n := series.Len()
	switch {
	case n == 0:
		return 0
	case t < series.TimeAt(0):
		return math.Floor(float64(t-series.TimeAt(0)) / Pace(series))
	case t <= series.Newest.Time:
		return float64(series.Index(t))
	}
	due := dueBars(series)
	known, _ := slices.BinarySearch(due, t+1)
	if known < len(due) {
		return float64(n - 2 + known)
	}
	last := due[len(due)-1]
	ahead := int((t - last) / series.Interval.Duration().Milliseconds())
	for series.Interval.Add(last, ahead) > t { // months are longer than their usual length
		ahead -= max(1, int((series.Interval.Add(last, ahead)-t)/series.Interval.Duration().Milliseconds())/2)
	}
	if series.Interval.Add(last, ahead+1) <= t {
		ahead++
	}
	return float64(n - 2 + len(due) + ahead)
}

// TimeAt returns the start of the bar at a position. It is the inverse of PositionOf.
func TimeAt(series *market.Series, position int) int64 {
	switch n := series.Len(); {
	case n == 0:
		return 0
	case position < 0:
		return series.TimeAt(0) + int64(math.Ceil(float64(position)*Pace(series)))
	case position < n:
		return series.TimeAt(position)
	}
	due, ahead := dueBars(series), position-series.Len()+1
	known := min(ahead, len(due)-1)
	return series.Interval.Add(due[known], ahead-known)
}

// Pace returns the average milliseconds from bar to bar, closed hours included.
func Pace(series *market.Series) float64 {
	usual := float64(series.Interval.Duration().Milliseconds())
	if n := series.Len(); n > 1 {
		return max(usual, float64(series.Newest.Time-series.TimeAt(0))/float64(n-1))
	}
	return usual
}

type schedule struct {
	symbol   market.Symbol
	interval market.Interval
	epoch    uint64
	starts   []int64
}

// schedules remembers the last few, since each frame asks many times.
var (
	schedules    [2 * MaxCharts]atomic.Pointer[schedule]
	nextSchedule atomic.Uint32
)

// dueBars returns the start of the newest bar and of those that the venue's calendar has next.
// So a line that ends five bars after Friday's close still does on Monday.
func dueBars(series *market.Series) []int64 {
	const ahead = 500
	for i := range schedules {
		s := schedules[i].Load()
		if s != nil && s.epoch == series.Epoch && s.starts[0] == series.Newest.Time && s.symbol == series.Instrument.Symbol && s.interval == series.Interval {
			return s.starts
		}
	}
	starts := []int64{series.Newest.Time}
	for range ahead {
		last := starts[len(starts)-1]
		next := series.Interval.Add(last, 1)
		// A file's bars need not lie on any calendar.
		if series.Instrument.BarStart(series.Interval, last) == last {
			next = series.Instrument.NextBar(series.Interval, last)
		}
		starts = append(starts, next)
	}
	schedules[nextSchedule.Add(1)%uint32(len(schedules))].Store(&schedule{series.Instrument.Symbol, series.Interval, series.Epoch, starts})
	return starts
}
