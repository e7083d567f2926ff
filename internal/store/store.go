// Package store keeps the trader's data in wick.db.
package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
)

//go:embed migrations/*.sql
var migrations embed.FS

// ErrInUse means that another process owns the data folder.
var ErrInUse = errors.New("another Wick is using the data folder")

// Store is the database. It is safe for concurrent use, and a write is on disk when it returns.
type Store struct {
	db   *sql.DB
	path string
	lock *flock.Flock
}

// Own opens the database in a folder for writing, which one process at a time can do.
func Own(ctx context.Context, folder string) (*Store, error) {
	lock, err := lockFolder(folder)
	if err != nil {
		return nil, err
	}
	if err := resumeRestore(folder); err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	// The folder may be one that others can read. SQLite gives its logs the database's permissions.
	if file, err := os.OpenFile(filepath.Join(folder, "wick.db"), os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_ = file.Close() // it is empty
	}
	s, err := open(folder, "_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=foreign_keys(ON)&_pragma=secure_delete(ON)")
	if err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	s.lock = lock
	if err := s.migrate(ctx, migrationFiles()); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func lockFolder(folder string) (*flock.Flock, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, fmt.Errorf("cannot create the data folder (%w); set WICK_HOME to a folder that you can write to", err)
	}
	lock := flock.New(filepath.Join(folder, "wick.lock"))
	switch locked, err := lock.TryLock(); {
	case err != nil:
		return nil, fmt.Errorf("cannot write in the data folder (%w); set WICK_HOME to a folder that you can write to", err)
	case !locked:
		return nil, fmt.Errorf("%w %s; close it, or set WICK_HOME to another folder", ErrInUse, folder)
	}
	return lock, nil
}

// Peek returns a document without owning the folder, or nil if there is none.
func Peek(ctx context.Context, folder, name string) ([]byte, error) {
	if _, err := os.Stat(filepath.Join(folder, "wick.db")); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	s, err := open(folder, "_pragma=query_only(ON)")
	if err != nil {
		return nil, err
	}
	var body []byte
	var format int64
	// A database that is only just being created has no tables yet.
	err = s.db.QueryRowContext(ctx, "SELECT count(*) FROM sqlite_schema WHERE name = 'documents'").Scan(&format)
	if err == nil && format > 0 {
		err = s.db.QueryRowContext(ctx, "SELECT max(version_id) FROM "+goose.DefaultTablename).Scan(&format)
	}
	switch newest := newestFormat(); {
	case err != nil:
		err = s.unreadable(err)
	case format > newest:
		err = s.tooNew(format, newest)
	case format > 0:
		body, err = s.Document(ctx, name)
	}
	return body, errors.Join(err, s.Close())
}

func newestFormat() int64 {
	files, _ := migrations.ReadDir("migrations")                    // the folder is embedded
	number, _ := goose.NumericComponent(files[len(files)-1].Name()) // and its files are numbered
	return number
}

// SQLite's result codes.
const logicError, corrupt, notADatabase = 1, 11, 26

func codeOf(err error) int {
	if fault, is := errors.AsType[*sqlite.Error](err); is {
		return fault.Code() & 0xff
	}
	return 0
}

// unreadable tells a damaged file from a full or read-only disk, where replacing the file would lose good data.
// A damaged table of versions is taken for a missing one, and shows as a logic error when that is created.
func (s *Store) unreadable(cause error) error {
	if code := codeOf(cause); code == 0 || code == logicError {
		return s.damaged(cause)
	}
	return s.failed("open", cause)
}

func (s *Store) damaged(cause error) error {
	return fmt.Errorf("cannot read %s (%w); restore it from a backup (wick restore FILE), or move it away to start afresh", s.path, cause)
}

func (s *Store) tooNew(format, newest int64) error {
	return fmt.Errorf("%s was written by a newer Wick (format %d, this one reads %d); update Wick", s.path, format, newest)
}

func open(folder, options string) (*Store, error) {
	path, err := filepath.Abs(filepath.Join(folder, "wick.db"))
	if err != nil {
		return nil, err
	}
	// A transaction that took the write lock midway would fail, not wait, if a sharer had written meanwhile.
	db, err := sql.Open("sqlite", "file:"+(&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()+"?_pragma=busy_timeout(5000)&_txlock=immediate&"+options)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	return &Store{db: db, path: path}, nil
}

// migrate brings the database to the newest format, after a backup, and refuses a newer one.
func (s *Store) migrate(ctx context.Context, files fs.FS) error {
	provider, err := goose.NewProvider(goose.DialectSQLite3, s.db, files)
	if err != nil {
		return err
	}
	current, newest, err := provider.GetVersions(ctx)
	switch {
	case err != nil:
		return s.unreadable(err)
	case current > newest:
		return s.tooNew(current, newest)
	case current == newest:
		return nil
	case current > 0:
		backup := fmt.Sprintf("%s.format%d.backup", s.path, current)
		_ = os.Remove(backup) // left by an upgrade that failed; VACUUM reports any real trouble
		if _, err := s.db.ExecContext(ctx, "VACUUM INTO ?", backup); err != nil {
			return s.failed("back up", err)
		}
	}
	_, err = provider.Up(ctx)
	return s.failed("upgrade", err)
}

func (s *Store) failed(verb string, err error) error {
	switch code := codeOf(err); {
	case err == nil:
		return nil
	case code == corrupt || code == notADatabase:
		return s.damaged(err)
	}
	return fmt.Errorf("cannot %s %s (%w); check the disk's free space and permissions", verb, s.path, err)
}

// Close closes the database and gives up the folder.
func (s *Store) Close() error {
	err := s.db.Close()
	if s.lock != nil {
		err = errors.Join(err, s.lock.Unlock())
	}
	return err
}

// Document returns what was saved under a name, or nil.
func (s *Store) Document(ctx context.Context, name string) (body []byte, err error) {
	err = s.db.QueryRowContext(ctx, "SELECT body FROM documents WHERE name = ?", name).Scan(&body)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return body, s.failed("read", err)
}

// SaveDocument saves a body under a name.
func (s *Store) SaveDocument(ctx context.Context, name string, body []byte) error {
	return s.write(ctx, "INSERT OR REPLACE INTO documents (name, body) VALUES (?, ?)", name, body)
}

// write ignores cancellation: work that was stopped must still be recorded.
func (s *Store) write(ctx context.Context, statement string, args ...any) error {
	_, err := s.db.ExecContext(context.WithoutCancel(ctx), statement, args...)
	return s.failed("save to", err)
}

// each calls scan for every row of a query.
func (s *Store) each(ctx context.Context, scan func(*sql.Rows) error, query string, args ...any) error {
	rows, err := s.db.QueryContext(ctx, query, args...)
	if err != nil {
		return s.failed("read", err)
	}
	for err == nil && rows.Next() {
		err = scan(rows)
	}
	return s.failed("read", errors.Join(err, rows.Err(), rows.Close()))
}

// DB returns the database, for packages that own tables in it. It has one connection, so never query inside an open query or transaction.
func (s *Store) DB() *sql.DB { return s.db }
