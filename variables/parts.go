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

// Shorten cuts a result's longest list to fit a budget, and says in the result how many entries were left out.
// A table of columns runs oldest first, so it keeps its last rows. Any other list leads with what matters, and keeps its first.
// It returns "" if content has no list, or if not one entry fits.
func Shorten(content string, budget int) string {
	var object map[string]json.RawMessage
	_ = json.Unmarshal([]byte(content), &object) // anything else has no list
	var name string
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if object[key][0] == '[' && len(object[key]) > len(object[name]) {
			name = key
		}
	}
	var rows []json.RawMessage
	if json.Unmarshal(object[name], &rows) != nil {
		return ""
	}
	leftOut, fromEnd := name+"_left_out_after_these", name == "rows" && object["columns"] != nil
	if fromEnd {
		leftOut = "rows_left_out_before_these"
		slices.Reverse(rows)
	}
	object[name], object[leftOut] = json.RawMessage("[]"), json.RawMessage(encode(len(rows)))
	count := 0
	for room := 10*budget - tenthsOf(encode(object)); count < len(rows) && rowSize(rows[count]) <= room; count++ {
		room -= rowSize(rows[count])
	}
	if count == 0 {
		return ""
	}
	if fromEnd {
		slices.Reverse(rows[:count])
	}
	object[name], object[leftOut] = json.RawMessage(encode(rows[:count])), json.RawMessage(encode(len(rows)-count))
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
