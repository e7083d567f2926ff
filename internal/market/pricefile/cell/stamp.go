package cell

import (
	"fmt"
	"time"
)

// Order is a way to read a date such as 01/02/03.
type Order uint8

// The orders of a date's numbers.
const (
	DayFirst Order = iota
	MonthFirst
	YearFirst
)

// Anchor says how a stamp is tied to real time.
type Anchor uint8

// The anchors of a stamp.
const (
	// Floating is a clock reading in some zone that the stamp does not name.
	Floating Anchor = iota
	// Zoned is a clock reading with its offset from UTC.
	Zoned
	// Instant is a Unix time.
	Instant
)

// Stamp is a parsed time. Where its date is three bare numbers it is open: the
// order is settled later, once the whole column is known.
type Stamp struct {
	// Millis counts from 1970, or from midnight in an open stamp.
	Millis int64
	Form
}

// Form is what a stamp has in common with its neighbours, as a rule.
type Form struct {
	// numbers is zero unless the stamp is open. Packing them keeps a Stamp in registers.
	numbers openDate
	// Offset is the minutes east of UTC in a Zoned stamp.
	Offset int16
	Anchor Anchor
}

// openDate holds a date's numbers as written in 7, 7 and 14 bits, below a bit for each Order that makes a real date of them.
type openDate uint32

const firstOrderBit openDate = 1 << 28

func packDate(first, second, last int) openDate { return openDate(first<<21 | second<<14 | last) }

func (d openDate) unpack() (first, second, last int) {
	return int(d >> 21 & 0x7f), int(d >> 14 & 0x7f), int(d & 0x3fff)
}

func (d openDate) midnight(order Order) int64 { return midnight(d.in(order)) }

func (d openDate) in(order Order) (year, month, day int) {
	first, second, last := d.unpack()
	switch order {
	case DayFirst:
		return fullYear(last), second, first
	case MonthFirst:
		return fullYear(last), first, second
	default:
		return fullYear(first), second, last
	}
}

const (
	dayMillis = 24 * 60 * 60 * 1000
	firstYear = 1700
	lastYear  = 2199
)

// Open reports whether the stamp's meaning depends on an Order.
func (f Form) Open() bool { return f.numbers != 0 }

// Allows reports whether the stamp is a real date in the given order.
func (f Form) Allows(order Order) bool {
	return f.numbers == 0 || f.numbers&(firstOrderBit<<order) != 0
}

// Base returns what to add to Millis for the stamp's clock reading in Unix milliseconds, as if it were in UTC.
func (f Form) Base(order Order) int64 {
	if !f.Open() {
		return 0
	}
	return f.numbers.midnight(order)
}

// Numbers returns the date of an open stamp in the order it was written.
func (f Form) Numbers() string {
	first, second, last := f.numbers.unpack()
	return fmt.Sprintf("%02d/%02d/%02d", first, second, last)
}

// HasTimeOfDay reports whether the stamp is past midnight.
func (s Stamp) HasTimeOfDay() bool { return s.Millis%dayMillis != 0 }

// thisYear allows for a file from a zone where it is tomorrow already.
var thisYear = time.Now().AddDate(0, 0, 1).Year()

// fullYear puts a two-digit year in the last hundred, since no price lies in the future.
func fullYear(year int) int {
	switch {
	case year <= thisYear%100:
		return year + 2000
	case year < 100:
		return year + 1900
	}
	return year
}

var monthLengths = [...]int{0, 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}

func realDate(year, month, day int) bool {
	if year < firstYear || year > lastYear || month < 1 || month > 12 || day < 1 || day > monthLengths[month] {
		return false
	}
	return month != 2 || day < 29 || (year%4 == 0 && (year%100 != 0 || year%400 == 0))
}

func midnight(year, month, day int) int64 {
	return time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).UnixMilli()
}
