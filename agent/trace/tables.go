package trace

import (
	"regexp"
	"strings"
)

// extent is a range of bytes in the answer.
type extent struct{ start, end int }

// cell is where the words for a figure in a markdown table are.
type cell struct{ header, label, row extent }

var delimiterRow = regexp.MustCompile(`^[\s|:]*-[\s|:-]*$`)

// cells returns the table cell of each figure that has one, by its index.
func (r *reading) cells() map[int]cell {
	cells := map[int]cell{}
	var headers, above []extent
	next, start := 0, 0
	for line := range strings.Lines(r.lower) {
		row, columns := extent{start, start + len(line)}, splitRow(line, start)
		if columns == nil {
			headers = nil
		} else if headers == nil && delimiterRow.MatchString(line) {
			headers = above
		}
		for column := 0; next < len(r.numbers) && r.numbers[next].start < row.end; next++ {
			for column < len(columns) && columns[column].end <= r.numbers[next].start {
				column++
			}
			if column < min(len(headers), len(columns)) {
				cells[next] = cell{headers[column], columns[0], row}
			}
		}
		above, start = columns, row.end
	}
	return cells
}

func splitRow(line string, start int) (columns []extent) {
	if !strings.Contains(line, "|") {
		return nil
	}
	for i, text := range strings.Split(line, "|") {
		if i > 0 || strings.TrimSpace(text) != "" {
			columns = append(columns, extent{start, start + len(text)})
		}
		start += len(text) + 1
	}
	return columns
}

// readCell replaces what the line seemed to say with what the cell, its header and its row's label say.
func (r *reading) readCell(c *claim, at cell) {
	text := func(e extent) string { return r.lower[e.start:min(e.end, e.start+reach)] + " " }
	own := r.lower[max(at.row.start, c.start-reach):c.start]
	phrase := text(at.header) + text(at.label) + own[strings.LastIndexByte(own, '|')+1:]
	*c = claim{number: c.number, sentence: at.row.start, around: c.around, likely: hintsOf(phrase)}
	c.describe(phrase, phrase)
	c.weak = c.weak && len(c.named) == 0
	c.percent = c.percent || strings.Contains(text(at.header), "%")
	for _, place := range []extent{at.row, at.header} {
		if i := r.firstMomentFrom(place.start); i < len(r.moments) && r.moments[i].start < place.end {
			c.setTime(r.moments[i], true)
			break
		}
	}
}
