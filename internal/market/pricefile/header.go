package pricefile

import (
	"regexp"
	"slices"
	"strings"

	"wick/internal/market/pricefile/cell"
)

// heading is what a header says of one column.
type heading struct {
	text string
	role role
	// rank is lower the more surely the name stands for the role.
	rank int
	// qualifier is the rest of the name: "bid" in "Bid Open", "aapl" in "AAPL.Close".
	qualifier []string
}

func (h heading) has(words map[string]bool) bool {
	return slices.ContainsFunc(h.qualifier, func(word string) bool { return words[word] })
}

var (
	wordPattern = regexp.MustCompile(`[\pL\pN]+`)
	camelCase   = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	// numbering is the "1. " of "1. open".
	numbering = regexp.MustCompile(`^\d\w?\. `)
)

func splitWords(text string) []string {
	return wordPattern.FindAllString(cell.Fold(camelCase.ReplaceAllString(text, "$1 $2")), -1)
}

// readHeading finds the role in a column's name. A time wins over a price, as in
// "Close time", and otherwise the most words, as in "Tick volume".
func readHeading(text string) heading {
	const longestName = 80
	if len(text) > longestName || strings.Contains(text, "%") {
		return heading{text: text, role: roleNone}
	}
	words := splitWords(numbering.ReplaceAllString(text, ""))
	if rest := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return priceWords[word] }); len(rest) < len(words) {
		if h := matchWords(text, rest); h.role <= roleClose || h.role == roleTime {
			return h
		}
	}
	return matchWords(text, words)
}

func matchWords(text string, words []string) heading {
	best := heading{text: text, role: roleNone}
	if len(words) == 1 {
		words = splitJoined(words[0])
	}
	for length := len(words); length > 0; length-- {
		for from := 0; from+length <= len(words); from++ {
			name := strings.Join(words[from:from+length], "")
			known, ok := rolesByName()[name]
			timeWins := known.role == roleTime && best.role != roleTime && slices.Contains([]string{"time", "date", "timestamp"}, name)
			if ok && (best.role == roleNone || timeWins) {
				best = heading{text, known.role, known.rank, slices.Concat(words[:from], words[from+length:])}
			}
		}
	}
	if best.role < figureCount && best.has(derivedWords) {
		return heading{text: text, role: roleNone}
	}
	return best
}

// splitJoined parts a name such as "bidopen" or "OPENTIME", which has no case or mark to go by.
func splitJoined(word string) []string {
	if _, known := rolesByName()[word]; !known {
		for _, start := range []string{"bid", "ask", "mid", "adj", "open", "high", "low", "close"} {
			if rest, found := strings.CutPrefix(word, start); found && len(rest) > 2 {
				if _, known := rolesByName()[rest]; known {
					return slices.DeleteFunc([]string{start, rest}, func(part string) bool { return priceWords[part] })
				}
			}
		}
	}
	return []string{word}
}

// findHeader returns the row that names the most roles, or else the last one as wide as the data, or -1.
func findHeader(rows []row, width int) int {
	best, most := -1, 0
	for i, r := range rows {
		roles := map[role]bool{}
		for _, text := range r.cells {
			roles[readHeading(string(text)).role] = true
		}
		delete(roles, roleNone)
		filled := count(r.cells, func(text []byte) bool { return len(text) > 0 })
		if (len(roles) < 2 && filled < width-1) || countValues(r).hasTime {
			continue
		}
		if len(roles) >= most {
			best, most = i, len(roles)
		}
	}
	return best
}

// readHeader reads the headings from one of the rows above the data.
func (s *sample) readHeader(head int) {
	names := s.above[head].cells
	for _, text := range names {
		s.header = append(s.header, readHeading(string(text)))
	}
	s.headerWidth = cell.Width(names)
	if s.headerWidth == s.width-1 && len(names) < len(s.rows[0].cells) {
		s.insertUnnamed()
	}
	for i := max(0, head-1); i < min(len(s.above), head+2); i++ {
		if i != head {
			s.qualifyRepeats(s.above[i])
		}
	}
}

// insertUnnamed lines up a header that is one short: R gives the row names no
// heading, and where spaces separate, a date and its clock share one.
func (s *sample) insertUnnamed() {
	first := s.rows[0]
	at := 0
	if s.header[0].role == roleTime && cell.IsStamp(first.at(0)) {
		if !slices.Contains(first.at(1), ':') {
			return
		}
		at = 1
	} else if !cell.IsStamp(first.at(0)) && s.header[0].role != roleTime {
		return
	}
	s.header = slices.Insert(s.header, at, heading{role: roleNone})
	s.headerWidth++
}

// qualifyRepeats tells columns of the same name apart by a second header row, which holds their symbols.
func (s *sample) qualifyRepeats(other row) {
	uses := map[string]int{}
	for _, h := range s.header {
		uses[h.text]++
	}
	group := ""
	for column, h := range s.header {
		// A merged cell is written only above the first of its columns.
		if text := other.at(column); len(text) > 0 && column > 0 {
			group = string(text)
		}
		if h.role < figureCount && uses[h.text] > 1 && group != "" {
			s.header[column].text = group + " " + h.text
			s.header[column].qualifier = append(h.qualifier, splitWords(group)...)
		}
	}
}
