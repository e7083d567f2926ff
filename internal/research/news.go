package research

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"wick/internal/market"
	"wick/internal/spelling"
)

// Filter picks stories. With neither Symbol nor Market it picks from all that are stored.
type Filter struct {
	Symbol market.Symbol
	// Market is one of Markets, for its general news. Symbol wins over it.
	Market string
	// Text is words that must each begin a word of the title, publisher or body.
	Text string
}

const everyMarket = "all"

// Arg returns the argument by which #news finds the filter's stories.
func (f Filter) Arg() string {
	values := url.Values{"symbol": {string(f.Symbol)}}
	if f.Symbol == "" {
		values = url.Values{"market": {cmp.Or(f.Market, everyMarket)}}
	}
	if f.Text != "" {
		values.Set("text", f.Text)
	}
	return values.Encode()
}

// ParseFilter reads what Arg wrote, and reports whether the text has that form.
func ParseFilter(arg string) (Filter, bool) {
	values, err := url.ParseQuery(arg)
	filter := Filter{market.Symbol(values.Get("symbol")), values.Get("market"), values.Get("text")}
	isFilter := err == nil && filter != Filter{}
	if filter.Market == everyMarket {
		filter.Market = ""
	}
	return filter, isFilter
}

func (f Filter) subjects() (subjects []Subject, _ error) {
	if f.Symbol != "" {
		return []Subject{SubjectOf(f.Symbol)}, nil
	}
	if f.Market != "" && !slices.Contains(Markets, f.Market) {
		return nil, spelling.Unknown("market", f.Market, Markets)
	}
	for _, name := range Markets {
		if f.Market == "" || f.Market == name {
			subjects = append(subjects, Subject{Market: name})
		}
	}
	return subjects, nil
}

// clause returns the FROM and WHERE of a query for the id and time of each story that matches.
func (f Filter) clause(subject Subject, now time.Time) (clause string, args []any) {
	clause, args = "FROM stories INDEXED BY stories_by_time WHERE published <= ?", []any{now.UnixMilli()}
	if f.Symbol != "" || f.Market != "" {
		clause, args = "FROM story_topics WHERE published <= ? AND topic = ?", append(args, subject.topic())
	}
	if terms := words(f.Text); len(terms) > 0 {
		// The + keeps SQLite walking in order of time, so that it need not sort every match.
		clause += " AND +id IN (SELECT rowid FROM story_words WHERE story_words MATCH ?)"
		args = append(args, `"`+strings.Join(terms, `"* "`)+`"*`)
	}
	return clause, args
}

// Stories returns a page of stories, the newest first, and counts them all.
func (r Reader) Stories(ctx context.Context, filter Filter, wanted Range) (Page[Story], error) {
	return r.stories(ctx, filter, wanted, true)
}

// Latest returns the newest stories. It saves counting the rest, so Total is only the number returned.
func (r Reader) Latest(ctx context.Context, filter Filter, limit int) (Page[Story], error) {
	return r.stories(ctx, filter, Range{Limit: limit}, false)
}

func (r Reader) stories(ctx context.Context, filter Filter, wanted Range, count bool) (page Page[Story], _ error) {
	subjects, err := filter.subjects()
	if err != nil {
		return page, err
	}
	data, err := r.load(ctx, News, subjects...)
	if err != nil {
		return page, err
	}
	clause, args := filter.clause(subjects[0], r.now())
	offset, limit := wanted.bounds()
	page.Rows, err = data.stories(ctx, "id IN (SELECT id "+clause+" ORDER BY published DESC, id DESC LIMIT ? OFFSET ?)", append(args, limit, offset)...)
	if page.Total = len(page.Rows); err == nil && count {
		err = data.each(ctx, func(rows *sql.Rows) error { return rows.Scan(&page.Total) }, "SELECT count(*) "+clause, args...)
	}
	page.Status = r.status(News, page.Total > 0, filter.Text != "", subjects...)
	return page, err
}

// storyPrefix begins every story's id, which keeps it from reading as a figure or a ticker.
const storyPrefix = "story-"

// IsStoryID reports whether text has the form of a story's id.
func IsStoryID(text string) bool { return strings.HasPrefix(text, storyPrefix) }

// Story returns a stored story by its id.
func (r Reader) Story(ctx context.Context, id string) (Story, error) {
	data, err := r.load(ctx, News)
	if err != nil {
		return Story{}, err
	}
	stories, err := data.stories(ctx, "id = ? AND published <= ?", strings.TrimPrefix(id, storyPrefix), r.now().UnixMilli())
	if len(stories) == 0 {
		return Story{}, cmp.Or(err, fmt.Errorf("there is no story %.40q; pick one from the News tab", id))
	}
	return stories[0], err
}

func (d *database) stories(ctx context.Context, condition string, args ...any) (stories []Story, err error) {
	err = d.each(ctx, func(rows *sql.Rows) error {
		var s Story
		var id, published int64
		err := rows.Scan(&id, &published, &s.Title, &s.Link, &s.Publisher, &s.Source, &s.Body)
		s.ID, s.Time = storyPrefix+strconv.FormatInt(id, 10), time.UnixMilli(published).UTC()
		stories = append(stories, s)
		return err
	}, "SELECT id, published, title, link, publisher, source, body FROM stories WHERE "+condition+" ORDER BY published DESC, id DESC", args...)
	return stories, err
}
