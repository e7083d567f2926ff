package pricefile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"wick/internal/market"
)

// joiner puts the bars of files in order, first each file's and then all together.
type joiner struct {
	files   []*file
	options Options
	report  *Report
}

// join returns the bars of all the files, oldest first, and notes their interval.
func (j joiner) join() (market.Bars, error) {
	var measured *file
	for _, f := range j.files {
		interval, err := j.tidy(f)
		if err != nil {
			return market.Bars{}, inFile(f.report.Name, err)
		}
		if interval == "" {
			continue
		}
		if measured != nil && interval != j.report.Interval {
			return market.Bars{}, fmt.Errorf("%s has %s bars but %s has %s bars; open them separately",
				measured.report.Name, j.report.Interval, f.report.Name, interval)
		}
		measured, j.report.Interval = f, interval
	}
	if err := j.checkTickers(); err != nil {
		return market.Bars{}, err
	}

	all := j.files[0].table
	if len(j.files) > 1 {
		inOrder := slices.SortedFunc(slices.Values(j.files), func(a, b *file) int { return cmp.Compare(a.table.Time[0], b.table.Time[0]) })
		if err := j.checkSeams(inOrder); err != nil {
			return market.Bars{}, err
		}
		all = concatenate(inOrder)
		all.sort()
		if err := j.merge(&all); err != nil {
			return market.Bars{}, err
		}
	}
	if j.report.Interval == "" {
		// A lone bar has no spacing to go by.
		j.report.Interval = cmp.Or(findInterval(all.Time), market.Day)
	}
	return all.Bars, nil
}

// tidy sorts and checks one file, and returns its interval unless it has a single bar.
func (j joiner) tidy(f *file) (market.Interval, error) {
	f.report.Unsorted = f.table.sort()
	interval := findInterval(slices.Compact(slices.Clone(f.table.Time[:min(f.table.Len(), sampleLines)])))
	if interval == "" && f.table.Time[0] != f.table.Time[min(f.table.Len(), sampleLines)-1] {
		return "", errors.New("the rows are less than a second apart, so they are trades or quotes and not bars; export bars of 1s or longer")
	}
	if err := j.merge(&f.table); err != nil {
		return "", err
	}
	f.dropZeros()
	var beside sync.WaitGroup
	defer beside.Wait()
	beside.Go(func() { f.digits = findDigits(&f.table.Bars) })
	return findInterval(f.table.Time), f.checkPrices()
}

var joinAnyway = tickerFlag.choice("Join them all the same", AllTickers)

func (j joiner) checkTickers() error {
	var first *file
	for _, f := range j.files {
		if f.symbol == "" {
			continue
		}
		if first = cmp.Or(first, f); !sameSymbol(first.symbol, f.symbol) {
			return ask([]Choice{joinAnyway},
				"%s holds %s but %s holds %s. Are they one series?", first.report.Name, quote(first.symbol), f.report.Name, quote(f.symbol))
		}
	}
	return nil
}

// checkSeams asks before it joins files whose prices are of another size.
func (j joiner) checkSeams(inOrder []*file) error {
	const leap = 10
	for i, next := range inOrder[1:] {
		earlier := inOrder[i]
		at, _ := slices.BinarySearch(earlier.table.Time, next.table.Time[0])
		from, to := earlier.table.Close[min(at, earlier.table.Len()-1)], next.table.Close[0]
		if min(from, to) > 0 && max(from, to) > leap*min(from, to) && j.options.Ticker != AllTickers {
			return ask([]Choice{joinAnyway}, "the price leaps from %s in %s to %s in %s. Are they one series?",
				market.Number(from), earlier.report.Name, market.Number(to), next.report.Name)
		}
	}
	return nil
}

// concatenate lays files end to end. Ordered by their first bars, they mostly leave nothing to sort.
func concatenate(files []*file) table {
	total := 0
	for _, f := range files {
		total += f.table.Len()
	}
	all := newTable(total)
	for _, f := range files {
		all.extend(&f.table)
		f.table = table{}
	}
	return all
}

// merge drops repeated bars. Bars that differ are dropped only on the trader's word.
func (j joiner) merge(t *table) error {
	found := t.dropRepeats(j.options.Duplicates)
	j.report.Duplicates += found.agreeing
	j.report.Conflicts += found.conflicting
	if found.conflicting == 0 || j.options.Duplicates != "" {
		return nil
	}
	a, b := found.first[0], found.first[1]
	places := fmt.Sprintf("lines %d and %d", a.line, b.line)
	if a.file != b.file {
		places = fmt.Sprintf("%s line %d and %s line %d", j.files[a.file].report.Name, a.line, j.files[b.file].report.Name, b.line)
	}
	extent := plural(found.conflicting, "such conflict") + " in all"
	if 4*found.conflicting > t.Len() && found.conflicting > 2 {
		extent += ", so these may be different symbols, single trades, or bars that have lost their time of day"
	}
	return ask([]Choice{duplicatesFlag.choice("Keep the first", string(KeepFirst)), duplicatesFlag.choice("Keep the last", string(KeepLast))},
		"%s give different bars for %s (%s); %s. Which should be kept?",
		places, time.UnixMilli(a.Time).In(j.report.Zone).Format(time.DateTime), difference(a.Bar, b.Bar), extent)
}
