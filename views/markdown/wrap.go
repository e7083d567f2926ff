package markdown

import (
	"iter"
	"strings"
	"unicode"
)

// Shaping a longer word would only show that it does not fit.
const maxWordBytes = 400

// line is one row of wrapped text, with neighbours of the same style joined.
type line struct {
	runs []span
	end  string // the white space that its end stands for
}

// word is text that stays together if it can. Its style can change halfway, as in "**high**,".
type word struct {
	space []span // before it; dropped where the line wraps
	parts []span
	last  bool // on its line
}

// words splits spans at spaces and line breaks. A word is valid only until the next.
func words(spans []span) iter.Seq[word] {
	return func(yield func(word) bool) {
		var current word
		flush := func(last bool) bool {
			current.last = last
			more := yield(current)
			current = word{space: current.space[:0], parts: current.parts[:0]}
			return more
		}
		for _, whole := range spans {
			for text := strings.ReplaceAll(whole.text, "\t", "    "); text != ""; {
				end := strings.IndexAny(text, " \n")
				if end < 0 {
					end = len(text)
				}
				next := span{text[:max(end, 1)], whole.style}
				text = text[len(next.text):]
				if ends := next.text == "\n" || next.text == " " && len(current.parts) > 0; ends && !flush(next.text == "\n") {
					return
				}
				if next.text == " " {
					current.space = append(current.space, next)
				} else if next.text != "\n" {
					current.parts = append(current.parts, next)
				}
			}
		}
		flush(false)
	}
}

// wrap breaks text into at least one line. Only a word wider than a whole line is split.
func wrap(spans []span, size, width float32) []line {
	w := wrapper{size: size, width: width}
	w.add(spans)
	w.endLine("")
	return w.lines
}

type wrapper struct {
	size, width float32
	lines       []line
	pieces      []span // of the current line
	used        float32
}

func (w *wrapper) add(spans []span) {
	for word := range words(spans) {
		w.addWord(word)
		if word.last {
			w.endLine("\n")
		}
	}
}

func (w *wrapper) addWord(next word) {
	if len(next.parts) == 0 {
		return
	}
	space, length := widthOf(next.space, w.size), widthOf(next.parts, w.size)
	switch {
	case w.used+space+length <= w.width:
		w.put(space+length, next.space, next.parts)
	case length <= w.width:
		if len(w.pieces) > 0 {
			w.endLine(plainText(next.space))
		}
		w.put(length, next.parts)
	default:
		if w.used+space < w.width {
			w.put(space, next.space)
		} else {
			w.endLine(plainText(next.space))
		}
		w.addLetters(next.parts)
	}
}

func (w *wrapper) addLetters(parts []span) {
	for _, part := range parts {
		for letter := range letters(part.text) {
			length := faceOf(part.style, w.size).width(letter)
			if w.used+length > w.width && len(w.pieces) > 0 {
				w.endLine("")
			}
			w.put(length, []span{{letter, part.style}})
		}
	}
}

func (w *wrapper) put(length float32, groups ...[]span) {
	w.used += length
	for _, group := range groups {
		w.pieces = append(w.pieces, group...)
	}
}

func (w *wrapper) endLine(end string) {
	var joined []span
	for rest := w.pieces; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].style == rest[0].style {
			n++
		}
		joined, rest = append(joined, span{plainText(rest[:n]), rest[0].style}), rest[n:]
	}
	w.lines, w.pieces, w.used = append(w.lines, line{joined, end}), w.pieces[:0], 0
}

// letters splits text into characters, each with its accents and emoji joiners.
func letters(text string) iter.Seq[string] {
	const (
		joiner         = '\u200d'
		maxLetterBytes = 32 // accents can be piled up without end
	)
	return func(yield func(string) bool) {
		start, previous := 0, rune(0)
		for i, r := range text {
			attached := unicode.IsMark(r) || r == joiner || previous == joiner
			if i > 0 && (!attached || i-start > maxLetterBytes) {
				if !yield(text[start:i]) {
					return
				}
				start = i
			}
			previous = r
		}
		yield(text[start:])
	}
}

func widthOf(spans []span, size float32) (width float32) {
	for _, span := range spans {
		if len(span.text) > maxWordBytes {
			width += float32(len(span.text)) * size
		} else {
			width += faceOf(span.style, size).width(span.text)
		}
	}
	return width
}

// extent returns the widths of the widest word and of the widest line, were nothing wrapped.
func extent(spans []span, size float32) (widestWord, widestLine float32) {
	var used float32
	for word := range words(spans) {
		length := widthOf(word.parts, size)
		used += widthOf(word.space, size) + length
		widestWord, widestLine = max(widestWord, length), max(widestLine, used)
		if word.last {
			used = 0
		}
	}
	return widestWord, widestLine
}
