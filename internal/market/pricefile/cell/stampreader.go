package cell

import (
	"bytes"
	"maps"
	"math"
)

type style uint8

// The ways of writing a column of stamps, in the order they are preferred.
const (
	written style = iota
	yearMonthDay
	yearLast
	yearMonth
	shortYear
	spreadsheetDays
	unixTime
)

// packedLengths holds the lengths of a date's numbers in the styles that have no separators.
var packedLengths = [...][]int{yearMonthDay: {4, 2, 2}, yearLast: {2, 2, 4}, yearMonth: {4, 2}, shortYear: {2, 2, 2}}

// StampReader reads the stamps of one column. It is not safe for concurrent use.
type StampReader struct {
	style style
	// clockDigits is the full length of a clock without separators: 930 is 09:30 or 00:09:30.
	clockDigits int
	words       map[string]word
	hour        hourMemo
}

// FitStamps returns the reader that understands the most of a column's cells, and how many that is.
// A bare number is a date, a count of days or a Unix time according to the column as a whole.
func FitStamps(cells [][]byte) (best *StampReader, matched int) {
	clockDigits := 0
	for _, text := range cells {
		if space := bytes.LastIndexByte(text, ' '); space >= 0 && Whole(text[space+1:]) {
			clockDigits = max(clockDigits, (len(text)-space)/2*2)
		}
	}
	for style := written; style <= unixTime && (best == nil || matched < len(cells)); style++ {
		reader, count := &StampReader{style: style, clockDigits: clockDigits}, 0
		for _, text := range cells {
			if _, ok := reader.Read(text); ok {
				count++
			}
		}
		if best == nil || count > matched {
			best, matched = reader, count
		}
	}
	return best, matched
}

// IsStamp reports whether a cell could be a time in any style.
func IsStamp(text []byte) bool {
	_, matched := FitStamps([][]byte{text})
	return matched == 1
}

// Written reports whether the stamps are spelled out, and so cannot be mistaken for other numbers.
func (r *StampReader) Written() bool { return r.style == written }

// Clone returns a reader for the same column, for another goroutine.
func (r *StampReader) Clone() *StampReader {
	return &StampReader{style: r.style, clockDigits: r.clockDigits, words: maps.Clone(r.words)}
}

// Read parses a stamp.
func (r *StampReader) Read(text []byte) (Stamp, bool) {
	switch r.style {
	case spreadsheetDays:
		return readSpreadsheetDays(text)
	case unixTime:
		var stamp Stamp
		value, ok := AnyNumber(text)
		ok = ok && stamp.setUnixTime(value)
		return stamp, ok
	}
	if stamp, ok := r.hour.read(text); ok {
		return stamp, true
	}
	var p pieces
	rest := text
	if r.style != written {
		var ok bool
		if rest, ok = r.unpack(&p, text); !ok {
			return Stamp{}, false
		}
	}
	stamp, ok := r.readText(&p, rest)
	if ok {
		r.hour.remember(text, stamp, &p)
	}
	return stamp, ok
}

// unpack reads a date without separators into p, and returns what follows it.
func (r *StampReader) unpack(p *pieces, text []byte) (rest []byte, ok bool) {
	_, digits := digitRun(text)
	// A column of whole numbers often comes back from a data frame as floats.
	isFloat := string(text[digits:]) == ".0"
	for _, length := range packedLengths[r.style] {
		if digits < length {
			return nil, false
		}
		number, _ := digitRun(text[:length])
		p.add(number, length)
		text, digits = text[length:], digits-length
	}
	if isFloat && digits == 0 {
		return nil, true
	}
	clockFollows := r.style == yearMonthDay && (digits == 4 || digits == 6)
	decimals := len(text) > 0 && (text[0] == '.' || text[0] == ',')
	return text, (digits == 0 || clockFollows) && !decimals && (len(text) == 0 || p.hasDate())
}

// readSpreadsheetDays reads days since 30 December 1899, from 1927 to 2099.
func readSpreadsheetDays(text []byte) (Stamp, bool) {
	const daysTo1970 = 25569
	days, ok := AnyNumber(text)
	if !ok || days < 10_000 || days > 73_050 {
		return Stamp{}, false
	}
	// Spreadsheets print few decimals, so the time is only as good as the last of them.
	step := 1.0
	if mark := bytes.LastIndexAny(text, ".,"); mark >= 0 && len(text)-mark-1 < 5 {
		step = 60
	}
	return Stamp{Millis: int64(math.Round((days-daysTo1970)*86400/step)*step) * 1000}, true
}

// setUnixTime takes seconds, milliseconds, microseconds or nanoseconds. Each
// value is judged by its size, since some dumps change their unit part-way.
func (s *Stamp) setUnixTime(value float64) bool {
	const latestSecond = 7e9 // in the year 2191
	switch size := math.Abs(value); {
	// A small number is more likely a row count than a moment in the early 1970s.
	case size == 0 || (size < 1e8 && math.Mod(size, 1800) != 0) || size >= latestSecond*1e9:
		return false
	case size < latestSecond:
		value *= 1e3
	case size >= latestSecond*1e6:
		value /= 1e6
	case size >= latestSecond*1e3:
		value /= 1e3
	}
	s.Millis, s.Form = int64(math.RoundToEven(value)), Form{Anchor: Instant}
	return true
}
