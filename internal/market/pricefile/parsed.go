package pricefile

import (
	"cmp"

	"wick/internal/market/pricefile/cell"
)

// mostSymbols bounds the memory that a column of junk under a symbol's heading can take.
const mostSymbols = 100_000

// parsed is what came of a run of lines: a block, or all of a file. Line numbers count from its start.
type parsed struct {
	// table has no times until the stamps are settled.
	table  table
	stamps []cell.Stamp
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

func (p *parsed) reserve(rows int) {
	p.table, p.stamps = newTable(rows), make([]cell.Stamp, 0, rows)
}

func (p *parsed) skip(line int, reason string) {
	if p.skippedCount++; len(p.skipped) < maxListed {
		p.skipped = append(p.skipped, SkippedLine{line, reason})
	}
}

func (p *parsed) fault(line int, reason string) {
	p.faults++
	p.firstFault = cmp.Or(p.firstFault, SkippedLine{line, reason})
	p.skip(line, reason)
}

func (p *parsed) noteSymbol(symbol string, line int) {
	if p.symbols == nil {
		p.symbols = map[string]int{}
	}
	if _, seen := p.symbols[symbol]; !seen && len(p.symbols) < mostSymbols {
		p.symbols[symbol] = line
	}
}

// collect adds the block that follows, in the file with the given index.
func (p *parsed) collect(block *parsed, file int32) {
	for i, from := range block.table.origins {
		block.table.origins[i] = origin{file, from.line + int32(p.lines)}
	}
	p.table.extend(&block.table)
	p.stamps = append(p.stamps, block.stamps...)
	for _, s := range block.skipped[:min(len(block.skipped), maxListed-len(p.skipped))] {
		p.skipped = append(p.skipped, SkippedLine{s.Line + p.lines, s.Reason})
	}
	if p.faults == 0 && block.faults > 0 {
		p.firstFault = SkippedLine{block.firstFault.Line + p.lines, block.firstFault.Reason}
	}
	for symbol, line := range block.symbols {
		p.noteSymbol(symbol, line+p.lines)
	}
	p.lines += block.lines
	p.rows += block.rows
	p.completed += block.completed
	p.skippedCount += block.skippedCount
	p.faults += block.faults
}
