// Package excerpt makes text from anywhere fit to show in a label, a message or a terminal.
package excerpt

import (
	"strings"
	"unicode"
)

// Clip shortens text to at most so many characters, the last of which marks the cut.
func Clip(text string, most int) string {
	count, cut := 0, 0
	for at := range text {
		if count++; count == most {
			cut = at
		} else if count > most {
			return strings.TrimRightFunc(text[:cut], unicode.IsSpace) + "…"
		}
	}
	return text
}

// Line is Clip on the text's words, with one space between them and nothing that cannot be printed.
func Line(text string, most int) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	return Clip(strings.Join(words, " "), most)
}

// Printable drops the characters that steer a terminal or reorder text, and mends invalid UTF-8.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return -1
		}
		return r
	}, text)
}
