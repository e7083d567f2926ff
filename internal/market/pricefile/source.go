package pricefile

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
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
