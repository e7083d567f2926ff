package variables

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"wick/charts"
	"wick/charts/readout"
	"wick/internal/analysis/indicator"
	"wick/internal/market"
)

// MaxRangeRows is the most bars that a range chip holds one by one. A longer one holds its summary and outline.
const MaxRangeRows = 20_000

func (r *Request) chart() charts.Chart { return r.Workspace.Charts[r.Chart] }

func (r *Request) shownSeries(ctx context.Context) (*market.Series, error) {
	series, err := r.chart().Series(ctx, r.Scope, r.chart().Warmup())
	return &series, err
}

// locate returns the chart's series and its bars at the typed times.
func (r *Request) locate(ctx context.Context, typed ...string) (*market.Series, []int, error) {
	shown, _ := r.Market.Shown(r.Symbol, r.Interval)
	instrument, err := shown.Instrument, error(nil)
	if shown.Len() == 0 {
		instrument, err = r.Instrument(ctx, "")
	}
	times := make([]int64, len(typed))
	for i := 0; i < len(typed) && err == nil; i++ {
		times[i], err = r.Time(instrument, typed[i])
	}
	if err != nil {
		return nil, nil, err
	}
	series, err := r.OnChart(ctx, min(times[0], times[len(times)-1]), r.chart().Warmup())
	if err != nil {
		return nil, nil, err
	}
	bars := make([]int, len(times))
	for i, t := range times {
		future := t > r.Now().UnixMilli() && t >= series.Interval.Add(series.Newest.Time, 1)
		if bars[i] = series.Index(t); bars[i] < 0 || future {
			return nil, nil, fmt.Errorf("there is no bar at %s; the bars run from %s to %s", typed[i], market.Stamp(series.TimeAt(0)), market.Stamp(series.Newest.Time))
		}
	}
	return &series, bars, nil
}

func (r *Request) barTime(series *market.Series, i int) string {
	at := time.UnixMilli(series.TimeAt(i)).In(charts.LabelZone(series, r.Zone))
	label := string(charts.AppendBarTime(nil, at, series.Interval))
	if series.Interval.Intraday() && at.Year() == r.Now().Year() {
		label = strings.Replace(label, at.Format(" 2006"), "", 1)
	}
	return label
}

var barVariable = Definition{
	Name: "bar", Label: "Bar", Icon: "candles", Context: true, Argument: "a time",
	Description: "One bar and the indicators at it; the newest unless you give a time",
	Resolve: func(ctx context.Context, r *Request) (Value, error) {
		series, bars, err := r.locate(ctx, r.Arg)
		if err != nil {
			return Value{}, err
		}
		var specs []indicator.Spec
		for _, added := range r.chart().OrderedIndicators() {
			if !added.Hidden {
				specs = append(specs, added.Spec)
			}
		}
		i := bars[0]
		content := struct {
			readout.Header
			Bar        readout.Bar              `json:"bar"`
			Indicators map[string]market.Number `json:"indicators,omitempty"`
		}{readout.HeaderOf(series), readout.BarAt(series, i), readout.Values(series, i, specs...)}
		t := series.TimeAt(i)
		return chipValue("Bar "+r.barTime(series, i), series, charts.Place{From: t, To: t}, content), nil
	},
}

// RangeArg returns the argument of #range for the bars that start at two times.
func RangeArg(from, to int64) string { return market.Stamp(from) + ".." + market.Stamp(to) }

type rangeContent struct {
	readout.Header
	Summary readout.Summary `json:"summary"`
	readout.Table
}

var rangeVariable = Definition{
	Name: "range", Label: "Range of bars", Icon: "range", Context: true, Argument: "a count, or FROM..TO",
	Description: "A run of bars; those in view unless you give a count or two times",
	Suggest: func(context.Context, *Request) []Suggestion {
		return []Suggestion{{"24", "The last 24 bars"}, {"100", "The last 100 bars"}, {"500", "The last 500 bars"}}
	},
	Resolve: func(ctx context.Context, r *Request) (Value, error) {
		series, from, to, err := r.rangeOf(ctx)
		if err != nil {
			return Value{}, err
		}
		const outlineRows = 12
		content := rangeContent{readout.HeaderOf(series), readout.Summarise(series, from, to), readout.Outline(series, from, to, outlineRows)}
		digest := encode(content)
		if to-from <= MaxRangeRows {
			content.Table = readout.Bars(series, from, to)
		} else {
			content.Table = readout.Outline(series, from, to, MaxRangeRows)
		}
		place := charts.Place{From: series.TimeAt(from), To: series.TimeAt(to - 1)}
		value := chipValue(fmt.Sprintf("%d bars · %s", to-from, series.Interval), series, place, content)
		value.Chip.Digest = digest
		return value, nil
	},
}

func (r *Request) rangeOf(ctx context.Context) (series *market.Series, from, to int, err error) {
	var count int
	if first, last, isSpan := strings.Cut(r.Arg, ".."); isSpan {
		series, bars, err := r.locate(ctx, first, last)
		if err != nil {
			return nil, 0, 0, err
		}
		return series, min(bars[0], bars[1]), max(bars[0], bars[1]) + 1, nil
	} else if r.Arg == "" {
		if series, err = r.shownSeries(ctx); err != nil {
			return nil, 0, 0, err
		}
		from, to = r.chart().View.Visible(series)
		return series, min(from, to-1), to, nil
	} else if _, err := fmt.Sscanf(r.Arg+"\n", "%d\n", &count); err != nil || count < 1 || count > MaxRangeRows {
		return nil, 0, 0, errors.New("give a count of up to 20000 bars, or two times as in 2026-05-01..2026-05-14")
	}
	instrument, err := r.Instrument(ctx, "")
	if err != nil {
		return nil, 0, 0, err
	}
	recent, err := r.Recent(ctx, instrument, r.Interval, count)
	return &recent, max(0, recent.Len()-count), recent.Len(), err
}
