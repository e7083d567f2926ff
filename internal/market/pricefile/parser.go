package pricefile

import (
	"math"
	"slices"
	"sync"

	"wick/internal/market"
	"wick/internal/market/pricefile/cell"
)

// parser turns blocks of lines into rows, one block at a time, on its own goroutine.
type parser struct {
	// parsed may be read once done has been waited for.
	parsed
	done   sync.WaitGroup
	buffer []byte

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

// barFigures holds the figures of a row, with a bit in known for each that has been read.
type barFigures struct {
	values [figureCount]float64
	known  uint
}

func newParser(l *layout, ticker string, buffer []byte) *parser {
	p := &parser{
		layout: l, reader: l.stamps.Clone(), ticker: ticker, buffer: buffer,
		roles: slices.Repeat([]role{roleNone}, l.last()+1), cells: make([][]byte, l.last()+1), joined: make([]byte, 0, 64),
	}
	for r, column := range l.figures {
		if column != absent {
			p.roles[column] = role(r)
		}
	}
	return p
}

func (p *parser) start(block []byte) {
	p.done.Go(func() {
		if p.stamps == nil {
			p.reserve(countRows(block) * 11 / 10)
		}
		p.table.truncate(0)
		p.parsed, p.wanted = parsed{table: p.table, stamps: p.stamps[:0]}, map[string]bool{}
		lines := cutLines(block)
		for lines.more() {
			p.lines++
			p.parseLine(lines.next())
		}
	})
}

func (p *parser) parseLine(text []byte) {
	l := p.layout
	var figures barFigures
	cells, width := p.split(text, &figures)
	if width == 0 {
		return
	}
	p.rows++
	stampCell := stampText(p.joined, row{cells: p.cells[:min(cells, len(p.cells))]}, l.time)
	stamp, ok := p.reader.Read(stampCell)
	switch {
	case !ok:
		p.fault(p.lines, quote(stampCell)+" is not a date")
	case width > l.width:
		p.fault(p.lines, quote(text)+" has too many cells")
	case cells < len(p.cells):
		p.fault(p.lines, quote(text)+" has too few cells")
	case l.symbol != absent && !p.wants(p.cells[l.symbol]):
	case figures.known == 1<<figureCount-1 || p.readRemaining(&figures):
		v := &figures.values
		p.stamps = append(p.stamps, stamp)
		p.table.append(market.Bar{Open: v[roleOpen], High: v[roleHigh], Low: v[roleLow], Close: v[roleClose], Volume: v[roleVolume]},
			origin{line: int32(p.lines)})
	}
}

// split reads the figures that are plain numbers, and leaves the other cells in p.cells.
// It returns the number of cells, with and without the empty ones at the end.
func (p *parser) split(text []byte, figures *barFigures) (cells, width int) {
	// Declared in the for clause, the cursor would be copied for every cell.
	cursor := cell.Cursor{Line: text, Separator: p.layout.separator}
	for ; cursor.More(); cells++ {
		if cells < len(p.roles) && p.roles[cells] < figureCount {
			if value, ok := cursor.Plain(p.layout.mark); ok {
				figures.values[p.roles[cells]] = value
				figures.known |= 1 << uint(p.roles[cells])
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
func (p *parser) readRemaining(figures *barFigures) bool {
	l, v := p.layout, &figures.values
	missing, needed := 0, roleNone
	for r, column := range l.figures {
		if figures.known&(1<<r) != 0 {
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
