package research

import (
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"wick/internal/market"
)

// Record is what reports, trades, splits and events have in common.
type Record struct {
	// ID is the argument by which a variable finds the row.
	ID     string `json:"id,omitempty"`
	Source string `json:"source,omitempty"`
	// Public is when this version of the row became known. A source sets it to the latest
	// time that that can have been, or leaves it zero; it is never later than the fetch.
	Public time.Time `json:"public_at,omitzero"`
	// At is the row's place on a chart.
	At time.Time `json:"-"`
}

func (r *Record) record() *Record { return r }

// row is a pointer to a report, trade, split or event.
type row[T any] interface {
	*T
	record() *Record
	// settle cleans a fetched row. It returns what tells the row from its source's
	// others, and its place in time, which is zero if it has none and must be dropped.
	settle() (identity string, at time.Time)
}

// version is one stored state of a row. An empty body withdraws the row.
type version struct {
	at, public int64
	body       string
}

// saveRecords adds a version for each row that is new or revised, and withdraws
// any scheduled row that the source no longer lists.
func saveRecords[T any, P row[T]](ctx context.Context, tx *sql.Tx, j job, now time.Time, rows []T) (changed bool, err error) {
	fetched, oldest := map[string]version{}, now.UnixMilli()
	for _, copied := range rows {
		identity, at := P(&copied).settle()
		if at.IsZero() {
			continue
		}
		public := earlier(cmp.Or(P(&copied).record().Public, now), now)
		*P(&copied).record() = Record{}
		body, err := json.Marshal(copied)
		if err != nil {
			return false, err
		}
		key := sha256.Sum256(fmt.Append(nil, j.source, identity, at.UnixMilli()))
		fetched[hex.EncodeToString(key[:6])], oldest = version{at.UnixMilli(), public.UnixMilli(), string(body)}, min(oldest, at.UnixMilli())
	}
	stored, err := newestVersions(ctx, tx, j, oldest)
	if err != nil {
		return false, err
	}
	for key, old := range stored {
		if _, listed := fetched[key]; !listed && old.at > now.UnixMilli() {
			fetched[key] = version{at: old.at, public: now.UnixMilli()}
		}
	}
	for key, next := range fetched {
		old, known := stored[key]
		if known && old.body == next.body {
			continue
		}
		if known && next.public <= old.public { // a correction, which was not known until now
			next.public = max(now.UnixMilli(), old.public)
		}
		if _, err := tx.ExecContext(ctx, "INSERT OR REPLACE INTO research_records VALUES (?, ?, ?, ?, ?, ?, ?)",
			j.kind, j.topic, next.at, j.source, key, next.public, next.body); err != nil {
			return false, err
		}
		changed = true
	}
	return changed, nil
}

func newestVersions(ctx context.Context, tx *sql.Tx, j job, from int64) (map[string]version, error) {
	rows, err := tx.QueryContext(ctx, `SELECT key, at, max(public), body FROM research_records
		WHERE kind = ? AND topic = ? AND at >= ? AND source = ? GROUP BY at, key`, j.kind, j.topic, from, j.source)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	versions := map[string]version{}
	for rows.Next() {
		var key string
		var v version
		if err := rows.Scan(&key, &v.at, &v.public, &v.body); err != nil {
			return nil, err
		}
		versions[key] = v
	}
	return versions, rows.Err()
}

// readRecords returns the rows from a time on, as they were known at the reader's
// clock: the most trusted source's first, and each source's newest first.
func readRecords[T any, P row[T]](ctx context.Context, r Reader, kind Kind, subject Subject, from time.Time) (found []T, err error) {
	data, err := r.load(ctx, kind, subject)
	if err != nil || !subject.has(kind) {
		return nil, err
	}
	err = data.each(ctx, func(rows *sql.Rows) error {
		var source, key string
		var v version
		if err := rows.Scan(&source, &key, &v.at, &v.public, &v.body); err != nil || v.body == "" {
			return err
		}
		var one T
		err := json.Unmarshal([]byte(v.body), &one)
		*P(&one).record() = Record{rowID(subject.Symbol, key), source, time.UnixMilli(v.public).UTC(), time.UnixMilli(v.at).UTC()}
		found = append(found, one)
		return err
	}, `SELECT source, key, at, max(public), body FROM research_records
		WHERE kind = ? AND topic = ? AND at >= ? AND public <= ? GROUP BY at, source, key`,
		kind, subject.topic(), from.UnixMilli(), r.now().UnixMilli())
	trust := func(one *T) int {
		return slices.IndexFunc(r.library.config.Sources, func(s Source) bool { return s.Name() == P(one).record().Source })
	}
	slices.SortStableFunc(found, func(a, b T) int {
		return cmp.Or(trust(&a)-trust(&b), P(&b).record().At.Compare(P(&a).record().At))
	})
	return found, err
}

// firstSourceWins keeps, in each group of rows, those of the source that comes first.
// It suits sources that word the same facts too differently to be matched row by row.
func firstSourceWins[T any, P row[T]](rows []T, group func(T) string) []T {
	winners := map[string]string{}
	return slices.DeleteFunc(rows, func(one T) bool {
		name, source := group(one), P(&one).record().Source
		winners[name] = cmp.Or(winners[name], source)
		return winners[name] != source
	})
}

// calendarID stands where the id of a company's row has the symbol.
const calendarID = "calendar"

func rowID(symbol market.Symbol, key string) string {
	return cmp.Or(string(symbol), calendarID) + "@" + key
}

// ParseID reports whether text is the id of a record, and returns the record's symbol, which is "" for an event.
func ParseID(text string) (symbol market.Symbol, isID bool) {
	owner, _, isID := strings.Cut(text, "@")
	if !isID || owner == calendarID {
		return "", isID
	}
	return market.Symbol(owner), true
}
