package cache

import (
	"cmp"
	"database/sql"
	"errors"
	"math"
	"time"

	"wick/internal/market"
)

// Bars returns up to count bars, with none missing, that end with the one that
// starts at through, or with the newest if through is zero. The time is when
// that bar was fetched, or else its start.
func (c *Cache) Bars(key string, through int64, count int) (bars market.Bars, asOf time.Time) {
	ok := c.do(true, func(tx *sql.Tx) error {
		bars = market.Bars{}
		all, err := blocks(tx, key, math.MinInt64, cmp.Or(through, math.MaxInt64))
		if err != nil || len(all) == 0 {
			return err
		}
		// Only part of the last block may be wanted, so it does not count towards what is held.
		newest := all[len(all)-1]
		through, start, held := cmp.Or(through, newest.last), len(all)-1, 1
		if through > newest.last {
			return nil
		}
		for ; start > 0 && held < count && all[start].previous == all[start-1].last; start-- {
			held += all[start-1].count
		}
		bars.Grow(held + newest.count)
		for _, b := range all[start:] {
			if err := b.appendTo(tx, &bars); err != nil {
				return err
			}
		}
		if last, found := bars.Search(through); found {
			bars, asOf = bars.Slice(max(0, last+1-count), last+1), time.UnixMilli(max(newest.asOf, through)).UTC()
		} else {
			bars = market.Bars{}
		}
		return nil
	})
	if !ok {
		return market.Bars{}, time.Time{}
	}
	return bars, asOf
}

// PutBars stores a run of bars with none missing, whose last may be unfinished.
// It joins the runs that it overlaps. If it restates their prices, as after a
// split, every bar on the old scale is dropped. A zero asOf is unknown.
func (c *Cache) PutBars(key string, bars market.Bars, asOf time.Time) {
	if bars.Len() == 0 {
		return
	}
	c.do(false, func(tx *sql.Tx) error {
		if err := put(tx, key, bars, max(0, asOf.UnixMilli())); err != nil {
			return err
		}
		if _, err := tx.Exec("INSERT OR REPLACE INTO series VALUES (?, (SELECT coalesce(max(used), 0) + 1 FROM series))", key); err != nil {
			return err
		}
		return c.trim(tx)
	})
}

func put(tx *sql.Tx, key string, bars market.Bars, asOf int64) error {
	first, last := bars.Time[0], bars.Time[bars.Len()-1]
	overlapped, err := blocks(tx, key, first, last)
	if err != nil {
		return err
	}
	var old market.Bars
	previous := int64(unlinked)
	for i, b := range overlapped {
		if err := b.appendTo(tx, &old); err != nil {
			return err
		}
		if i == 0 && b.first <= first {
			previous = b.previous
		}
		if b.last > last || b.last == last && asOf == 0 {
			asOf = b.asOf
		}
	}

	from, to := first, last
	if restates(bars, old) {
		// What follows is kept only if it is known to be on the new scale.
		i, shared := old.Search(last)
		if !shared || bars.At(bars.Len()-1).Restates(old.At(i)) {
			i, to = old.Len(), math.MaxInt64
		}
		old, previous, from = old.Slice(i, old.Len()), unlinked, math.MinInt64
	}
	if _, err := tx.Exec("DELETE FROM blocks WHERE key = ? AND first <= ? AND last >= ?", key, to, from); err != nil {
		return err
	}
	var next int
	if err := tx.QueryRow("SELECT count(*) FROM blocks WHERE key = ? AND first > ? AND previous = ?", key, last, last).Scan(&next); err != nil {
		return err
	}
	merged := merge(old, bars, next > 0)

	// Equal parts, so that adding a few bars at either end leaves no trail of tiny blocks.
	n := merged.Len()
	parts := (n + blockBars - 1) / blockBars
	for i := range parts {
		part := merged.Slice(i*n/parts, (i+1)*n/parts)
		if err := insertBlock(tx, key, part, previous, asOf); err != nil {
			return err
		}
		previous = part.Time[part.Len()-1]
	}
	return nil
}

// merge lays fresh over old. Where old goes on past fresh, in these bars or
// (continued) in another block, its version of fresh's last bar is the finished one.
func merge(old, fresh market.Bars, continued bool) (merged market.Bars) {
	before, _ := old.Search(fresh.Time[0])
	after, shared := old.Search(fresh.Time[fresh.Len()-1])
	if shared && (continued || after < old.Len()-1) {
		fresh = fresh.Slice(0, fresh.Len()-1)
	} else if shared {
		after++
	}
	merged.Grow(before + fresh.Len() + old.Len() - after)
	merged.Extend(old.Slice(0, before))
	merged.Extend(fresh)
	merged.Extend(old.Slice(after, old.Len()))
	return merged
}

// restates compares the oldest bar that both hold, since a split changes the past and not the present.
func restates(fresh, old market.Bars) bool {
	for i, t := range old.Time {
		if j, shared := fresh.Search(t); shared {
			return fresh.At(j).Restates(old.At(i))
		}
	}
	return false
}

// trim deletes blocks until the rest fit. The file does not shrink, but SQLite reuses the space.
func (c *Cache) trim(tx *sql.Tx) error {
	for {
		var size int64
		err := tx.QueryRow(`SELECT (page_count - freelist_count) * page_size
			FROM pragma_page_count, pragma_freelist_count, pragma_page_size`).Scan(&size)
		if err != nil || size <= c.maxBytes {
			return err
		}
		var id int64
		err = tx.QueryRow("SELECT blocks.rowid FROM blocks JOIN series USING (key) ORDER BY used, first LIMIT 1").Scan(&id)
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		} else if err != nil {
			return err
		}
		if _, err := tx.Exec("DELETE FROM blocks WHERE rowid = ?", id); err != nil {
			return err
		}
	}
}
