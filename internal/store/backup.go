package store

import (
	"archive/zip"
	"cmp"
	"compress/flate"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// kept names what a backup holds beside the database. The rest of the data folder can be fetched or made again.
var kept = []string{"settings.toml", "imports", "prompts", "agents", "cycles", "tools"}

// Backup writes the data folder as a zip file. The folder may be in use.
func Backup(ctx context.Context, folder string, to io.Writer) error {
	if _, err := os.Stat(filepath.Join(folder, "wick.db")); err != nil {
		return fmt.Errorf("there is nothing to back up in %s yet (%w)", folder, err)
	}
	sweep(folder)
	scratch, err := os.MkdirTemp(folder, scratchPrefix)
	if err != nil {
		return fmt.Errorf("cannot write in the data folder (%w); check the disk's free space and permissions", err)
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	s, err := open(folder, "")
	if err != nil {
		return err
	}
	_, err = s.db.ExecContext(ctx, "VACUUM INTO ?", filepath.Join(scratch, "wick.db"))
	if err = errors.Join(s.failed("back up", err), s.Close()); err != nil {
		return err
	}
	archive := zip.NewWriter(to)
	// The usual level takes three times as long over price files, for a file that is an eighth smaller.
	archive.RegisterCompressor(zip.Deflate, func(out io.Writer) (io.WriteCloser, error) { return flate.NewWriter(out, flate.BestSpeed) })
	err = addFiles(ctx, archive, os.DirFS(scratch), "wick.db")
	for _, name := range kept {
		if _, missing := os.Stat(filepath.Join(folder, name)); err == nil && missing == nil {
			err = addFiles(ctx, archive, os.DirFS(folder), name)
		}
	}
	return errors.Join(err, archive.Close())
}

// sweep removes what killed writes have left in a folder. No write that is still going on is a day old.
func sweep(folder string) {
	entries, _ := os.ReadDir(folder) // what cannot be removed only takes up room
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasPrefix(entry.Name(), scratchPrefix) && time.Since(info.ModTime()) > 24*time.Hour {
			_ = os.RemoveAll(filepath.Join(folder, entry.Name()))
		}
	}
}

// addFiles adds a file or a folder. Unlike zip's AddFS it takes a link to a file as that file.
func addFiles(ctx context.Context, archive *zip.Writer, from fs.FS, root string) error {
	return fs.WalkDir(from, root, func(name string, _ fs.DirEntry, err error) error {
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		info, err := fs.Stat(from, name)
		if err != nil || !info.Mode().IsRegular() {
			return nil //nolint:nilerr // a broken link holds nothing
		}
		file, err := from.Open(name)
		if err != nil {
			return err
		}
		closeFile := func() { _ = file.Close() } // it is only read
		defer closeFile()
		defer context.AfterFunc(ctx, closeFile)() // which ends the copy of a large one
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: info.ModTime()})
		if err == nil {
			_, err = io.Copy(entry, file)
		}
		return cmp.Or(ctx.Err(), err)
	})
}
