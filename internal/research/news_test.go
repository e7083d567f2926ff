package research_test

import (
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"wick/internal/market"
	"wick/internal/research"
	rt "wick/internal/research/researchtest"
	_ "wick/internal/seeded"
)

func TestMarkupBecomesText(t *testing.T) {
	for markup, want := range map[string]string{
		`<p>One <a href="javascript:x()">link</a></p><img src="https://pixel.example/p.gif"><p>Two</p>`: "One link\n\nTwo",
		`<script>alert(1)</script><style>p{}</style><!-- hidden -->Shown`:                               "Shown",
		"AT&T's P/E < 10 &amp; falling &#8364;5":                                                        "AT&T's P/E < 10 & falling €5",
		"a\x07b\u202ec\U000e0041d \t e":                                                                 "abcd e",
		strings.Repeat("é", 50):                                                                         strings.Repeat("é", 39) + "…",
	} {
		rt.Expect(t, []string{research.PlainText(markup, 40)}, want)
	}
}

func TestAnyMarkupGivesBoundedVisibleText(t *testing.T) {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"<p>", "<", "&#0;", "&#x202e;", "</script>", "\xff", "<!--"}))
	rapid.Check(t, func(t *rapid.T) {
		text := research.PlainText(strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), ""), 30)
		hidden := strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) })
		if hidden || !utf8.ValidString(text) || utf8.RuneCountInString(text) > 30 {
			t.Fatalf("got %q", text)
		}
	})
}

func TestOnlyWebLinksAreKept(t *testing.T) {
	for link, want := range map[string]string{
		" HTTPS://a.example/x?y=1 ": "https://a.example/x?y=1", "http://a.example": "http://a.example",
		"javascript:alert(1)": "", "file:///notes.txt": "", "//a.example": "", "https:///x": "", "https://bank.example@a.example/": "", "https://a.example/\n": "https://a.example/",
	} {
		rt.Expect(t, []string{research.WebLink(link)}, want)
	}
}

func TestDuplicates(t *testing.T) {
	b := newBench(t)
	linked := func(title, link string, age time.Duration) research.Story {
		return research.Story{Title: title, Link: link, Time: rt.Now.Add(-age)}
	}
	b.serve(research.Batch{Stories: []research.Story{
		linked("First", "https://a.example/1", 1*time.Minute), linked("First, reworded", "http://www.a.example/1/?utm_source=x#top", 0),
		linked("Second", "https://a.example/1?page=2", 2*time.Minute), story("SECOND!", time.Hour), story("Second", day),
		linked("Home one", "https://a.example/", 2*day), linked("Home two", "https://a.example/", 3*day), story("<b> </b>", 0),
	}}, nil)
	rt.Expect(t, titles(b.news(b.live()).Rows), "First", "Second", "Second", "Home one", "Home two")
}

func TestTextFilterAndPruning(t *testing.T) {
	b := newBench(t)
	b.serve(research.Batch{Stories: []research.Story{
		{Title: "Nestlé cuts prices", Body: "Chocolate is cheaper.", Publisher: "Ledger", Time: rt.Now}, story("Chip ban lifted", time.Hour), story("Chips rally", day),
	}}, nil)
	find := func(text string) research.Page[research.Story] {
		return rt.Must(b.live().Stories(t.Context(), research.Filter{Text: text}, research.Range{}))
	}
	rt.Expect(t, titles(find("nestle CHOC ledger").Rows), "Nestlé cuts prices")
	rt.Expect(t, titles(find(`"chip*`).Rows), "Chip ban lifted", "Chips rally")
	rt.ExpectStatus(t, find("chip OR nestle").Status, research.NoData, "the filter matches no news")
	if err := b.Prune(t.Context(), 2); err != nil {
		t.Fatal(err)
	}
	rt.Expect(t, titles(find("chip").Rows), "Chip ban lifted")
	if page := rt.Must(b.live().Stories(t.Context(), research.Filter{Market: market.Forex}, research.Range{})); page.Total != 2 {
		t.Errorf("a market still counts %d stories", page.Total)
	}
	rapid.Check(t, func(t *rapid.T) {
		filter := research.Filter{Symbol: rapid.SampledFrom([]market.Symbol{"", "yahoo:EURUSD=X"}).Draw(t, "symbol"), Text: rapid.String().Draw(t, "text")}
		if parsed, ok := research.ParseFilter(filter.Arg()); !ok || parsed != filter {
			t.Fatalf("%+v came back as %+v", filter, parsed)
		}
		if _, err := b.live().Stories(t.Context(), filter, research.Range{}); err != nil {
			t.Fatal(err)
		}
	})
}

func TestPagesHoldEveryStoryOnceInOrder(t *testing.T) {
	b := newBench(t)
	var stories []research.Story
	for i := range 25 {
		stories = append(stories, story(fmt.Sprint("Story ", i), time.Duration(i%4)*time.Hour))
	}
	b.serve(research.Batch{Stories: stories}, nil)
	all := b.news(b.live()).Rows
	for _, size := range []int{1, 7, 25} {
		var paged []research.Story
		for offset := 0; offset < 30; offset += size {
			page := rt.Must(b.live().Stories(t.Context(), research.Filter{Symbol: acme, Text: "story"}, research.Range{Offset: offset, Limit: size}))
			if paged = append(paged, page.Rows...); page.Total != len(stories) {
				t.Fatalf("total %d at offset %d", page.Total, offset)
			}
		}
		rt.Expect(t, titles(paged), titles(all)...)
	}
}
