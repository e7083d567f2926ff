package pricefile

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"wick/internal/market/pricefile/cell"
)

// timeCandidate is a column, or a date and a clock column, that could be the bars' time.
type timeCandidate struct {
	columns []int
	// standing is 2 for a column named as a time, 1 for dates spelled out and 0 for bare numbers.
	standing int
	// distinct counts different stamps, which sets a full time stamp above a date beside it.
	distinct     int
	hasTimeOfDay bool
	// closing is 1 for the time at which a bar ends.
	closing int
}

// findTime picks the time by the values more than by the header, which often gives it no name or a wrong one.
func findTime(s *sample, taken columns) ([]int, error) {
	var candidates []timeCandidate
	for column := range s.width {
		if taken.uses(column) {
			continue
		}
		candidate, ok := tryTime(s, column)
		if !ok {
			continue
		}
		// A price or a volume can pass for a count of days or seconds, so a bare number must come first.
		if candidate.standing == 0 && (len(candidates) > 0 || (s.heading(column).role != roleNone && !indexOfFrame(s, column))) {
			continue
		}
		candidates = append(candidates, withClock(s, candidate))
	}
	if len(candidates) == 0 {
		return nil, fmt.Errorf("no column holds dates (line %d is %s); export the prices with a date such as 2024-01-31 in each row",
			s.rows[0].line, quote(s.lines[s.rows[0].line-1]))
	}
	return slices.MinFunc(candidates, func(a, b timeCandidate) int {
		return cmp.Or(b.standing-a.standing, a.closing-b.closing, b.distinct-a.distinct)
	}).columns, nil
}

// indexOfFrame reports whether a column is the first of a table that has another header row, which names it.
func indexOfFrame(s *sample, column int) bool {
	return column == 0 && slices.ContainsFunc(s.above, func(r row) bool { return readHeading(string(r.at(0))).role == roleTime })
}

func tryTime(s *sample, columns ...int) (timeCandidate, bool) {
	texts := s.texts(columns...)
	reader, matched := cell.FitStamps(texts)
	if 2*matched < len(texts) || 4*matched < len(s.rows) {
		return timeCandidate{}, false
	}
	candidate := timeCandidate{columns: columns}
	seen := map[cell.Stamp]bool{}
	for _, text := range texts {
		if stamp, ok := reader.Read(text); ok {
			seen[stamp] = true
			candidate.hasTimeOfDay = candidate.hasTimeOfDay || stamp.HasTimeOfDay()
		}
	}
	candidate.distinct = len(seen)
	h := s.heading(columns[0])
	if h.role == roleTime {
		candidate.standing = 2
	} else if reader.Written() && !s.numeric(columns[0]) {
		candidate.standing = 1
	}
	if h.has(endWords) {
		candidate.closing = 1
	}
	return candidate, true
}

// withClock adds the column that holds the time of day, if the date has none of its own.
func withClock(s *sample, date timeCandidate) timeCandidate {
	if date.hasTimeOfDay {
		return date
	}
	for column := range s.width {
		h, texts := s.heading(column), s.texts(column)
		adjacent := h.role == roleNone && column == date.columns[0]+1
		if column == date.columns[0] || len(texts) == 0 || (h.role != roleTime && !adjacent) || h.has(endWords) {
			continue
		}
		joined, ok := tryTime(s, date.columns[0], column)
		// Bare digits are a clock only if they tell apart the rows of a day, and lose none.
		repeats := 2*date.distinct <= len(s.rows) || h.role == roleTime
		bare := cell.Whole(texts[0]) && repeats && joined.distinct > date.distinct
		if ok && (bytes.ContainsRune(texts[0], ':') || bare || (h.role == roleTime && joined.distinct > date.distinct)) {
			return joined
		}
	}
	return date
}
