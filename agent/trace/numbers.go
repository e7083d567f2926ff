package trace

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// reach is how many bytes around a number can bear on it.
const reach = 120

// number is a figure as it is written.
type number struct {
	start, end int
	value      float64 // without its sign
	sign       int     // 0 if none is written
	step       float64 // the value of its last digit, or of the last that is likely to be meant
	looseStep  float64 // the same if all its trailing zeros come from rounding
	percent    bool
	// weak is set if it may well be a count, a year or a rule of thumb. It is a figure only if it can be traced.
	weak bool
}

// rounds reports whether the number is a value correctly rounded.
func (n number) rounds(value float64) bool {
	return math.Abs(math.Abs(value)-n.value) <= n.step*0.5001
}

// resembles also allows for digits that were cut off, and for coarser rounding.
func (n number) resembles(value float64) bool {
	above := math.Abs(value) - n.value
	return above >= -n.looseStep*0.5001 && above < n.looseStep*0.9999
}

// reading is a text with its figures and times found.
type reading struct {
	lower   string // with ASCII letters in lower case and markup blanked, so that offsets hold
	numbers []number
	moments []moment
}

var (
	verbatim = regexp.MustCompile("(?s)```.*?(?:```|$)|~~~.*?(?:~~~|$)|`[^`\n]*`|https?://[^\\s)]+")
	// Models like to set a lone figure as code.
	figureAsCode = regexp.MustCompile("^`[-+$]?[\\d,]+\\.\\d+%?`$")
	numeral      = regexp.MustCompile(`(\d{1,3}(?:(?:,|\x{202f}|\x{a0}|\x{2009})\d{3})+|\d+)(\.\d+)?(e[-+]?\d{1,2}\b)?(?:(k|m|bn|b)\b| (thousand|million|billion)\b)?((?: |\x{202f}|\x{a0})?%| percent\b)?`)
	scales       = map[string]float64{"": 1, "k": 1e3, "thousand": 1e3, "m": 1e6, "million": 1e6, "b": 1e9, "bn": 1e9, "billion": 1e9}
)

func read(text string) *reading {
	lower := []byte(text)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] += 'a' - 'A'
		} else if c == '*' {
			lower[i] = ' '
		}
	}
	for _, at := range verbatim.FindAllIndex(lower, -1) {
		if figureAsCode.Match(lower[at[0]:at[1]]) {
			lower[at[0]], lower[at[1]-1] = ' ', ' '
		} else {
			blank(lower[at[0]:at[1]])
		}
	}
	r := &reading{lower: string(lower)}
	r.moments = takeMoments(lower)
	timeless := string(lower)
	for _, at := range numeral.FindAllStringSubmatchIndex(timeless, -1) {
		if n, ok := parseNumeral(text, timeless, at); ok {
			r.numbers = append(r.numbers, n)
		}
	}
	r.shareUnits()
	return r
}

func blank(text []byte) {
	for i := range text {
		if text[i] != '\n' {
			text[i] = ' '
		}
	}
}

func group(text string, at []int, i int) string {
	if at[2*i] < 0 {
		return ""
	}
	return text[at[2*i]:at[2*i+1]]
}

func parseNumeral(original, lower string, at []int) (n number, isFigure bool) {
	written, fraction, exponent := group(lower, at, 1), group(lower, at, 2), group(lower, at, 3)
	whole := strings.Join(strings.FieldsFunc(written, func(r rune) bool { return r < '0' || r > '9' }), "")
	suffix := group(lower, at, 4) + group(lower, at, 5)
	value, err := strconv.ParseFloat(whole+fraction+exponent, 64)
	power, _ := strconv.Atoi(strings.TrimPrefix(exponent, "e"))
	n = number{start: at[0], end: at[1], value: value * scales[suffix], percent: group(lower, at, 6) != ""}
	n.step = math.Pow10(power-max(len(fraction)-1, 0)) * scales[suffix]
	n.looseStep = n.step
	if zeros := len(whole) - len(strings.TrimRight(whole, "0")); fraction == "" && value > 0 {
		// "65,000" for 65,420 is no quotation, so three digits are taken as meant.
		n.step, n.looseStep = n.step*math.Pow10(min(zeros, max(len(whole)-3, 0))), n.step*math.Pow10(min(zeros, max(len(whole)-2, 0)))
	}
	currency := n.takePrefix(lower)
	s := surroundings{
		before: lower[max(0, n.start-reach):n.start], after: lower[n.end:min(len(lower), n.end+reach)],
		digits: whole + fraction, plain: !currency && !n.percent && suffix == "" && exponent == "" && written == whole, grouped: written != whole && !currency, percent: n.percent,
	}
	isInterval := suffix == "m" && fraction == "" && !currency && (group(original, at, 4) == "m" || value == 1)
	n.weak = s.weak()
	return n, err == nil && !isInterval && n.step > 0 && !math.IsInf(n.value, 0) && !s.rulesOut()
}

// takePrefix extends the number over its sign and currency sign, in either order.
func (n *number) takePrefix(lower string) (currency bool) {
	take := func(prefixes ...string) bool {
		i := slices.IndexFunc(prefixes, func(prefix string) bool { return strings.HasSuffix(lower[:n.start], prefix) })
		if i >= 0 {
			n.start -= len(prefixes[i])
		}
		return i >= 0
	}
	currencies := []string{"$", "€", "£", "¥"}
	currency = take(currencies...)
	unsigned := n.start
	if take("-", "−", "–", "‑") {
		n.sign = -1
	} else if take("+") {
		n.sign = 1
	}
	// A dash straight after a word or figure joins a range.
	if n.sign != 0 && n.start > 0 && (isAlphanumeric(lower[n.start-1]) || lower[n.start-1] == '%') {
		n.start, n.sign = unsigned, 0
	}
	return currency || n.sign != 0 && take(currencies...)
}

// shareUnits gives the first figure of "1.5–2%" the percent sign of the second.
func (r *reading) shareUnits() {
	for i := 1; i < len(r.numbers); i++ {
		first, second := &r.numbers[i-1], r.numbers[i]
		if gap := r.lower[first.end:second.start]; second.percent && (gap == "-" || gap == "–") {
			first.percent, first.weak = true, second.weak
		}
	}
}

func isDigit(c byte) bool        { return '0' <= c && c <= '9' }
func isAlphanumeric(c byte) bool { return isDigit(c) || 'a' <= c && c <= 'z' }
