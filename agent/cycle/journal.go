package cycle

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/store"
)

// Kind says what a line of the log tells of.
type Kind string

// The kinds of line.
const (
	Woke    Kind = "woke"
	Skip    Kind = "skip"
	Model   Kind = "model"
	Call    Kind = "call"
	Review  Kind = "review"
	Order   Kind = "order"
	Refusal Kind = "refusal"
	Fill    Kind = "fill"
	Answer  Kind = "answer"
	Failure Kind = "failure"
	Pause   Kind = "pause"
)

// Entry is a line of the log. Run is 0 for one that belongs to no run.
type Entry struct {
	Cycle string          `json:"cycle"`
	Run   int64           `json:"run"`
	At    time.Time       `json:"at"`
	Kind  Kind            `json:"kind"`
	Text  string          `json:"text"`
	USD   decimal.Decimal `json:"usd"`
}

// state is what is kept of a cycle between starts.
type state struct {
	// Paused is why it is, or "".
	Paused   string `json:"paused,omitempty"`
	Failures int    `json:"failures,omitempty"`
	// Schedule has been followed up to Since.
	Schedule string    `json:"schedule,omitempty"`
	Since    time.Time `json:"since"`
	Proposal *Proposal `json:"proposal,omitempty"`
}

// Journal is the cycles' tables. It ignores cancellation: work that was stopped must still be recorded.
type Journal struct{ DB *sql.DB }

func (j Journal) exec(statement string, args ...any) (changed int64, err error) {
	result, err := j.DB.ExecContext(context.Background(), statement, args...)
	if err != nil {
		return 0, fmt.Errorf("cannot save the cycles' log (%w); check the disk's free space and permissions", err)
	}
	return result.RowsAffected()
}

func (j Journal) row(query string, args ...any) *sql.Row {
	return j.DB.QueryRowContext(context.Background(), query, args...)
}

// load reads a cycle's state or one of its watchers' cursors. It leaves saved alone if there is none.
func (j Journal) load(key string, saved any) error {
	var body []byte
	if err := j.row("SELECT body FROM cycle_states WHERE key = ?", key).Scan(&body); errors.Is(err, sql.ErrNoRows) {
		return nil
	} else if err != nil {
		return err
	}
	return json.Unmarshal(body, saved)
}

func (j Journal) save(key string, saved any) error {
	body, err := json.Marshal(saved)
	if err == nil {
		_, err = j.exec("INSERT OR REPLACE INTO cycle_states (key, body) VALUES (?, ?)", key, body)
	}
	return err
}

// claim starts the run of an event. It returns 0 if the event has had one.
func (j Journal) claim(cycle, key string) (run int64, err error) {
	err = j.row(`INSERT INTO cycle_runs (cycle, event) SELECT ?1, ?2
		WHERE NOT EXISTS (SELECT 1 FROM cycle_runs WHERE cycle = ?1 AND event = ?2) RETURNING id`, cycle, key).Scan(&run)
	if errors.Is(err, sql.ErrNoRows) {
		return 0, nil
	}
	return run, err
}

func (j Journal) saveReceipt(receipt *Receipt, ended bool) error {
	packed, err := store.Pack(receipt)
	if err == nil {
		_, err = j.exec("UPDATE cycle_runs SET receipt = ?, ended = ? WHERE id = ?", packed, ended, receipt.Run)
	}
	return err
}

// endInterrupted closes the runs that a crash left open.
func (j Journal) endInterrupted(now time.Time) error {
	found, err := j.exec("INSERT INTO cycle_log (cycle, run, at, kind, text, usd) SELECT cycle, id, ?, ?, ?, '0' FROM cycle_runs WHERE NOT ended",
		now.UnixMilli(), Failure, "Wick ended during this run, which is not repeated; the Orders tab shows what it placed")
	if err == nil && found > 0 {
		_, err = j.exec("UPDATE cycle_runs SET ended = 1 WHERE NOT ended")
	}
	return err
}

// add logs a line, and reports whether it was new. Only a trade can be old.
func (j Journal) add(e Entry, trade string) (bool, error) {
	added, err := j.exec("INSERT OR IGNORE INTO cycle_log (cycle, run, at, kind, text, usd, trade) VALUES (?, ?, ?, ?, ?, ?, nullif(?, ''))",
		e.Cycle, e.Run, e.At.UnixMilli(), e.Kind, e.Text, e.USD.String(), trade)
	return added > 0, err
}

func (j Journal) entries(where string, args ...any) (entries []Entry, err error) {
	rows, err := j.DB.QueryContext(context.Background(), "SELECT cycle, run, at, kind, text, usd FROM cycle_log WHERE "+where, args...)
	if err != nil {
		return nil, err
	}
	for err == nil && rows.Next() {
		var e Entry
		var at int64
		err = rows.Scan(&e.Cycle, &e.Run, &at, &e.Kind, &e.Text, &e.USD)
		e.At = time.UnixMilli(at).UTC()
		entries = append(entries, e)
	}
	return entries, errors.Join(err, rows.Err(), rows.Close())
}

// Log returns some lines of a cycle, or of all if it is "", newest first, and how many there are.
func (j Journal) Log(cycle string, offset, limit int) (entries []Entry, total int, err error) {
	if err = j.row("SELECT count(*) FROM cycle_log WHERE ?1 IN ('', cycle)", cycle).Scan(&total); err == nil {
		entries, err = j.entries("?1 IN ('', cycle) ORDER BY id DESC LIMIT ?2 OFFSET ?3", cycle, limit, offset)
	}
	return entries, total, err
}

// spent returns what a cycle's calls have cost since a time, and the dearest of them.
func (j Journal) spent(cycle string, since time.Time) (total, dearest decimal.Decimal, err error) {
	entries, err := j.entries("cycle = ? AND at >= ? AND at < ? AND usd != '0'", cycle, since.UnixMilli(), since.Add(store.SpendingReach).UnixMilli())
	for _, e := range entries {
		total, dearest = total.Add(e.USD), decimal.Max(dearest, e.USD)
	}
	return total, dearest, err
}

// UsualCost returns the mean cost of a cycle's latest runs that cost anything, or zero.
func (j Journal) UsualCost(cycle string) (decimal.Decimal, error) {
	entries, err := j.entries("cycle = ? AND usd != '0' ORDER BY id DESC LIMIT 200", cycle)
	total, runs := decimal.Zero, map[int64]bool{}
	for _, e := range entries {
		total, runs[e.Run] = total.Add(e.USD), true
	}
	return total.Div(decimal.NewFromInt(int64(max(len(runs), 1)))), err
}

// Receipt returns a run's receipt, with its lines of the log up to now.
func (j Journal) Receipt(run int64) (*Receipt, error) {
	receipt := &Receipt{Run: run}
	var packed []byte
	err := j.row("SELECT cycle, receipt FROM cycle_runs WHERE id = ?", run).Scan(&receipt.Cycle, &packed)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, fmt.Errorf("there is no run %d; the log gives each run's number", run)
	}
	if err == nil && packed != nil {
		err = store.Unpack(packed, receipt)
	}
	if err == nil {
		receipt.Log, err = j.entries("run = ? ORDER BY id", run)
	}
	return receipt, err
}
