package store

import (
	"archive/zip"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// A restore moves several files, so it marks how far it has come with these subfolders, and one that is killed can be finished.
const (
	// unpacking holds a backup that is not checked yet. Nothing has changed.
	unpacking = scratchPrefix + "restore"
	// incoming is its name once it is sound. From then on the restore goes through.
	incoming = "restore-incoming"
	// outgoing exists until all the earlier data is in it.
	outgoing = "restore-outgoing"
)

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
	if err := resumeRestore(folder); err != nil {
		return "", err
	}
	unpacked := filepath.Join(folder, unpacking)
	defer func() { _ = os.RemoveAll(unpacked) }()
	if err := errors.Join(os.RemoveAll(unpacked), os.Mkdir(unpacked, 0o700), os.CopyFS(unpacked, archive)); err != nil {
		return "", fmt.Errorf("cannot unpack %s (%w), so nothing was changed; check the disk's free space, or try another backup", path, err)
	}
	if err := errors.Join(os.Chmod(filepath.Join(unpacked, "wick.db"), 0o600), verify(ctx, unpacked)); err != nil {
		return "", fmt.Errorf("the database in %s cannot be used, so nothing was changed: %w", path, err)
	}
	if err = os.MkdirAll(filepath.Join(folder, outgoing), 0o700); err == nil {
		err = os.Rename(unpacked, filepath.Join(folder, incoming))
	}
	if err != nil {
		return "", fmt.Errorf("cannot write in the data folder (%w), so nothing was changed; check the disk's free space and permissions", err)
	}
	return swap(folder)
}

// resumeRestore finishes a restore that was cut short. It then fails all the same, since its caller has read the earlier settings.
func resumeRestore(folder string) error {
	if _, err := os.Stat(filepath.Join(folder, incoming)); err != nil {
		return nil //nolint:nilerr // none is under way
	}
	if _, err := swap(folder); err != nil {
		return err
	}
	return fmt.Errorf("a restore had been cut short, and is now finished; any earlier data is in a before-restore folder in %s; start Wick again", folder)
}

// swap moves the present data out and the incoming data in. It can be run again from any point.
func swap(folder string) (earlier string, err error) {
	in, out := filepath.Join(folder, incoming), filepath.Join(folder, outgoing)
	if _, err := os.Stat(out); err == nil {
		if err := move(folder, out); err != nil {
			if undone := move(out, folder); undone == nil {
				_ = errors.Join(os.Rename(in, filepath.Join(folder, unpacking)), os.Remove(out)) // or else the next start tries again
			}
			return "", fmt.Errorf("cannot move the present data aside (%w); close what is using it, and try again", err)
		}
		if os.Remove(out) != nil { // only an empty folder goes
			earlier = filepath.Join(folder, time.Now().Format("before-restore-20060102-")+rand.Text()[:6])
			if err := os.Rename(out, earlier); err != nil {
				return "", stoppedMidway(err, out)
			}
		}
	}
	if err := move(in, folder); err != nil {
		return "", stoppedMidway(err, filepath.Join(folder, "before-restore-…"))
	}
	return earlier, os.RemoveAll(in)
}

func stoppedMidway(cause error, earlier string) error {
	return fmt.Errorf("the restore stopped midway (%w), and goes on at the next start; your earlier data is in %s", cause, earlier)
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
