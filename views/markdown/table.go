package markdown

import (
	"image/color"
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

// addTable draws a grid if one fits without splitting a figure across lines,
// and otherwise lists each row as labels and values.
func (p *page) addTable(t table, room column) {
	top, inside := p.height, room.inset(p.look.em(0.6))
	if columns := p.gridColumns(t, inside); columns != nil {
		for i, row := range t.rows {
			p.addRow(i, room, func() { p.addCells(row, columns, t.alignments) })
		}
	} else {
		p.addRecords(t, room, inside)
	}
	p.items = append(p.items, p.frame(room, top, color.NRGBA{}))
	p.height += p.addCopyButton(t.tabSeparated(), room, p.height)
}

// gridColumns gives each column room for its widest word, and shares out the
// rest by how much more each could use. It returns nil if the words do not fit.
func (p *page) gridColumns(t table, room column) []column {
	gap, count := p.look.em(0.75), len(t.alignments)
	least, most := make([]float32, count), make([]float32, count)
	for _, row := range t.rows {
		for i, cell := range row {
			word, line := extent(cell, p.look.smallSize())
			// A word longer than any figure, such as an address, may be split.
			least[i] = max(least[i], min(ceil(word), p.look.em(11)))
			most[i] = max(most[i], ceil(line))
		}
	}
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

func (p *page) addRecords(t table, room, inside column) {
	header, records := t.rows[0], t.rows[1:]
	if len(records) == 0 {
		records = [][]cell{make([]cell, len(header))}
	}
	var labelWidth float32
	for _, label := range header {
		_, line := extent(label, p.look.smallSize())
		labelWidth = max(labelWidth, min(ceil(line), round(inside.width*0.4)))
	}
	indent := labelWidth + p.look.em(0.75)
	columns := []column{{inside.left, labelWidth}, {inside.left + indent, inside.width - indent}}
	for i, record := range records {
		p.addRow(i, room, func() {
			for j, value := range record {
				p.addCells([]cell{header[j], value}, columns, make([]fyne.TextAlign, len(columns)))
			}
		})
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
	top := p.height
	for i, cell := range cells {
		p.height = max(p.height, p.addText(cell, p.look.smallSize(), columns[i], top, alignments[i]))
	}
}
