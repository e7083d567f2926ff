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
	var object map[string]json.RawMessage
	var rows []json.RawMessage
	if json.Unmarshal([]byte(content), &object) != nil || json.Unmarshal(object["rows"], &rows) != nil {
		return nil
	}
	object["rows"] = json.RawMessage("[]")
	room := 10*budget - tenthsOf(encode(object))
	size := func(row json.RawMessage) int { return tenthsOf(string(row)) + tenthsOf(",") }
	if slices.ContainsFunc(rows, func(row json.RawMessage) bool { return size(row) > room }) {
		return nil
	}
	chunks := pack(rows, room, size)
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
