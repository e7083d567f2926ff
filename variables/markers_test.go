package variables_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"wick/app/apptest"
	"wick/variables"
)

// shown replaces each marker with <sign name|argument>.
func shown(text string, parse func(string) []variables.Marker) string {
	result, _ := variables.Replace(text, parse(text), func(m variables.Marker) (string, error) {
		return fmt.Sprintf("<%c%s|%s>", m.Sign, m.Name, m.Arg), nil
	})
	return result
}

func TestMessageGrammar(t *testing.T) {
	for text, want := range map[string]string{
		"#a:BTC/USDT #a:^GSPC #a:EURUSD=X #a:BRK.B.": "<#a|BTC/USDT> <#a|^GSPC> <#a|EURUSD=X> <#a|BRK.B>.",
		"#a:binance:BTC/USDT, #a:09:30?!":            "<#a|binance:BTC/USDT>, <#a|09:30>?!",
		"(#a:bb(20,2)) and #a: so":                   "(<#a|bb(20,2)>) and <#a|>: so",
		`#a:"two words." #a:“curly ones”`:            "<#a|two words.> <#a|curly ones>",
		"**#a:x** #a,#b\n#c_d-e":                     "**<#a|x>** <#a|>,<#b|>\n<#c_d-e|>",
		"~tool ~{ some-tool } x~{y} @Chart.":         "<~tool|> <~some-tool|> x<~y|> <@Chart|>.",
		" /set_symbol  BTC/USDT #a":                  "</set_symbol|BTC/USDT #a>",
		`\#a \~a \@a`:                                "#a ~a @a",
	} {
		apptest.Equal(t, text, shown(text, variables.ParseMessage), want)
	}
	for _, text := range []string{
		"#1", "me@example.com", "C# or F#", "http://127.0.0.1/a#b", "#ff8800 #fff #ff880080", "~5% or ~/x", "# Title", "{{a}}",
		"`#a` and ```\n#a @b\n```", "`\\#\\{2}`", "/usr/bin", "buy /sell", "BTC/USDT",
	} {
		apptest.Equal(t, "plain text", shown(text, variables.ParseMessage), text)
	}
}

func TestTemplateGrammar(t *testing.T) {
	for text, want := range map[string]string{
		`{{a}}{{ a : b:c }}{{{a}}}{{a:"x y"}}`: "<#a|><#a|b:c><#a|><#a|x y>",
		"#a:x. ~{t} ~t @b":                     "<#a|x>. <~t|> ~t @b",
		"/a {{b}}":                             "/a <#b|>",
		"```json\n{{a}} #b\n``` `~{t}`":        "```json\n<#a|> #b\n``` `<~t|>`",
		`\{{a}} {{"json": 1}} {{}}`:            `{{a}} {{"json": 1}} {{}}`,
	} {
		apptest.Equal(t, text, shown(text, variables.ParseTemplate), want)
	}
}

func TestWrittenMarkersReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		arg := rapid.StringMatching(`[a-cA-C0-9 /^=.,:;!?()*'"#@~é-]{0,12}`).Draw(t, "arg")
		text := "see " + variables.Write("name", arg) + "."
		if got, want := shown(text, variables.ParseMessage), "see <#name|"+arg+">."; got != want {
			t.Fatalf("%s reads as %s", text, got)
		}
	})
}

func FuzzMarkers(f *testing.F) {
	for _, seed := range []string{`#a:"b c" ~{d} @e`, "/a b", "```{{a:b}}``` `~{c}", `\#a #b:“c`, "#a:x)))\xff {{{a}}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, markers := range [][]variables.Marker{variables.ParseMessage(text), variables.ParseTemplate(text)} {
			at := 0
			for _, m := range markers {
				if m.Start < at || m.End <= m.Start || m.End > len(text) || m.Name == "" || !strings.Contains(text[m.Start:m.End], m.Name) || !strings.Contains(text[m.Start:m.End], m.Arg) {
					t.Fatalf("%+v does not fit %q", m, text)
				}
				at = m.End
			}
			same, _ := variables.Replace(text, markers, func(m variables.Marker) (string, error) { return text[m.Start:m.End], nil })
			if strings.ReplaceAll(same, `\`, "") != strings.ReplaceAll(text, `\`, "") {
				t.Fatalf("%q became %q", text, same)
			}
		}
	})
}
