package research

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"hash/fnv"
	"maps"
	"net/url"
	"strings"
	"time"
)

const (
	// The same headline within this time is the same story. A daily column's is not.
	sameStoryWithin = 12 * time.Hour
	maxStories      = 250_000
)

// Story is a news item. Its text is plain, and its link is an http or https address or "".
type Story struct {
	// ID is the argument by which #news finds it.
	ID    string `json:"id"`
	Title string `json:"title"`
	// Time is when it was published, or first seen if its source does not say.
	Time      time.Time `json:"published"`
	Publisher string    `json:"publisher"`
	Link      string    `json:"link,omitempty"`
	// Body is as much as the source gives, often a sentence or nothing.
	Body   string `json:"body,omitempty"`
	Source string `json:"-"`
}

func (s *Story) settle(source string, now time.Time) {
	s.Title, s.Body, s.Link, s.Source = plainLine(s.Title), plainText(s.Body, maxBodyRunes), webLink(s.Link), source
	if s.Publisher = cmp.Or(plainLine(s.Publisher), source); s.Body == s.Title {
		s.Body = ""
	}
	if s.Time.Unix() <= 0 || s.Time.After(now) {
		s.Time = now
	}
}

func hash(text string) int64 {
	sum := fnv.New64a()
	_, _ = sum.Write([]byte(text)) // never fails
	return int64(sum.Sum64() >> 1)
}

func (s *Story) titleKey() int64 { return hash(strings.Join(words(s.Title), " ")) }

// linkKey is the same for addresses that differ only in tracking, and null for one that names no page.
func (s *Story) linkKey() sql.NullInt64 {
	address, err := url.Parse(s.Link)
	if err != nil {
		return sql.NullInt64{}
	}
	query := address.Query()
	maps.DeleteFunc(query, func(name string, _ []string) bool { return strings.HasPrefix(name, "utm_") || name == ".tsrc" })
	page := strings.TrimSuffix(address.Path, "/") + query.Encode()
	return sql.NullInt64{Int64: hash(strings.TrimPrefix(address.Host, "www.") + page), Valid: page != ""}
}

func saveStories(ctx context.Context, tx *sql.Tx, j job, now time.Time, stories []Story) (changed bool, _ error) {
	exec := func(statement string, args ...any) error {
		result, err := tx.ExecContext(ctx, statement, args...)
		if err == nil {
			rows, _ := result.RowsAffected() // SQLite always knows
			changed = changed || rows > 0
		}
		return err
	}
	for _, s := range stories {
		if s.settle(j.source, now); s.Title == "" {
			continue
		}
		var id int64
		published, titleKey, linkKey := s.Time.UnixMilli(), s.titleKey(), s.linkKey()
		err := tx.QueryRowContext(ctx, `SELECT id, published FROM stories WHERE link_key = ?1
			UNION ALL SELECT id, published FROM stories WHERE title_key = ?2 AND published BETWEEN ?3 - ?4 AND ?3 + ?4 LIMIT 1`,
			linkKey, titleKey, published, sameStoryWithin.Milliseconds()).Scan(&id, &published)
		if errors.Is(err, sql.ErrNoRows) {
			err = tx.QueryRowContext(ctx, "INSERT INTO stories VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
				published, titleKey, linkKey, s.Title, s.Link, s.Publisher, s.Source, s.Body).Scan(&id)
		} else if err == nil && s.Time.Sub(time.UnixMilli(published)) < time.Hour {
			// A fuller copy replaces the text, unless it is a later rewrite, which a replay must not see early.
			err = exec("UPDATE stories SET body = ?1 WHERE id = ?2 AND length(body) < length(?1)", s.Body, id)
		}
		if err == nil {
			err = exec("INSERT OR IGNORE INTO story_topics VALUES (?, ?, ?)", j.topic, published, id)
		}
		if err != nil {
			return false, err
		}
	}
	return changed, nil
}

// prune removes the oldest stories beyond a number.
func (d *database) prune(ctx context.Context, keep int) error {
	return d.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		var cutoff int64
		err := tx.QueryRowContext(ctx, "SELECT published FROM stories ORDER BY published DESC LIMIT 1 OFFSET ?", keep).Scan(&cutoff)
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		} else if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, "DELETE FROM stories WHERE published <= ?1; DELETE FROM story_topics WHERE published <= ?1", cutoff)
		return err
	})
}
