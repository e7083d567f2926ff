package rule

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/expr-lang/expr/file"
)

// Error is a mistake in a rule. Line and Column count from 1.
type Error struct {
	Message      string
	Line, Column int
	// Near is the text from the mistake on, cut short.
	Near string
}

func (e *Error) Error() string {
	place := fmt.Sprintf("column %d", e.Column)
	if e.Line > 1 {
		place = fmt.Sprintf("line %d, %s", e.Line, place)
	}
	if e.Near == "" {
		return e.Message
	}
	return fmt.Sprintf("%s, at %q: %s", place, e.Near, e.Message)
}

// errorAt places a message at a character of the text.
func errorAt(text string, at int, message string) *Error {
	runes := []rune(text)
	at = max(0, min(at, len(runes)-1))
	lines := strings.Split(string(runes[:at]), "\n")
	near, _, _ := strings.Cut(string(runes[at:min(at+16, len(runes))]), "\n")
	return &Error{message, len(lines), len([]rune(lines[len(lines)-1])) + 1, near}
}

// slips are what people write that the parser cannot read, in the order to look for them.
var slips = []struct {
	pattern *regexp.Regexp
	advice  string
}{
	{regexp.MustCompile(`(?i)\bcross(es|ed)?\s+\w`), "write a cross as crossover(a, b) or crossunder(a, b)"},
	{regexp.MustCompile(`=>|=<|≥|≤`), "write >= or <="},
	{regexp.MustCompile(`[^<>=!]=[^=]`), "compare with ==, and give an indicator's arguments in order without names"},
	{regexp.MustCompile(`\d\s*%`), "write a percentage as a factor, such as close > open * 1.02"},
	{regexp.MustCompile(`[<>=]\s*\d+,\d|\$\d|\d[kK]\b`), "write a number with only digits and a point, such as 64000.5"},
}

func syntaxError(text string, err *file.Error) *Error {
	for _, slip := range slips {
		if found := slip.pattern.FindStringIndex(text); found != nil {
			return errorAt(text, len([]rune(text[:found[0]])), slip.advice)
		}
	}
	switch opened := strings.Count(text, "(") - strings.Count(text, ")"); {
	case opened > 0:
		return errorAt(text, err.From, "a bracket is not closed; add )")
	case opened < 0:
		return errorAt(text, err.From, "a bracket is closed that was never opened; remove it")
	case strings.Contains(err.Message, "EOF"):
		return errorAt(text, err.From, "the rule ends too soon; finish it")
	}
	return errorAt(text, err.From, "this cannot be read; write a rule like "+Example)
}
