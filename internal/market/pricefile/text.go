package pricefile

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"wick/internal/market/pricefile/cell"
)

// blockSize is the text that one goroutine parses at a time, and so also the longest line.
const blockSize = 512 << 10

var errLongLine = errors.New("a line is longer than 512 KB, so this is not a table of prices; export the prices as CSV")

// textReader reads a source as blocks of whole lines.
type textReader struct {
	file    io.Closer
	counted *countingReader
	size    int64
	decoded io.Reader
	// partial is the unfinished line at the end of the last block.
	partial        []byte
	started, ended bool
}

type countingReader struct {
	io.Reader
	count int64
}

func (r *countingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.count += int64(n)
	return n, err
}

func (s source) text() (*textReader, error) {
	file, err := s.open()
	if err != nil {
		return nil, err
	}
	raw := bufio.NewReaderSize(file, 128<<10)
	t := &textReader{file: file, counted: &countingReader{Reader: raw}, size: s.size}
	var content io.Reader = t.counted
	if start, _ := raw.Peek(2); string(start) == "\x1f\x8b" {
		if content, err = gzip.NewReader(content); err != nil {
			t.close()
			return nil, unreadable(err)
		}
	}
	t.decoded = transform.NewReader(content, unicode.BOMOverride(transform.Nop))
	return t, nil
}

// newBuffer returns room for a block.
func newBuffer() []byte { return make([]byte, blockSize, blockSize+cell.Padding) }

func (t *textReader) close() { _ = t.file.Close() } // Only read from.

// fraction returns how much of the source has been read.
func (t *textReader) fraction() float64 {
	if t.ended {
		return 1
	}
	return min(1, float64(t.counted.count)/float64(max(t.size, 1)))
}

// next fills a buffer from newBuffer, and returns the whole lines in it. The last block sets ended.
func (t *textReader) next(buffer []byte) ([]byte, error) {
	filled := copy(buffer, t.partial)
	// io.ReadFull would report an archive that is cut short as a plain end.
	for filled < len(buffer) && !t.ended {
		n, err := t.decoded.Read(buffer[filled:])
		filled, t.ended = filled+n, errors.Is(err, io.EOF)
		if err != nil && !t.ended {
			return nil, unreadable(err)
		}
	}
	if !t.started {
		t.started = true
		if err := refuseOtherFormats(buffer[:min(filled, 1024)]); err != nil {
			return nil, err
		}
	}
	if t.ended {
		return buffer[:filled], nil
	}
	end := bytes.LastIndexByte(buffer, '\n') + 1
	if end == 0 {
		// A CR in the last place may be half of a CRLF.
		end = bytes.LastIndexByte(buffer[:filled-1], '\r') + 1
	}
	if end == 0 {
		return nil, errLongLine
	}
	t.partial = append(t.partial[:0], buffer[end:]...)
	return buffer[:end], nil
}

func unreadable(err error) error {
	return fmt.Errorf("the file is damaged or cut short (%w); download or copy it again", err)
}

// blameEncoding adds the likely cause to the refusal of a file that begins with this text.
func blameEncoding(err error, top []byte) error {
	if _, asks := errors.AsType[*ChoiceError](err); err == nil || asks || utf8.Valid(top) {
		return err
	}
	return fmt.Errorf("%w. The cause may be that the file is not UTF-8 text: in a spreadsheet, save it as \"CSV UTF-8\"", err)
}

// lineCutter yields the lines of a block, which end in LF, CRLF or CR.
type lineCutter struct {
	rest []byte
	// lf and cr are the lengths of rest at the next of each. A kind that the block lacks is searched for once.
	lf, cr int
}

func cutLines(block []byte) lineCutter { return lineCutter{block, len(block) + 1, len(block) + 1} }

func (c *lineCutter) more() bool { return len(c.rest) > 0 }

func (c *lineCutter) next() []byte {
	if c.lf > len(c.rest) {
		c.lf = c.lengthAt('\n')
	}
	if c.cr > len(c.rest) {
		c.cr = c.lengthAt('\r')
	}
	end := len(c.rest) - max(c.lf, c.cr)
	line := c.rest[:end]
	c.rest = c.rest[min(len(c.rest), end+1+oneIf(c.cr == c.lf+1)):]
	return line
}

func (c *lineCutter) lengthAt(end byte) int {
	if at := bytes.IndexByte(c.rest, end); at >= 0 {
		return len(c.rest) - at
	}
	return 0
}
