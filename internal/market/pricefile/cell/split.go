// Package cell reads the cells of a text table: it splits lines, and parses
// numbers and time stamps in the many ways that people and programs write them.
//
// It works on bytes and allocates nothing for ordinary cells, because a file
// may have a hundred million of them.
package cell

import "bytes"

// Split returns the cells of a line without their quotes and padding. They
// share memory with the line, and reuse that of cells. A space as separator
// stands for any run of blanks.
//
// Unlike encoding/csv it never looks past the line, so a stray quote spoils one row and not the rest.
func Split(cells [][]byte, line []byte, separator byte) [][]byte {
	cells = cells[:0]
	for at := 0; ; at++ {
		for at < len(line) && line[at] <= ' ' && (line[at] != separator || separator == ' ') {
			at++
		}
		start, closing := at, -1
		if at < len(line) && line[at] == '"' {
			closing = closingQuote(line, at+1)
			at = max(at, closing)
		}
		for at < len(line) && line[at] != separator {
			at++
		}
		end := at
		for end > start && line[end-1] <= ' ' {
			end--
		}
		if closing >= 0 && closing == end-1 {
			cells = append(cells, bytes.TrimSpace(line[start+1:closing]))
		} else {
			cells = append(cells, line[start:end])
		}
		if at >= len(line) {
			return cells
		}
	}
}

func closingQuote(line []byte, from int) int {
	for at := from; at < len(line); at++ {
		if line[at] != '"' {
			continue
		}
		if at+1 == len(line) || line[at+1] != '"' {
			return at
		}
		at++
	}
	return -1
}

// Width counts cells up to the last one that is not empty.
func Width(cells [][]byte) int {
	width := len(cells)
	for width > 0 && len(cells[width-1]) == 0 {
		width--
	}
	return width
}

var blanks = [][]byte{
	[]byte("-"), []byte("nan"), []byte("null"), []byte("."), []byte("--"), []byte("—"), []byte("–"), []byte("none"),
	[]byte("na"), []byte("n/a"), []byte("#n/a"), []byte("<na>"), []byte("n/d"), []byte("nd"), []byte(`\n`),
}

// Blank reports whether a cell says that it has no value.
func Blank(text []byte) bool {
	for _, blank := range blanks {
		if len(text) == len(blank) && bytes.EqualFold(text, blank) {
			return true
		}
	}
	return len(text) == 0
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// digitRun reads the digits at the start of text. The value is meaningless past 18 of them.
func digitRun(text []byte) (value, length int) {
	for length < len(text) && isDigit(text[length]) {
		value = value*10 + int(text[length]-'0')
		length++
	}
	return value, length
}

// Whole reports whether a cell is nothing but digits.
func Whole(text []byte) bool {
	_, length := digitRun(text)
	return length > 0 && length == len(text)
}
