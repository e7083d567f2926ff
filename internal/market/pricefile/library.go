package pricefile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/text/unicode/norm"

	"wick/internal/market"
	"wick/internal/market/pricefile/barfile"
)

const extension = ".bars"

// ErrNotImported means that the library has nothing under a name.
var ErrNotImported = errors.New("no price file was imported under that name")

// Library keeps imported series in a folder. Any number of goroutines and processes may share the folder.
type Library struct{ dir string }

// NewLibrary returns the library in dir, which is created by the first import.
func NewLibrary(dir string) *Library { return &Library{dir} }

// Import reads a price file, or several as one series, and keeps it under the first file's name. Data that is already there
// keeps its name; other data gets a free one, such as NAME-2. Where a file can be read in more than one way the error is a *ChoiceError.
func (l *Library) Import(ctx context.Context, paths []string, options Options) (market.Series, Report, error) {
	content, report, err := read(ctx, paths, options)
	if err != nil {
		return market.Series{}, Report{}, err
	}
	name, err := l.keep(ctx, nameOf(paths[0]), content)
	if err != nil {
		return market.Series{}, Report{}, fmt.Errorf("cannot keep %s (%w); check the disk's free space and permissions", filepath.Base(paths[0]), err)
	}
	options.progress(1)
	return seriesOf(name, content), report, nil
}

// Names lists what was imported, without "file:", in alphabetical order.
func (l *Library) Names() ([]string, error) {
	entries, err := os.ReadDir(l.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("list imported files: %w", err)
	}
	var names []string
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), extension); ok && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, name)
		}
	}
	slices.SortFunc(names, func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) })
	return names, nil
}

// Load returns an imported series. The name matches in any case, with or without "file:".
func (l *Library) Load(ctx context.Context, name string) (market.Series, error) {
	stored, err := l.find(name)
	if err != nil {
		return market.Series{}, err
	}
	content, err := l.load(ctx, stored)
	if err != nil {
		return market.Series{}, fmt.Errorf("%s:%s: %w", Venue, stored, err)
	}
	return seriesOf(stored, content), nil
}

// Remove deletes an imported series. The file that it came from is left alone.
func (l *Library) Remove(name string) error {
	stored, err := l.find(name)
	if err != nil {
		return err
	}
	return os.Remove(l.path(stored))
}

// find matches a name against the folder's listing, so that no name can lead out of the folder.
func (l *Library) find(name string) (string, error) {
	names, err := l.Names()
	if err != nil {
		return "", err
	}
	if venue, rest, found := strings.Cut(name, ":"); found && strings.EqualFold(venue, Venue) {
		name = rest
	}
	if at := indexOfName(names, name); at >= 0 {
		return names[at], nil
	}
	if len(names) == 0 {
		return "", fmt.Errorf("%s:%s: %w; open a price file first", Venue, name, ErrNotImported)
	}
	return "", fmt.Errorf("%s:%s: %w; there is %s", Venue, name, ErrNotImported, listSome(names, len(names)))
}

func indexOfName(names []string, name string) int {
	// macOS may hand accents back in another form than they were given.
	return slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(norm.NFC.String(other), norm.NFC.String(name)) })
}

func (l *Library) path(name string) string { return filepath.Join(l.dir, name+extension) }

func (l *Library) load(ctx context.Context, name string) (barfile.Content, error) {
	file, err := os.Open(l.path(name))
	if err != nil {
		return barfile.Content{}, err
	}
	defer func() { _ = file.Close() }() // Only read from.
	info, err := file.Stat()
	if err != nil {
		return barfile.Content{}, err
	}
	return barfile.Read(ctx, file, info.Size())
}

func (l *Library) keep(ctx context.Context, base string, content barfile.Content) (string, error) {
	if name, there, err := l.place(ctx, base, content); there || err != nil {
		return name, err
	}
	if err := os.MkdirAll(l.dir, 0o700); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(l.dir, ".lock"))
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return "", err
	}
	defer func() { _ = lock.Close() }() // The lock goes with the process at the latest.
	// Another process may have taken the name meanwhile.
	name, there, err := l.place(ctx, base, content)
	if there || err != nil {
		return name, err
	}
	return name, l.write(ctx, name, content)
}

// place returns the name under which the content already is, or else the first free one.
func (l *Library) place(ctx context.Context, base string, content barfile.Content) (name string, there bool, err error) {
	names, err := l.Names()
	if err != nil {
		return "", false, err
	}
	family := regexp.MustCompile(`(?i)^` + regexp.QuoteMeta(base) + `(-\d+)?$`)
	for _, taken := range names {
		if !family.MatchString(norm.NFC.String(taken)) {
			continue
		}
		// One that cannot be read may yet be recovered, so it keeps its name.
		if stored, err := l.load(ctx, taken); err == nil && sameContent(stored, content) {
			return taken, true, nil
		}
	}
	name = base
	for n := 2; indexOfName(names, name) >= 0; n++ {
		name = fmt.Sprintf("%s-%d", base, n)
	}
	return name, false, ctx.Err()
}

func sameContent(a, b barfile.Content) bool {
	same := func(x, y []float64) bool {
		return slices.EqualFunc(x, y, func(x, y float64) bool { return x == y || (math.IsNaN(x) && math.IsNaN(y)) })
	}
	return a.Interval == b.Interval && a.Zone == b.Zone && slices.Equal(a.Bars.Time, b.Bars.Time) &&
		same(a.Bars.Open, b.Bars.Open) && same(a.Bars.High, b.Bars.High) && same(a.Bars.Low, b.Bars.Low) &&
		same(a.Bars.Close, b.Bars.Close) && same(a.Bars.Volume, b.Bars.Volume)
}

// write stores content under a free name, whole or not at all. The caller holds
// the lock, so one temporary name will do, and what a crash left there is reused.
func (l *Library) write(ctx context.Context, name string, content barfile.Content) error {
	temporary := filepath.Join(l.dir, ".incoming")
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	if err = barfile.Write(ctx, file, content); err == nil {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(temporary, l.path(name))
	}
	if err != nil {
		_ = os.Remove(temporary) // The next import overwrites it anyway.
		return err
	}
	// Make the new name durable too. Windows cannot sync a folder, and journals the rename itself.
	if dir, err := os.Open(l.dir); err == nil {
		_, _ = dir.Sync(), dir.Close()
	}
	return nil
}
