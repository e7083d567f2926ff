package pricefile

import (
	"fmt"
	"math"
	"slices"
	"time"

	"wick/internal/market"
)

const (
	minuteMillis = 60_000
	hourMillis   = 60 * minuteMillis
	dayMillis    = 24 * hourMillis
)

// findInterval returns the interval of sorted, distinct times. It is empty
// if there is just one, or if they are less than a second apart.
func findInterval(times []int64) market.Interval {
	steps := sampleSteps(times)
	if len(steps) == 0 {
		return ""
	}
	// Nights and gaps make steps longer, and a short first bar of the day makes a few shorter.
	step := steps[(len(steps)-1)/4]
	days := math.Round(float64(step) / dayMillis)
	switch {
	case step < 950:
		return ""
	case days >= 26:
		return intervalOf(min(1000, math.Round(days/30.44)), "M")
	case days >= 6 && days <= 8:
		return market.Week
	case days > 1 && len(steps) > 2 && steps[0] == steps[len(steps)/2] && int(days)%7 != 0:
		return intervalOf(days, "d")
	case days > 8 && int(days)%7 == 0:
		return intervalOf(days/7, "w")
	case step >= 20*hourMillis:
		// Daily bars stamped at the close come early on a half day.
		return market.Day
	}
	return intradayInterval(step, steps)
}

func intradayInterval(step int64, steps []int64) market.Interval {
	for _, standard := range market.Intervals {
		// Some sources stamp a bar when they sample it, a little late.
		if length := standard.Duration().Milliseconds(); math.Abs(float64(step-length)) <= 0.02*float64(length) {
			return standard
		}
	}
	// In thin trading most bars are missing, and the steps are assorted multiples of the interval.
	if shortest := steps[len(steps)/50]; shortest >= 1000 && step%shortest == 0 && step != steps[len(steps)/2] {
		step = shortest
	}
	switch seconds := math.Round(float64(step) / 1000); {
	case step%hourMillis == 0 || step > 1000*minuteMillis:
		return intervalOf(math.Round(seconds/3600), "h")
	case step%minuteMillis == 0 || seconds > 1000:
		return intervalOf(math.Round(seconds/60), "m")
	default:
		return intervalOf(seconds, "s")
	}
}

func intervalOf(count float64, unit string) market.Interval {
	return market.Interval(fmt.Sprintf("%.0f%s", count, unit))
}

// sampleSteps returns the distances between neighbours, sorted. In a long
// series it takes some from all over, at a stride that no trading day shares.
func sampleSteps(times []int64) []int64 {
	const most, prime = 10_000, 1_000_003
	n := int64(len(times) - 1)
	steps := make([]int64, max(0, min(n, most)))
	for i := range steps {
		at := int64(i)
		if n > most {
			at = at * prime % n
		}
		steps[i] = times[at+1] - times[at]
	}
	slices.Sort(steps)
	return steps
}

// eachGap calls visit for each pair of neighbours with bars missing between
// them. Weekends do not count, unless the market trades on Saturdays.
func eachGap(times []int64, interval market.Interval, zone *time.Location, visit func(from, to, missing int64)) {
	length, clock := interval.Duration().Milliseconds(), zoneClock{zone: zone}
	weekday := func(t int64) time.Weekday {
		// Whole weeks are added to keep times before 1970, which began on a Thursday, positive.
		return time.Weekday(((t+clock.offsetAt(t))/1000 + (7*20_000+4)*86400) / 86400 % 7)
	}
	saturdays := -1
	for i := 1; i < len(times); i++ {
		from, to := times[i-1], times[i]
		if 2*(to-from) <= 3*length {
			continue
		}
		missing := (to-from+length/2)/length - 1
		if interval.Duration() <= market.Day.Duration() && to-from > dayMillis {
			if saturdays < 0 {
				saturdays = count(times, func(t int64) bool { return weekday(t) == time.Saturday })
			}
			if 20*saturdays < len(times) {
				if to-from <= 3*dayMillis+hourMillis && weekday(from) >= time.Friday && weekday(to) <= time.Monday {
					continue
				}
				// Only the weekdays of a longer gap are missing.
				weekends := ((to-from+hourMillis)/dayMillis + int64(weekday(from))) / 7
				missing = max(1, missing-weekends*2*dayMillis/length)
			}
		}
		visit(from, to, missing)
	}
}

// missingBars measures how irregular sorted, distinct times are.
func missingBars(times []int64) (total int64) {
	if interval := findInterval(times); interval != "" {
		eachGap(times, interval, time.UTC, func(_, _, missing int64) { total += missing })
	}
	return total
}

// findGaps counts the gaps and returns the longest. A long pause between the same
// hours on several days is the market's closing time, and no gap.
func findGaps(times []int64, interval market.Interval, zone *time.Location) (gaps int, longest Gap) {
	type pause struct{ start, length int64 }
	clock, seen := zoneClock{zone: zone}, map[pause]int{}
	pauseOf := func(from, to int64) (pause, bool) {
		start := ((from+clock.offsetAt(from))%dayMillis + dayMillis) % dayMillis
		return pause{start, to - from}, interval.Intraday() && to-from >= hourMillis && to-from < dayMillis
	}
	eachGap(times, interval, zone, func(from, to, _ int64) {
		if p, daily := pauseOf(from, to); daily {
			seen[p]++
		}
	})
	eachGap(times, interval, zone, func(from, to, missing int64) {
		if p, daily := pauseOf(from, to); daily && seen[p] > 1 {
			return
		}
		if gaps++; int(missing) > longest.Missing {
			longest = Gap{After: time.UnixMilli(from).In(zone), Before: time.UnixMilli(to).In(zone), Missing: int(missing)}
		}
	})
	return gaps, longest
}
