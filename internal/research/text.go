package research

import (
	"html"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"wick/internal/excerpt"

	"github.com/microcosm-cc/bluemonday"
)

const (
	maxLineRunes = 300
	maxBodyRunes = 20_000
	maxLinkBytes = 2000
)

var (
	noMarkup = sync.OnceValue(bluemonday.StrictPolicy)
	blockTag = regexp.MustCompile(`(?i)</?(p|br|div|li|tr|h[1-6]|blockquote)\b`)
)

// plainText reduces a stranger's markup to paragraphs of visible characters.
func plainText(markup string, maxRunes int) string {
	text := html.UnescapeString(noMarkup().Sanitize(blockTag.ReplaceAllString(markup, "\n$0")))
	var paragraphs []string
	for line := range strings.Lines(text) {
		if words := strings.Fields(strings.Map(visible, line)); len(words) > 0 {
			paragraphs = append(paragraphs, strings.Join(words, " "))
		}
	}
	return excerpt.Clip(strings.Join(paragraphs, "\n\n"), maxRunes)
}

// visible drops control and formatting characters, which can hide text from the trader but not from a model.
func visible(r rune) rune {
	if unicode.IsSpace(r) || unicode.IsGraphic(r) {
		return r
	}
	return -1
}

func plainLine(markup string) string {
	return strings.ReplaceAll(plainText(markup, maxLineRunes), "\n\n", " ")
}

// webLink returns a link if it is an http or https address, and otherwise "".
// One with a user name is refused, since https://bank.example@other.example misleads.
func webLink(link string) string {
	address, err := url.Parse(strings.TrimSpace(link))
	if err != nil || len(link) > maxLinkBytes || address.Hostname() == "" || address.User != nil ||
		address.Scheme != "http" && address.Scheme != "https" {
		return ""
	}
	return address.String()
}

// words returns the lower-case words of a text, without its punctuation.
func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
}
