// Package cell reads the cells of a text table: it splits lines, and parses
// numbers and time stamps in the many ways that people and programs write them.
//
// It works on bytes and allocates nothing for ordinary cells, because a file
// may have a hundred million of them.
package cell

import "bytes"

// Cursor walks the cells of a line. A space as separator stands for any run of blanks.
//
// Unlike encoding/csv it never looks past the line, so a stray quote spoils one row and not the rest.
type Cursor struct {
	Line      []byte
	Separator byte
	at        int
}

// More reports whether a cell is left.
func (c *Cursor) More() bool { return c.at <= len(c.Line) }

// Next returns the next cell without its quotes and padding. It shares memory with the line.
func (c *Cursor) Next() []byte {
	rest := c.Line[c.at:]
	for len(rest) > 0 && rest[0] <= ' ' && (rest[0] != c.Separator || c.Separator == ' ') {
		rest = rest[1:]
	}
	closing := 0
	if len(rest) > 0 && rest[0] == '"' {
		closing = closingQuote(rest)
	}
	end := len(rest)
	if found := bytes.IndexByte(rest[closing:], c.Separator); found >= 0 {
		end = closing + found
	}
	c.at = len(c.Line) - len(rest) + end + 1
	for end > 0 && rest[end-1] <= ' ' {
		end--
	}
	if closing > 0 && closing == end-1 {
		return bytes.TrimSpace(rest[1:closing])
	}
	return rest[:end]
}

// Plain is a short cut for Number(c.Next(), mark) that reads the cell only once.
// It takes nothing but digits and a decimal mark, and otherwise leaves the cursor where it is.
func (c *Cursor) Plain(mark byte) (float64, bool) {
	line, at := c.Line, c.at
	quoted := at < len(line) && line[at] == '"'
	if quoted {
		at++
	} else if mark == c.Separator {
		return 0, false
	}
	value, size := leadingNumber(line[at:], mark)
	if at += size; quoted {
		if at == len(line) || line[at] != '"' {
			return 0, false
		}
		at++
	}
	if size == 0 || (at < len(line) && line[at] != c.Separator) {
		return 0, false
	}
	c.at = at + 1
	return value, true
}

// Split returns all the cells of a line.
func Split(line []byte, separator byte) [][]byte {
	var cells [][]byte
	for cursor := (Cursor{Line: line, Separator: separator}); cursor.More(); {
		cells = append(cells, cursor.Next())
	}
	return cells
}

// closingQuote returns where the quote that opens text is closed, or 0.
func closingQuote(text []byte) int {
	for at := 1; ; at += 2 {
		found := bytes.IndexByte(text[at:], '"')
		if found < 0 {
			return 0
		}
		// A doubled quote stands for itself.
		if at += found; at+1 == len(text) || text[at+1] != '"' {
			return at
		}
	}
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
