package journal

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"math"
	"time"

	"wick/internal/market"
	"wick/internal/trading/engine"
)

// Line is an event with its place in the ledger.
type Line struct {
	Number int64
	engine.Event
	Note string
}

// Page selects lines, newest first.
type Page struct {
	// Symbol is "" for all.
	Symbol market.Symbol
	// Before is the number of the previous page's last line, or zero for the first page.
	Before int64
	// Skip passes over that many lines first.
	Skip, Limit int
}

// Fills returns a page of an account's fills.
func (j Journal) Fills(ctx context.Context, account string, page Page) ([]Line, error) {
	return j.page(ctx, account, "fill", page)
}

// Splits returns a page of the splits that an account has been through.
func (j Journal) Splits(ctx context.Context, account string, page Page) ([]Line, error) {
	return j.page(ctx, account, "split", page)
}

func (j Journal) page(ctx context.Context, account, kind string, page Page) ([]Line, error) {
	where, args := "account = ? AND kind = ? AND number < ?", []any{account, kind, cmp.Or(page.Before, math.MaxInt64)}
	if page.Symbol != "" {
		where, args = where+" AND symbol = ?", append(args, string(page.Symbol))
	}
	return j.lines(ctx, where+" ORDER BY number DESC LIMIT ? OFFSET ?", append(args, max(page.Limit, 0), page.Skip)...)
}

// Each calls visit with every line of an account, oldest first. It reads in pages, so that orders are not held up meanwhile.
func (j Journal) Each(ctx context.Context, account string, visit func(Line) error) error {
	for after := int64(0); ; {
		// The plus keeps SQLite on the primary key, which is already in order.
		lines, err := j.lines(ctx, "+account = ? AND number > ? ORDER BY number LIMIT 1000", account, after)
		if err != nil || len(lines) == 0 {
			return err
		}
		for _, line := range lines {
			if err := visit(line); err != nil {
				return err
			}
			after = line.Number
		}
	}
}

func (j Journal) lines(ctx context.Context, where string, args ...any) ([]Line, error) {
	return collect(ctx, j, func(rows *sql.Rows, line *Line) error {
		var body []byte
		if err := rows.Scan(&line.Number, &body, &line.Note); err != nil {
			return err
		}
		return json.Unmarshal(body, &line.Event)
	}, "SELECT number, body, note FROM ledger WHERE "+where, args...)
}

// Order returns an order, open or ended, or nil.
func (j Journal) Order(ctx context.Context, account, id string) (*engine.Order, error) {
	return first(bodies[engine.Order](ctx, j, "SELECT body FROM orders WHERE account = ? AND id = ?", account, id))
}

// OrderFor returns the order that an intent led to, or nil.
func (j Journal) OrderFor(ctx context.Context, account, intent string) (*engine.Order, error) {
	return first(bodies[engine.Order](ctx, j, "SELECT body FROM orders WHERE account = ? AND intent = ?", account, intent))
}

// EndedOrders returns orders that have ended, the last placed first, after skipping some.
func (j Journal) EndedOrders(ctx context.Context, account string, skip, limit int) ([]engine.Order, error) {
	return bodies[engine.Order](ctx, j, "SELECT body FROM orders WHERE account = ? AND open = 0 ORDER BY number DESC LIMIT ? OFFSET ?", account, max(limit, 0), skip)
}

// Point is the equity at a moment, and the deposits up to then.
type Point struct {
	At               time.Time
	Equity, Deposits float64
}

// PointOf returns a book's place on the equity curve at a time.
func PointOf(book *engine.Book, at time.Time) Point {
	return Point{At: at.UTC(), Equity: book.Equity().InexactFloat64(), Deposits: book.Deposits.InexactFloat64()}
}

// Curve returns an account's equity, oldest first.
func (j Journal) Curve(ctx context.Context, account string) ([]Point, error) {
	return collect(ctx, j, func(rows *sql.Rows, point *Point) error {
		var at int64
		err := rows.Scan(&at, &point.Equity, &point.Deposits)
		point.At = time.UnixMilli(at).UTC()
		return err
	}, "SELECT at, equity, deposits FROM equity WHERE account = ? ORDER BY rowid", account)
}

func first[T any](found []T, err error) (*T, error) {
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], err
}

func bodies[T any](ctx context.Context, j Journal, query string, args ...any) ([]T, error) {
	return collect(ctx, j, func(rows *sql.Rows, into *T) error {
		var body []byte
		if err := rows.Scan(&body); err != nil {
			return err
		}
		return json.Unmarshal(body, into)
	}, query, args...)
}

func collect[T any](ctx context.Context, j Journal, scan func(*sql.Rows, *T) error, query string, args ...any) (found []T, err error) {
	rows, err := j.DB.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, unreadable(err)
	}
	for err == nil && rows.Next() {
		var item T
		err = scan(rows, &item)
		found = append(found, item)
	}
	if err = errors.Join(err, rows.Err(), rows.Close()); err != nil {
		return nil, unreadable(err)
	}
	return found, nil
}
