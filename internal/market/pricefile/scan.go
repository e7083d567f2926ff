package pricefile

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
)

// file is a source on its way to becoming bars.
type file struct {
	parsed
	index  int32
	sample *sample
	layout layout
	report FileReport
	// symbol is the value of the symbol column in the rows that were read.
	symbol string
}

// scanFile reads a source that may have so many rows.
func scanFile(ctx context.Context, src source, index, room int, options Options, progress func(float64)) (*file, error) {
	text, err := src.text()
	if err != nil {
		return nil, err
	}
	defer text.close()
	buffer := make([]byte, blockSize)
	block, err := text.next(buffer)
	if err != nil {
		return nil, err
	}
	f := &file{index: int32(index)}
	if f.sample, err = takeSample(block); err != nil {
		return nil, err
	}
	if f.layout, err = findLayout(f.sample, options); err != nil {
		return nil, err
	}
	expected, err := expectRows(ctx, src, float64(countRows(block))/text.fraction(), room)
	if err != nil {
		return nil, err
	}
	f.reserve(expected)
	f.report = FileReport{Name: src.name, FirstLine: f.sample.rows[0].line, Columns: f.layout.describe(f.sample)}

	lines := cutLines(block)
	for ; f.lines < f.report.FirstLine-1; f.lines++ {
		lines.next()
	}
	first := newParser(&f.layout, options.Ticker, buffer)
	first.start(lines.rest)
	err = f.parseRest(text, first, func() error {
		progress(text.fraction())
		if f.rows > room {
			return errTooLong
		}
		// Give up early on a long file that is plainly not being understood.
		if f.faults > sampleLines && f.faults > 10*len(f.stamps) {
			return f.checkFaults()
		}
		return ctx.Err()
	})
	if err = cmp.Or(err, f.settleSymbol(options.Ticker)); err != nil {
		return nil, err
	}
	return f, f.checkFaults()
}

// parseRest keeps every processor parsing a block, and collects the blocks in order. It calls check after each.
func (f *file) parseRest(text *textReader, first *parser, check func() error) error {
	busy := []*parser{first}
	defer func() {
		for _, p := range busy {
			p.done.Wait()
		}
	}()
	most := 2 * min(runtime.GOMAXPROCS(0), 4)
	for len(busy) > 0 {
		var idle *parser
		if len(busy) < most && !text.ended {
			idle = newParser(&f.layout, first.ticker, make([]byte, blockSize))
		} else {
			idle, busy = busy[0], busy[1:]
			idle.done.Wait()
			f.collect(&idle.parsed, f.index)
			if err := check(); err != nil {
				return err
			}
		}
		if text.ended {
			continue
		}
		block, err := text.next(idle.buffer)
		if err != nil {
			return err
		}
		idle.start(block)
		busy = append(busy, idle)
	}
	return nil
}

// checkFaults refuses a file of which more is wrong than right: its layout must have been misjudged.
func (f *file) checkFaults() error {
	// A short table may have a footer longer than itself.
	const footerLines = 10
	switch bars := len(f.stamps); {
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
