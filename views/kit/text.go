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

	"wick/views/look"
	"wick/views/look/typeface"
)

// Text is plain text without padding. Too wide for its room, it wraps or ends in an ellipsis.
type Text struct {
	part
	text                 string
	tone                 look.Tone
	size                 float32
	style                fyne.TextStyle
	align                fyne.TextAlign
	wrapping, shrinkable bool
	// ink is the colour last drawn in. A list's spare rows miss a change of theme.
	ink color.Color
	// lines is the text as it was last fitted to a width, and natural the width of measured on one line.
	lines    []string
	fitted   fitting
	natural  float32
	measured lettering
}

type lettering struct {
	text  string
	size  float32
	style fyne.TextStyle
}

type fitting struct {
	lettering
	width    float32
	wrapping bool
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
func (t *Text) CreateRenderer() fyne.WidgetRenderer { return newPartRenderer(t) }

func (t *Text) lettering() lettering { return lettering{t.text, t.size, t.style} }

func (t *Text) lineHeight() float32 { return float32(int(t.size*1.42 + 0.5)) }

// MinSize implements fyne.CanvasObject. Fyne asks for it several times in every frame.
func (t *Text) MinSize() fyne.Size {
	height := t.lineHeight() * float32(max(len(t.lines), 1))
	if t.shrinkable {
		return fyne.NewSize(0, height)
	}
	if t.lettering() != t.measured {
		t.measured, t.natural = t.lettering(), t.widthOf(t.text)
	}
	return fyne.NewSize(t.natural, height)
}

func (t *Text) sketch() {
	width := t.Size().Width
	if now := (fitting{t.lettering(), width, t.wrapping}); now != t.fitted {
		t.fitted, t.lines = now, t.linesAt(width)
	}
	for len(t.shapes) < len(t.lines) {
		t.shapes = append(t.shapes, &canvas.Text{})
	}
	t.shapes, t.ink = t.shapes[:len(t.lines)], look.Color(t.tone)
	for i, line := range t.lines {
		shape := t.shapes[i].(*canvas.Text)
		shape.Text, shape.Color, shape.TextSize, shape.TextStyle, shape.FontSource = line, t.ink, t.size, t.style, typeface.Source(line, t.style)
		// Whole units keep the letters sharp.
		size, at := shape.MinSize(), t.origin
		if width > 0 {
			at.X += float32(int((width - size.Width) * float32(t.align) / 2))
		}
		Place(shape, at.X, at.Y+float32(i)*t.lineHeight()+float32(int((t.lineHeight()-size.Height)/2)), size.Width, size.Height)
	}
}

func (t *Text) linesAt(width float32) (lines []string) {
	const maxLines, maxLine = 60, 600
	if !t.wrapping || width <= 0 {
		line := strings.ReplaceAll(t.text, "\n", " ")
		if line = strings.ToValidUTF8(line[:min(len(line), maxLine)], ""); width > 0 && t.widthOf(line) > width {
			line = strings.TrimSpace(line[:t.bytesThatFit(line, "…", width)]) + "…"
		}
		return []string{line}
	}
	for paragraph := range strings.SplitSeq(t.text, "\n") {
		for len(lines) < maxLines {
			end := t.bytesThatFit(paragraph[:min(len(paragraph), maxLine)], "", width)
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

// bytesThatFit returns how much of a text fits before a suffix: whole letters, and at least one.
func (t *Text) bytesThatFit(text, suffix string, width float32) int {
	if t.widthOf(text+suffix) <= width {
		return len(text)
	}
	var ends []int
	for i, letter := range text {
		ends = append(ends, min(i+utf8.RuneLen(letter), len(text)))
	}
	if len(ends) == 0 {
		return 0
	}
	return ends[max(0, sort.Search(len(ends), func(i int) bool { return t.widthOf(text[:ends[i]]+suffix) > width })-1)]
}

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
