// Package tomlcomment keeps a trader's comments in a TOML file that Wick writes anew. The TOML library drops them.
package tomlcomment

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// statement is a key with its value, a table's heading, or a line with neither.
type statement struct {
	text string
	// key is in full and in lower case, or empty.
	key string
}

// Carry returns rewritten with the comments of original, each above or beside the key that it was at.
// Those of a key that is gone go to the next one that is left. Rewritten has none of its own.
func Carry(original, rewritten string) string {
	next := split(rewritten)
	var top, waiting string
	started := false
	for _, old := range split(original) {
		comments, beside := old.comments()
		at := slices.IndexFunc(next, func(s statement) bool { return s.key == old.key && old.key != "" })
		if started = started || old.key != ""; !started && waiting != "" && len(comments) == 0 {
			// A blank line sets the file's own heading apart from the comment on its first key.
			top, waiting = top+waiting+"\n", ""
		}
		if at >= 0 && beside {
			next[at].text += "  " + comments[len(comments)-1]
			comments = comments[:len(comments)-1]
		}
		for _, comment := range comments {
			waiting += comment + "\n"
		}
		if at >= 0 {
			next[at].text, waiting = waiting+next[at].text, ""
		}
	}
	var text strings.Builder
	for _, s := range next {
		text.WriteString(s.text + "\n")
	}
	return top + text.String() + waiting
}

// closer is in each line that can end a statement that began earlier.
var closer = regexp.MustCompile(`'''|"""|[]}]`)

// split leaves the syntax to the library: a statement is the fewest lines that it can read.
func split(text string) (statements []statement) {
	var table, open string
	for line := range strings.Lines(text) {
		if open += line; open != line && !closer.MatchString(line) {
			continue
		}
		found, err := toml.Decode(open, new(map[string]any))
		if err != nil {
			continue
		}
		s := statement{text: strings.TrimRight(open, "\r\n")}
		if keys := found.Keys(); len(keys) > 0 {
			if s.key = strings.ToLower(keys[0].String()); strings.HasPrefix(strings.TrimSpace(open), "[") {
				table = s.key + "."
			} else {
				s.key = table + s.key
			}
		}
		statements, open = append(statements, s), ""
	}
	if open != "" {
		// What cannot be read is kept, for the file's reader to refuse.
		statements = append(statements, statement{text: open})
	}
	return statements
}

// comments finds each # from which the rest of the line can be cut with no change of meaning. beside says that one ends the statement.
func (s statement) comments() (found []string, beside bool) {
	whole := meaning(s.text)
	for at := 0; at < len(s.text); at++ {
		if s.text[at] != '#' {
			continue
		}
		comment, _, more := strings.Cut(s.text[at:], "\n")
		if meaning(s.text[:at]+s.text[at+len(comment):]) == whole {
			found, beside, at = append(found, strings.TrimSpace(comment)), !more, at+len(comment)
		}
	}
	return found, beside
}

func meaning(text string) string {
	var values map[string]any
	_, err := toml.Decode(text, &values)
	return fmt.Sprintf("%#v %v", values, err)
}
