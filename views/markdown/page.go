package markdown

import (
	"image/color"

	"fyne.io/fyne/v2"
)

// item is one thing to draw or tap, in the view's coordinates.
type item struct {
	kind     itemKind
	position fyne.Position
	size     fyne.Size
	text     string // to draw or to open
	index    int    // of the mark to report, or of the block to copy
	face     face
	colour   color.NRGBA
	outline  color.NRGBA // of a box
	radius   float32
	dash     float32 // the length of each

	// For selecting text.
	lead                string // the white space before it that is not drawn
	lineTop, lineHeight float32
}

type itemKind int

const (
	textItem itemKind = iota
	boxItem
	dashesItem
	linkItem
	markItem
	copyItem
)

// page lays blocks out from top to bottom.
type page struct {
	look   look
	width  float32
	height float32
	items  []item // back to front
	ends   []blockEnd
	lead   string // for the next text item

	checkpoint checkpoint
}

// checkpoint is the state of the page after the settled parts of a block, from which layout can resume.
type checkpoint struct {
	place
	blockEnd
	lead string

	frame   int          // the item around a code block
	pieces  []span       // of a paragraph's unfinished line,
	used    float32      // and their width
	widths  columnWidths // of a table's settled rows,
	columns []column     // and the grid that those were drawn in
}

// blockEnd is the state of the page after a block, from which layout can resume.
type blockEnd struct {
	items  int
	height float32
}

// column is the horizontal room for some content.
type column struct{ left, width float32 }

func (c column) right() float32 { return c.left + c.width }

func (c column) inset(by float32) column { return column{c.left + by, c.width - 2*by} }

// layOut replaces everything from first on. It returns the index of the first
// new item, and that of an earlier one that has grown, or -1.
func (p *page) layOut(blocks []block, first place) (fresh, grown int) {
	var kept blockEnd
	if first.block > 0 {
		kept = p.ends[first.block-1]
	}
	p.ends = p.ends[:first.block]
	resumes := first.parts > 0 && p.checkpoint.place == first && p.keepsColumns(blocks[first.block])
	grown = -1
	if resumes {
		kept, p.lead = p.checkpoint.blockEnd, p.checkpoint.lead
		if blocks[first.block].kind == codeBlock {
			grown = p.checkpoint.frame
		}
	}
	p.items, p.height = p.items[:kept.items], kept.height
	for i := first.block; i < len(blocks); i++ {
		if resumes && i == first.block {
			p.addContent(blocks[i], column{0, p.width})
		} else {
			p.addBlock(blocks[:i], blocks[i])
		}
		p.ends = append(p.ends, blockEnd{len(p.items), p.height})
	}
	return kept.items, grown
}

// save records a checkpoint after the block's settled parts.
func (p *page) save(b block) {
	p.checkpoint = checkpoint{place: place{len(p.ends), b.settled}, blockEnd: blockEnd{len(p.items), p.height}, lead: p.lead}
}

func (p *page) gap(above, below block) float32 {
	listed := func(b block) bool { return len(b.margins) > 0 && b.margins[len(b.margins)-1].marker != "" }
	switch {
	case below.kind == headingBlock:
		return p.look.em(1)
	case above.kind == headingBlock, above.kind == paragraphBlock && listed(above) && listed(below):
		return p.look.em(0.3)
	}
	return p.look.em(0.65)
}

func (p *page) addBlock(above []block, b block) {
	var gap float32
	p.checkpoint, p.lead = checkpoint{}, ""
	if len(above) > 0 {
		gap, p.lead = p.gap(above[len(above)-1], b), "\n"
	}
	p.height += gap
	top, room := p.height, column{0, p.width}
	margins := make([]column, len(b.margins))
	for i, margin := range b.margins {
		// However deep the nesting, the text keeps over a third of the width.
		margins[i] = column{room.left, min(p.indent(margin), round(p.width*0.6)-room.left)}
		room = column{margins[i].right(), p.width - margins[i].right()}
		if margin.marker != "" && !margin.continued {
			p.addMarker(margin.marker, margins[i], p.look.headingSize(b.level))
		}
	}
	p.addContent(b, room)
	for i, margin := range b.margins {
		const barWidth = 3
		if bar := (column{margins[i].left, barWidth}); margin.marker == "" && margin.continued {
			p.addBox(bar, top-gap, p.height-top+gap, p.look.border, 0)
		} else if margin.marker == "" {
			p.addBox(bar, top, p.height-top, p.look.border, 0)
		}
	}
}

// addContent draws the parts of a block that lie after the checkpoint.
func (p *page) addContent(b block, room column) {
	switch b.kind {
	case paragraphBlock, headingBlock:
		p.addParagraph(b, p.look.headingSize(b.level), room)
	case codeBlock:
		p.addCode(b, room)
	case tableBlock:
		p.addTable(b, room)
	case ruleBlock:
		p.addRule(room, p.height+p.look.em(0.3))
		p.height += 2*p.look.em(0.3) + 1
	}
}

func (p *page) indent(m margin) float32 {
	switch m.marker {
	case "":
		return p.look.em(1)
	case bullet:
		return p.look.em(1.25)
	}
	// Room for two digits keeps items 9 and 10 in line.
	face := faceOf(style{}, p.look.textSize)
	return ceil(max(face.width(m.marker), face.width("00."))) + p.look.em(0.35)
}

func (p *page) addMarker(text string, room column, size float32) {
	marker := line{[]span{{text, style{muted: true}}}, " "}
	p.addLine(marker, size, max(room.right()-p.look.em(0.45)-widthOf(marker.runs, size), room.left), p.height)
}

// addCopyButton puts a button for the current block in the top right corner of room, and returns its side.
func (p *page) addCopyButton(room column, top float32) float32 {
	side := p.look.em(1.85)
	p.items = append(p.items, item{kind: copyItem, index: len(p.ends), position: fyne.NewPos(room.right()-side, top), size: fyne.NewSquareSize(side)})
	return side
}

// openFrame starts a rounded border at the end of the page, and returns its item.
func (p *page) openFrame(room column) int {
	p.items = append(p.items, item{
		kind: boxItem, position: fyne.NewPos(room.left, p.height), size: fyne.NewSize(room.width, 0),
		colour: p.look.surface, outline: p.look.border, radius: p.look.radius,
	})
	return len(p.items) - 1
}

func (p *page) closeFrame(index int) {
	p.items[index].size.Height = p.height - p.items[index].position.Y
}

func (p *page) addRule(room column, top float32) { p.addBox(room, top, 1, p.look.border, 0) }

func (p *page) addBox(room column, top, height float32, fill color.NRGBA, radius float32) {
	p.items = append(p.items, item{
		kind: boxItem, position: fyne.NewPos(room.left, top), size: fyne.NewSize(room.width, height), colour: fill, radius: radius,
	})
}
