// Package journal stores accounts, orders and ledgers in wick.db.
package journal

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"wick/internal/market"
	"wick/internal/trading/engine"
)

// Account is an account as it is stored.
type Account struct {
	Name string `json:"name"`
	// Broker is "" for paper.
	Broker string `json:"broker,omitempty"`
	// Real is set where the money is.
	Real   bool          `json:"real,omitempty"`
	Limits engine.Limits `json:"limits"`
	Book   *engine.Book  `json:"book"`
	// Disputed is when the broker first stated other positions than the ledger's, or zero.
	Disputed time.Time `json:"disputed,omitzero"`
	// Plotted is when the equity curve last gained a point.
	Plotted time.Time `json:"plotted"`
}

// Switches apply to all accounts.
type Switches struct {
	Active string
	Halted bool
}

// Journal reads and writes the trading tables. It is safe for concurrent use.
type Journal struct{ DB *sql.DB }

// Load returns every account with its open orders, oldest first. Its cost does not grow with the history.
func (j Journal) Load(ctx context.Context) (accounts []Account, switches Switches, err error) {
	err = j.DB.QueryRowContext(ctx, "SELECT active, halted FROM trading_switches").Scan(&switches.Active, &switches.Halted)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return nil, switches, unreadable(err)
	}
	if accounts, err = bodies[Account](ctx, j, "SELECT body FROM accounts ORDER BY rowid"); err != nil {
		return nil, switches, err
	}
	for _, account := range accounts {
		if account.Book == nil {
			return nil, switches, unreadable(errors.New("an account has no ledger"))
		}
		orders, err := bodies[engine.Order](ctx, j, "SELECT body FROM orders WHERE account = ? AND open = 1 ORDER BY number", account.Name)
		if err != nil {
			return nil, switches, err
		}
		for _, order := range orders {
			account.Book.Restore(order)
		}
	}
	return accounts, switches, nil
}

// Update is an account as it now stands, and what brought it there.
type Update struct {
	Account Account
	engine.Changes
	// Plot is added to the equity curve.
	Plot []Point
}

// Save stores updates, and the switches unless they are nil: all or nothing, and on disk when it returns.
// It takes no context, since a decision that was made must be recorded.
func (j Journal) Save(switches *Switches, updates ...Update) error {
	tx, err := j.DB.BeginTx(context.Background(), nil)
	if err != nil {
		return unwritable(err)
	}
	w := writer{tx: tx}
	if switches != nil {
		w.exec("INSERT OR REPLACE INTO trading_switches VALUES (1, ?, ?)", switches.Active, switches.Halted)
	}
	for _, update := range updates {
		w.update(update)
	}
	if w.err != nil {
		return unwritable(errors.Join(w.err, tx.Rollback()))
	}
	return unwritable(tx.Commit())
}

// writer keeps the first failure of a transaction.
type writer struct {
	tx  *sql.Tx
	err error
}

func (w *writer) exec(statement string, args ...any) {
	if w.err == nil {
		_, w.err = w.tx.ExecContext(context.Background(), statement, args...)
	}
}

func (w *writer) encode(value any) []byte {
	body, err := json.Marshal(value)
	w.err = errors.Join(w.err, err)
	return body
}

func (w *writer) update(u Update) {
	name := u.Account.Name
	w.exec("INSERT INTO accounts VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET body = excluded.body", name, w.encode(u.Account))
	for _, order := range u.Orders {
		w.exec(`INSERT INTO orders (account, id, intent, open, body) VALUES (?, ?, NULLIF(?, ''), ?, ?)
			ON CONFLICT (account, id) DO UPDATE SET open = excluded.open, body = excluded.body`,
			name, order.ID, order.Intent, !order.Status.Ended(), w.encode(order))
	}
	for _, event := range u.Events {
		kind, symbol := "deposit", market.Symbol("")
		if event.Fill != nil {
			kind, symbol = "fill", event.Fill.Symbol
		} else if event.Split != nil {
			kind, symbol = "split", event.Split.Symbol
		}
		w.exec("INSERT INTO ledger (account, kind, symbol, body) VALUES (?, ?, ?, ?)", name, kind, string(symbol), w.encode(event))
	}
	for _, point := range u.Plot {
		w.exec("INSERT INTO equity VALUES (?, ?, ?, ?)", name, point.At.UnixMilli(), point.Equity, point.Deposits)
	}
}

// SetNote replaces the note on a trade.
func (j Journal) SetNote(ctx context.Context, account string, number int64, note string) error {
	_, err := j.DB.ExecContext(ctx, "UPDATE ledger SET note = ? WHERE account = ? AND number = ?", note, account, number)
	return unwritable(err)
}

func unwritable(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot save the account, so nothing was changed (%w); check the disk's free space and permissions", err)
}

func unreadable(err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	return fmt.Errorf("cannot read the accounts (%w); restore wick.db from a backup", err)
}
