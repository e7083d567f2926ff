package pricefile

import (
	"archive/zip"
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	bufferSize  = 256 << 10
	longestLine = 1 << 20
)

var errWorkbook = errors.New("this is a spreadsheet workbook, not text; save the sheet as CSV and open that")

// source is one table: a file, or a file inside a zip archive.
type source struct {
	name string
	size int64
	open func() (io.ReadCloser, error)
}

// sourceSet holds the tables behind some paths, and the archives that stay open for them.
type sourceSet struct {
	sources  []source
	archives []io.Closer
	// unread names the files in archives that were passed over.
	unread []string
}

func (s *sourceSet) close() {
	for _, archive := range s.archives {
		_ = archive.Close() // Only read from.
	}
}

func (s *sourceSet) add(file string) error {
	info, err := os.Stat(file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s: %w", file, fs.ErrNotExist)
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is a folder or a device; choose a price file", file)
	}
	name := filepath.Base(file)
	archive, err := zip.OpenReader(file)
	if err != nil {
		// Not an archive. If it cannot be opened at all, reading it will say why.
		s.sources = append(s.sources, source{name, info.Size(), func() (io.ReadCloser, error) { return os.Open(file) }})
		return nil
	}
	s.archives = append(s.archives, archive)
	if err := s.addArchive(name, archive.File); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func (s *sourceSet) addArchive(name string, entries []*zip.File) error {
	if slices.ContainsFunc(entries, func(e *zip.File) bool { return e.Name == "[Content_Types].xml" || e.Name == "mimetype" }) {
		return errWorkbook
	}
	isCSV := func(entry *zip.File) bool { return strings.EqualFold(path.Ext(entry.Name), ".csv") }
	entries = slices.DeleteFunc(slices.Clone(entries), func(entry *zip.File) bool {
		return entry.FileInfo().IsDir() || strings.HasPrefix(path.Base(entry.Name), ".")
	})
	if len(entries) == 0 {
		return errors.New("the archive is empty; download it again")
	}
	// Dumps come with a read-me or a checksum beside the data.
	onlyCSV := slices.ContainsFunc(entries, isCSV)
	for _, entry := range entries {
		if onlyCSV && !isCSV(entry) {
			s.unread = append(s.unread, name+"/"+entry.Name)
			continue
		}
		s.sources = append(s.sources, source{name + "/" + entry.Name, int64(entry.UncompressedSize64), entry.Open})
	}
	return nil
}

// lines reads a source as lines of text.
type lines struct {
	*bufio.Scanner
	file    io.Closer
	counted *countingReader
	size    int64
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

func (s source) lines() (*lines, error) {
	file, err := s.open()
	if err != nil {
		return nil, err
	}
	raw := bufio.NewReaderSize(file, bufferSize)
	l := &lines{file: file, counted: &countingReader{Reader: raw}, size: s.size}
	var content io.Reader = l.counted
	if start, _ := raw.Peek(2); string(start) == "\x1f\x8b" {
		if content, err = gzip.NewReader(content); err != nil {
			l.close()
			return nil, unreadable(err)
		}
	}
	text := bufio.NewReader(transform.NewReader(content, unicode.BOMOverride(transform.Nop)))
	start, _ := text.Peek(1024)
	if err := refuseOtherFormats(start); err != nil {
		l.close()
		return nil, err
	}
	l.Scanner = bufio.NewScanner(text)
	l.Buffer(nil, longestLine)
	l.Split(splitLines)
	return l, nil
}

func (l *lines) close() { _ = l.file.Close() } // Only read from.

// fraction returns how much of the source has been read.
func (l *lines) fraction() float64 { return min(1, float64(l.counted.count)/float64(max(l.size, 1))) }

// failure returns the error that ended the lines early, if any.
func (l *lines) failure() error {
	err := l.Err()
	switch {
	case err == nil:
		return nil
	case errors.Is(err, bufio.ErrTooLong):
		return errors.New("a line is longer than 1 MB, so this is not a table of prices; export the prices as CSV")
	}
	return unreadable(err)
}

func unreadable(err error) error {
	return fmt.Errorf("the file is damaged or cut short (%w); download or copy it again", err)
}

// splitLines ends a line at LF, CRLF or CR.
func splitLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	// Searching a stretch at a time keeps a file without LF linear.
	const stretch = 512
	for from := 0; from < len(data); from += stretch {
		window := data[from:min(from+stretch, len(data))]
		end := bytes.IndexByte(window, '\n')
		if end >= 0 {
			window = window[:end]
		}
		if cr := bytes.IndexByte(window, '\r'); cr >= 0 {
			end = cr
		}
		if end < 0 {
			continue
		}
		end += from
		switch {
		case data[end] == '\r' && end+1 == len(data) && !atEOF:
			return 0, nil, nil
		case data[end] == '\r' && end+1 < len(data) && data[end+1] == '\n':
			return end + 2, data[:end], nil
		}
		return end + 1, data[:end], nil
	}
	if atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
}
