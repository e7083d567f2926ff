package markdown

import (
	"regexp"
	"strings"
)

var punctuation = regexp.MustCompile("[!-/:-@\\[-`{-~]")

// Escape returns markdown that shows plain text exactly as it is written.
func Escape(text string) string {
	return strings.ReplaceAll(punctuation.ReplaceAllString(text, `\$0`), "\n ", "\n\u00a0")
}
