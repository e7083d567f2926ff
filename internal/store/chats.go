package store

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"time"

	"github.com/shopspring/decimal"
)

// ErrNoChat means that no chat has the id.
var ErrNoChat = errors.New("that chat has been deleted")

// ChatEntry is a line of the chat history.
type ChatEntry struct {
	ID, Title string
	Updated   time.Time
}

// SaveChat creates or updates a chat, without its turns.
func (s *Store) SaveChat(ctx context.Context, entry ChatEntry, body []byte) error {
	return s.write(ctx, `INSERT INTO chats (id, title, updated, body) VALUES (?, ?, ?, ?)
		ON CONFLICT (id) DO UPDATE SET title = excluded.title, updated = excluded.updated, body = excluded.body`,
		entry.ID, entry.Title, entry.Updated.UnixMilli(), body)
}

// SaveTurn creates or updates a turn. Words is the text that searches find. A nil receipt keeps the saved one.
func (s *Store) SaveTurn(ctx context.Context, chat string, position int, words string, body, receipt []byte) error {
	return s.write(ctx, `INSERT INTO turns (chat, position, words, body, receipt) VALUES (?, ?, ?, ?, ?)
		ON CONFLICT (chat, position) DO UPDATE SET words = excluded.words, body = excluded.body, receipt = coalesce(excluded.receipt, receipt)`,
		chat, position, strings.ToLower(words), body, receipt)
}

// Chat returns a chat's body and its turns, oldest first.
func (s *Store) Chat(ctx context.Context, id string) (body []byte, turns [][]byte, err error) {
	switch err = s.db.QueryRowContext(ctx, "SELECT body FROM chats WHERE id = ?", id).Scan(&body); {
	case errors.Is(err, sql.ErrNoRows):
		return nil, nil, ErrNoChat
	case err != nil:
		return nil, nil, s.failed("read", err)
	}
	err = s.each(ctx, func(rows *sql.Rows) error {
		turns = append(turns, nil)
		return rows.Scan(&turns[len(turns)-1])
	}, "SELECT body FROM turns WHERE chat = ? ORDER BY position", id)
	return body, turns, err
}

// Receipt returns a turn's receipt, or nil.
func (s *Store) Receipt(ctx context.Context, chat string, position int) (receipt []byte, err error) {
	err = s.each(ctx, func(rows *sql.Rows) error { return rows.Scan(&receipt) },
		"SELECT receipt FROM turns WHERE chat = ? AND position = ?", chat, position)
	return receipt, err
}

// Chats lists the chats whose title or messages hold the search text, newest first.
func (s *Store) Chats(ctx context.Context, search string) (entries []ChatEntry, err error) {
	search = strings.ToLower(strings.TrimSpace(search))
	err = s.each(ctx, func(rows *sql.Rows) error {
		var entry ChatEntry
		var updated int64
		var inMessages bool
		err := rows.Scan(&entry.ID, &entry.Title, &updated, &inMessages)
		if inMessages || strings.Contains(strings.ToLower(entry.Title), search) {
			entry.Updated = time.UnixMilli(updated)
			entries = append(entries, entry)
		}
		return err
	}, `SELECT id, title, updated, EXISTS (SELECT 1 FROM turns WHERE chat = chats.id AND instr(words, ?))
		FROM chats ORDER BY updated DESC`, search)
	return entries, err
}

// DeleteChat removes a chat with its turns and receipts.
func (s *Store) DeleteChat(ctx context.Context, id string) error {
	return s.write(ctx, "DELETE FROM chats WHERE id = ?", id)
}

// Spend records the cost of a model call.
func (s *Store) Spend(ctx context.Context, at time.Time, model string, usd decimal.Decimal, estimated bool) error {
	return s.write(ctx, "INSERT INTO spending (at, model, usd, estimated) VALUES (?, ?, ?, ?)", at.UnixMilli(), model, usd.String(), estimated)
}

// SpendingReach is how far past a day's start its spending is counted. It takes in the next day, so that
// setting the clock back lifts no cap, and no more, so that a year that was wrong does not hold one for months.
const SpendingReach = 48 * time.Hour

// Spent returns the cost of the model calls within SpendingReach after a time, and whether any of it was estimated.
func (s *Store) Spent(ctx context.Context, since time.Time) (usd decimal.Decimal, estimated bool, err error) {
	err = s.each(ctx, func(rows *sql.Rows) error {
		var cost decimal.Decimal
		var guess bool
		err := rows.Scan(&cost, &guess)
		usd, estimated = usd.Add(cost), estimated || guess
		return err
	}, "SELECT usd, estimated FROM spending WHERE at >= ? AND at < ?", since.UnixMilli(), since.Add(SpendingReach).UnixMilli())
	return usd, estimated, err
}
