package research

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"wick/internal/store"
)

// database runs short statements on the store's one connection. They are never
// cancelled, since that would drop a connection that others rely on.
type database struct{ db *sql.DB }

func (d *database) each(ctx context.Context, scan func(*sql.Rows) error, query string, args ...any) error {
	rows, err := d.db.QueryContext(context.WithoutCancel(ctx), query, args...)
	if err != nil {
		return storageError(err)
	}
	for err == nil && rows.Next() {
		err = scan(rows)
	}
	return storageError(errors.Join(err, rows.Err(), rows.Close()))
}

// write runs change in a transaction.
func (d *database) write(ctx context.Context, change func(context.Context, *sql.Tx) error) error {
	ctx = context.WithoutCancel(ctx)
	return storageError(store.Transact(d.db, nil, func(tx *sql.Tx) error { return change(ctx, tx) }))
}

func storageError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot use the stored news and company data (%w); check the disk's free space and permissions", err)
}

// Forever is the age limit of a memo that never changes.
const Forever = 100 * 365 * 24 * time.Hour

// Remember returns what fetch gave under a key within maxAge, even in an earlier run,
// and otherwise calls it. It lets a source that makes many requests repeat none.
func Remember[T any](ctx context.Context, request Request, key string, maxAge time.Duration, fetch func() (T, error)) (value T, err error) {
	var body []byte
	err = request.memos.each(ctx, func(rows *sql.Rows) error { return rows.Scan(&body) },
		"SELECT body FROM research_memos WHERE key = ? AND fetched > ?", key, request.Now.Add(-maxAge).UnixMilli())
	if err != nil || json.Unmarshal(body, &value) == nil {
		return value, err
	}
	if value, err = fetch(); err != nil {
		return value, err
	}
	if body, err = json.Marshal(value); err != nil {
		return value, err
	}
	return value, request.memos.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, "INSERT OR REPLACE INTO research_memos VALUES (?, ?, ?)", key, request.Now.UnixMilli(), body)
		return err
	})
}
