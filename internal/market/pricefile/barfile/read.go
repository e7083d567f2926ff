package barfile

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"wick/internal/market"
)

// Read loads a file of the given size, and checks its version and checksum.
func Read(ctx context.Context, file io.ReaderAt, size int64) (Content, error) {
	content, err := readContent(ctx, io.NewSectionReader(file, 0, max(0, size)))
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = ErrDamaged
	}
	return content, err
}

func readContent(ctx context.Context, r *io.SectionReader) (Content, error) {
	head, err := readHeader(r)
	if err != nil {
		return Content{}, err
	}
	description := make([]byte, head.DescriptionSize)
	if _, err := io.ReadFull(r, description); err != nil {
		return Content{}, err
	}
	column := func() []float64 { return make([]float64, head.Count) }
	content := Content{Bars: market.Bars{
		Time: make([]int64, head.Count), Open: column(), High: column(), Low: column(), Close: column(), Volume: column(),
	}}
	if json.Unmarshal(description, &content.Description) != nil {
		return Content{}, ErrDamaged
	}
	readBars := readBlocks
	if head.Version == 1 {
		readBars = readVersion1
	}
	if err := readBars(ctx, r, &content.Bars); err != nil {
		return Content{}, err
	}
	return content, nil
}

// readHeader checks the whole file, so that no memory is set aside for a damaged count.
func readHeader(r *io.SectionReader) (header, error) {
	var head header
	if err := binary.Read(r, binary.LittleEndian, &head); err != nil {
		return head, err
	}
	if head.Magic == magic && head.Version > version {
		return head, fmt.Errorf("%w (format %d)", ErrNewer, head.Version)
	}
	whole, sum := io.NewSectionReader(r, 0, r.Size()), crc32.New(castagnoli)
	if _, err := io.CopyN(sum, whole, r.Size()-checksumSize); err != nil {
		return head, err
	}
	var stored uint32
	if err := binary.Read(whole, binary.LittleEndian, &stored); err != nil {
		return head, err
	}
	if stored != sum.Sum32() || head.Magic != magic || head.Version == 0 ||
		head.Count == 0 || head.Count > MaxBars || int64(head.DescriptionSize) > r.Size() {
		return head, ErrDamaged
	}
	return head, nil
}

func readBlocks(ctx context.Context, r io.Reader, bars *market.Bars) error {
	numbers, buffer := make([]int64, blockBars), make([]byte, wordSize*blockBars)
	for from := 0; from < bars.Len(); from += blockBars {
		block := blockAt(bars, from)
		if _, err := readColumn(r, block.Time, buffer); err != nil {
			return err
		}
		for _, column := range figures(&block) {
			decimals, err := readColumn(r, numbers[:len(column)], buffer)
			if err != nil {
				return err
			}
			fromWhole(column, numbers[:len(column)], decimals)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// readVersion1 reads six whole columns, with eight bytes for each value.
func readVersion1(ctx context.Context, r io.Reader, bars *market.Bars) error {
	for _, column := range []any{bars.Time, bars.Open, bars.High, bars.Low, bars.Close, bars.Volume} {
		if err := errors.Join(binary.Read(r, binary.LittleEndian, column), ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}
