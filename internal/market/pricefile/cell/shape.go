package cell

import (
	"bytes"
	"slices"
)

// Shape reads the rows that look like an example: plain numbers and a stamp, with exactly the same
// separators, quotes and line end around them. Most of a long file is such rows, and they take half the time.
// It refuses every other row, and reads what it takes just as Cursor, Number and StampReader would.
type Shape struct {
	lead   gap
	steps  []step
	stamps *StampReader
	// mark is the decimal mark, and separator never occurs in a cell that is passed over.
	mark, separator byte
}

// Figures holds the numbers of a row.
type Figures [5]float64

// What a column is to a Shape, if not one of the Figures.
const (
	Unused = -1 - iota
	Time
)

// step is a cell, or a run of figures that stand side by side.
type step struct {
	use int
	// gaps has the text that follows each cell.
	gaps []gap
}

type gap struct {
	literal
	size uint8
}

// lastStart is the furthest into a row that a cell may start, so that it and its gap end inside the window.
const lastStart = 255 - longestStamp - 8

// NewShape learns from a row with its line end. uses says what the columns are, from the first.
// It returns nil for a row that has no simple shape.
func NewShape(row []byte, separator, mark byte, uses []int, stamps *StampReader) *Shape {
	if !bytes.HasSuffix(row, []byte("\n")) || mark == separator || stamps.style == spreadsheetDays {
		return nil
	}
	var filled []int
	var between [][]byte
	end := 0
	for column, text := range Split(bytes.TrimRight(row, "\r\n"), separator) {
		use := Unused
		if column < len(uses) {
			use = uses[column]
		}
		// An empty cell that is not used becomes part of a gap.
		if start := cap(row) - cap(text); len(text) > 0 {
			filled, between, end = append(filled, use), append(between, row[end:start]), start+len(text)
		} else if use != Unused {
			return nil
		}
	}
	if between = append(between, row[end:]); slices.ContainsFunc(between, func(text []byte) bool { return len(text) > 8 }) {
		return nil
	}
	s := &Shape{lead: gapOf(between[0]), stamps: stamps, mark: mark, separator: separator}
	for i, use := range filled {
		if use <= 0 || i == 0 || filled[i-1] != use-1 {
			s.steps = append(s.steps, step{use: use})
		}
		last := &s.steps[len(s.steps)-1]
		last.gaps = append(last.gaps, gapOf(between[i+1]))
	}
	return s
}

func gapOf(text []byte) gap { return gap{literalOf(text), uint8(len(text))} }

// pass returns the place after the gap, or zero if the gap is not there.
func (g *gap) pass(w *window, at uint8) uint8 {
	if g.differs(w, at) != 0 {
		return 0
	}
	return at + g.size
}

// Read reads the first row of text. It returns the size of the row, or zero if it has another shape.
func (s *Shape) Read(text []byte, stamp *Stamp, figures *Figures) (size int) {
	if cap(text) < Padding {
		return 0
	}
	w, at := (*window)(text[:Padding]), s.lead.size
	if s.lead.differs(w, 0) != 0 {
		return 0
	}
	for _, step := range s.steps {
		switch {
		case at > lastStart:
			return 0
		case step.use >= 0:
			at = w.numbers(at, s.mark, step.gaps, figures[step.use:])
		case step.use == Unused:
			at = w.skip(at, s.separator, &step.gaps[0])
		case s.stamps.style == unixTime:
			var number [1]float64
			if at = w.numbers(at, s.mark, step.gaps, number[:]); !stamp.setUnixTime(number[0]) {
				return 0
			}
		case s.stamps.hour.match(w, at, stamp):
			at = step.gaps[0].pass(w, at+uint8(len(s.stamps.hour.text)))
		default:
			return 0
		}
		if at == 0 {
			return 0
		}
	}
	if int(at) > len(text) {
		return 0
	}
	return int(at)
}

// skip passes a cell without blanks or quotes, and its gap. It returns the place after them, or zero.
func (w *window) skip(start uint8, separator byte, after *gap) uint8 {
	at := start
	for at <= lastStart && w[at] > '"' && w[at] != separator {
		at++
	}
	if at == start {
		return 0
	}
	return after.pass(w, at)
}

// numbers reads a plain number before each gap. It returns the place after them, or zero.
// Most of an import's time goes here, so it reads eight digits at once.
func (w *window) numbers(at uint8, mark byte, gaps []gap, values []float64) uint8 {
	values = values[:len(gaps)]
	for i := range gaps {
		head := w.digits(at)
		whole := firstMarked(nonDigits(head))
		if whole == 0 || at > lastStart {
			return 0
		}
		// Taking the decimals from one byte further on leaves out the mark.
		later := w.digits(at + 1)
		stops := nonDigits(later)
		digits, marks := firstMarked(stops&(stops-1)), uint8(1)
		if w[at+whole] != mark {
			digits, marks = whole, 0
		}
		mantissa, decimals := eightDigits((later^(head^later)&firstBytes[whole])&firstBytes[digits]), 8-whole
		for at += marks + digits; gaps[i].differs(w, at) != 0; {
			next := w.digits(at)
			more := firstMarked(nonDigits(next))
			if digits += more; more == 0 || digits > mostDigits || at > lastStart {
				return 0
			}
			mantissa, decimals, at = mantissa*powersOfTen[more]+eightDigits(next<<(64-8*more)), decimals+marks*more, at+more
		}
		values[i], at = scaled(mantissa, int(decimals)), at+gaps[i].size
	}
	return at
}
