package pricefile

import "cmp"

// mostSymbols bounds the memory that a column of junk under a symbol's heading can take.
const mostSymbols = 100_000

// tally counts what came of a run of lines: a block, or all of a file. Line numbers count from its start.
type tally struct {
	// rows counts the lines that are not blank, and completed the bars that lacked a price.
	lines, rows, completed int
	skipped                []SkippedLine
	skippedCount           int
	// faults counts the skipped lines that should have been bars, unlike rows of nulls.
	faults     int
	firstFault SkippedLine
	// symbols holds the first line of each value in the symbol column.
	symbols map[string]int
}

func (t *tally) skip(line int, reason string) {
	if t.skippedCount++; len(t.skipped) < maxListed {
		t.skipped = append(t.skipped, SkippedLine{line, reason})
	}
}

func (t *tally) fault(line int, reason string) {
	t.faults++
	t.firstFault = cmp.Or(t.firstFault, SkippedLine{line, reason})
	t.skip(line, reason)
}

func (t *tally) noteSymbol(symbol string, line int) {
	if t.symbols == nil {
		t.symbols = map[string]int{}
	}
	if _, seen := t.symbols[symbol]; !seen && len(t.symbols) < mostSymbols {
		t.symbols[symbol] = line
	}
}

// add counts in the block that follows.
func (t *tally) add(block *tally) {
	for _, s := range block.skipped[:min(len(block.skipped), maxListed-len(t.skipped))] {
		t.skipped = append(t.skipped, SkippedLine{s.Line + t.lines, s.Reason})
	}
	if t.faults == 0 && block.faults > 0 {
		t.firstFault = SkippedLine{block.firstFault.Line + t.lines, block.firstFault.Reason}
	}
	for symbol, line := range block.symbols {
		t.noteSymbol(symbol, line+t.lines)
	}
	t.lines += block.lines
	t.rows += block.rows
	t.completed += block.completed
	t.skippedCount += block.skippedCount
	t.faults += block.faults
}
