package pricefile

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"wick/internal/spelling"
)

// DayOrder says how to read a date such as 01/02/2024.
type DayOrder string

// The day orders. YearFirst matters only for two-digit years, as in 24/01/02.
const (
	DayFirst   DayOrder = "day-first"
	MonthFirst DayOrder = "month-first"
	YearFirst  DayOrder = "year-first"
)

// Decimal is the mark before the decimals of a number.
type Decimal string

// The decimal marks.
const (
	Point Decimal = "point"
	Comma Decimal = "comma"
)

// Keep says which of two different bars for the same time is kept, in the order of files and lines.
type Keep string

// The ways to settle a conflict.
const (
	KeepFirst Keep = "first"
	KeepLast  Keep = "last"
)

// AllTickers, as Options.Ticker, reads every row whatever its symbol, as for a chain of futures contracts.
const AllTickers = "all"

// Options settles what files leave open, and holds for all of them. A field
// left empty is worked out from the data, or asked for with a ChoiceError.
type Options struct {
	DayOrder DayOrder
	// Zone is the zone of stamps without an offset. Nil means UTC.
	Zone    *time.Location
	Decimal Decimal
	// Columns overrides the header. It names columns in order, with "-" for one to
	// pass over ("date,time,-,close"), or by number from 1 ("time=1,close=4").
	Columns string
	// Ticker picks the rows of one symbol from a file that has a symbol column.
	Ticker     string
	Duplicates Keep
	// Progress, if set, is called on the caller's goroutine with a fraction that rises to 1.
	Progress func(fraction float64)
}

// Flag binds a command-line flag to a field of Options.
type Flag struct {
	// Name has no leading dashes.
	Name, Usage string
	// Set checks a value and stores it.
	Set func(options *Options, value string) error
}

var (
	dayOrderFlag = Flag{"day-order", "how a price file writes 01/02/2024: day-first, month-first or year-first",
		func(o *Options, value string) error { return setOneOf(&o.DayOrder, value, dayOrders[:]...) }}
	zoneFlag = Flag{"zone", "time zone of a price file's stamps that have no offset, such as America/New_York or +02:00 (default UTC)",
		setZone}
	decimalFlag = Flag{"decimal", "decimal mark of a price file: point or comma",
		func(o *Options, value string) error { return setOneOf(&o.Decimal, value, Point, Comma) }}
	columnsFlag = Flag{"columns", "columns of a price file, in order (time,open,high,low,close,-,volume) or by number (time=1,close=5)",
		setColumns}
	tickerFlag = Flag{"ticker", "symbol to read from a price file that holds several, or all",
		func(o *Options, value string) error { o.Ticker = value; return nil }}
	duplicatesFlag = Flag{"duplicates", "which of two different bars for one time to keep: first or last",
		func(o *Options, value string) error { return setOneOf(&o.Duplicates, value, KeepFirst, KeepLast) }}
)

// Flags lists a flag for every option that a trader can choose.
func Flags() []Flag {
	return []Flag{dayOrderFlag, zoneFlag, decimalFlag, columnsFlag, tickerFlag, duplicatesFlag}
}

// checked returns the options with their values in canonical spelling.
func (o Options) checked() (Options, error) {
	for _, field := range []struct {
		flag  Flag
		value string
	}{
		{dayOrderFlag, string(o.DayOrder)}, {decimalFlag, string(o.Decimal)},
		{columnsFlag, o.Columns}, {duplicatesFlag, string(o.Duplicates)},
	} {
		if field.value == "" {
			continue
		}
		if err := field.flag.Set(&o, field.value); err != nil {
			return o, fmt.Errorf("--%s: %w", field.flag.Name, err)
		}
	}
	return o, nil
}

func setOneOf[T ~string](field *T, value string, allowed ...T) error {
	chosen := T(strings.ToLower(value))
	if !slices.Contains(allowed, chosen) {
		return fmt.Errorf("%q is not one of %s", value, strings.Trim(fmt.Sprint(allowed), "[]"))
	}
	*field = chosen
	return nil
}

func setColumns(o *Options, value string) error {
	if _, err := parseColumns(value); err != nil {
		return err
	}
	o.Columns = value
	return nil
}

func setZone(o *Options, value string) error {
	offset := strings.TrimPrefix(strings.TrimPrefix(strings.ToUpper(value), "UTC"), "GMT")
	if len(offset) == 2 {
		offset = offset[:1] + "0" + offset[1:]
	}
	for _, layout := range []string{"-07:00", "-0700", "-07"} {
		if parsed, err := time.Parse(layout, offset); err == nil {
			_, seconds := parsed.Zone()
			o.Zone = fixedZone(seconds)
			return nil
		}
	}
	if offset == "" {
		value = "UTC"
	}
	zone, err := time.LoadLocation(spelling.Zone(value))
	if err != nil {
		return fmt.Errorf("%q is not a time zone; use a name such as America/New_York or an offset such as +02:00", value)
	}
	o.Zone = zone
	return nil
}
