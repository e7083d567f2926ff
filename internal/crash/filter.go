package crash

import (
	"regexp"
	"strings"
)

// What may be kept of a line is its first group. The causes are those that the runtime words itself.
var (
	cause     = regexp.MustCompile(`^(panic: runtime error: [a-z ]+|panic: assignment to entry in nil map|panic: [a-z ]+ (?:nil|closed) channel|panic: interface conversion|fatal error: [a-zA-Z :-]+|\[?(?:signal )?SIG[A-Z]+: [a-z ]+\b|Exception 0x[0-9a-f]+)`)
	goroutine = regexp.MustCompile(`^(goroutine \d+) .*\]:$`)
	call      = regexp.MustCompile(`^(\S+)\([^()]*\)$|^(created by \S+)`)
	place     = regexp.MustCompile(`^(\t.+\.(?:go|s):\d+)`)
)

// withoutData keeps the kind of a crash and where in the code each goroutine was. It drops every line that it does not know.
func withoutData(account string) string {
	var report strings.Builder
	inStacks := false
	for line := range strings.SplitSeq(account, "\n") {
		keep := func(pattern *regexp.Regexp) string {
			if match := pattern.FindStringSubmatch(line); match != nil {
				return strings.TrimSpace(strings.Join(match[1:], ""))
			}
			return ""
		}
		// The runtime indents the further lines of a message, so none of them passes for a heading.
		switch {
		case keep(goroutine) != "":
			inStacks = true
			report.WriteString("\n" + keep(goroutine) + "\n")
		case inStacks && keep(place) != "":
			report.WriteString("\t" + keep(place) + "\n")
		case inStacks && keep(call) != "":
			report.WriteString(keep(call) + "\n")
		case keep(cause) != "":
			report.WriteString(strings.TrimPrefix(keep(cause), "[") + "\n")
		case strings.HasPrefix(line, "panic: "):
			report.WriteString("panic (its message is left out, since it could hold a key)\n")
		}
	}
	return report.String()
}
