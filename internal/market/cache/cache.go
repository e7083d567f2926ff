// Package cache keeps bars and instruments in one SQLite file. The file may be
// deleted or damaged at any time, and several processes may share it.
package cache

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"wick/internal/store"

	"modernc.org/sqlite"
	sqlitecode "modernc.org/sqlite/lib"
)

// DefaultMaxBytes holds a little over ten million bars.
const DefaultMaxBytes = 512 << 20

// A file in any other format is discarded, so a change of schema needs only a new number.
const format = 1

const schema = `
CREATE TABLE instruments (symbol TEXT PRIMARY KEY, description TEXT NOT NULL);
CREATE TABLE series (key TEXT PRIMARY KEY, used INTEGER NOT NULL);
CREATE TABLE blocks (
	key TEXT NOT NULL, first INTEGER NOT NULL, last INTEGER NOT NULL, previous INTEGER NOT NULL,
	count INTEGER NOT NULL, as_of INTEGER NOT NULL, data BLOB NOT NULL
);
CREATE INDEX blocks_by_time ON blocks (key, first, last, previous, count, as_of);`

var errDamaged = errors.New("the content is damaged")

// Cache implements feed.Cache. It logs its failures and otherwise acts as if it
// were empty. It is safe for concurrent use.
type Cache struct {
	path     string
	maxBytes int64

	mu     sync.Mutex
	db     *sql.DB
	file   os.FileInfo
	closed bool
}

// New returns a cache at path, and touches no file until it is first used.
// Past maxBytes, or DefaultMaxBytes if that is zero, the series that were
// stored to longest ago lose their oldest bars.
func New(path string, maxBytes int64) *Cache {
	return &Cache{path: path, maxBytes: cmp.Or(maxBytes, DefaultMaxBytes)}
}

// Close releases the file. From then on the cache is empty.
func (c *Cache) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = true
	return c.disconnect()
}

// do runs work in a transaction and reports whether it succeeded. On a damaged file it starts afresh and tries again.
func (c *Cache) do(readOnly bool, work func(*sql.Tx) error) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return false
	}
	attempt := func() error {
		if err := c.connect(); err != nil {
			return err
		}
		return store.Transact(c.db, &sql.TxOptions{ReadOnly: readOnly}, work)
	}
	err := attempt()
	if damaged(err) {
		slog.Warn("rebuilding the bar cache", "path", c.path, "cause", err)
		_ = c.disconnect()
		_ = os.Remove(c.path + "-journal")
		if err = os.Remove(c.path); err == nil || errors.Is(err, os.ErrNotExist) {
			err = attempt()
		}
	}
	if err != nil {
		slog.Warn("skipping the bar cache", "path", c.path, "cause", err)
	}
	return err == nil
}

// connect opens the file, and does so again if it has been deleted or replaced.
func (c *Cache) connect() error {
	if file, err := os.Stat(c.path); err == nil && c.db != nil && os.SameFile(file, c.file) {
		return nil
	}
	_ = c.disconnect()
	path, err := filepath.Abs(c.path)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	// A write-ahead log would outlive a deleted file, so this keeps the rollback
	// journal. Nothing is synced: a crash costs at worst a rebuild.
	address := url.URL{
		Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: "_txlock=immediate&_pragma=busy_timeout(5000)&_pragma=page_size(32768)&_pragma=synchronous(off)",
	}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return err
	}
	db.SetMaxOpenConns(1)
	if err = prepare(db); err == nil {
		c.file, err = os.Stat(path)
	}
	if err != nil {
		return errors.Join(err, db.Close())
	}
	c.db = db
	return nil
}

func (c *Cache) disconnect() error {
	db := c.db
	if c.db = nil; db == nil {
		return nil
	}
	return db.Close()
}

func prepare(db *sql.DB) error {
	var found int
	if err := db.QueryRow("PRAGMA user_version").Scan(&found); err != nil || found == format {
		return err
	}
	return store.Transact(db, nil, func(tx *sql.Tx) error {
		// Another process may have got there first.
		if err := tx.QueryRow("PRAGMA user_version").Scan(&found); err != nil || found == format {
			return err
		}
		if found != 0 {
			return errDamaged
		}
		_, err := tx.Exec(fmt.Sprintf("%s PRAGMA user_version = %d", schema, format))
		return err
	})
}

// damaged tells a broken file from a busy, full or read-only disk. The statements
// are fixed, so a plain SQL error means that a table is not as it was made.
func damaged(err error) bool {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		code := failure.Code() & 0xff
		return code == sqlitecode.SQLITE_CORRUPT || code == sqlitecode.SQLITE_NOTADB || code == sqlitecode.SQLITE_ERROR
	}
	return errors.Is(err, errDamaged)
}
