package cell

import (
	"bytes"
	"time"
	"unicode"
	"unicode/utf8"
)

// pieces gathers the parts of a written time, in whatever order they come.
type pieces struct {
	numbers, lengths [3]int
	count            int
	// month is set where it was written as a word.
	month          int
	monthLeads     bool
	hour, pastHour int
	hasClock       bool
	half           wordKind
	// minuteAt and secondAt are where their two digits stand, counted from the end of the text, or 0.
	minuteAt, secondAt int
	offset             int
	zoned              bool
	zone               *time.Location
}

func (p *pieces) add(number, length int) {
	p.numbers[p.count], p.lengths[p.count] = number, length
	p.count++
}

func (p *pieces) hasDate() bool { return p.count == 3 || (p.count == 2 && p.month != 0) }

// readText reads the rest of a stamp into p, and puts the pieces together.
func (r *StampReader) readText(p *pieces, text []byte) (Stamp, bool) {
	for at := 0; at < len(text); {
		size := 1
		switch c := text[at]; {
		case isDigit(c):
			size = r.readNumber(p, text[at:])
		case (c == '+' || c == '-') && (p.hasClock || p.zoned) && p.hasDate() && at+1 < len(text) && isDigit(text[at+1]):
			size = p.readOffset(text[at:])
		case c == '-' || c == ' ' || c == '/' || c == '.' || c == ',' || c == '_' || c == '\'':
		case c == 'T' && at+1 < len(text) && isDigit(text[at+1]):
		case (c == '(' || c == '[') && p.zoned:
			// JavaScript and Java name the zone again after the offset.
			size = len(text) - at
		default:
			size = r.readWord(p, text[at:])
		}
		if size == 0 {
			return Stamp{}, false
		}
		at += size
	}
	return p.stamp()
}

// readNumber reads a part of the date, or the clock. Like its siblings it returns the bytes used, or 0 on failure.
func (r *StampReader) readNumber(p *pieces, text []byte) int {
	number, length := digitRun(text)
	var next byte
	if length+1 < len(text) && isDigit(text[length+1]) {
		next = text[length]
	}
	switch {
	case next == ':' || (p.hasDate() && length <= 2 && (next == '.' || next == 'h')):
		return p.readClock(text, next)
	case !p.hasDate() && length <= 4:
		p.add(number, length)
		return length
	case !p.hasDate() || length > 6:
		return 0
	}
	// A clock without separators may have lost its leading zeros.
	for digits := max(length+length%2, r.clockDigits); digits < 6; digits += 2 {
		number *= 100
	}
	if !p.setClock(number/10000, number/100%100, number%100, 0) {
		return 0
	}
	if length == 6 {
		p.minuteAt, p.secondAt = len(text)-2, len(text)-4
	}
	return length
}

func (p *pieces) readClock(text []byte, separator byte) int {
	var parts, places [3]int
	at := 0
	for i := range parts {
		number, length := digitRun(text[at:])
		if length > 2 {
			return 0
		}
		if length == 2 {
			places[i] = len(text) - at
		}
		parts[i], at = number, at+length
		if i == 2 || at+1 >= len(text) || text[at] != separator || !isDigit(text[at+1]) {
			break
		}
		at++
	}
	millis := 0
	if at+1 < len(text) && (text[at] == '.' || text[at] == ',' || text[at] == ':') && isDigit(text[at+1]) {
		at++
		for scale := 100; at < len(text) && isDigit(text[at]); at, scale = at+1, scale/10 {
			millis += int(text[at]-'0') * scale
		}
	}
	if !p.setClock(parts[0], parts[1], parts[2], millis) {
		return 0
	}
	p.minuteAt, p.secondAt = places[1], places[2]
	return at
}

// setClock may replace a midnight, which spreadsheets add to a date whose time has its own column.
func (p *pieces) setClock(hour, minute, second, millis int) bool {
	if p.hour != 0 || p.pastHour != 0 {
		return false
	}
	p.hour, p.pastHour, p.hasClock = hour, (minute*60+second)*1000+millis, true
	p.minuteAt, p.secondAt = 0, 0
	return minute < 60 && second < 60 && (hour < 24 || (hour == 24 && p.pastHour == 0))
}

func (p *pieces) readOffset(text []byte) int {
	hours, length := digitRun(text[1:])
	minutes, size := 0, 1+length
	if length > 2 {
		hours, minutes = hours/100, hours%100
	} else if size < len(text) && text[size] == ':' {
		minutes, length = digitRun(text[size+1:])
		size += 1 + length
	}
	if length > 4 || hours > 14 || minutes > 59 {
		return 0
	}
	p.offset, p.zoned = hours*60+minutes, true
	if text[0] == '-' {
		p.offset = -p.offset
	}
	return size
}

func (r *StampReader) readWord(p *pieces, text []byte) int {
	size := 0
	for size < len(text) {
		c, width := utf8.DecodeRune(text[size:])
		if size == 0 && unicode.Is(unicode.Zs, c) {
			return width
		}
		// After the clock a word may be "p.m." or "America/New_York".
		joins := size > 0 && p.hasClock && (c == '.' || c == '/' || c == '_')
		if !joins && !unicode.IsLetter(c) && !unicode.IsMark(c) {
			break
		}
		size += width
	}
	switch word := r.meaning(bytes.TrimRight(text[:size], ".")); word.kind {
	case unknownWord:
		return 0
	case monthWord:
		p.month, p.monthLeads = word.value, p.count == 0
	case morningWord, afternoonWord:
		p.half = word.kind
	case offsetWord:
		if !p.zoned {
			p.offset, p.zoned = word.value, true
		}
	case zoneWord:
		p.zone = word.zone
	case fillerWord:
	}
	return size
}

func (p *pieces) stamp() (Stamp, bool) {
	hour := p.hour
	if p.half == afternoonWord && hour < 12 {
		hour += 12
	} else if p.half == morningWord && hour == 12 {
		hour = 0
	}
	stamp := Stamp{Millis: int64(hour)*3_600_000 + int64(p.pastHour)}
	if p.zoned {
		stamp.Anchor, stamp.Offset = Zoned, int16(p.offset)
	}

	year, month, day, settled := p.date()
	if !settled {
		// The offset of a named zone depends on the date, which is not known yet.
		stamp.numbers = p.open()
		return stamp, stamp.Open() && p.zone == nil
	}
	if !realDate(year, month, day) {
		return Stamp{}, false
	}
	stamp.Millis += midnight(year, month, day)
	if p.zone != nil && !p.zoned {
		_, seconds := time.Date(year, time.Month(month), day, hour, p.pastHour/60_000, 0, 0, p.zone).Zone()
		stamp.Anchor, stamp.Offset = Zoned, int16(seconds/60)
	}
	return stamp, true
}

// date returns the date where it can be read only one way. A month alone begins on its first day.
func (p *pieces) date() (year, month, day int, settled bool) {
	a, b, c := p.numbers[0], p.numbers[1], p.numbers[2]
	yearLeads := p.lengths[0] == 4
	switch {
	case p.month == 0 && p.count == 3:
		return a, b, c, yearLeads
	case p.month == 0 && p.count == 2 && yearLeads:
		return a, b, 1, true
	case p.month != 0 && p.count == 2 && yearLeads:
		return a, p.month, b, true
	case p.month != 0 && p.count == 2 && p.lengths[1] != 1:
		return fullYear(b), p.month, a, true
	case p.month != 0 && p.count == 1 && (yearLeads || (p.monthLeads && p.lengths[0] == 2)):
		return fullYear(a), p.month, 1, true
	case p.month == 0 && p.count == 2 && p.lengths[1] == 4:
		return b, a, 1, true
	}
	return 0, 0, 0, true
}

// open returns a date's three numbers, or zero if no order makes sense of them.
func (p *pieces) open() (numbers openDate) {
	if p.lengths[0] > 2 || p.lengths[1] > 2 || p.lengths[2] == 3 {
		return 0
	}
	date := packDate(p.numbers[0], p.numbers[1], p.numbers[2])
	for order := DayFirst; order <= YearFirst; order++ {
		yearLength := p.lengths[2]
		if order == YearFirst {
			yearLength = p.lengths[0]
		}
		if yearLength > 1 && realDate(date.in(order)) {
			numbers |= date | firstOrderBit<<order
		}
	}
	return numbers
}
