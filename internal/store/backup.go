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
	"slices"
	"time"
)

// kept names what a backup holds beside the database. The rest of the data folder can be fetched or made again.
var kept = []string{"settings.toml", "imports", "prompts", "agents", "cycles", "tools"}

// Backup writes the data folder as a zip file. The folder may be in use.
func Backup(ctx context.Context, folder string, to io.Writer) error {
	if _, err := os.Stat(filepath.Join(folder, "wick.db")); err != nil {
		return fmt.Errorf("there is nothing to back up in %s yet (%w)", folder, err)
	}
	scratch, err := os.MkdirTemp(folder, "backup-")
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

// Restore puts a backup in a data folder that is not in use. What the folder held is moved to the subfolder that it returns, if anything.
func Restore(ctx context.Context, folder, path string) (earlier string, err error) {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return "", fmt.Errorf("cannot read %s as a backup (%w); give a file that wick backup made", path, err)
	}
	defer func() { _ = archive.Close() }() // it was only read
	if _, err := fs.Stat(archive, "wick.db"); err != nil {
		return "", fmt.Errorf("%s has no wick.db in it; give a file that wick backup made", path)
	}
	lock, err := lockFolder(folder)
	if errors.Is(err, ErrInUse) {
		return "", fmt.Errorf("%w; close it, then restore", ErrInUse)
	} else if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	unpacked, err := os.MkdirTemp(folder, "restore-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(unpacked) }()
	if err := os.CopyFS(unpacked, archive); err != nil {
		return "", fmt.Errorf("cannot unpack %s (%w), so nothing was changed; check the disk's free space, or try another backup", path, err)
	}
	if err := errors.Join(os.Chmod(filepath.Join(unpacked, "wick.db"), 0o600), verify(ctx, unpacked)); err != nil {
		return "", fmt.Errorf("the database in %s cannot be used, so nothing was changed: %w", path, err)
	}
	earlier, err = os.MkdirTemp(folder, time.Now().Format("before-restore-20060102-"))
	if err != nil {
		return "", err
	}
	if err := move(folder, earlier); err != nil {
		return "", fmt.Errorf("cannot move the present data aside (%w); close what is using it, and try again", errors.Join(err, move(earlier, folder)))
	}
	if err := move(unpacked, folder); err != nil {
		return "", fmt.Errorf("the restore stopped midway (%w); your earlier data is in %s", err, earlier)
	}
	if os.Remove(earlier) == nil { // only an empty folder goes
		earlier = ""
	}
	return earlier, nil
}

func verify(ctx context.Context, folder string) error {
	s, err := Own(ctx, folder)
	if err != nil {
		return err
	}
	var verdict string
	if err = s.db.QueryRowContext(ctx, "PRAGMA integrity_check(1)").Scan(&verdict); err == nil && verdict != "ok" {
		err = errors.New(verdict)
	}
	return errors.Join(err, s.Close())
}

// move takes the database's log along, since another database would replay it.
func move(from, to string) error {
	for _, name := range slices.Concat([]string{"wick.db", "wick.db-wal", "wick.db-shm"}, kept) {
		if err := os.Rename(filepath.Join(from, name), filepath.Join(to, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
