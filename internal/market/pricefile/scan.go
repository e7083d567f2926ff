package pricefile

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"wick/internal/market/pricefile/relay"
)

// file is a source on its way to becoming bars.
type file struct {
	tally
	// table has no real times until the stamps are settled.
	table  table
	stamps stampRuns
	index  int32
	sample *sample
	layout layout
	report FileReport
	// symbol is the value of the symbol column in the rows that were read.
	symbol string
	digits int
}

// scanFile reads a source that may have so many rows.
func scanFile(ctx context.Context, src source, index, room int, options Options, progress func(float64)) (_ *file, err error) {
	text, err := src.text()
	if err != nil {
		return nil, err
	}
	defer text.close()
	top, err := text.next(newBuffer())
	if err != nil {
		return nil, err
	}
	defer func() { err = blameEncoding(err, top) }()
	f := &file{index: int32(index)}
	if f.sample, err = takeSample(top); err != nil {
		return nil, err
	}
	if f.layout, err = findLayout(f.sample, options); err != nil {
		return nil, err
	}
	expected, err := expectRows(ctx, src, float64(countRows(top))/text.fraction(), room)
	if err != nil {
		return nil, err
	}
	f.table = newTable(expected)
	f.report = FileReport{Name: src.name, FirstLine: f.sample.rows[0].line, Columns: f.layout.describe(f.sample)}

	lines := cutLines(top)
	for ; f.lines < f.report.FirstLine-1; f.lines++ {
		lines.next()
	}
	first := true
	err = relay.Run(func(b *block) (more bool, err error) {
		switch {
		case first:
			b.text, first = lines.rest, false
			return true, nil
		case text.ended:
			return false, nil
		case b.buffer == nil:
			b.buffer = newBuffer()
		}
		b.text, err = text.next(b.buffer)
		return true, err
	}, func(b *block) { b.parse(&f.layout, options.Ticker) }, func(b *block) error {
		f.collect(b)
		progress(text.fraction())
		if f.rows > room {
			return errTooLong
		}
		// Give up early on a long file that is plainly not being understood.
		if f.faults > sampleLines && f.faults > 10*f.table.Len() {
			return f.checkFaults()
		}
		return ctx.Err()
	})
	if err = cmp.Or(err, f.settleSymbol(options.Ticker)); err != nil {
		return nil, err
	}
	return f, f.checkFaults()
}

// collect adds the block that follows.
func (f *file) collect(b *block) {
	added := f.table.lengthen(len(b.bars))
	for i := range b.bars {
		bar := &b.bars[i]
		f.stamps.add(bar.stamp.Form)
		added.Time[i], added.origins[i] = bar.stamp.Millis, origin{f.index, bar.line + int32(f.lines)}
		added.Open[i], added.High[i], added.Low[i] = bar.figures[roleOpen], bar.figures[roleHigh], bar.figures[roleLow]
		added.Close[i], added.Volume[i] = bar.figures[roleClose], bar.figures[roleVolume]
	}
	f.add(&b.tally)
}

// checkFaults refuses a file of which more is wrong than right: its layout must have been misjudged.
func (f *file) checkFaults() error {
	// A short table may have a footer longer than itself.
	const footerLines = 10
	switch bars := f.table.Len(); {
	case bars > 0 && f.faults <= max(bars, footerLines):
		return nil
	case f.faults == 0:
		return fmt.Errorf("no row is a whole bar (line %d has %s); export the prices again",
			f.skipped[0].Line, f.skipped[0].Reason)
	}
	return fmt.Errorf("%d of %d rows cannot be read, first line %d: %s; correct the file, or see --decimal and --columns",
		f.faults, f.rows, f.firstFault.Line, f.firstFault.Reason)
}

// settleSymbol asks which symbol is meant, where there are several or the chosen one is not there.
func (f *file) settleSymbol(ticker string) error {
	names := slices.SortedFunc(maps.Keys(f.symbols), func(a, b string) int { return f.symbols[a] - f.symbols[b] })
	names = slices.CompactFunc(names, sameSymbol)
	if len(names) == 0 || ticker == AllTickers {
		return nil
	}
	if at := slices.IndexFunc(names, func(name string) bool {
		return sameSymbol(name, ticker) || (ticker == "" && len(names) == 1)
	}); at >= 0 {
		f.symbol = names[at]
		return nil
	}
	var choices []Choice
	for _, name := range names[:min(len(names), maxChoices-1)] {
		choices = append(choices, tickerFlag.choice(name, name))
	}
	if ticker != "" {
		return ask(choices, "no row has the symbol %s. Which of the file's %d do you want?", quote(ticker), len(names))
	}
	return ask(append(choices, tickerFlag.choice("All as one series", AllTickers)),
		"the file holds %d symbols: line %d has %s and line %d has %s. Which one do you want?",
		len(names), f.symbols[names[0]], quote(names[0]), f.symbols[names[1]], quote(names[1]))
}

// finalReport adds what became known after the layout.
func (f *file) finalReport() FileReport {
	report := f.report
	report.Rows, report.Completed, report.Ticker, report.Decimal = f.rows, f.completed, f.symbol, Point
	report.Skipped, report.SkippedCount = f.skipped, f.skippedCount
	slices.SortFunc(report.Skipped, func(a, b SkippedLine) int { return a.Line - b.Line })
	if f.layout.mark == ',' {
		report.Decimal = Comma
	}
	return report
}
