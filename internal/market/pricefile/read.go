// Package pricefile reads the price files that traders export, and keeps them as file:NAME.
//
// It knows no exporter by name. A sample from the top of a file gives its layout
// (sample.go, layout.go), every line is then parsed in one pass (scan.go, parser.go), and
// what needs the whole file comes last: day order, zone, sorting and the checks
// on the values. Whatever stays in doubt is put to the trader as a ChoiceError.
package pricefile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"wick/internal/market"
	"wick/internal/market/pricefile/barfile"
)

// Venue is the part before the colon in the symbol of a price file.
const Venue = "file"

// scanShare is the part of the progress that reading the text stands for.
const scanShare = 0.9

func (o Options) progress(fraction float64) {
	if o.Progress != nil {
		o.Progress(fraction)
	}
}

func read(ctx context.Context, paths []string, options Options) (barfile.Content, Report, error) {
	var none barfile.Content
	options, err := options.checked()
	if err != nil {
		return none, Report{}, err
	}
	files, unread, err := scanAll(ctx, paths, options)
	if err != nil {
		return none, Report{}, err
	}
	if err := settleDayOrders(files, options.DayOrder); err != nil {
		return none, Report{}, err
	}

	report := Report{Unread: unread}
	if report.Zone, err = settleZone(files, options.Zone); err != nil {
		return none, Report{}, err
	}
	bars, err := joiner{files, options, &report}.join()
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return none, Report{}, err
	}

	assumed := slices.ContainsFunc(files, func(f *file) bool { return f.report.ZoneAssumed })
	if report.Zone == time.UTC && !assumed && options.Zone == nil && !report.Interval.Intraday() {
		report.Zone = zoneOfSessions(bars.Time, report.Interval)
	}
	report.Bars = bars.Len()
	report.First, report.Last = time.UnixMilli(bars.Time[0]).In(report.Zone), time.UnixMilli(bars.Time[bars.Len()-1]).In(report.Zone)
	report.Gaps, report.LongestGap = findGaps(bars.Time, report.Interval, report.Zone)
	digits := 0
	for _, f := range files {
		report.Files, digits = append(report.Files, f.finalReport()), max(digits, f.digits)
	}
	return barfile.Content{
		Bars: bars, Title: files[0].symbol, Interval: report.Interval, Digits: digits, Zone: barfile.ZoneOf(report.Zone, report.Last),
	}, report, nil
}

func scanAll(ctx context.Context, paths []string, options Options) (files []*file, unread []string, err error) {
	if len(paths) == 0 {
		return nil, nil, errors.New("no price file was named")
	}
	var set sourceSet
	defer set.close()
	for _, path := range paths {
		if err := set.add(path); err != nil {
			return nil, nil, err
		}
	}
	total, done, room := 1.0, 0.0, MaxRows
	for _, src := range set.sources {
		total += float64(src.size)
	}
	for i, src := range set.sources {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		progress := func(fraction float64) { options.progress(scanShare * (done + fraction*float64(src.size)) / total) }
		f, err := scanFile(ctx, src, i, room, options, progress)
		if err != nil {
			return nil, nil, inFile(src.name, err)
		}
		progress(1)
		files, done, room = append(files, f), done+float64(src.size), room-f.rows
	}
	return files, set.unread, nil
}

// inFile names the file in an error. A question gets the name itself, because the window shows it alone.
func inFile(name string, err error) error {
	if choice, ok := errors.AsType[*ChoiceError](err); ok {
		choice.Question = name + ": " + choice.Question
		return choice
	}
	return fmt.Errorf("%s: %w", name, err)
}

// seriesOf wraps bars as a series that is as old as its last bar.
func seriesOf(name string, content barfile.Content) market.Series {
	instrument := market.Instrument{
		Symbol: market.Symbol(Venue + ":" + name), Title: content.Title, Source: "File",
		Digits: content.Digits, Zone: content.Zone.Location(), Intervals: []market.Interval{content.Interval},
	}
	for _, standard := range market.Intervals {
		if builds(content.Interval, standard) {
			instrument.Intervals = append(instrument.Intervals, standard)
		}
	}
	end := content.Interval.Add(content.Bars.Time[content.Bars.Len()-1], 1)
	return market.NewSeries(instrument, content.Interval, content.Bars, time.UnixMilli(end).UTC())
}

// builds reports whether bars join into longer ones. Weeks make no months, nor three minutes five.
func builds(own, longer market.Interval) bool {
	if !longer.Intraday() && own.Duration() <= market.Day.Duration() {
		return longer != own
	}
	return longer.Intraday() && longer.Duration() > own.Duration() && longer.Duration()%own.Duration() == 0
}
