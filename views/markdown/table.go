package markdown

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
)

type cell = []span

// table has a header row first, and a cell for every alignment in each row.
type table struct {
	alignments []fyne.TextAlign
	rows       [][]cell
}

// tabSeparated is the form that a spreadsheet pastes as cells.
func (t table) tabSeparated() string {
	rows := make([]string, len(t.rows))
	for i, row := range t.rows {
		cells := make([]string, len(row))
		for j, cell := range row {
			cells[j] = strings.Join(strings.Fields(plainText(cell)), " ")
		}
		rows[i] = strings.Join(cells, "\t")
	}
	return strings.Join(rows, "\n")
}

// addTable draws a grid if one fits without splitting a figure across lines, and otherwise
// lists each row as labels and values. It leaves a checkpoint after the settled rows.
func (p *page) addTable(b block, room column) {
	from := p.checkpoint
	settled, columns := p.measureTable(b, room)
	if from.parts == 0 {
		p.addRule(room, p.height)
	}
	for i := from.parts; i < len(b.table.rows); i++ {
		row := b.table.rows[i]
		if i == b.settled {
			p.save(b)
			p.checkpoint.widths, p.checkpoint.columns = settled, columns
		}
		if columns != nil {
			p.addRow(i, room, func() { p.addCells(row, columns, b.table.alignments) })
		} else if i > 0 {
			p.addRow(i-1, room, func() { p.addRecord(b.table.rows[0], row, room) })
		} else if len(b.table.rows) == 1 {
			p.addRow(0, room, func() { p.addRecord(row, make([]cell, len(row)), room) })
		}
	}
	p.addRule(room, p.height)
	p.height += p.addCopyButton(room, p.height)
}

// keepsColumns reports whether what is drawn of a block up to the checkpoint can stay, which a table's new rows may prevent.
func (p *page) keepsColumns(b block) bool {
	if b.kind != tableBlock {
		return true
	}
	_, columns := p.measureTable(b, column{0, p.width})
	return slices.Equal(columns, p.checkpoint.columns)
}

func (p *page) measureTable(b block, room column) (settled columnWidths, grid []column) {
	settled = p.widen(p.checkpoint.widths, b.table.rows[p.checkpoint.parts:b.settled])
	return settled, p.gridColumns(p.widen(settled, b.table.rows[b.settled:]), p.insideTable(room))
}

func (p *page) insideTable(room column) column { return room.inset(p.look.em(0.6)) }

// columnWidths holds each column's widest word and widest cell.
type columnWidths struct{ least, most []float32 }

func (p *page) widen(w columnWidths, rows [][]cell) columnWidths {
	w = columnWidths{slices.Clone(w.least), slices.Clone(w.most)}
	for _, row := range rows {
		if w.least == nil {
			w = columnWidths{make([]float32, len(row)), make([]float32, len(row))}
		}
		for i, cell := range row {
			word, line := extent(withoutOpener(cell), p.look.smallSize())
			// A word longer than any figure, such as an address, may be split.
			w.least[i] = max(w.least[i], min(ceil(word), max(p.look.em(11), round(p.width/3))))
			w.most[i] = max(w.most[i], ceil(line))
		}
	}
	return w
}

// withoutOpener drops the sign of a style that has yet to close. Were it measured,
// each bold figure would push the columns apart while it arrives.
func withoutOpener(c cell) cell {
	if len(c) == 0 || c[0].code || strings.TrimLeft(c[0].text, "*`") == c[0].text {
		return c
	}
	return append(cell{{strings.TrimLeft(c[0].text, "*`"), c[0].style}}, withoutOpener(c[1:])...)
}

// gridColumns gives each column room for its widest word, and shares out the
// rest by how much more each could use. It returns nil if the words do not fit.
func (p *page) gridColumns(widths columnWidths, room column) []column {
	gap, least, most, count := p.look.em(0.75), widths.least, widths.most, len(widths.least)
	spare, wanted := room.width-gap*float32(count-1), float32(0)
	for i := range count {
		spare -= least[i]
		wanted += most[i] - least[i]
	}
	if spare < 0 {
		return nil
	}
	columns, left := make([]column, count), room.left
	for i := range columns {
		width := most[i] + (spare-wanted)/float32(count)
		if wanted > spare {
			width = least[i] + (most[i]-least[i])*spare/wanted
		}
		columns[i] = column{left, width}
		left += width + gap
	}
	return columns
}

func (p *page) addRecord(header, record []cell, room column) {
	inside := p.insideTable(room)
	var labelWidth float32
	for _, label := range header {
		_, line := extent(label, p.look.smallSize())
		labelWidth = max(labelWidth, min(ceil(line), round(inside.width*0.4)))
	}
	indent := labelWidth + p.look.em(0.75)
	columns := []column{{inside.left, labelWidth}, {inside.left + indent, inside.width - indent}}
	for i, value := range record {
		p.addCells([]cell{header[i], value}, columns, make([]fyne.TextAlign, len(columns)))
	}
}

// addRow pads what fill adds, and rules it off from the row above.
func (p *page) addRow(index int, room column, fill func()) {
	if index > 0 {
		p.addRule(room, p.height)
	}
	p.height += p.look.em(0.3)
	fill()
	p.height += p.look.em(0.3)
}

func (p *page) addCells(cells []cell, columns []column, alignments []fyne.TextAlign) {
	top, size := p.height, p.look.smallSize()
	for i, cell := range cells {
		if i > 0 {
			p.lead += "\t"
		}
		p.height = max(p.height, p.addLines(wrap(cell, size, columns[i].width), size, columns[i], top, alignments[i]))
	}
	p.lead += "\n"
}
