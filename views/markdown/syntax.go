package markdown

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

const (
	maxDepth   = 12 // in tree nodes: a quote takes one, a list two
	maxColumns = 32
	maxCells   = 10_000
)

// syntax is GitHub's markdown, less what would hide or alter text. HTML and link
// definitions have no parser, so they stay as they were written; a definition
// could also change blocks that are long finished.
var syntax = parser.NewParser(
	parser.WithBlockParsers(
		util.Prioritized(underlinedHeadings{parser.NewSetextHeadingParser()}, 100),
		util.Prioritized(located{BlockParser: parser.NewThematicBreakParser()}, 200),
		util.Prioritized(located{BlockParser: parser.NewListParser(), nests: true}, 300),
		util.Prioritized(located{BlockParser: parser.NewListItemParser()}, 400),
		util.Prioritized(located{BlockParser: parser.NewCodeBlockParser()}, 500),
		util.Prioritized(located{BlockParser: parser.NewATXHeadingParser()}, 600),
		util.Prioritized(located{BlockParser: parser.NewFencedCodeBlockParser()}, 700),
		util.Prioritized(located{BlockParser: parser.NewBlockquoteParser(), nests: true}, 800),
		util.Prioritized(located{BlockParser: parser.NewParagraphParser()}, 1000),
	),
	parser.WithInlineParsers(
		util.Prioritized(parser.NewCodeSpanParser(), 100),
		util.Prioritized(parser.NewLinkParser(), 200),
		util.Prioritized(parser.NewAutoLinkParser(), 300),
		util.Prioritized(unlessArithmetic{parser.NewEmphasisParser()}, 500),
		util.Prioritized(unlessArithmetic{extension.NewStrikethroughParser()}, 500),
		util.Prioritized(extension.NewLinkifyParser(), 999),
	),
	parser.WithParagraphTransformers(util.Prioritized(sensibleTables{extension.NewTableParagraphTransformer()}, 200)),
	parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 0)),
)

// lineStarts maps the top-level blocks and list items to the offset of their first line.
type lineStarts map[ast.Node]int

var lineStartsKey = parser.NewContextKey()

func parse(source []byte) (ast.Node, lineStarts) {
	starts := lineStarts{}
	context := parser.NewContext()
	context.Set(lineStartsKey, starts)
	return syntax.Parse(text.NewReader(source), parser.WithContext(context)), starts
}

// located records where blocks start, which goldmark does not, and bounds their nesting.
type located struct {
	parser.BlockParser
	nests bool
}

func (p located) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	depth := 0
	for node := parent; node.Parent() != nil; node = node.Parent() {
		depth++
	}
	if p.nests && depth >= maxDepth {
		return nil, parser.NoChildren
	}
	_, position := reader.Position()
	node, state := p.BlockParser.Open(parent, reader, context)
	if node != nil && (depth == 0 || depth == 1 && parent.Kind() == ast.KindList) {
		context.Get(lineStartsKey).(lineStarts)[node] = bytes.LastIndexByte(reader.Source()[:position.Start], '\n') + 1
	}
	return node, state
}

// underlinedHeadings wants three marks. Otherwise the first dash of a list
// would turn the line above into a heading until the next token arrives.
type underlinedHeadings struct{ parser.BlockParser }

func (p underlinedHeadings) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	if line, _ := reader.PeekLine(); len(bytes.TrimSpace(line)) < 3 {
		return nil, parser.NoChildren
	}
	// Under a table, goldmark would make a heading of the text above the table, and move it below.
	if above := context.LastOpenedBlock().Node; above != nil && ast.IsParagraph(above) && bytes.Contains(above.Lines().Value(reader.Source()), []byte("|")) {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, context)
}

// sensibleTables leaves as text what has no pipe, and what would make too many cells.
type sensibleTables struct{ parser.ParagraphTransformer }

func (t sensibleTables) Transform(paragraph *ast.Paragraph, reader text.Reader, context parser.Context) {
	pipes, lines := 0, paragraph.Lines()
	for i := range lines.Len() {
		line := lines.At(i)
		pipes = max(pipes, bytes.Count(line.Value(reader.Source()), []byte("|")))
	}
	if pipes == 0 || pipes > maxColumns+1 || pipes*lines.Len() > maxCells {
		return
	}
	parent := paragraph.Parent()
	t.ParagraphTransformer.Transform(paragraph, reader, context)

	// A table that replaces its whole paragraph starts where that did.
	starts := context.Get(lineStartsKey).(lineStarts)
	if start, ok := starts[paragraph]; ok && paragraph.Parent() == nil && parent.LastChild().Kind() == gfm.KindTable {
		starts[parent.LastChild()] = start
	}
}

// unlessArithmetic keeps the signs in "5*3 + 2*4", "2**8" and "~5% to ~7%" from pairing up as styles.
type unlessArithmetic struct{ parser.InlineParser }

func (p unlessArithmetic) Parse(parent ast.Node, reader text.Reader, context parser.Context) ast.Node {
	_, position := reader.Position()
	source := reader.Source()
	mark := source[position.Start]
	start, end := position.Start, position.Start
	for start > 0 && source[start-1] == mark && position.Start-start < 3 {
		start--
	}
	for end < len(source) && source[end] == mark && end-start < 3 {
		end++
	}
	if mark == '~' && end-start != 2 {
		return nil
	}
	if mark == '*' && start > 0 && end < len(source) && isOperator(source[start-1], end-start, source[end]) {
		return nil
	}
	return p.InlineParser.Parse(parent, reader, context)
}

func isOperator(before byte, stars int, after byte) bool {
	isOperand := func(c byte, signs string) bool { return util.IsAlphaNumeric(c) || strings.IndexByte(signs, c) >= 0 }
	return stars == 1 && isOperand(before, ")%") && isOperand(after, "($") ||
		stars == 2 && util.IsNumeric(before) && util.IsNumeric(after)
}
