package alerts

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"

	"wick/internal/store"
)

// keptReports is how many reports are kept.
const keptReports = 1000

// record is an alert as it is stored.
type record struct {
	Alert
	Cursor Cursor `json:"cursor"`
}

// transact writes all or nothing.
func transact(db *sql.DB, write func(*sql.Tx) error) error {
	if err := store.Transact(db, nil, write); err != nil {
		return fmt.Errorf("cannot save the alerts (%w); check the disk's free space and permissions", err)
	}
	return nil
}

// put saves a row, and gives it a number if it has none. A number is written only that once, so it can be read without a lock.
func put(tx *sql.Tx, table string, number *int64, value any) error {
	body, err := json.Marshal(value)
	if err != nil {
		return err
	}
	var given int64
	err = tx.QueryRow("INSERT OR REPLACE INTO "+table+" (number, body) VALUES (nullif(?, 0), ?) RETURNING number", *number, body).Scan(&given)
	if *number == 0 {
		*number = given
	}
	return err
}

// readAll calls use for each row, the newest first.
func readAll[T any](ctx context.Context, db *sql.DB, table string, use func(number int64, value T, damage error)) error {
	rows, err := db.QueryContext(ctx, "SELECT number, body FROM "+table+" ORDER BY number DESC")
	if err == nil {
		for err == nil && rows.Next() {
			var number int64
			var body []byte
			var value T
			if err = rows.Scan(&number, &body); err == nil {
				damage := json.Unmarshal(body, &value)
				use(number, value, damage)
			}
		}
		err = errors.Join(err, rows.Err(), rows.Close())
	}
	if err != nil {
		return fmt.Errorf("cannot read the alerts (%w); restore wick.db from a backup", err)
	}
	return nil
}
