// Package barfile stores a series as binary columns, which load at the speed of the disk.
//
// These files are the trader's own data. A change to the layout takes a new
// version number, and Read must go on reading every earlier one.
// docs/price-files.md describes the layout.
package barfile

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"time"
	_ "time/tzdata" // Windows has no zone database of its own.

	"wick/internal/market"
)

const (
	version      = 1
	barSize      = 6 * 8
	checksumSize = 4
	// blockValues is how many values are converted at a time, few enough to stay in the processor's cache.
	blockValues = 32 << 10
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

func figures(bars *market.Bars) []*[]float64 {
	return []*[]float64{&bars.Open, &bars.High, &bars.Low, &bars.Close, &bars.Volume}
}

// Write stores content in the newest version of the layout.
func Write(ctx context.Context, w io.Writer, content Content) error {
	description, err := json.Marshal(content.Description)
	if err != nil {
		return err
	}
	head, err := binary.Append(nil, binary.LittleEndian, header{magic, version, uint32(len(description)), uint64(content.Bars.Len())})
	if err != nil {
		return err
	}
	sum := crc32.New(castagnoli)
	summed := io.MultiWriter(w, sum)
	if _, err := summed.Write(append(head, description...)); err != nil {
		return err
	}
	buffer := make([]byte, 8*blockValues)
	for column := range 6 {
		for from := 0; from < content.Bars.Len(); from += blockValues {
			if err := ctx.Err(); err != nil {
				return err
			}
			block := content.Bars.Slice(from, min(from+blockValues, content.Bars.Len()))
			encode(buffer, &block, column)
			if _, err := summed.Write(buffer[:8*block.Len()]); err != nil {
				return err
			}
		}
	}
	return binary.Write(w, binary.LittleEndian, sum.Sum32())
}

func encode(buffer []byte, block *market.Bars, column int) {
	if column == 0 {
		for i, t := range block.Time {
			binary.LittleEndian.PutUint64(buffer[8*i:], uint64(t))
		}
		return
	}
	for i, value := range *figures(block)[column-1] {
		binary.LittleEndian.PutUint64(buffer[8*i:], math.Float64bits(value))
	}
}

func decode(buffer []byte, block *market.Bars, column int) {
	if column == 0 {
		for i := range block.Time {
			block.Time[i] = int64(binary.LittleEndian.Uint64(buffer[8*i:]))
		}
		return
	}
	values := *figures(block)[column-1]
	for i := range values {
		values[i] = math.Float64frombits(binary.LittleEndian.Uint64(buffer[8*i:]))
	}
}

// Read loads a file of the given size, and checks its version and checksum.
func Read(ctx context.Context, r io.Reader, size int64) (Content, error) {
	sum := crc32.New(castagnoli)
	summed := io.TeeReader(r, sum)
	head, err := readHeader(summed, size)
	if err != nil {
		return Content{}, err
	}
	description := make([]byte, head.DescriptionSize)
	if _, err := io.ReadFull(summed, description); err != nil {
		return Content{}, err
	}

	count := int(head.Count)
	content := Content{Bars: market.Bars{Time: make([]int64, count)}}
	for _, column := range figures(&content.Bars) {
		*column = make([]float64, count)
	}
	buffer := make([]byte, 8*blockValues)
	for column := range 6 {
		for from := 0; from < count; from += blockValues {
			if err := ctx.Err(); err != nil {
				return Content{}, err
			}
			block := content.Bars.Slice(from, min(from+blockValues, count))
			if _, err := io.ReadFull(summed, buffer[:8*block.Len()]); err != nil {
				return Content{}, err
			}
			decode(buffer, &block, column)
		}
	}

	var stored uint32
	if err := binary.Read(r, binary.LittleEndian, &stored); err != nil {
		return Content{}, err
	}
	if stored != sum.Sum32() || json.Unmarshal(description, &content.Description) != nil {
		return Content{}, ErrDamaged
	}
	return content, nil
}

// readHeader checks the counts against the file's size before any memory is set aside for them.
func readHeader(r io.Reader, size int64) (header, error) {
	var head header
	body := size - int64(binary.Size(head)) - checksumSize
	if body < 0 {
		return head, ErrDamaged
	}
	if err := binary.Read(r, binary.LittleEndian, &head); err != nil {
		return head, err
	}
	if head.Magic == magic && head.Version > version {
		return head, fmt.Errorf("%w (format %d)", ErrNewer, head.Version)
	}
	body -= int64(head.DescriptionSize)
	if head.Magic != magic || head.Version == 0 || body <= 0 || body%barSize != 0 || uint64(body/barSize) != head.Count {
		return head, ErrDamaged
	}
	return head, nil
}
