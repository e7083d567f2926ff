package pricefile

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"wick/internal/market/pricefile/cell"
)

const (
	sampleLines = 1000
	// surveyLines is how far down the table may begin.
	surveyLines = 200
)

// row is a line that is not blank.
type row struct {
	line  int
	cells [][]byte
}

// at returns a cell, or nothing if the row is too short.
func (r row) at(column int) []byte {
	if column < 0 || column >= len(r.cells) {
		return nil
	}
	return r.cells[column]
}

// sample is the start of a file, from which its layout is worked out.
type sample struct {
	lines     [][]byte
	separator byte
	// above holds the rows above the data, and header the names in the one that heads the columns, if any.
	above  []row
	header []heading
	rows   []row
	// width is the number of cells in a row of data, and headerWidth that in the header.
	width, headerWidth int
}

// takeSample studies the first block of a file, and keeps no reference to it.
func takeSample(block []byte) (*sample, error) {
	s := &sample{}
	for lines := cutLines(block); lines.more() && len(s.lines) < sampleLines; {
		s.lines = append(s.lines, bytes.Clone(lines.next()))
	}
	s.separator = findSeparator(s.lines[:min(len(s.lines), surveyLines)])
	rows := splitRows(s.lines, s.separator)
	if len(rows) == 0 {
		return nil, errors.New("the file is empty; export the prices again")
	}
	first := firstBar(rows[:min(len(rows), surveyLines)])
	if first < 0 {
		return nil, s.noBars(rows)
	}
	s.width = usualWidth(rows[first:])
	head := findHeader(rows[:first], s.width)
	// Rows of nulls or with a fault may come before the first sound one, and must be reported.
	for first > head+1 && countValues(rows[first-1]).any() {
		first--
	}
	s.above, s.rows = rows[:first], rows[first:]
	if head >= 0 {
		s.readHeader(head)
	}
	return s, nil
}

func splitRows(lines [][]byte, separator byte) []row {
	var rows []row
	for i, line := range lines {
		if cells := cell.Split(line, separator); cell.Width(cells) > 0 {
			rows = append(rows, row{i + 1, cells})
		}
	}
	return rows
}

// valueCount counts the cells of a row that are times or numbers.
type valueCount struct {
	total             int
	hasTime, hasPrice bool
}

func (c valueCount) any() bool { return c.total > 0 }

func (c valueCount) couldBeBar() bool { return c.total >= 2 && c.hasTime && c.hasPrice }

func countValues(r row) valueCount {
	var count valueCount
	for _, text := range r.cells {
		_, number := cell.AnyNumber(text)
		stamp := (!number || !count.hasTime) && cell.IsStamp(text)
		if number || stamp {
			count = valueCount{count.total + 1, count.hasTime || stamp, count.hasPrice || number}
		}
	}
	return count
}

// findSeparator returns the separator that yields the most values. Commas and spaces also occur
// inside values, so a comma loses a tie, and spaces separate only where nothing else does.
func findSeparator(lines [][]byte) byte {
	best, most := byte(','), 0
	for _, separator := range []byte(";\t|, ") {
		if separator == ' ' && most > 0 {
			break
		}
		if !slices.ContainsFunc(lines, func(line []byte) bool { return bytes.IndexByte(line, separator) >= 0 }) {
			continue
		}
		values := 0
		for _, r := range splitRows(lines, separator) {
			if count := countValues(r); count.couldBeBar() {
				values += count.total
			}
		}
		if values > most {
			best, most = separator, values
		}
	}
	return best
}

// firstBar finds the first row that is as full as a bar, which a title with a date in it is not.
func firstBar(rows []row) int {
	totals := make([]int, len(rows))
	for i, r := range rows {
		if count := countValues(r); count.couldBeBar() {
			totals[i] = count.total
		}
	}
	enough := max(2, min(slices.Max(totals), 5))
	return slices.IndexFunc(totals, func(total int) bool { return total >= enough })
}

func (s *sample) noBars(rows []row) error {
	head := findHeader(rows[:min(len(rows), surveyLines)], blockSize)
	// With no rows to go by, the separator is unknown and the header may be a single cell.
	if head == len(rows)-1 || (len(rows) == 1 && bytes.Contains(bytes.ToLower(rows[0].cells[0]), []byte("close"))) {
		return errors.New("the file has a header but no rows; export the prices again")
	}
	shown := rows[head+1]
	return fmt.Errorf("no line has both a date and a price (line %d is %s); export the prices as CSV, with a date such as 2024-01-31 in each row",
		shown.line, quote(s.lines[shown.line-1]))
}

func usualWidth(rows []row) int {
	counts, usual := map[int]int{}, 0
	for _, r := range rows {
		width := cell.Width(r.cells)
		if counts[width]++; counts[width] > counts[usual] {
			usual = width
		}
	}
	return usual
}

// stampText joins the cells that make up a row's stamp. It may use buffer's memory.
func stampText(buffer []byte, r row, timeColumns []int) []byte {
	if len(timeColumns) == 1 {
		return r.at(timeColumns[0])
	}
	buffer = append(buffer[:0], r.at(timeColumns[0])...)
	for _, column := range timeColumns[1:] {
		buffer = append(append(buffer, ' '), r.at(column)...)
	}
	return buffer
}

// texts returns the cells of a column that are not blank, or of several columns joined.
func (s *sample) texts(columns ...int) [][]byte {
	var texts [][]byte
	for _, r := range s.rows {
		if text := stampText(nil, r, columns); !cell.Blank(text) {
			texts = append(texts, text)
		}
	}
	return texts
}

// numeric reports whether most of a column's cells are numbers.
func (s *sample) numeric(column int) bool {
	texts := s.texts(column)
	return 2*count(texts, func(text []byte) bool { _, ok := cell.AnyNumber(text); return ok }) > len(texts)
}

// heading returns what the header says of a column.
func (s *sample) heading(column int) heading {
	if column >= len(s.header) {
		return heading{role: roleNone}
	}
	return s.header[column]
}

// label names a column to the trader.
func (s *sample) label(column int) string {
	if name := s.heading(column).text; name != "" {
		return quote(name)
	}
	return fmt.Sprintf("column %d", column+1)
}

func count[T any](items []T, matches func(T) bool) int {
	n := 0
	for _, item := range items {
		if matches(item) {
			n++
		}
	}
	return n
}
