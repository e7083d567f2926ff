package dock

import (
	"context"
	"slices"

	"wick/views/kit"
	"wick/views/look"
	"wick/views/shell"
)

const (
	pageRows  = 200
	mostPages = 30
)

// fetched is some rows of a long list.
type fetched[T any] struct {
	rows  []T
	total int
	// message says how far the list can be relied on, or why it is empty.
	message string
	// atLeast means that there may be more than total.
	atLeast bool
}

// paged fills a table from the database, a page at a time, as it is scrolled.
type paged[T any] struct {
	shell *shell.Shell
	table *kit.Table
	line  func(T) kit.Line
	// startsAt, if set, picks the row that a new query opens on.
	startsAt func(T) bool

	query   any
	version uint64
	fetch   func(ctx context.Context, offset, limit int) (fetched[T], error)
	// pages stays showing while asked is cleared to fetch it again.
	pages   map[int][]T
	asked   map[int]*shell.Task
	total   int
	message string
}

func newPaged[T any](sh *shell.Shell, table *kit.Table, line func(T) kit.Line) *paged[T] {
	return &paged[T]{shell: sh, table: table, line: line}
}

// load starts afresh if the query, which must be comparable, has changed, and fetches again if the data's version has.
func (p *paged[T]) load(query any, version uint64, fetch func(ctx context.Context, offset, limit int) (fetched[T], error)) {
	if query == p.query && version == p.version {
		return
	}
	for _, task := range p.asked {
		task.Stop()
	}
	p.asked, p.fetch, p.version = map[int]*shell.Task{}, fetch, version
	if query != p.query {
		p.query, p.pages, p.total, p.message = query, map[int][]T{}, 0, "Loading…"
		p.table.ScrollToTop()
	}
	p.ask(0)
	p.show()
}

func (p *paged[T]) ask(number int) {
	if p.asked[number] != nil {
		return
	}
	fetch := p.fetch
	p.asked[number] = shell.Go(p.shell, "", func(ctx context.Context) (fetched[T], error) {
		return fetch(ctx, number*pageRows, pageRows)
	}, func(result fetched[T], err error) {
		if err != nil {
			result = fetched[T]{total: p.total, message: err.Error()}
		}
		if result.atLeast {
			result.total = max(result.total, p.total)
		}
		for other := range p.pages {
			if other < number-mostPages/2 || other > number+mostPages/2 {
				delete(p.pages, other)
				delete(p.asked, other)
			}
		}
		first := p.total == 0
		p.pages[number], p.total, p.message = result.rows, result.total, kit.Sentence(result.message)
		if p.show(); first && p.startsAt != nil {
			p.table.ScrollTo(max(slices.IndexFunc(result.rows, p.startsAt), 0))
		}
	})
}

func (p *paged[T]) show() {
	p.table.Set(p.total, func(i int) kit.Line {
		p.ask(i / pageRows)
		if rows := p.pages[i/pageRows]; i%pageRows < len(rows) {
			return p.line(rows[i%pageRows])
		}
		return kit.Line{Cells: []kit.Cell{{Text: "…", Tone: look.Muted}}}
	}, p.message)
}
