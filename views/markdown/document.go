package markdown

import (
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

	spans    []span // of a paragraph or heading
	level    int    // of a heading
	code     string
	language string
	table    table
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
	resume resumePoint
}

// resumePoint is the start of a line that no later text can join to the lines before it.
type resumePoint struct {
	offset int
	blocks int  // how many lie before it
	inList bool // it starts a list item,
	number int  // which has this number
}

// set changes the text, and returns the index of the first block that may have changed.
func (d *document) set(text string) (first int) {
	if !strings.HasPrefix(text, d.text) {
		d.resume = resumePoint{}
	}
	d.text = text
	from := d.resume
	source := text[from.offset:min(len(text), maxTextBytes)]
	root, starts := parse([]byte(source))
	lastLine := strings.LastIndexByte(source, '\n') + 1

	c := converter{source: []byte(source), blocks: d.blocks[:from.blocks]}
	if from.inList {
		if list, ok := root.FirstChild().(*ast.List); ok {
			list.Start = from.number
		}
	}
	c.onBlock = func(node ast.Node, number int) {
		// An unfinished line can still turn out to continue the block above it.
		if start, ok := starts[node]; ok && start < lastLine && len(c.blocks) < maxBlocks {
			d.resume = resumePoint{from.offset + start, len(c.blocks), node.Kind() == ast.KindListItem, number}
		}
	}
	c.addChildren(root)

	d.blocks = c.blocks
	if len(text) > maxTextBytes || len(d.blocks) > maxBlocks {
		notice := block{spans: []span{{text: cutNotice, style: style{italic: true, muted: true}}}}
		d.blocks = append(d.blocks[:min(len(d.blocks), maxBlocks)], notice)
	}
	return from.blocks
}
