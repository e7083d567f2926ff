// Package docs is the manual, which is built into Wick for its Help menu.
package docs

import (
	"cmp"
	"embed"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

//go:embed *.md
var files embed.FS

// pages are those for traders, in the order of reading.
var pages = strings.Fields(`chart indicators data-sources price-files assistant research trading alerts backtests automation
	python-tools mcp command-line privacy install reference`)

// Section is the markdown under one heading of a page.
type Section struct{ File, Page, Title, Text string }

// Follow returns which of the sections a link in this one leads to, or -1.
func (s Section) Follow(link string, sections []Section) int {
	file, anchor, _ := strings.Cut(link, "#")
	return slices.IndexFunc(sections, func(to Section) bool {
		return to.File == cmp.Or(file, s.File) && (anchor == "" || anchor == anchorSpelling.Replace(strings.ToLower(to.Title)))
	})
}

var anchorSpelling = strings.NewReplacer(" ", "-", "'", "", ",", "")

// Sections returns the manual.
func Sections() (sections []Section) {
	for _, name := range pages {
		source, err := files.ReadFile(name + ".md")
		if err != nil {
			panic(err) // the pages are built in
		}
		parts := strings.Split(strings.TrimPrefix(string(source), "# "), "\n## ")
		page, _, _ := strings.Cut(parts[0], "\n")
		for _, part := range parts {
			if title, body, _ := strings.Cut(part, "\n"); strings.TrimSpace(body) != "" {
				sections = append(sections, Section{name + ".md", page, strings.ReplaceAll(title, "`", ""), strings.TrimSpace(body)})
			}
		}
	}
	return sections
}

// Unwrapped joins the lines of each paragraph, which the window would keep apart as it does in a chat.
func (s Section) Unwrapped() string {
	var joined strings.Builder
	source, copied := []byte(s.Text), 0
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // only its callback can fail
		if kind := node.Kind(); entering && (kind == ast.KindParagraph || kind == ast.KindTextBlock) {
			for i, lines := 1, node.Lines(); i < lines.Len(); i++ {
				joined.WriteString(strings.TrimRight(string(source[copied:lines.At(i-1).Stop]), "\r\n") + " ")
				copied = lines.At(i).Start
			}
		}
		return ast.WalkContinue, nil
	})
	return joined.String() + string(source[copied:])
}
