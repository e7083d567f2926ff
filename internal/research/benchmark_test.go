package research_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"wick/internal/research"
	rt "wick/internal/research/researchtest"
	"wick/internal/scope"
	"wick/tools"
)

// BenchmarkStories reads from a file of 100,000 stories that are all on one symbol, which is the worst case.
func BenchmarkStories(b *testing.B) {
	const count = 100_000
	stories := make([]research.Story, count)
	for i := range stories {
		stories[i] = story(fmt.Sprintf("Shares move on report %d about topic%03d", i, i%500), time.Duration(i)*time.Minute)
		stories[i].Link, stories[i].Body = fmt.Sprint("https://news.example/", i), strings.Repeat("Analysts were divided on what comes next. ", 8)
	}
	source := newBench(b)
	source.serve(research.Batch{Stories: stories}, nil)
	library := research.New(research.Config{Sources: []research.Source{source}, Now: source.now, Folder: b.TempDir()})
	b.Cleanup(library.Close)
	reader := library.At(source.now, nil)
	for source.news(reader).Total < count {
		b.Log("still storing")
	}
	source.serve(research.Batch{}, nil)

	dispatcher := tools.Dispatcher{Tools: tools.Builtin()}
	env := &tools.Env{Scope: &scope.Scope{Symbol: acme, Now: source.now, Research: library}}
	for name, arguments := range map[string]string{"tool": `{}`, "toolRareWord": `{"query":"topic007"}`, "toolCommonWord": `{"query":"shares"}`} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if outcome := dispatcher.Call(b.Context(), env, "get_stock_news", arguments); strings.Count(outcome.JSON, `"title"`) != 10 {
					b.Fatal(outcome.JSON)
				}
			}
		})
	}
	for name, filter := range map[string]research.Filter{
		"symbol": {Symbol: acme}, "all": {}, "rareWord": {Symbol: acme, Text: "topic007"}, "commonWord": {Symbol: acme, Text: "shares"},
	} {
		total := rt.Must(reader.Stories(b.Context(), filter, research.Range{})).Total
		for place, offset := range map[string]int{"first": 0, "last": total - 100} {
			b.Run(name+"/"+place, func(b *testing.B) {
				for b.Loop() {
					if page := rt.Must(reader.Stories(b.Context(), filter, research.Range{Offset: offset})); len(page.Rows) != 100 {
						b.Fatalf("got %d rows", len(page.Rows))
					}
				}
			})
		}
	}
}
