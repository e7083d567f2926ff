package pricefile

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"wick/internal/market"
	"wick/internal/market/pricefile/cell"
)

// linesPerCheck is how often a long read reports progress and looks for cancellation.
const linesPerCheck = 1 << 14

// file is a source on its way to becoming bars.
type file struct {
	sample *sample
	layout layout
	// table has no times until the stamps are settled.
	table  table
	stamps []cell.Stamp
	report FileReport
	// faults counts skipped lines that should have been bars, unlike rows of nulls, and firstFault is one of them.
	faults     int
	firstFault SkippedLine
	// symbols holds the values of the symbol column, and symbol the one that is being read.
	symbols map[string]int
	symbol  string
}

// scanner turns the lines of one file into rows of its table.
type scanner struct {
	*file
	index  int32
	ticker string
	// needed is the number of cells without which a row is incomplete.
	needed int
	// The buffers are reused from line to line.
	cells      [][]byte
	joined     []byte
	lastSymbol string
	wanted     bool
}

// scanFile reads a source, with room for so many lines.
func scanFile(ctx context.Context, src source, index, room int, options Options, progress func(float64)) (*file, error) {
	text, err := src.lines()
	if err != nil {
		return nil, err
	}
	defer text.close()
	f := &file{report: FileReport{Name: src.name}, symbols: map[string]int{}}
	if f.sample, err = takeSample(text); err != nil {
		return nil, err
	}
	if f.layout, err = findLayout(f.sample, options); err != nil {
		return nil, err
	}
	expected, err := expectLines(ctx, src, float64(len(f.sample.lines))/text.fraction(), room)
	if err != nil {
		return nil, err
	}
	f.table.grow(expected)
	f.stamps = make([]cell.Stamp, 0, expected)
	f.report.FirstLine, f.report.Columns = f.sample.rows[0].line, f.layout.describe(f.sample)

	s := scanner{file: f, index: int32(index), ticker: options.Ticker, needed: f.layout.last() + 1, joined: make([]byte, 0, 64)}
	line := f.report.FirstLine
	for ; line <= len(f.sample.lines); line++ {
		s.scanLine(line, f.sample.lines[line-1])
	}
	for ; text.Scan(); line++ {
		s.scanLine(line, text.Bytes())
		if line%linesPerCheck != 0 {
			continue
		}
		if progress(text.fraction()); ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if f.report.Rows > room {
			return nil, errTooLong
		}
		if f.faults > linesPerCheck && f.faults > 10*len(f.stamps) {
			return nil, f.checkFaults()
		}
	}
	if err := text.failure(); err != nil {
		return nil, err
	}
	if f.report.Rows > room {
		return nil, errTooLong
	}
	if err := s.checkSymbols(); err != nil {
		return nil, err
	}
	return f, f.checkFaults()
}

func (s *scanner) scanLine(line int, text []byte) {
	l := &s.layout
	s.cells = cell.Split(s.cells, text, l.separator)
	width := cell.Width(s.cells)
	if width == 0 {
		return
	}
	s.report.Rows++
	stampCell := stampText(s.joined, row{line, s.cells}, l.time)
	stamp, ok := l.stamps.Read(stampCell)
	switch {
	case !ok:
		s.fault(line, "%s is not a date", stampCell)
		return
	case width > l.width:
		s.fault(line, "%s has too many cells", text)
		return
	case len(s.cells) < s.needed:
		s.fault(line, "%s has too few cells", text)
		return
	case l.symbol != absent && !s.wants(line, s.cells[l.symbol]):
		return
	}
	if figures, ok := s.readFigures(line); ok {
		s.stamps = append(s.stamps, stamp)
		s.table.append(market.Bar{
			Open: figures[roleOpen], High: figures[roleHigh], Low: figures[roleLow], Close: figures[roleClose], Volume: figures[roleVolume],
		}, origin{s.index, int32(line)})
	}
}

func (s *scanner) readFigures(line int) (figures [figureCount]float64, ok bool) {
	l := &s.layout
	missing, needed := 0, roleNone
	for r, column := range l.figures {
		var text []byte
		if column != absent {
			text = s.cells[column]
			if figures[r], ok = cell.Number(text, l.mark); ok {
				continue
			}
		}
		if len(text) > 0 && !cell.Blank(text) {
			s.fault(line, "the "+roleNames[r]+" %s is not a number", text)
			return figures, false
		}
		figures[r] = math.NaN()
		if role(r) != roleVolume {
			missing++
		}
		if !l.optional[r] {
			needed = role(r)
		}
	}
	closing := figures[roleClose]
	switch {
	case missing == 0:
		return figures, true
	case missing == 4:
		s.report.skip(line, "no prices")
		return figures, false
	case needed == roleClose || (needed != roleNone && missing < 3):
		s.report.skip(line, "no "+roleNames[needed])
		return figures, false
	}
	// Close-only series, and the oldest years of long ones, become bars without a range.
	s.report.Completed++
	figures[roleOpen] = orElse(figures[roleOpen], closing)
	figures[roleHigh] = orElse(figures[roleHigh], max(figures[roleOpen], closing))
	figures[roleLow] = orElse(figures[roleLow], min(figures[roleOpen], closing))
	return figures, true
}

func orElse(value, fallback float64) float64 {
	if math.IsNaN(value) {
		return fallback
	}
	return value
}

// fault skips a line that is not a bar. The format takes the offending text.
func (f *file) fault(line int, format string, text []byte) {
	reason := ""
	if f.faults == 0 || len(f.report.Skipped) < maxListed {
		reason = fmt.Sprintf(format, quote(text))
	}
	if f.faults++; f.faults == 1 {
		f.firstFault = SkippedLine{line, reason}
	}
	f.report.skip(line, reason)
}

// checkFaults refuses a file of which more is wrong than right: its layout must have been misjudged.
func (f *file) checkFaults() error {
	// A short table may have a footer longer than itself.
	const footerLines = 10
	switch bars := len(f.stamps); {
	case bars > 0 && f.faults <= max(bars, footerLines):
		return nil
	case f.faults == 0:
		return fmt.Errorf("no row has all its prices (line %d has %s); export the prices again",
			f.report.Skipped[0].Line, f.report.Skipped[0].Reason)
	}
	return fmt.Errorf("%d of %d rows cannot be read, first line %d: %s; correct the file, or see --decimal and --columns",
		f.faults, f.report.Rows, f.firstFault.Line, f.firstFault.Reason)
}

// wants notes a row's symbol and reports whether the row belongs to the series.
func (s *scanner) wants(line int, symbol []byte) bool {
	const mostSymbols = 100_000
	if len(symbol) == 0 {
		return s.wanted || s.lastSymbol == ""
	}
	if string(symbol) == s.lastSymbol {
		return s.wanted
	}
	s.lastSymbol = string(symbol)
	if _, seen := s.symbols[s.lastSymbol]; !seen && len(s.symbols) < mostSymbols {
		s.symbols[s.lastSymbol] = line
	}
	if s.symbol == "" && (s.ticker == "" || strings.EqualFold(s.ticker, s.lastSymbol)) {
		s.symbol = s.lastSymbol
	}
	s.wanted = s.ticker == AllTickers || strings.EqualFold(s.symbol, s.lastSymbol)
	return s.wanted
}

// checkSymbols asks which symbol is meant, where there are several or the chosen one is not there.
func (s *scanner) checkSymbols() error {
	names := slices.SortedFunc(maps.Keys(s.symbols), func(a, b string) int { return s.symbols[a] - s.symbols[b] })
	if len(names) == 0 || s.ticker == AllTickers || (s.symbol != "" && (s.ticker != "" || len(names) == 1)) {
		return nil
	}
	var choices []Choice
	for _, name := range names[:min(len(names), maxChoices-1)] {
		choices = append(choices, tickerFlag.choice(name, name))
	}
	if s.ticker != "" {
		return ask(choices, "no row has the symbol %s. Which of the file's %d do you want?", quote(s.ticker), len(names))
	}
	return ask(append(choices, tickerFlag.choice("All as one series", AllTickers)),
		"the file holds %d symbols: line %d has %s and line %d has %s. Which one do you want?",
		len(names), s.symbols[names[0]], quote(names[0]), s.symbols[names[1]], quote(names[1]))
}
