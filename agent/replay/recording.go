package replay

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"wick/agent"
	"wick/agent/cycle"
	"wick/internal/store"
	"wick/internal/trading"
)

// Summary is a cycle's replay as a scorecard lists it.
type Summary struct {
	// Number is 0 until it is saved.
	Number int64  `json:"number"`
	Cycle  string `json:"cycle"`
	Model  string `json:"model"`
	Setup  Setup  `json:"setup"`
	Score  Score  `json:"score"`
	// Benchmarks are holding and the plain rule.
	Benchmarks []Score `json:"benchmarks"`
	// Note says why it ended early, or that runs were lost. It may be "".
	Note string `json:"note,omitempty"`
}

// Recording is a cycle's replay with all that the model was asked and said, which is enough to play it again.
type Recording struct {
	Summary
	// Source is the cycle's file.
	Source   string           `json:"source"`
	Receipts []*cycle.Receipt `json:"receipts"`
	Trades   []trading.Trade  `json:"trades"`

	costs map[int]decimal.Decimal
}

// take counts a run's cost, and notes if the replay cannot go on.
func (r *Recording) take(receipt *cycle.Receipt, stop int, paused string) {
	r.costs[stop] = r.costs[stop].Add(receipt.USD())
	for _, exchange := range receipt.Exchanges {
		if r.Model = cmp.Or(r.Model, exchange.Reply.Model); exchange.Capped {
			r.Note = "It ended early: " + exchange.Error + "."
		}
	}
	if paused != "" {
		r.Note = "It ended early: " + paused + "."
	}
}

func (t *Trial) finish(ctx context.Context, r *Recording) (err error) {
	r.Cycle, r.Setup = t.Definition.Name, t.Setup
	r.Setup.To = time.UnixMilli(t.closes[t.at]).UTC()
	lost := 0
	for _, receipt := range r.Receipts {
		if receipt.Ended != cycle.Answer {
			lost++
		}
	}
	if lost > 0 && r.Note == "" {
		r.Note = fmt.Sprintf("%d of its %d runs failed or were skipped; its log says why.", lost, len(r.Receipts))
	}
	if r.Score, err = t.Score(ctx, r.Cycle, r.costs); err == nil {
		r.Benchmarks, err = t.Benchmarks(ctx)
	}
	if err == nil {
		r.Trades, err = t.Trades(ctx)
	}
	return err
}

// Log returns the lines of all its runs, oldest first.
func (r *Recording) Log() (log []cycle.Entry) {
	for _, receipt := range r.Receipts {
		log = append(log, receipt.Log...)
	}
	slices.SortStableFunc(log, func(a, b cycle.Entry) int { return a.At.Compare(b.At) })
	return log
}

// Again plays a recording with no model, and fails unless every request and every trade is the same.
func Again(ctx context.Context, live Live, recorded *Recording) error {
	d := cycle.Parse(recorded.Cycle, recorded.Source)
	if d.Err != nil {
		return d.Err
	}
	trial, err := Prepare(ctx, live, d, recorded.Setup)
	if err != nil {
		return err
	}
	defer trial.Close()
	var tape agent.Tape
	for _, receipt := range recorded.Receipts {
		tape.Exchanges = append(tape.Exchanges, receipt.Exchanges...)
	}
	played, err := trial.Play(ctx, &tape, nil)
	if err != nil {
		return err
	}
	was, _ := json.Marshal([]any{recorded.Trades, recorded.Score}) // both came from JSON, or are about to be saved as it
	is, _ := json.Marshal([]any{played.Trades, played.Score})
	if tape.Played != len(tape.Exchanges) || !slices.Equal(was, is) {
		return fmt.Errorf("%w: its trades or its score differ, so the bars have changed since; run it afresh", agent.ErrDiverged)
	}
	return nil
}

// Archive keeps the recordings.
type Archive struct{ DB *sql.DB }

// Save adds a recording, and numbers it.
func (a Archive) Save(ctx context.Context, r *Recording) error {
	summary, err := json.Marshal(r.Summary)
	packed, packErr := store.Pack(r)
	if err = errors.Join(err, packErr); err == nil {
		err = a.DB.QueryRowContext(context.WithoutCancel(ctx), "INSERT INTO replays (summary, recording) VALUES (?, ?) RETURNING id", summary, packed).Scan(&r.Number)
	}
	if err != nil {
		return fmt.Errorf("cannot save the replay (%w); check the disk's free space and permissions", err)
	}
	return nil
}

// Load returns a recording by its number.
func (a Archive) Load(ctx context.Context, number int64) (*Recording, error) {
	var packed []byte
	var r Recording
	err := a.DB.QueryRowContext(ctx, "SELECT recording FROM replays WHERE id = ?", number).Scan(&packed)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, fmt.Errorf("there is no replay %d; a scorecard gives each one's number", number)
	}
	if err == nil {
		err = store.Unpack(packed, &r)
	}
	r.Number = number
	return &r, err
}

// List returns the newest replays, newest first.
func (a Archive) List(ctx context.Context) (all []Summary, err error) {
	rows, err := a.DB.QueryContext(ctx, "SELECT id, summary FROM replays ORDER BY id DESC LIMIT 200")
	if err != nil {
		return nil, err
	}
	for err == nil && rows.Next() {
		var summary Summary
		var number int64
		var body []byte
		if err = rows.Scan(&number, &body); err == nil {
			err = json.Unmarshal(body, &summary)
		}
		summary.Number = number
		all = append(all, summary)
	}
	return all, errors.Join(err, rows.Err(), rows.Close())
}

// Alike returns the saved replays of the same bars as a setup, oldest first.
func (a Archive) Alike(ctx context.Context, setup Setup) ([]Summary, error) {
	all, err := a.List(ctx)
	slices.Reverse(all)
	return slices.DeleteFunc(all, func(other Summary) bool {
		theirs := other.Setup
		return !slices.Equal(theirs.Symbols, setup.Symbols) || !theirs.From.Equal(setup.From) || !theirs.To.Equal(setup.To)
	}), err
}

// Line returns the replay's score under a name that tells it from others.
func (s Summary) Line() Score {
	score := s.Score
	score.Name = fmt.Sprintf("%d: %s", s.Number, s.Cycle)
	if s.Model != "" {
		score.Name += " on " + s.Model
	}
	if s.Setup.Blind {
		score.Name += ", blind"
	}
	return score
}
