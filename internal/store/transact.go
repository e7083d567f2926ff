package store

import (
	"context"
	"database/sql"
)

// Transact does all of the work or none. It takes no context, since what has begun is to be saved even while Wick closes.
func Transact(db *sql.DB, options *sql.TxOptions, work func(*sql.Tx) error) error {
	tx, err := db.BeginTx(context.Background(), options)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // does nothing after a commit
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}
