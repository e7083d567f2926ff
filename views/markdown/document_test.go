package markdown

import (
	"fmt"
	"strings"
	"testing"
)

// outline writes a line for each block, with styled text as {styles:text}.
func outline(text string) string {
	var d document
	d.set(text)
	var lines []string
	for _, b := range d.blocks {
		var prefix string
		for _, m := range b.margins {
			switch {
			case m.marker == "":
				prefix += "> "
			case m.continued:
				prefix += "  "
			default:
				prefix += m.marker + " "
			}
		}
		lines = append(lines, prefix+map[blockKind]string{
			paragraphBlock: styled(b.spans),
			headingBlock:   fmt.Sprintf("h%d %s", b.level, plainText(b.spans)),
			codeBlock:      fmt.Sprintf("code %s %q", b.language, strings.Join(b.lines, "\n")),
			tableBlock:     fmt.Sprintf("table %q", b.table.tabSeparated()),
			ruleBlock:      "rule",
		}[b.kind])
	}
	return strings.Join(lines, "\n")
}

func styled(spans []span) string {
	var w wrapper
	w.put(0, spans)
	w.endLine("")
	var out string
	for _, run := range w.lines[0].runs {
		marks := run.link
		for i, on := range []bool{run.bold, run.italic, run.struck, run.code, run.muted} {
			if on {
				marks += "biscm"[i : i+1]
			}
		}
		if marks == "" {
			out += run.text
		} else {
			out += "{" + marks + ":" + run.text + "}"
		}
	}
	return out
}

func TestTextThatIsNotMarkupIsUnaltered(t *testing.T) {
	for _, text := range []string{
		"snake_case_name", "5*3", "5*3 + 2*4", "price*size*(1+fee)*2", "2**8 and 3**2", "a * b * c", "~5%", "from ~5% to ~7%",
		"5~10 or 20~30", "$5 and $10", "S&P, P&L; &notes; &copy", `C:\data\new`, "**unfinished", "a | b", "one\ntwo", "List:\n-",
		"<b>bold</b> <!-- note -->", "<script>\nalert(1)\n</script>", `<img src="x.png">`, "[1] and [x]", "[a]: /hidden",
	} {
		equal(t, text, text, outline(text))
	}
}

func TestMarkup(t *testing.T) {
	for text, want := range map[string]string{
		"**a** *b* _c_ ***d*** ~~e~~ `f`":     "{b:a} {i:b} {i:c} {bi:d} {s:e} {c:f}",
		"**5*3** is *15*, **2**x":             "{b:5*3} is {i:15}, {b:2}x",
		"这是**重点**内容":                          "这是{b:重点}内容",
		`&amp; &lt; &#8364; \* \&amp; &semi;`: "& < € * &amp; ;",
		"`&amp; \\*`":                         `{c:&amp; \*}`,
		"a\u202eb\x1b&#27;\xff":               "ab\uFFFD",
		"a\r\nb  \nc\\\nd":                    "a\nb\nc\nd",
		"# One\nTwo\n---\n###### Six\n***":    "h1 One\nh2 Two\nh6 Six\nrule",
		"3. a\n3. b\n   - c\n\n     d\n-":     "3. a\n4. b\n  • c\n    d\n• ",
		"> a\n> > b\n> - c":                   "> a\n> > b\n> • c",
		"```go\n\ta *b*\n\nc\n```\n    d":     `code go "\ta *b*\n\nc"` + "\n" + `code  "d"`,
		"a\n|b|\n|-|\n---":                    "a\ntable \"b\"\nrule",
		"```\nstill open":                     `code  "still open"`,
		"a|b\n-|-\n`x\\|y`|**2**|lost\n3\\|":  `table "a\tb\nx|y\t2\n3\\\t"`,

		"![a *chart*](http://a.example/x.png) ![](x.png)": "{m:a }{im:chart} {m:image}",
		"[bank.example](https://evil.example/?a&amp;b)":   "{https://evil.example/?a&b:bank.example}{m: (evil.example)}",
		"[a.example](http://a.example/x)":                 "{http://a.example/x:a.example}",
		"[](http://a.example)":                            "{http://a.example:http://a.example}",
		"<https://a.example> or www.b.example.":           "{https://a.example:https://a.example} or {http://www.b.example:www.b.example}.",

		"[a](javascript:x) [b](file:///x) [c](/x) [d](http:x) <ftp://e.example> f@g.example": "a b c d ftp://e.example f@g.example",
		"[a](https://bank.example@evil.example) [b](https://bаnk.example)":                   "a b",
	} {
		equal(t, text, want, outline(text))
	}
}

func TestBounds(t *testing.T) {
	var d document
	for _, opener := range []string{"> ", "- ", "1. > "} {
		d.set(strings.Repeat(opener, 2000) + "end")
		if b := d.blocks[0]; len(b.margins) > maxDepth || !strings.HasSuffix(plainText(b.spans), "end") {
			t.Errorf("%q nests %d deep, or loses its text", opener, len(b.margins))
		}
	}
	for _, table := range []string{strings.Repeat("|a", 100) + "\n" + strings.Repeat("|-", 100), "|a|b|\n|-|-|\n" + strings.Repeat("c\n", 5000)} {
		d.set(table)
		equal(t, "kind of a huge table", paragraphBlock, d.blocks[0].kind)
	}
	for _, text := range []string{strings.Repeat("- a\n", maxBlocks+1), strings.Repeat("a", maxTextBytes+1)} {
		d.set(text)
		count := len(d.blocks)
		d.set(text + "\n\nmore\n\nand more\n")
		equal(t, "blocks", count, len(d.blocks))
		equal(t, "last block", cutNotice, plainText(d.blocks[count-1].spans))
	}
}
