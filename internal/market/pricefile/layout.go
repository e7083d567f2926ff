package pricefile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"wick/internal/market/pricefile/cell"
)

// basis says what the choice of price columns rests on.
type basis int

const (
	byHeader basis = iota
	byPosition
	byOption
)

// layout is everything needed to turn a line into a bar.
type layout struct {
	columns
	basis     basis
	separator byte
	// width is the most cells that a row may have. More means that a value was split in two.
	width  int
	stamps *cell.StampReader
	// zone is the one that the header names, if any.
	zone *time.Location
	mark byte
	// optional marks the figures that a bar may lack.
	optional [figureCount]bool
}

func findLayout(s *sample, options Options) (layout, error) {
	l := layout{columns: noColumns(), separator: s.separator, width: max(s.width, s.headerWidth)}
	var err error
	if options.Columns != "" {
		if l.columns, err = parseColumns(options.Columns); err != nil {
			return l, err
		}
		if l.basis = byOption; l.last() >= l.width {
			return l, fmt.Errorf("--columns names column %d, but the rows have %d", l.last()+1, l.width)
		}
	} else if err := checkWidth(s); err != nil {
		return l, err
	}

	if l.time == nil {
		if l.time, err = findTime(s, l.columns); err != nil {
			return l, err
		}
	}
	l.stamps, _ = cell.FitStamps(s.texts(l.time...))
	if err := cmp.Or(checkUnrounded(s, l.time), l.findZone(s, options.Zone)); err != nil {
		return l, err
	}
	if l.symbol == absent {
		l.symbol = findSymbol(s, l.columns)
	}
	if l.basis != byOption {
		if err := l.findFigures(s); err != nil {
			return l, err
		}
	}
	for r, column := range l.figures {
		l.optional[r] = role(r) == roleVolume || (role(r) != roleClose && len(s.texts(column)) == 0)
	}
	l.mark, err = findDecimalMark(s, l, options.Decimal)
	return l, err
}

// checkWidth refuses rows that are wider than their header, because nothing says which cells go together.
func checkWidth(s *sample) error {
	if s.header == nil || s.width <= len(s.header) {
		return nil
	}
	wide := s.rows[slices.IndexFunc(s.rows, func(r row) bool { return cell.Width(r.cells) == s.width })]
	return fmt.Errorf("line %d has %d cells but the header names %d; put numbers that hold %q in quotes, or name the columns with --columns",
		wide.line, s.width, s.headerWidth, s.separator)
}

var roundedStamp = regexp.MustCompile(`^\d[.,]?\d{0,5}[eE]\+?\d+$`)

// checkUnrounded refuses Unix times that a spreadsheet has saved as it showed them, with six digits.
func checkUnrounded(s *sample, timeColumns []int) error {
	if texts := s.texts(timeColumns...); mostOf(count(texts, roundedStamp.Match), len(texts)) {
		return fmt.Errorf("the times are rounded to a few digits (%s), as a spreadsheet saves long numbers; open the original file, "+
			"or format that column as a number without decimals and save it again", quote(texts[0]))
	}
	return nil
}

func (l *layout) findFigures(s *sample) (err error) {
	if len(s.named(roleClose, l.columns)) > 0 {
		l.columns, err = figuresByHeader(s, l.columns)
		return err
	}
	l.basis = byPosition
	l.columns, err = figuresByPosition(s, l.columns)
	return err
}

// findSymbol returns the column that names the symbol. Without a header it is the first one of text.
func findSymbol(s *sample, taken columns) int {
	best := absent
	for _, column := range s.named(roleSymbol, taken) {
		if h := s.header[column]; len(h.qualifier) == 0 && (best == absent || h.rank < s.header[best].rank) {
			best = column
		}
	}
	if s.header != nil {
		return best
	}
	for column := range s.width {
		if texts := s.texts(column); !taken.uses(column) && len(texts) > 0 && !s.numeric(column) && !cell.IsStamp(texts[0]) &&
			!strings.ContainsAny(string(texts[0]), ":%") {
			return column
		}
	}
	return absent
}

// describe lists the columns in use, for the report.
func (l layout) describe(s *sample) []Column {
	var used []Column
	add := func(r role, column int) {
		if column != absent {
			used = append(used, Column{Role: roleNames[r], Number: column + 1, Heading: s.heading(column).text})
		}
	}
	for _, column := range l.time {
		add(roleTime, column)
	}
	for r, column := range l.figures {
		add(role(r), column)
	}
	add(roleSymbol, l.symbol)
	return used
}

// shapeOf returns a quick reader for rows like this bar, or nil where they need more than that gives.
func (l *layout) shapeOf(bar []byte, stamps *cell.StampReader) *cell.Shape {
	if len(l.time) > 1 || l.symbol != absent || slices.Contains(l.figures[:roleVolume], absent) {
		return nil
	}
	uses := slices.Repeat([]int{cell.Unused}, l.last()+1)
	uses[l.time[0]] = cell.Time
	for r, column := range l.figures {
		if column != absent {
			uses[column] = r
		}
	}
	return cell.NewShape(bar, l.separator, l.mark, uses, stamps)
}
