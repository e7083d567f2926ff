package markdown

import (
	"image/color"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/theme"
)

func show(t *testing.T, text string) (*View, fyne.Canvas) {
	view := New()
	view.SetText(text)
	window := test.NewTempWindow(t, container.NewVScroll(container.NewVBox(view)))
	window.SetPadded(false)
	window.Resize(fyne.NewSize(300, 400))
	return view, window.Canvas()
}

func centre(object fyne.CanvasObject) fyne.Position {
	return object.Position().AddXY(object.Size().Width/2, object.Size().Height/2)
}

func TestEverythingStaysInsideTheView(t *testing.T) {
	long := strings.Repeat("W", 500)
	text := strings.Join([]string{
		sampleReply(t), long, "`" + long + "`", "# " + long, "```" + long + "\n" + strings.Repeat(" ", 200) + long + "\n```",
		"|a|" + long + "|\n|-|-|\n|" + long + "|b|", "|a" + strings.Repeat("|b", 20) + "\n" + strings.Repeat("|-", 21),
		strings.Repeat("> - ", 10) + "deep words", "123456789. item",
	}, "\n\n")
	view := viewOf(text, 0)
	var previous float32
	for _, width := range []float32{800, 300, minWidth} {
		view.Resize(fyne.NewSize(width, 0))
		size := view.MinSize()
		if size.Width != minWidth || size.Height <= previous {
			t.Errorf("at width %v the minimum is %v, after a height of %v", width, size, previous)
		}
		previous = size.Height
		var bottom float32
		for _, object := range objectsOf[fyne.CanvasObject](view) {
			bottom = max(bottom, object.Position().Y+object.Size().Height)
			if object.Position().X < 0 || object.Position().Y < 0 || rightEdge(object) > width+1 {
				t.Errorf("at width %v, %+v sticks out", width, object)
			}
		}
		if spare := size.Height - bottom; spare < 0 || spare > 4 {
			t.Errorf("at width %v the content ends at %v of %v", width, bottom, size.Height)
		}
	}
}

func TestWrappingKeepsEveryLetter(t *testing.T) {
	text := "plain words " + strings.Repeat("e\u0301", 80) + " and more words"
	var drawn string
	for _, run := range objectsOf[*canvas.Text](viewOf(text, minWidth)) {
		if strings.HasPrefix(run.Text, "\u0301") || strings.HasPrefix(run.Text, " ") {
			t.Errorf("a line starts with %q", run.Text)
		}
		drawn += run.Text
	}
	equal(t, "letters", strings.ReplaceAll(text, " ", ""), strings.ReplaceAll(drawn, " ", ""))
}

func TestPunctuationStaysWithItsWord(t *testing.T) {
	for width := float32(minWidth); width < 200; width++ {
		view := viewOf("Price is now at **64,246.43**,", width)
		equal(t, "line of the comma", textNamed(t, view, "64,246.43").Position().Y, textNamed(t, view, ",").Position().Y)
	}
}

func TestPlainTextTakesOneObjectALine(t *testing.T) {
	view := viewOf(strings.Repeat("some plain_text, 5*3 & more ", 20), 300)
	equal(t, "objects", int(view.MinSize().Height/lineHeight(13)), len(view.objects))
	view.SetText("")
	equal(t, "emptied", describe(New()), describe(view))
}

func TestStylesAreDrawn(t *testing.T) {
	view := viewOf("# Title\n**bold** *italic* `code` ~~gone~~\n- outer\n  - inner", 300)
	equal(t, "heading", 17, textNamed(t, view, "Title").TextSize)
	for text, want := range map[string]fyne.TextStyle{"bold": {Bold: true}, "italic": {Italic: true}, "code": {Monospace: true}} {
		equal(t, text, want, textNamed(t, view, text).TextStyle)
	}
	boxes := objectsOf[*canvas.Rectangle](view)
	equal(t, "code background", view.page.look.surface, boxes[0].FillColor.(color.NRGBA))
	equal(t, "stroke", rightEdge(textNamed(t, view, "gone")), rightEdge(boxes[1]))
	equal(t, "indent", 2*textNamed(t, view, "outer").Position().X, textNamed(t, view, "inner").Position().X)
}

func TestTableAlignment(t *testing.T) {
	view := viewOf("|Left|Middle|Right|\n|:-|:-:|-:|\n|a|b|c|", 300)
	at := func(text string) *canvas.Text { return textNamed(t, view, text) }
	equal(t, "left", at("Left").Position().X, at("a").Position().X)
	equal(t, "centre", round(centre(at("Middle")).X), round(centre(at("b")).X))
	equal(t, "right", round(rightEdge(at("Right"))), round(rightEdge(at("c"))))
}

func TestWideTableBecomesRecordsWithWholeFigures(t *testing.T) {
	const table = "|Open|High|Low|Close|Volume|\n|-|-|-|-|-|\n|64,356.27|64,392.90|64,216.37|64,246.43|0.00000812|"
	for width, records := range map[float32]bool{300: true, 600: false} {
		view := viewOf(table, width)
		equal(t, "label beside its value", records, textNamed(t, view, "Volume").Position().Y == textNamed(t, view, "0.00000812").Position().Y)
	}
}

func TestLinkOpensOnlyWhenTapped(t *testing.T) {
	const address = "https://real.example/path?q=1"
	view, screen := show(t, "See [the notes]("+address+") and [this](file:///x)")
	test.TapCanvas(screen, centre(textNamed(t, view, "the notes"))) // no handler yet
	var calls []string
	view.OnLink = func(link *url.URL) { calls = append(calls, "open "+link.String()) }
	view.OnCopy = func(text string) { calls = append(calls, "copy "+text) }
	for _, text := range []string{"See ", " (real.example)", " and this", "the notes"} {
		test.TapCanvas(screen, centre(textNamed(t, view, text)))
	}
	test.TapSecondary(objectsOf[*linkArea](view)[0])
	equal(t, "menu shows the address", true, strings.Contains(test.RenderToMarkup(screen), address))
	test.TapCanvas(screen, fyne.NewPos(40, 15))
	equal(t, "calls", []string{"open " + address, "copy " + address}, calls)
}

func TestCopyButtons(t *testing.T) {
	view, screen := show(t, "```\n\tcode\n```\n|a|b|\n|-|-|\n|**1**|2|")
	buttons := objectsOf[*copyButton](view)
	test.TapCanvas(screen, centre(buttons[0]))
	equal(t, "clipboard", "\tcode", fyne.CurrentApp().Clipboard().Content())

	var copied string
	view.OnCopy = func(text string) { copied = text }
	test.MoveMouse(screen, centre(buttons[1]))
	test.TapCanvas(screen, centre(buttons[1]))
	equal(t, "table", "a\tb\n1\t2", copied)
	equal(t, "the icon", "check", buttons[1].icon.String())
	test.MoveMouse(screen, fyne.NewPos(5, 5))
	equal(t, "the icon after leaving", "copy", buttons[1].icon.String())
}

func TestWheelScrollsTheChatOverCode(t *testing.T) {
	view, screen := show(t, "```\n"+strings.Repeat(strings.Repeat("wide ", 30)+"\n", 30))
	test.Scroll(screen, centre(objectsOf[*copyButton](view)[0]).AddXY(-50, 50), 0, -25)
	equal(t, "offset", 25, screen.Content().(*container.Scroll).Offset.Y)
}

func TestImagesAreNeverLoaded(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("fetched %s", r.URL) }))
	defer server.Close()
	view, screen := show(t, "![a chart]("+server.URL+"/a.png)\n\n<img src=\""+server.URL+"/b.png\">")
	screen.Capture()
	textNamed(t, view, "a chart")
	equal(t, "images", 0, len(objectsOf[*canvas.Image](view)))
}

func TestThemeChangeIsFollowed(t *testing.T) {
	view, _ := show(t, sampleReply(t))
	height := view.MinSize().Height
	settings := fyne.CurrentApp().Settings()
	defer settings.SetTheme(dark)
	larger := &chatTheme{light.Theme, light.variant, 16}
	settings.SetTheme(larger)
	view.Refresh()

	text := textNamed(t, view, "Wait for the retest")
	equal(t, "size", 16, text.TextSize)
	equal(t, "colour", color.NRGBAModel.Convert(larger.Color(theme.ColorNameForeground, 0)), text.Color)
	equal(t, "taller", true, view.MinSize().Height > height)
	equal(t, "view", describe(viewOf(view.Text(), view.Size().Width)), describe(view))
}

func TestOnlyALinkedViewFollowsALinkThatIsNoWebAddress(t *testing.T) {
	for view, want := range map[*View]int{New(): 0, NewLinked(func(link string) bool { return link == "chart.md" }): 1} {
		view.SetText("[one](chart.md) and [two](file:///etc/passwd)")
		equal(t, "links", want, len(objectsOf[*linkArea](view)))
	}
}
