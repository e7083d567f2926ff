// Package barfile stores a series as packed binary columns, which lose no bit of a figure.
//
// These files are the trader's own data. A change to the layout takes a new
// version number, and Read must go on reading every earlier one.
// docs/price-files.md describes the layout.
package barfile

import (
	"errors"
	"hash/crc32"
	"time"
	_ "time/tzdata" // Windows has no zone database of its own.

	"wick/internal/market"
)

// MaxBars is the most bars in a file.
const MaxBars = 20_000_000

const (
	version      = 2
	checksumSize = 4
	// blockBars is part of the layout. A block's columns stay in the processor's cache while they are packed.
	blockBars = 8192
)

var (
	magic      = [8]byte{'W', 'I', 'C', 'K', 'B', 'A', 'R', 'S'}
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
)

// The reasons for which Read refuses a file.
var (
	ErrDamaged = errors.New("the stored bars are damaged; import the price file again")
	ErrNewer   = errors.New("the bars were stored by a newer Wick; update Wick to open them")
)

// Content is what a file holds.
type Content struct {
	Description
	Bars market.Bars
}

// Description is what is known about the bars.
type Description struct {
	Title    string          `json:"title,omitempty"`
	Interval market.Interval `json:"interval"`
	Digits   int             `json:"digits"`
	Zone     Zone            `json:"zone"`
}

// Zone is a time zone in a form that can be stored and compared.
type Zone struct {
	Name string `json:"name"`
	// Offset is the seconds east of UTC. It stands in for a name that is not known when the file is read.
	Offset int  `json:"offset"`
	Fixed  bool `json:"fixed"`
}

// ZoneOf describes a location, with the offset that it has at the given time.
func ZoneOf(location *time.Location, at time.Time) Zone {
	_, offset := at.In(location).Zone()
	start, end := at.In(location).ZoneBounds()
	return Zone{Name: location.String(), Offset: offset, Fixed: start.IsZero() && end.IsZero()}
}

// Location returns the zone for use with package time.
func (z Zone) Location() *time.Location {
	if z.Fixed && z.Offset == 0 {
		return time.UTC
	}
	if !z.Fixed {
		if location, err := time.LoadLocation(z.Name); err == nil {
			return location
		}
	}
	return time.FixedZone(z.Name, z.Offset)
}

type header struct {
	Magic           [8]byte
	Version         uint32
	DescriptionSize uint32
	Count           uint64
}

func figures(bars *market.Bars) [5][]float64 {
	return [...][]float64{bars.Open, bars.High, bars.Low, bars.Close, bars.Volume}
}

func blockAt(bars *market.Bars, from int) market.Bars {
	return bars.Slice(from, min(from+blockBars, bars.Len()))
}
