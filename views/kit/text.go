package kit

import (
	"image/color"
	"math"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"wick/views/look"
	"wick/views/look/typeface"
)

// Text is plain text without padding. Too wide for its room, it wraps or ends in an ellipsis.
type Text struct {
	widget.BaseWidget
	text                 string
	tone                 look.Tone
	size                 float32
	style                fyne.TextStyle
	align                fyne.TextAlign
	wrapping, shrinkable bool
	// ink is the colour last drawn in. A list's spare rows miss a change of theme.
	ink color.Color
}

// Label returns text in the usual size and colour. Its chained methods set it up.
func Label(text string) *Text {
	t := &Text{text: text, tone: look.Text, size: look.Regular}
	t.ExtendBaseWidget(t)
	return t
}

// Note returns small, muted text that wraps.
func Note(text string) *Text { return Label(text).In(look.Muted).Sized(12).Wrapping() }

// In sets the tone.
func (t *Text) In(tone look.Tone) *Text {
	if t.tone != tone {
		t.tone = tone
		t.Refresh()
	}
	return t
}

// Sized sets the size.
func (t *Text) Sized(size float32) *Text { t.size = size; return t }

// Bold makes the text bold.
func (t *Text) Bold() *Text { t.style.Bold = true; return t }

// Mono uses the fixed-width font, in its usual size.
func (t *Text) Mono() *Text { t.style.Monospace, t.size = true, 12; return t }

// Aligned sets the alignment.
func (t *Text) Aligned(align fyne.TextAlign) *Text { t.align = align; return t }

// Wrapping breaks the text into lines.
func (t *Text) Wrapping() *Text { t.wrapping, t.shrinkable = true, true; return t }

// Shrinkable asks for no width, so give it some with Grow.
func (t *Text) Shrinkable() *Text { t.shrinkable = true; return t }

// Set changes the text, and reports whether it differed.
func (t *Text) Set(text string) bool {
	changed := t.text != text
	if t.text = text; changed || t.ink != nil && t.ink != look.Color(t.tone) {
		t.Refresh()
	}
	return changed
}

func (t *Text) String() string { return t.text }

func (t *Text) widthOf(text string) float32 {
	extent, _ := typeface.Measure(text, t.size, t.style)
	return float32(math.Ceil(float64(extent.Width)))
}

// CreateRenderer implements fyne.Widget.
func (t *Text) CreateRenderer() fyne.WidgetRenderer {
	r := &textRenderer{text: t}
	r.Refresh()
	return r
}

type textRenderer struct {
	text    *Text
	objects []fyne.CanvasObject
	width   float32
	// natural is the width of measured on one line. Fyne asks for it several times in every frame.
	natural  float32
	measured lettering
}

type lettering struct {
	text  string
	size  float32
	style fyne.TextStyle
}

func (r *textRenderer) lineHeight() float32 { return float32(int(r.text.size*1.42 + 0.5)) }

func (r *textRenderer) MinSize() fyne.Size {
	t, height := r.text, r.lineHeight()*float32(max(len(r.objects), 1))
	if t.shrinkable {
		return fyne.NewSize(0, height)
	}
	if now := (lettering{t.text, t.size, t.style}); now != r.measured {
		r.measured, r.natural = now, t.widthOf(t.text)
	}
	return fyne.NewSize(r.natural, height)
}

func (r *textRenderer) Layout(size fyne.Size) {
	if size.Width != r.width {
		r.width = size.Width
		r.arrange()
	}
}

func (r *textRenderer) Refresh() {
	r.arrange()
	canvas.Refresh(r.text)
}

func (r *textRenderer) arrange() {
	t, lines := r.text, r.lines()
	for len(r.objects) < len(lines) {
		r.objects = append(r.objects, &canvas.Text{})
	}
	r.objects, t.ink = r.objects[:len(lines)], look.Color(t.tone)
	for i, line := range lines {
		object := r.objects[i].(*canvas.Text)
		object.Text, object.Color, object.TextSize, object.TextStyle, object.FontSource = line, t.ink, t.size, t.style, typeface.Source(line, t.style)
		// Whole units keep the letters sharp.
		size, left := object.MinSize(), float32(0)
		if r.width > 0 {
			left = float32(int((r.width - size.Width) * float32(t.align) / 2))
		}
		Place(object, left, float32(i)*r.lineHeight()+float32(int((r.lineHeight()-size.Height)/2)), size.Width, size.Height)
	}
}

func (r *textRenderer) lines() (lines []string) {
	const maxLines, maxLine = 60, 600
	if !r.text.wrapping || r.width <= 0 {
		line := strings.ReplaceAll(r.text.text, "\n", " ")
		if line = strings.ToValidUTF8(line[:min(len(line), maxLine)], ""); r.width > 0 && r.text.widthOf(line) > r.width {
			line = strings.TrimSpace(line[:r.fitting(line, "…")]) + "…"
		}
		return []string{line}
	}
	for paragraph := range strings.SplitSeq(r.text.text, "\n") {
		for len(lines) < maxLines {
			end := r.fitting(paragraph[:min(len(paragraph), maxLine)], "")
			if end == len(paragraph) {
				lines = append(lines, paragraph)
				break
			}
			if space := strings.LastIndexByte(paragraph[:end+1], ' '); space > 0 {
				end = space
			}
			lines, paragraph = append(lines, paragraph[:end]), strings.TrimLeft(paragraph[end:], " ")
		}
	}
	return lines
}

// fitting returns how many bytes of text fit before a suffix: whole letters, and at least one.
func (r *textRenderer) fitting(text, suffix string) int {
	if r.text.widthOf(text+suffix) <= r.width {
		return len(text)
	}
	var ends []int
	for i, letter := range text {
		ends = append(ends, min(i+utf8.RuneLen(letter), len(text)))
	}
	if len(ends) == 0 {
		return 0
	}
	return ends[max(0, sort.Search(len(ends), func(i int) bool { return r.text.widthOf(text[:ends[i]]+suffix) > r.width })-1)]
}

func (r *textRenderer) Objects() []fyne.CanvasObject { return r.objects }
func (r *textRenderer) Destroy()                     {}

// Sentence words an error's text for the window, with a capital and a full stop.
func Sentence(text string) string {
	if text == "" {
		return ""
	}
	first, size := utf8.DecodeRuneInString(text)
	word, _, _ := strings.Cut(text, " ")
	if !strings.ContainsAny(word, "_:.(") { // a name keeps its spelling
		text = string(unicode.ToUpper(first)) + text[size:]
	}
	if last, _ := utf8.DecodeLastRuneInString(text); !strings.ContainsRune(".?!…)", last) {
		text += "."
	}
	return text
}
