package markdown

import (
	"cmp"
	"html"
	"net/url"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"wick/internal/excerpt"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
)

// span is text in one style. It can hold line breaks.
type span struct {
	text string
	style
}

type style struct {
	bold, italic, struck, code, muted bool
	link                              string // a checked address
	mark                              numberedMark
}

func plainText(spans []span) string {
	var text strings.Builder
	for _, span := range spans {
		text.WriteString(span.text)
	}
	return text.String()
}

func (c *converter) spans(parent ast.Node, outer style) []span {
	return c.appendSpans(nil, parent, outer)
}

func (c *converter) appendSpans(spans []span, parent ast.Node, outer style) []span {
	for node := range children(parent) {
		spans = c.appendNode(spans, node, outer)
	}
	return spans
}

func (c *converter) appendNode(spans []span, node ast.Node, outer style) []span {
	inner := outer
	switch node := node.(type) {
	case *ast.Text:
		return c.appendText(spans, node, outer)
	case *ast.AutoLink:
		inner.link = cmp.Or(webAddress(string(node.URL(c.source))), outer.link)
		return append(spans, span{excerpt.Printable(string(node.Label(c.source))), inner})
	case *ast.Link:
		return append(spans, c.link(node, outer)...)
	case *ast.Image:
		inner.muted = true
		if !node.HasChildren() {
			return append(spans, span{"image", inner})
		}
	case *ast.CodeSpan:
		inner.code = true
	case *gfm.Strikethrough:
		inner.struck = true
	case *ast.Emphasis:
		inner.italic = outer.italic || node.Level == 1
		inner.bold = outer.bold || node.Level == 2
	}
	return c.appendSpans(spans, node, inner)
}

// appendText adds one span, or more where marks begin and end.
func (c *converter) appendText(spans []span, node *ast.Text, style style) []span {
	for start, stop := max(node.Segment.Start, c.skip), node.Segment.Stop; start < stop; {
		end, marked := stop, style
		if style.link == "" {
			marked.mark, end = markAt(c.marks, c.base+start, c.base+stop)
			end = c.wholeUpTo(start, end-c.base, stop)
		}
		text := string(c.source[start:end])
		if style.code {
			text = strings.ReplaceAll(text, "\n", " ")
		} else {
			text = decode(text)
		}
		spans, start = append(spans, span{excerpt.Printable(text), marked}), end
	}
	// In a chat a new line is meant as one.
	if !style.code && (node.SoftLineBreak() || node.HardLineBreak()) {
		spans = append(spans, span{"\n", style})
	}
	return spans
}

// wholeUpTo moves end forward, at most to stop, so that it splits no character or escape.
func (c *converter) wholeUpTo(start, end, stop int) int {
	if end == stop {
		return end
	}
	for _, escape := range escapes.FindAllIndex(c.source[start:min(stop, end+maxEscapeBytes)], -1) {
		if start+escape[0] < end {
			end = max(end, start+escape[1])
		}
	}
	for end < stop && !utf8.RuneStart(c.source[end]) {
		end++
	}
	return end
}

// link follows a link's text with the host that it really leads to, since the text can lie.
func (c *converter) link(node *ast.Link, outer style) []span {
	inner := outer
	if inner.link = string(node.Destination); c.follows != nil && c.follows(inner.link) {
		return c.spans(node, inner)
	}
	inner.link = webAddress(decode(string(node.Destination)))
	spans := c.spans(node, inner)
	if inner.link == "" {
		return spans
	}
	address, _ := url.Parse(inner.link) // webAddress has parsed it
	switch plainText(spans) {
	case "":
		return []span{{inner.link, inner}}
	case inner.link, address.Host:
		return spans
	}
	return append(spans, span{" (" + address.Host + ")", style{muted: true}})
}

// webAddress returns an http or https address, or "" for anything else. It also
// refuses the two ways to disguise a host: a user name, and look-alike letters.
func webAddress(raw string) string {
	address, err := url.Parse(raw)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Hostname() == "" || address.User != nil ||
		strings.ContainsFunc(address.Host, func(r rune) bool { return r > unicode.MaxASCII }) {
		return ""
	}
	return excerpt.Printable(address.String())
}

const maxEscapeBytes = 35

// An entity needs its semicolon, or the "&copy" in an address would change.
var escapes = regexp.MustCompile(`\\[[:punct:]]|&#?[[:alnum:]]{1,32};`)

// decode resolves backslash escapes and entities in one pass, so that `\&amp;` stays "&amp;".
func decode(text string) string {
	if !strings.ContainsAny(text, `\&`) {
		return text
	}
	return escapes.ReplaceAllStringFunc(text, func(escape string) string {
		if escape[0] == '\\' {
			return escape[1:]
		}
		// The html package also decodes the start of an unknown name, such as "&notes;".
		if decoded := html.UnescapeString(escape); decoded == ";" || !strings.HasSuffix(decoded, ";") {
			return decoded
		}
		return escape
	})
}
