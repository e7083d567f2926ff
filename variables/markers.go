package variables

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Marker is a reference in a message or a template.
type Marker struct {
	// Sign is '#' for a variable, also one written {{so}}; '~' for a tool; '@' for an agent; '/' for a command.
	Sign byte
	// Arg is a variable's argument, or the rest of a command's line.
	Name, Arg string
	// Start and End are its byte offsets in the text.
	Start, End int
	// Braced markers were meant as markers beyond doubt, so an unknown one is an error.
	Braced bool
}

const (
	name   = `[A-Za-z][\w-]*`
	code   = "(?s:```.*?```)|`[^`\n]*`"
	escape = `\\[#~@{]`
	// The groups are a placeholder's name and argument, a braced tool's name, and a bare marker's sign and name.
	markerForms = `\{\{\{?\s*(` + name + `)\s*(?::\s*([^{}]*?))?\s*\}\}\}?` +
		`|~\{\s*(` + name + `)\s*\}` +
		`|([#~@])(` + name + `)`
)

var (
	commandLine = regexp.MustCompile(`(?s)^\s*/(` + name + `)(?:\s+(.*))?$`)
	// Code and escaped signs match first, and so hide the markers inside them.
	markerPattern   = regexp.MustCompile(code + `|` + escape + `|` + markerForms)
	inCodePattern   = regexp.MustCompile(markerForms)
	escapePattern   = regexp.MustCompile(code + `|` + escape)
	argumentPattern = regexp.MustCompile(`^:(?:"([^"]*)"|“([^“”]*)”|(\S+))`)
	hexColor        = regexp.MustCompile(`^([0-9a-fA-F]{3}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})$`)
)

// ParseMessage returns the markers of a chat message. One that starts with a slash is a single command.
func ParseMessage(text string) []Marker {
	if match := commandLine.FindStringSubmatch(text); match != nil {
		return []Marker{{Sign: '/', Name: match[1], Arg: strings.TrimSpace(match[2]), End: len(text)}}
	}
	return parse(text, false)
}

// ParseTemplate returns the markers of a prompt template.
func ParseTemplate(text string) []Marker { return parse(text, true) }

func parse(text string, template bool) (markers []Marker) {
	for at := 0; at < len(text); {
		found := markerPattern.FindStringSubmatchIndex(text[at:])
		if found == nil {
			break
		}
		marker := markerAt(text, at, found, template)
		switch {
		case marker.Sign != 0:
			markers = append(markers, marker)
		case template && text[marker.Start] == '`':
			// Prompts often put a placeholder in a code block, so there code hides only the bare markers.
			for _, found := range inCodePattern.FindAllStringSubmatchIndex(text[marker.Start:marker.End], -1) {
				if inner := markerAt(text[:marker.End], marker.Start, found, true); inner.Braced {
					markers = append(markers, inner)
				}
			}
		}
		at = marker.End
	}
	return markers
}

// markerAt reads a match that was found in text[at:]. Its Sign is 0 if it is only text.
func markerAt(text string, at int, found []int, template bool) Marker {
	group := func(i int) string {
		if found[2*i] < 0 {
			return ""
		}
		return text[at+found[2*i] : at+found[2*i+1]]
	}
	marker := Marker{Start: at + found[0], End: at + found[1]}
	switch sign := group(4); {
	case group(1) != "" && template:
		marker.Sign, marker.Name, marker.Arg, marker.Braced = '#', group(1), strings.Trim(group(2), `"`), true
	case group(3) != "":
		marker.Sign, marker.Name, marker.Braced = '~', group(3), true
	case sign == "" || !startsWord(text[:marker.Start]):
	case sign == "#" && !hexColor.MatchString(group(5)):
		marker.Sign, marker.Name = '#', group(5)
		marker.takeArgument(text)
	case sign != "#" && !template:
		marker.Sign, marker.Name = sign[0], group(5)
	}
	return marker
}

// startsWord keeps e-mail addresses and the fragments of links as text.
func startsWord(before string) bool {
	last, size := utf8.DecodeLastRuneInString(before)
	return size == 0 || unicode.IsSpace(last) || strings.ContainsRune(`(["“',;*—`, last)
}

func (m *Marker) takeArgument(text string) {
	match := argumentPattern.FindStringSubmatch(text[m.End:])
	switch {
	case match == nil:
	case match[3] == "":
		m.Arg, m.End = match[1]+match[2], m.End+len(match[0])
	default:
		if m.Arg = withoutFinalPunctuation(match[3]); m.Arg != "" {
			m.End += 1 + len(m.Arg)
		}
	}
}

// withoutFinalPunctuation leaves the sentence its punctuation, but ema(21) its bracket.
func withoutFinalPunctuation(argument string) string {
	for {
		trimmed := strings.TrimRight(argument, `.,;:!?"”'’]*…`)
		if strings.HasSuffix(trimmed, ")") && strings.Count(trimmed, ")") > strings.Count(trimmed, "(") {
			trimmed = trimmed[:len(trimmed)-1]
		}
		if trimmed == argument {
			return argument
		}
		argument = trimmed
	}
}

// Write returns the marker that ParseMessage reads back as a variable and its argument.
func Write(name, arg string) string {
	switch {
	case arg == "":
		return "#" + name
	case strings.Contains(arg, `"`):
		return "#" + name + ":“" + arg + "”"
	case strings.HasPrefix(arg, "“") || strings.ContainsFunc(arg, unicode.IsSpace) || withoutFinalPunctuation(arg) != arg:
		return "#" + name + `:"` + arg + `"`
	}
	return "#" + name + ":" + arg
}

// unescape drops the backslash before a sign, except in code.
func unescape(text string) string {
	return escapePattern.ReplaceAllStringFunc(text, func(found string) string { return strings.TrimPrefix(found, `\`) })
}

// Replace returns text with each marker replaced by what value gives. What it gives is never scanned again.
func Replace(text string, markers []Marker, value func(Marker) (string, error)) (string, error) {
	var result strings.Builder
	at := 0
	for _, marker := range markers {
		replacement, err := value(marker)
		if err != nil {
			return "", err
		}
		result.WriteString(unescape(text[at:marker.Start]))
		result.WriteString(replacement)
		at = marker.End
	}
	result.WriteString(unescape(text[at:]))
	return result.String(), nil
}
