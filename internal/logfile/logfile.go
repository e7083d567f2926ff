// Package logfile is a log on disk that never outgrows two files.
package logfile

import (
	"os"
	"path/filepath"
	"sync"
)

// File appends to a path, and moves a full log to that path with ".old" added. It is safe for concurrent use.
type File struct {
	path     string
	maxBytes int64

	mu   sync.Mutex
	file *os.File
	size int64
}

// Open continues the log at a path, creating its folder if need be.
func Open(path string, maxBytes int64) (*File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	f := &File{path: path, maxBytes: maxBytes}
	return f, f.open()
}

func (f *File) open() (err error) {
	if f.file, err = os.OpenFile(f.path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err != nil {
		return err
	}
	info, err := f.file.Stat()
	if err == nil {
		f.size = info.Size()
	}
	return err
}

// Write adds a record, which is never split between the two files.
func (f *File) Write(record []byte) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.size > 0 && f.size+int64(len(record)) > f.maxBytes {
		// Windows renames no open file. If a viewer holds it too, the next record tries again.
		_ = f.file.Close()
		_ = os.Rename(f.path, f.path+".old")
		if err := f.open(); err != nil {
			return 0, err
		}
	}
	written, err := f.file.Write(record)
	f.size += int64(written)
	return written, err
}

// Close ends the log.
func (f *File) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.size = 0 // so that a late record fails instead of opening a new file
	return f.file.Close()
}
