package outside

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"wick/internal/excerpt"
)

const longestError = 500

// mask hides a source's secrets in whatever comes back from it. It maps each way of writing one to its name.
type mask map[string]string

// newMask takes values by name. It knows the parts of each that are secret by themselves, and the usual ways of writing it.
func newMask(secrets map[string]string) mask {
	m := mask{}
	for name, value := range secrets {
		for _, form := range slices.Concat(writings(value), parts(value)) {
			m[form] = name
		}
	}
	delete(m, "")
	return m
}

// Anything shorter than this would be found in ordinary text by chance.
const shortestPart = 8

// writings returns a value as it is written plainly, in an address, in JSON and in base64.
func writings(value string) []string {
	encoded, _ := json.Marshal(value) // text always encodes
	inAddress := strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
	forms := []string{
		value, strings.TrimSpace(value), url.QueryEscape(value), url.PathEscape(value), inAddress, strings.ReplaceAll(inAddress, "%2F", "/"),
		base64.RawStdEncoding.EncodeToString([]byte(value)),
	}
	for _, quoted := range []string{string(encoded), strconv.Quote(value), strconv.QuoteToASCII(value)} {
		forms = append(forms, quoted[1:len(quoted)-1])
	}
	// Within longer base64, as in Basic authentication, it falls in one of three ways on the groups of three bytes.
	for skipped := 0; skipped < 3 && len(value) >= shortestPart; skipped++ {
		rest := value[skipped:]
		forms = append(forms, base64.RawStdEncoding.EncodeToString([]byte(rest[:len(rest)/3*3])))
	}
	return forms
}

var (
	// A private key is often saved with \n for its line ends, which the tool then restores.
	lineEnd = regexp.MustCompile(`[\r\n]|\\n`)
	keyWord = regexp.MustCompile(`[\w-]{16,}`)
)

// parts returns each line of a value, since output is logged by the line, and any key that it holds, as an address does.
func parts(value string) (found []string) {
	for _, line := range lineEnd.Split(value, -1) {
		if line = strings.TrimSpace(line); len(line) >= shortestPart {
			found = append(found, line)
		}
	}
	for _, word := range keyWord.FindAllString(value, -1) {
		if strings.ContainsAny(word, "0123456789") {
			found = append(found, word)
		}
	}
	return found
}

var (
	shortNumber  = regexp.MustCompile(`^\d{1,11}$`)
	digitsBefore = regexp.MustCompile(`\d\.?$`)
	digitsAfter  = regexp.MustCompile(`^(\d|\.0*[1-9])`)
)

// insideFigure reports whether text[start:end] is a few digits of a longer number. A PIN or an account's number turns up in prices by chance.
func insideFigure(text string, start, end int) bool {
	return shortNumber.MatchString(text[start:end]) && (digitsBefore.MatchString(text[max(0, start-2):start]) || digitsAfter.MatchString(text[end:]))
}

// text finds every secret before it replaces any, so that of two that overlap neither leaves a part behind.
func (m mask) text(text string) string {
	type span struct {
		start, end int
		name       string
	}
	var spans []span
	for form, name := range m {
		for from := 0; ; from++ {
			found := strings.Index(text[from:], form)
			if from += found; found < 0 {
				break
			}
			if !insideFigure(text, from, from+len(form)) {
				spans = append(spans, span{from, from + len(form), name})
			}
		}
	}
	if spans == nil {
		return text
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	var masked strings.Builder
	covered := 0
	for _, s := range spans {
		if s.end > covered {
			masked.WriteString(text[covered:max(covered, s.start)] + "[" + s.name + "]")
			covered = s.end
		}
	}
	return masked.String() + text[covered:]
}

// value masks decoded JSON, which stays valid even where a secret is a number.
func (m mask) value(value any) any {
	switch value := value.(type) {
	case string:
		return m.text(value)
	case json.Number:
		if masked := m.text(value.String()); masked != value.String() {
			return masked
		}
	case []any:
		for i := range value {
			value[i] = m.value(value[i])
		}
	case map[string]any:
		masked := make(map[string]any, len(value))
		for key, item := range value {
			masked[m.text(key)] = m.value(item)
		}
		return masked
	}
	return value
}

// brief returns a message as one short line. It masks first, since a secret that is cut in two would not be found.
func (m mask) brief(message string) string {
	return excerpt.Line(m.text(message), longestError)
}
