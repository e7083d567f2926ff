package tools

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"wick/charts/readout"
	"wick/internal/market"
)

type marketDataArgs struct {
	Symbol string `json:"symbol,omitempty"`
	Period string `json:"period,omitempty" jsonschema:"such as 5d, 14d (default), 1mo, 1y, ytd"`
}

type marketDataResult struct {
	readout.Header
	Period  string          `json:"period"`
	Note    string          `json:"note,omitempty"`
	Summary readout.Summary `json:"summary"`
	readout.Table
}

var getMarketData = New("get_market_data", Read, "How a symbol did over a period: change, high, low, and the last 14 bars.",
	func(ctx context.Context, env *Env, args marketDataArgs) (Result, error) {
		const shownRows = 14
		period := strings.ToLower(cmp.Or(strings.TrimSpace(args.Period), "14d"))
		start, err := periodStart(period, env.Now())
		if err != nil {
			return Result{}, err
		}
		day := market.Day.Duration()
		length, fallback := env.Now().Sub(start), market.Day
		switch {
		case period == "ytd": // a file's last year may be further along than this one
			length = 366 * day
		case length < 3*day:
			fallback = market.Hour
		}
		series, err := SeriesArgs{Symbol: args.Symbol}.load(ctx, env, fallback, func(i market.Interval) int { return int(length/i.Duration()) + 3 })
		if err != nil {
			return Result{}, err
		}
		// The period ends with the newest bar, which is not today in a file or on a holiday.
		start, _ = periodStart(period, time.UnixMilli(series.Newest.Time).In(series.Instrument.Location()))
		from, to := series.Index(start.UnixMilli())+1, series.Len()
		result := marketDataResult{
			Header: readout.HeaderOf(series), Period: period,
			Summary: readout.Summarise(series, from, to), Table: readout.Bars(series, max(from, to-shownRows), to),
		}
		if series.TimeAt(0) > series.Interval.Add(start.UnixMilli(), 1) {
			result.Note = "the history begins later than the period; see summary.from"
		}
		return Result{Value: result, Summary: fmt.Sprintf("Read %s of %s", period, series.Instrument.Symbol.Name())}, nil
	})

var periodPattern = regexp.MustCompile(`^([1-9]\d{0,3}) ?(d|days?|w|wk|weeks?|mo|months?|y|yr|years?)$`)

// periodStart returns the moment just before a period that ends at end.
func periodStart(period string, end time.Time) (time.Time, error) {
	const maxYears = 100
	if period == "ytd" {
		return time.Date(end.Year(), 1, 1, 0, 0, 0, 0, end.Location()).Add(-time.Millisecond), nil
	}
	if match := periodPattern.FindStringSubmatch(period); match != nil {
		count, _ := strconv.Atoi(match[1])
		step := map[byte][3]int{'d': {0, 0, 1}, 'w': {0, 0, 7}, 'm': {0, 1, 0}, 'y': {1, 0, 0}}[match[2][0]]
		start := end.AddDate(-count*step[0], -count*step[1], -count*step[2])
		if step[2] == 0 && start.Day() != end.Day() { // a month before 31 March is the end of February
			start = start.AddDate(0, 0, -start.Day())
		}
		if end.Year()-start.Year() <= maxYears {
			return start, nil
		}
	}
	return end, fmt.Errorf("%.40q is not a period; use a count with d, wk, mo or y (5d, 1mo, 1y), up to %d years, or ytd", period, maxYears)
}
