package markdown

import (
	"image/color"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"
	"pgregory.net/rapid"

	_ "wick/internal/seeded"
)

func markOf(text, part string, style MarkStyle) Mark {
	start := strings.Index(text, part)
	return Mark{start, start + len(part), style}
}

func TestMarksAnswerTapsInEveryKindOfBlock(t *testing.T) {
	const text = "From \\$1.5 up\n\n- to **near 2.5** é\n\n|a|b|\n|-|-|\n|x|at 3.5|\n\n# 4.5 and `5.5`"
	view, screen := show(t, text)
	figures := []string{"3.5", "$1.5", "5.5", "2.5", "4.5"}
	var marks []Mark
	for _, figure := range figures {
		marks = append(marks, markOf(text, figure, Traced))
	}
	plain := view.page.plainText()
	view.SetMarks(marks)
	equal(t, "text", plain, view.page.plainText())

	var tapped []string
	var last fyne.Position
	view.OnMark = func(index int, at fyne.Position) { tapped, last = append(tapped, figures[index]), at }
	areas := objectsOf[*markArea](view)
	for _, area := range areas {
		test.TapCanvas(screen, centre(area))
	}
	equal(t, "taps", []string{"$1.5", "2.5", "3.5", "4.5", "5.5"}, tapped)
	equal(t, "position", centre(areas[4]), last)
	equal(t, "cursor", desktop.Cursor(desktop.PointerCursor), areas[0].Cursor())
	equal(t, "still bold", true, textNamed(t, view, "2.5").TextStyle.Bold)
}

func TestMarkStyles(t *testing.T) {
	look := viewOf("x", 300).page.look
	for style, want := range map[MarkStyle]struct {
		text, line color.Color
		pattern    string
	}{Traced: {look.link, look.underline(), "------------"}, Derived: {look.link, look.link, "-  -  -  -  "}, Missing: {look.text, look.warning, "----  ----  "}} {
		view := viewOf("at 66,000.", 300)
		view.SetMarks([]Mark{{3, 9, style}})
		equal(t, "text colour", want.text, textNamed(t, view, "66,000").Color)
		colourAt := func(int) color.Color { return objectsOf[*canvas.Rectangle](view)[0].FillColor }
		for _, dashes := range objectsOf[*canvas.Raster](view) {
			colourAt = func(x int) color.Color { return dashes.Generator(int(dashes.Size().Width), 1).At(x, 0) }
		}
		pattern := ""
		for x := range len(want.pattern) {
			pattern += map[color.Color]string{want.line: "-", color.NRGBA{}: " "}[colourAt(x)]
		}
		equal(t, "line", want.pattern, pattern)
	}
}

func TestMarksLastWhileTheTextGrows(t *testing.T) {
	view := viewOf("at 1.5 and", 300)
	view.SetMarks([]Mark{{3, 6, Traced}})
	view.SetText("at 1.5 and more")
	equal(t, "after growing", 1, len(objectsOf[*markArea](view)))
	view.SetText("another text")
	equal(t, "after replacing", 0, len(objectsOf[*markArea](view)))
}

func TestAnyMarksLeaveTheTextAlone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(tokens, 1, 30).Draw(t, "tokens"), "")
		offset := rapid.IntRange(-2, len(text)+2)
		var marks []Mark
		for range 5 {
			marks = append(marks, Mark{offset.Draw(t, "start"), offset.Draw(t, "end"), Derived})
		}
		view := viewOf(text, 2000)
		before := view.page.plainText()
		if view.SetMarks(marks); strings.Join(strings.Fields(view.page.plainText()), " ") != strings.Join(strings.Fields(before), " ") {
			t.Fatalf("%q became %q", before, view.page.plainText())
		}
	})
}
