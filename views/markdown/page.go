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
	text     string // to draw, to open or to copy
	face     face
	colour   color.NRGBA
	outline  color.NRGBA // of a box
	radius   float32
}

type itemKind int

const (
	textItem itemKind = iota
	boxItem
	linkItem
	copyItem
)

// page lays blocks out from top to bottom.
type page struct {
	look   look
	width  float32
	height float32
	items  []item // back to front
	ends   []blockEnd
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

// layOut replaces everything from the block first on, and returns the index of the first new item.
func (p *page) layOut(blocks []block, first int) int {
	var kept blockEnd
	if first > 0 {
		kept = p.ends[first-1]
	}
	p.items, p.height, p.ends = p.items[:kept.items], kept.height, p.ends[:first]
	for i := first; i < len(blocks); i++ {
		var gap float32
		if i > 0 {
			gap = p.gap(blocks[i-1], blocks[i])
		}
		p.addBlock(blocks[i], gap)
		p.ends = append(p.ends, blockEnd{len(p.items), p.height})
	}
	return kept.items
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

func (p *page) addBlock(b block, gap float32) {
	p.height += gap
	top := p.height
	size := p.look.textSize
	if b.kind == headingBlock {
		size = p.look.headingSize(b.level)
	}

	room := column{0, p.width}
	margins := make([]column, len(b.margins))
	for i, margin := range b.margins {
		// However deep the nesting, the text keeps over a third of the width.
		margins[i] = column{room.left, min(p.indent(margin), round(p.width*0.6)-room.left)}
		room = column{margins[i].right(), p.width - margins[i].right()}
	}
	switch b.kind {
	case paragraphBlock, headingBlock:
		p.height = p.addText(b.spans, size, room, top, fyne.TextAlignLeading)
	case codeBlock:
		p.addCode(b, room)
	case tableBlock:
		p.addTable(b.table, room)
	case ruleBlock:
		p.addRule(room, top+p.look.em(0.3))
		p.height += 2*p.look.em(0.3) + 1
	}
	for i, margin := range b.margins {
		p.addMargin(margin, margins[i], size, top, gap)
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

func (p *page) addMargin(m margin, room column, size, top, gap float32) {
	const barWidth = 3
	switch {
	case m.marker == "" && m.continued:
		p.addBox(column{room.left, barWidth}, top-gap, p.height-top+gap, p.look.border, 0)
	case m.marker == "":
		p.addBox(column{room.left, barWidth}, top, p.height-top, p.look.border, 0)
	case !m.continued:
		marker := line{{m.marker, style{muted: true}}}
		p.addLine(marker, size, max(room.right()-p.look.em(0.45)-widthOf(marker, size), room.left), top)
	}
}

func (p *page) addCode(b block, room column) {
	padding, top := p.look.em(0.65), p.height
	inside, frame := room.inset(padding), len(p.items)
	p.items = append(p.items, item{}) // its height is known last, but it is drawn first

	header := p.addCopyButton(b.code, room, top)
	language := wrap([]span{{b.language, style{muted: true}}}, p.look.em(0.85), inside.width-header)
	p.addLine(language[0], p.look.em(0.85), inside.left, top+p.look.em(0.3))

	p.height = top + header
	for _, line := range wrap([]span{{b.code, style{code: true}}}, p.look.textSize, inside.width) {
		for _, run := range line {
			p.addRun(run, p.look.textSize, inside.left, p.height)
		}
		p.height += lineHeight(p.look.smallSize())
	}
	p.height += padding
	p.items[frame] = p.frame(room, top, p.look.surface)
}

// addCopyButton puts a button in the top right corner of room, and returns its side.
func (p *page) addCopyButton(text string, room column, top float32) float32 {
	side := p.look.em(1.85)
	p.items = append(p.items, item{kind: copyItem, text: text, position: fyne.NewPos(room.right()-side, top), size: fyne.NewSquareSize(side)})
	return side
}

// frame is a rounded border from top to the end of the page.
func (p *page) frame(room column, top float32, fill color.NRGBA) item {
	return item{
		kind: boxItem, position: fyne.NewPos(room.left, top), size: fyne.NewSize(room.width, p.height-top),
		colour: fill, outline: p.look.border, radius: p.look.radius,
	}
}

func (p *page) addRule(room column, top float32) { p.addBox(room, top, 1, p.look.border, 0) }

func (p *page) addBox(room column, top, height float32, fill color.NRGBA, radius float32) {
	p.items = append(p.items, item{
		kind: boxItem, position: fyne.NewPos(room.left, top), size: fyne.NewSize(room.width, height), colour: fill, radius: radius,
	})
}
