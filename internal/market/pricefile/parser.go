package pricefile

import (
	"math"
	"slices"

	"wick/internal/market/pricefile/cell"
)

// shapeTries is how many bars of a block may fail to show a shape before the search for one ends.
const shapeTries = 4

// block is some of a file's lines, and what came of them.
type block struct {
	// text lies in buffer, or in the file's first one.
	text, buffer []byte
	tally
	bars []parsedBar
}

// parser turns the lines of one block into bars.
type parser struct {
	tally
	layout *layout
	reader *cell.StampReader
	ticker string
	// roles and cells have an entry for each column up to the last that is used.
	roles  []role
	cells  [][]byte
	joined []byte
	// wanted holds the symbols met in this block.
	wanted map[string]bool
}

type parsedBar struct {
	stamp   cell.Stamp
	figures cell.Figures
	line    int32
	// known has a bit for each figure that has been read.
	known uint32
}

func newParser(l *layout, ticker string) *parser {
	p := &parser{
		layout: l, reader: l.stamps.Clone(), ticker: ticker, wanted: map[string]bool{},
		roles: slices.Repeat([]role{roleNone}, l.last()+1), cells: make([][]byte, l.last()+1), joined: make([]byte, 0, cell.Padding),
	}
	for r, column := range l.figures {
		if column != absent {
			p.roles[column] = role(r)
		}
	}
	return p
}

// parse makes a parser of its own. Ones made side by side would share cache lines, and slow each other down.
func (b *block) parse(l *layout, ticker string) {
	p, bars := newParser(l, ticker), b.bars[:0]
	if bars == nil {
		bars = make([]parsedBar, 0, countRows(b.text)*11/10)
	}
	var shape *cell.Shape
	lines := cutLines(b.text)
	for lines.more() {
		p.lines++
		bars = append(bars, parsedBar{})
		bar, text := &bars[len(bars)-1], lines.rest
		bar.line, bar.figures[roleVolume] = int32(p.lines), math.NaN()
		if shape != nil {
			if size := shape.Read(text, &bar.stamp, &bar.figures); size > 0 {
				lines.rest = text[size:]
				p.rows++
				continue
			}
		}
		if !p.parseLine(lines.next(), bar) {
			bars = bars[:len(bars)-1]
		} else if shape == nil && len(bars) < shapeTries {
			shape = l.shapeOf(text[:len(text)-len(lines.rest)], p.reader)
		}
	}
	b.tally, b.bars = p.tally, bars
}

// parseLine reports whether the line is a bar.
func (p *parser) parseLine(text []byte, bar *parsedBar) bool {
	l := p.layout
	cells, width := p.split(text, bar)
	if width == 0 {
		return false
	}
	p.rows++
	stampCell := stampText(p.joined, row{cells: p.cells[:min(cells, len(p.cells))]}, l.time)
	stamp, ok := p.reader.Read(stampCell)
	bar.stamp = stamp
	switch {
	case !ok:
		p.fault(p.lines, quote(stampCell)+" is not a date")
	case width > l.width:
		p.fault(p.lines, quote(text)+" has too many cells")
	case cells < len(p.cells):
		p.fault(p.lines, quote(text)+" has too few cells")
	case l.symbol == absent || p.wants(p.cells[l.symbol]):
		return bar.known == 1<<figureCount-1 || p.readRemaining(bar)
	}
	return false
}

// split reads the figures that are plain numbers, and leaves the other cells in p.cells.
// It returns the number of cells, with and without the empty ones at the end.
func (p *parser) split(text []byte, bar *parsedBar) (cells, width int) {
	// Declared in the for clause, the cursor would be copied for every cell.
	cursor := cell.Cursor{Line: text, Separator: p.layout.separator}
	for ; cursor.More(); cells++ {
		if cells < len(p.roles) && p.roles[cells] < figureCount {
			if value, ok := cursor.Plain(p.layout.mark); ok {
				bar.figures[p.roles[cells]] = value
				bar.known |= 1 << uint(p.roles[cells])
				width = cells + 1
				continue
			}
		}
		text := cursor.Next()
		if cells < len(p.cells) {
			p.cells[cells] = text
		}
		if len(text) > 0 {
			width = cells + 1
		}
	}
	return cells, width
}

// readRemaining reads the figures that are decorated or missing, and reports whether they make a bar.
func (p *parser) readRemaining(bar *parsedBar) bool {
	l, v := p.layout, &bar.figures
	missing, needed := 0, roleNone
	for r, column := range l.figures {
		if bar.known&(1<<r) != 0 {
			continue
		}
		if column != absent && !cell.Blank(p.cells[column]) {
			var ok bool
			if v[r], ok = cell.Number(p.cells[column], l.mark); !ok {
				p.fault(p.lines, "the "+roleNames[r]+" "+quote(p.cells[column])+" is not a number")
				return false
			}
			// Brokers write -1 where there is no volume.
			if role(r) != roleVolume || v[r] >= 0 {
				continue
			}
		}
		v[r] = math.NaN()
		missing += oneIf(role(r) != roleVolume)
		if !l.optional[r] {
			needed = role(r)
		}
	}
	switch {
	case missing == 0:
		return true
	case missing == 4:
		p.skip(p.lines, "no prices")
		return false
	case needed == roleClose || (needed != roleNone && missing < 3):
		p.skip(p.lines, "no "+roleNames[needed])
		return false
	}
	// Close-only series, and the oldest years of long ones, become bars without a range.
	p.completed++
	v[roleOpen] = orElse(v[roleOpen], v[roleClose])
	v[roleHigh] = orElse(v[roleHigh], max(v[roleOpen], v[roleClose]))
	v[roleLow] = orElse(v[roleLow], min(v[roleOpen], v[roleClose]))
	return true
}

func orElse(value, fallback float64) float64 {
	if math.IsNaN(value) {
		return fallback
	}
	return value
}

// wants notes a row's symbol and reports whether the row belongs to the series.
func (p *parser) wants(symbol []byte) bool {
	everything := p.ticker == "" || p.ticker == AllTickers
	if len(symbol) == 0 {
		if !everything {
			p.skip(p.lines, "no symbol")
		}
		return everything
	}
	wanted, seen := p.wanted[string(symbol)]
	if !seen {
		wanted = everything || sameSymbol(string(symbol), p.ticker)
		p.wanted[string(symbol)] = wanted
		p.noteSymbol(string(symbol), p.lines)
	}
	return wanted
}

func sameSymbol(a, b string) bool { return cell.Fold(a) == cell.Fold(b) }
