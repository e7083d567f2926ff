package markdown

import (
	"fmt"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

var tokens = rapid.SampledFrom([]string{
	"\n", "\n", "\n", "\n\n", "\r\n", " ", "  ", "    ", "\t", "word", "two words", "64,246.43", "é", "\xc3", "\xa9",
	"\n- ", "\n1. ", "\n7) ", "\n  - ", "\n> ", "\n# ", "\n```", "\n~~~", "\n---", "\n===", "\n|a|b|\n|-|-:|", "\n|1|2|",
	"-", "*", "**", "_", "~~", "`", "|", "#", ">", "1", ".", ":", "\\", "&amp", ";", "[", "](http://a.example)", "!", "<b>",
	" a b ", " c", "\n|1|a much wider cell|", "\n:-", " www.a.example", "<",
})

func TestStreamedViewEqualsAFreshOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width := float32(rapid.IntRange(minWidth, 400).Draw(t, "width"))
		view, text := viewOf("", width), ""
		for _, token := range rapid.SliceOfN(tokens, 10, 60).Draw(t, "tokens") {
			switch rapid.IntRange(0, 30).Draw(t, "event") {
			case 15:
				text = text[:len(text)/2]
			case 16:
				width += 17
				view.Resize(fyne.NewSize(width, 0))
			}
			text += token
			view.SetText(text)
			if diff := cmp.Diff(describe(viewOf(text, width)), describe(view)); diff != "" {
				t.Fatalf("%q (-fresh +streamed):\n%s", text, diff)
			}
		}
	})
}

func TestSampleStreamedByteByByte(t *testing.T) {
	text, view := sampleReply(t), viewOf("", 300)
	for i := range len(text) + 1 {
		view.SetText(text[:i])
	}
	equal(t, "view", describe(viewOf(text, 300)), describe(view))
	equal(t, "text", text, view.Text())
}

func TestATokenCostsTheSameAtAnyLength(t *testing.T) {
	for _, unit := range []string{"A paragraph.\n\n", "- An item\n", "1. An item\n", "```\ncode\n```\n", "|a|\n|-|\n\n"} {
		allocations := func(repeats int) float64 {
			text := strings.Repeat(unit, repeats)
			view := viewOf(text, 300)
			text += "\nThe last words"
			end := len(text) - 11
			return testing.AllocsPerRun(10, func() {
				end++
				view.SetText(text[:end])
			})
		}
		if short, long := allocations(3), allocations(300); long > short*1.5 {
			t.Errorf("%q: %v allocations after 3 blocks, %v after 300", unit, short, long)
		}
	}
}

func TestATokenCostsTheSameInsideALongBlock(t *testing.T) {
	for start, unit := range map[string]string{"": "some **bold** snake_case words ", "```\n": "a line of code\n", "|a|b|\n|-|-|\n": "|one|**64,246.43**|\n"} {
		allocations := func(repeats int) float64 {
			text := start + strings.Repeat(unit, repeats)
			view, end := viewOf(text, 300), len(text)
			text += strings.Repeat(unit, 20)
			return testing.AllocsPerRun(len(unit)*3, func() {
				end += 3
				view.SetText(text[:end])
			})
		}
		if short, long := allocations(3), allocations(1000); long > short*1.5 {
			t.Errorf("%q: %v allocations after 3 repeats, %v after 1000", unit, short, long)
		}
	}
}

func TestGrowthReusesObjects(t *testing.T) {
	view := viewOf("```\none\ntwo", 300)
	before := textNamed(t, view, "one")
	view.SetText(view.Text() + "\nthree")
	view.Refresh()
	equal(t, "same object", true, before == textNamed(t, view, "one"))
}

// BenchmarkToken adds four bytes at a time to replies of several lengths.
func BenchmarkToken(b *testing.B) {
	sample := sampleReply(b) + "\n"
	sentence := "Price holds near the **21 EMA** and the range high. "
	for _, shape := range []struct{ name, start, unit string }{
		{"reply", "", sample}, {"list", "", "- " + sentence + "\n"}, {"oneParagraph", "", sentence}, {"oneCodeBlock", "```\n", sentence + "\n"},
		{"oneTable", "|Time|High|Low|\n|-|-:|-:|\n", "| 14 May 09:00 | **64,392.90** | 64,216.37 |\n"},
	} {
		for _, kilobytes := range []int{1, 64} {
			b.Run(fmt.Sprintf("%s/%dKB", shape.name, kilobytes), func(b *testing.B) {
				base := shape.start + strings.Repeat(shape.unit, max(kilobytes<<10/len(shape.unit), 1))
				text, end := base+strings.Repeat(shape.unit, max(500/len(shape.unit), 1)), len(base)
				view := viewOf(base, 300)
				b.ReportAllocs()
				for b.Loop() {
					if end += 4; end > len(text) {
						b.StopTimer()
						view.SetText(base)
						end = len(base) + 4
						b.StartTimer()
					}
					view.SetText(text[:end])
				}
			})
		}
	}
}
