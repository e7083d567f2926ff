package variables

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// Parts cuts a chip's content into JSON objects that each fit a budget of tokens. Nothing is left out.
func (c *Chip) Parts(budget int) []string {
	if Tokens(c.Content) <= budget {
		return []string{c.Content}
	}
	if parts := tableParts(c.Content, budget); parts != nil {
		return parts
	}
	const wrapping = `{"text":""}`
	var parts []string
	for _, letters := range pack(strings.Split(c.Content, ""), 10*budget-tenthsOf(wrapping), func(letter string) int { return tenthsOf(encode(letter)) - tenthsOf(`""`) }) {
		parts = append(parts, encode(map[string]string{"text": strings.Join(letters, "")}))
	}
	return parts
}

// tableParts shares out a table's rows and repeats the rest in every part. It returns nil where that cannot fit.
func tableParts(content string, budget int) (parts []string) {
	const formingKey = "last_row_still_forming"
	object, rows := readTable(content)
	room := 10*budget - tenthsOf(encode(object))
	if slices.ContainsFunc(rows, func(row json.RawMessage) bool { return rowSize(row) > room }) {
		return nil
	}
	chunks := pack(rows, room, rowSize)
	for i, chunk := range chunks {
		part := maps.Clone(object)
		part["rows"] = json.RawMessage(encode(chunk))
		if i < len(chunks)-1 {
			delete(part, formingKey)
		}
		parts = append(parts, encode(part))
	}
	return parts
}

// NewestRows shortens a table to the last rows that fit a budget, and says in it how many were left out.
// It returns "" if content is no table, or if not one row fits.
func NewestRows(content string, budget int) string {
	const leftOutKey = "rows_left_out_before_these"
	object, rows := readTable(content)
	if rows == nil {
		return ""
	}
	object[leftOutKey] = json.RawMessage(encode(len(rows)))
	first := len(rows)
	for room := 10*budget - tenthsOf(encode(object)); first > 0 && rowSize(rows[first-1]) <= room; first-- {
		room -= rowSize(rows[first-1])
	}
	if first == len(rows) {
		return ""
	}
	object["rows"], object[leftOutKey] = json.RawMessage(encode(rows[first:])), json.RawMessage(encode(first))
	return encode(object)
}

// readTable returns a table with its rows taken out, and those rows. They are nil for any other content.
func readTable(content string) (object map[string]json.RawMessage, rows []json.RawMessage) {
	if json.Unmarshal([]byte(content), &object) != nil || json.Unmarshal(object["rows"], &rows) != nil {
		return nil, nil
	}
	object["rows"] = json.RawMessage("[]")
	return object, rows
}

func rowSize(row json.RawMessage) int { return tenthsOf(string(row)) + tenthsOf(",") }

// pack cuts items into runs whose sizes add up to at most room. Every run has at least one.
func pack[T any](items []T, room int, size func(T) int) (runs [][]T) {
	used := 0
	for _, item := range items {
		own := size(item)
		if used += own; runs == nil || used > room {
			runs, used = append(runs, nil), own
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], item)
	}
	return runs
}
