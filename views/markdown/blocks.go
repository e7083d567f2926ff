package markdown

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"wick/internal/excerpt"

	"fyne.io/fyne/v2"
	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
)

const bullet = "•"

// converter flattens goldmark's tree into blocks.
type converter struct {
	source  []byte
	skip    int // bytes at the start of source that are not in the text
	base    int // turns an offset in source into one in the text
	marks   []numberedMark
	blocks  []block
	margins []margin
	follows func(destination string) bool
	// onBlock is called before a node's blocks are added, with its number if it is a list item.
	onBlock func(node ast.Node, number int)
}

func (c *converter) addChildren(parent ast.Node) {
	for node := range children(parent) {
		if list, ok := node.(*ast.List); ok {
			c.addList(list)
			continue
		}
		c.onBlock(node, 0)
		switch node := node.(type) {
		case *ast.Blockquote:
			c.addInside(margin{}, node)
		case *ast.Heading:
			c.add(block{kind: headingBlock, level: node.Level, spans: c.spans(node, style{bold: true})})
		case *ast.FencedCodeBlock:
			c.add(block{kind: codeBlock, lines: c.code(node), language: excerpt.Printable(string(node.Language(c.source)))})
		case *ast.CodeBlock:
			c.add(block{kind: codeBlock, lines: c.code(node)})
		case *gfm.Table:
			c.add(block{kind: tableBlock, table: c.table(node)})
		case *ast.ThematicBreak:
			c.add(block{kind: ruleBlock})
		default:
			c.add(block{spans: c.spans(node, style{})})
		}
	}
}

func (c *converter) addList(list *ast.List) {
	number := list.Start
	for item := range children(list) {
		c.onBlock(item, number)
		marker := bullet
		if list.IsOrdered() {
			marker = strconv.Itoa(number) + "."
		}
		c.addInside(margin{marker: marker}, item)
		number++
	}
}

func (c *converter) addInside(margin margin, container ast.Node) {
	c.margins = append(c.margins, margin)
	if container.HasChildren() {
		c.addChildren(container)
	} else {
		c.add(block{}) // so that its marker shows
	}
	c.margins = c.margins[:len(c.margins)-1]
}

func (c *converter) add(next block) {
	next.margins = append(next.margins, c.margins...)
	c.blocks = append(c.blocks, next)
	for i := range c.margins {
		c.margins[i].continued = true
	}
}

func (c *converter) code(node ast.Node) (lines []string) {
	for i := range node.Lines().Len() {
		lines = append(lines, c.codeLine(node.Lines().At(i)))
	}
	for len(lines) > 0 && lines[len(lines)-1] == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// codeLine drops what cannot be shown, so that it cannot be copied either.
func (c *converter) codeLine(line text.Segment) string {
	return strings.TrimRight(excerpt.Printable(string(line.Value(c.source))), "\n")
}

var alignments = map[gfm.Alignment]fyne.TextAlign{
	gfm.AlignRight:  fyne.TextAlignTrailing,
	gfm.AlignCenter: fyne.TextAlignCenter,
}

func (c *converter) table(node *gfm.Table) table {
	var t table
	for _, alignment := range node.Alignments {
		t.alignments = append(t.alignments, alignments[alignment])
	}
	for row := range children(node) {
		cells := make([]cell, len(t.alignments))
		for i, content := range slices.Collect(children(row))[:min(row.ChildCount(), len(cells))] {
			cells[i] = c.spans(content, style{muted: row.Kind() == gfm.KindTableHeader})
		}
		t.rows = append(t.rows, cells)
	}
	return t
}

func children(parent ast.Node) iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		for node := parent.FirstChild(); node != nil && yield(node); {
			node = node.NextSibling()
		}
	}
}
