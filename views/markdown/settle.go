package markdown

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"
)

// A long paragraph, code block or table is not parsed again from its start for
// each token. Its first parts (spans, lines or rows) are settled once no later
// text can change them, and parsing goes on from there behind a short opening
// that puts the parser back inside a block of that kind.

// innerPoint is where parsing can resume inside a top-level block.
type innerPoint struct {
	offset  int
	block   int
	opening string
}

const paragraphOpening = "x"

// settle finds a point inside node. It returns how many of the node's parts lie before that, or 0 if there is none.
// Call it before node is converted.
func (c *converter) settle(node ast.Node, start int) (point innerPoint, parts int) {
	switch node := node.(type) {
	case *ast.Paragraph:
		return c.settleParagraph(node, start)
	case *ast.FencedCodeBlock:
		// Blank lines are dropped if the block ends with them.
		for parts = node.Lines().Len() - 1; parts > 0; parts-- {
			if line := node.Lines().At(parts - 1); c.codeLine(line) != "" {
				fence, _, _ := bytes.Cut(c.source[start:], []byte("\n"))
				return innerPoint{offset: line.Stop, opening: string(fence) + "\n"}, parts
			}
		}
	case *gfm.Table:
		if cell := node.LastChild().FirstChild(); node.ChildCount() > 2 && cell != nil && cell.Lines().Len() > 0 {
			line := strings.Repeat("|-", len(node.Alignments)) + "|\n"
			offset := bytes.LastIndexByte(c.source[:cell.Lines().At(0).Start], '\n') + 1
			return innerPoint{offset: offset, opening: strings.ReplaceAll(line, "-", "x") + line}, node.ChildCount() - 1
		}
	}
	return innerPoint{}, 0
}

// settleParagraph stops at the end of the last word that no open style or link can reach across.
func (c *converter) settleParagraph(paragraph *ast.Paragraph, start int) (point innerPoint, parts int) {
	if bytes.IndexByte(c.source[start:], '|') >= 0 {
		return innerPoint{}, 0 // it may become a table
	}
	var last *ast.Text
	for node := range children(paragraph) {
		if c.mayOpen(node) {
			break
		}
		if text, ok := node.(*ast.Text); ok && c.lastWordEnd(text) > c.skip {
			last = text
		}
	}
	if last == nil {
		return innerPoint{}, 0
	}
	// The text is cut in two there, so that the settled part is whole spans.
	end := c.lastWordEnd(last)
	paragraph.InsertBefore(paragraph, last, ast.NewTextSegment(last.Segment.WithStop(end)))
	last.Segment.Start = end
	var spans []span
	for node := paragraph.FirstChild(); node != last; node = node.NextSibling() {
		spans = c.appendNode(spans, node, style{})
	}
	return innerPoint{offset: end, opening: paragraphOpening}, len(spans)
}

// lastWordEnd returns the last offset in text that lies between a letter or digit and a lone space, or 0.
func (c *converter) lastWordEnd(text *ast.Text) int {
	for i := min(text.Segment.Stop, len(c.source)-1) - 1; i >= max(text.Segment.Start, 1); i-- {
		if before := c.source[i-1]; c.source[i] == ' ' && !util.IsSpace(c.source[i+1]) && (util.IsAlphaNumeric(before) || before >= utf8.RuneSelf) {
			return i
		}
	}
	return 0
}

// mayOpen reports whether node holds a sign that later text could pair up with.
func (c *converter) mayOpen(node ast.Node) bool {
	if text, ok := node.(*ast.Text); ok {
		for i := text.Segment.Start; i < text.Segment.Stop; i++ {
			rest := c.source[i:]
			switch {
			case rest[0] == '`', rest[0] == '[', bytes.HasPrefix(rest, []byte("~~")),
				rest[0] == '*' && !bytes.HasPrefix(rest, []byte("* ")),
				rest[0] == '_' && (i == 0 || !util.IsAlphaNumeric(c.source[i-1])):
				return true
			}
		}
	}
	for child := range children(node) {
		if node.Kind() != ast.KindCodeSpan && c.mayOpen(child) {
			return true
		}
	}
	return false
}

// continues reports whether what was parsed behind an opening is still more of the block, and not a new reading of it.
func (b block) continues(node ast.Node, source []byte) bool {
	switch b.kind {
	case paragraphBlock:
		return node.Kind() == ast.KindParagraph && bytes.IndexByte(source, '|') < 0
	case tableBlock:
		lines := b.settled + bytes.Count(source, []byte("\n"))
		return node.Kind() == gfm.KindTable && lines*(len(b.table.alignments)+1) <= maxCells
	}
	return true
}

// extend returns the block's settled parts followed by more, and how many of its parts come before more's first.
func (b block) extend(more block) (whole block, shift int) {
	switch b.kind {
	case paragraphBlock:
		b.spans = append(b.spans[:b.settled], more.spans...)
	case codeBlock:
		b.lines = append(b.lines[:b.settled], more.lines...)
	case tableBlock:
		b.table.rows = append(b.table.rows[:b.settled], more.table.rows[1:]...)
		return b, b.settled - 1 // for the opening's header
	}
	return b, b.settled
}
