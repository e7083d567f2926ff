// Package spelling matches the names that people and models type.
package spelling

import (
	"fmt"
	"strings"
)

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// Key returns a name without case or separators, so that searchSymbols and search_symbols are equal.
func Key(name string) string { return separators.Replace(strings.ToLower(name)) }

// Nearest returns the known name that typed most likely meant, or "".
func Nearest(typed string, known []string) string {
	typed = Key(typed)
	best, limit := "", max(1, len(typed)/3)+1
	for _, name := range known {
		key := Key(name)
		cost := distance(typed, key)
		if len(typed) >= 4 && strings.Contains(key, typed) {
			cost = min(cost, 1)
		}
		if cost < limit {
			best, limit = name, cost
		}
	}
	return best
}

// Unknown returns the error for a name that matched nothing, with the nearest name or the whole list.
func Unknown(kind, typed string, known []string) error {
	if nearest := Nearest(typed, known); nearest != "" {
		return fmt.Errorf("unknown %s %.60q; did you mean %s?", kind, typed, nearest)
	}
	return fmt.Errorf("unknown %s %.60q; use one of: %s", kind, typed, strings.Join(known, ", "))
}

// distance counts the insertions, deletions, replacements and swaps of neighbours between two names.
func distance(a, b string) int {
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, previous, row = previous, row, older
		row[0] = i + 1
		for j := range len(b) {
			row[j+1] = min(previous[j], previous[j+1], row[j]) + 1
			if a[i] == b[j] {
				row[j+1] = previous[j]
			} else if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
