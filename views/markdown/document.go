package markdown

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// Far more than a model writes in one reply, and little enough to stay responsive.
const (
	maxTextBytes = 256 << 10
	maxBlocks    = 4000
)

const cutNotice = "The rest is too long to show."

// block is a leaf of the markdown tree. Its margins stand for the quotes and lists around it.
type block struct {
	kind    blockKind
	margins []margin // outermost first

	spans    []span   // of a paragraph or heading
	level    int      // of a heading
	lines    []string // of code
	language string
	table    table

	settled int // how many of its spans, lines or rows no later text can change
}

// copied is what the button of a code block or table copies.
func (b block) copied() string {
	if b.kind == tableBlock {
		return b.table.tabSeparated()
	}
	return strings.Join(b.lines, "\n")
}

type blockKind int

const (
	paragraphBlock blockKind = iota
	headingBlock
	codeBlock
	tableBlock
	ruleBlock
)

// margin is one quote or list item around a block.
type margin struct {
	marker    string // a bullet or number; empty for a quote
	continued bool   // an earlier block is in the same quote or item
}

// document keeps the blocks of a text that grows.
type document struct {
	text   string
	blocks []block
	marks  []numberedMark
	resume resumePoint
	inner  *innerPoint // further on than resume, if there is one
	// follows, unless it is nil, picks the links that need not be web addresses.
	follows func(destination string) bool
}

// place is a block, and a number of spans, lines or rows into it.
type place struct{ block, parts int }

// resumePoint is the start of a line that no later text can join to the lines before it.
type resumePoint struct {
	offset int
	blocks int  // how many lie before it
	inList bool // it starts a list item,
	number int  // which has this number
}

// set changes the text, and returns the first place that may have changed.
func (d *document) set(text string) place {
	if !strings.HasPrefix(text, d.text) {
		d.resume, d.inner, d.marks = resumePoint{}, nil, nil
	}
	d.text = text
	return d.update()
}

func (d *document) setMarks(marks []numberedMark) place {
	d.resume, d.inner, d.marks = resumePoint{}, nil, marks
	return d.update()
}

// update converts the text after the furthest point from which parsing can resume.
func (d *document) update() (first place) {
	from, opening := d.resume, ""
	var begun block // the one that is resumed inside
	if d.inner != nil {
		from, opening, begun = resumePoint{offset: d.inner.offset, blocks: d.inner.block}, d.inner.opening, d.blocks[d.inner.block]
	}
	source := []byte(opening + d.text[from.offset:min(len(d.text), maxTextBytes)])
	root, starts := parse(source)
	if opening != "" && !begun.continues(root.FirstChild(), source) {
		d.inner = nil
		return d.update()
	}
	if list, ok := root.FirstChild().(*ast.List); ok && from.inList {
		list.Start = from.number
	}

	c := converter{source: source, skip: len(opening), base: from.offset - len(opening), marks: d.marks, blocks: d.blocks[:from.blocks], follows: d.follows}
	resumeAt := func(start int, point resumePoint) {
		if point.offset = c.base + start; start >= c.skip && point.blocks < maxBlocks {
			d.resume, d.inner = point, nil
		}
	}
	lastLine := bytes.LastIndexByte(source, '\n') + 1
	c.onBlock = func(node ast.Node, number int) {
		// An unfinished line can still turn out to continue the block above it.
		if start, ok := starts[node]; ok && start < lastLine {
			resumeAt(start, resumePoint{blocks: len(c.blocks), inList: node.Kind() == ast.KindListItem, number: number})
		}
	}
	start, located := starts[root.LastChild()]
	point, parts := c.settle(root.LastChild(), start)
	c.addChildren(root)
	d.blocks = c.blocks

	shift := 0
	if opening != "" {
		d.blocks[from.blocks], shift = begun.extend(d.blocks[from.blocks])
	}
	if last := len(d.blocks) - 1; parts > 0 && last < maxBlocks {
		if located {
			resumeAt(start, resumePoint{blocks: last})
		}
		if last == from.blocks {
			parts += shift
		}
		d.inner, d.blocks[last].settled = &innerPoint{c.base + point.offset, last, point.opening}, parts
	}
	d.cutShort()
	return place{from.blocks, begun.settled}
}

func (d *document) cutShort() {
	if len(d.text) > maxTextBytes || len(d.blocks) > maxBlocks {
		notice := block{spans: []span{{text: cutNotice, italic: true, muted: true}}}
		d.blocks = append(d.blocks[:min(len(d.blocks), maxBlocks)], notice)
	}
}
