package trace

import (
	"regexp"
	"slices"
	"sort"
	"strings"
)

// claim is a figure with what the answer says about it.
type claim struct {
	number
	sentence int // where its sentence or table row starts

	words   []string // the terms of its own phrase
	named   []string // those of them that say which field it is, and so rule out the others
	likely  []string // fields that the rest of the sentence suggests
	lengths []string // of the indicators that it names

	when         *moment  // the time that it is said to be at
	around       *moment  // or else one that is named earlier, and may still apply
	sameSentence bool     // as around
	lookback     []string // the count and unit of "the last 48 bars"
}

var (
	sentenceEnd = regexp.MustCompile(`[.!?]\s|\n`)
	clauseEnd   = regexp.MustCompile(`[,;)|]|—|\b(?:and|but|while|then|before|after|with|which|versus|vs|to|from|above|below)\b`)
	// In "a close above 63,474" the figure is not a close.
	relation        = regexp.MustCompile(`\b(?:above|below|over|under|beneath|toward|towards|than|from|through|past|off|by|and|but|while|then)\b|[;,—]`)
	notAField       = regexp.MustCompile(`close to|(?:high|low)[- ]volume|open (?:interest|position|order)s?|bottom line|on top`)
	trailingName    = regexp.MustCompile(`^ *(?:usd[tc]? *)?\(?(?:(?:swing|range|session|period|daily|the) )?(?:\d+[- ](?:period |day )?)?([a-z]+)`)
	indicatorLength = regexp.MustCompile(`\b(\d{1,3})(?:[- ]|‑)?(?:(?:period|day|bar|hour|week) )?(?:[a-z]{1,3}ma|ma|rsi|atr|moving|simple|exponential)\b|(?:ma|rsi|atr) ?(?:-|‑|\()?(\d{1,3})\b`)
	lookback        = regexp.MustCompile(`(?:last|past) (?:(\d{1,5}) )?(bar|candle|session|hour|day|week|month)`)
	risen           = strings.Fields("up rose gained gain rallied climbed")
	fallen          = strings.Fields("down fell lost loss dropped drop declined decline")
)

func afterLast(separator *regexp.Regexp, text string) string {
	if all := separator.FindAllStringIndex(text, -1); all != nil {
		return text[all[len(all)-1][1]:]
	}
	return text
}

func beforeFirst(separator *regexp.Regexp, text string) string {
	if at := separator.FindStringIndex(text); at != nil {
		return text[:at[0]]
	}
	return text
}

// claims reads what is said about each figure.
func (r *reading) claims() []claim {
	claims, cells := make([]claim, len(r.numbers)), r.cells()
	ends := sentenceEnd.FindAllStringIndex(r.lower, -1)
	taken := 0 // the end of the phrase of the figure before
	for i, n := range r.numbers {
		c := &claims[i]
		c.number = n
		start, end := 0, len(r.lower)
		next := sort.Search(len(ends), func(j int) bool { return ends[j][0] >= n.end })
		if next > 0 {
			start = min(ends[next-1][1], n.start)
		}
		if next < len(ends) {
			end = ends[next][0]
		}
		if i+1 < len(r.numbers) {
			end = max(min(end, r.numbers[i+1].start), n.end)
		}
		c.sentence = start
		start = min(max(start, taken, n.start-reach), n.start)
		taken = r.readPhrase(c, start, min(end, n.end+reach))
		if cell, inTable := cells[i]; inTable {
			r.readCell(c, cell)
		}
	}
	return claims
}

// readPhrase reads the text from start to end around a figure, and returns how far that figure's own words go.
func (r *reading) readPhrase(c *claim, start, end int) (taken int) {
	before := notAField.ReplaceAllString(r.lower[start:c.start], " ")
	after := beforeFirst(clauseEnd, r.lower[c.end:end])
	c.describe(before, afterLast(relation, before))
	taken = c.end
	if match := trailingName.FindStringSubmatch(after); match != nil {
		// In "open 1.5 high 2.5" the name belongs to the next figure.
		if rest := strings.Trim(r.lower[c.end+len(match[0]):end], " :="); rest != "" || end == len(r.lower) || !startsFigure(r.lower[end]) {
			c.describe(match[0], match[0])
			if overlap(termsOf(match[1]), exclusive) {
				taken += len(match[0])
			}
		}
	}
	c.likely = append(hintsOf(before+after), among(termsOf(r.lower[max(c.sentence, c.start-2*reach):c.end]+after), subjects)...)
	if match := lookback.FindStringSubmatch(before + after); match != nil {
		c.lookback = match[1:]
	}
	if words := wordsOf(before); c.sign == 0 && c.percent {
		if recent := words[max(0, len(words)-2):]; overlap(recent, risen) {
			c.sign = 1
		} else if overlap(recent, fallen) {
			c.sign = -1
		}
	}

	next := r.firstMomentFrom(c.end)
	switch {
	case next < len(r.moments) && r.moments[next].start < c.end+len(after):
		taken = r.moments[next].end
		c.setTime(r.moments[next], true)
	case next > 0:
		c.setTime(r.moments[next-1], r.moments[next-1].start >= start)
		c.sameSentence = r.moments[next-1].start >= c.sentence && !r.moments[next-1].bound
	}
	return taken
}

func (r *reading) firstMomentFrom(offset int) int {
	return sort.Search(len(r.moments), func(i int) bool { return r.moments[i].start >= offset })
}

func startsFigure(c byte) bool { return isDigit(c) || c == '$' || c == '-' || c == '+' }

// describe adds the words of a phrase, of which those in naming say what the figure is.
func (c *claim) describe(phrase, naming string) {
	c.words = append(c.words, termsOf(phrase)...)
	c.named = append(c.named, among(termsOf(naming), exclusive)...)
	for _, match := range indicatorLength.FindAllStringSubmatch(phrase, -1) {
		c.lengths = append(c.lengths, match[1]+match[2])
	}
}

func (c *claim) setTime(m moment, own bool) {
	if c.when, c.around = nil, &m; own && !m.bound {
		c.when, c.around = &m, nil
	}
}

// allows reports whether nothing that is said rules out that the figure is a value of a field.
func (c *claim) allows(f *field) bool {
	opposed := func(said, other string) bool {
		return slices.Contains(c.words, said) && !slices.Contains(c.words, other) && f.has(other)
	}
	switch {
	case opposed("upper", "lower"), opposed("lower", "upper"):
		return false
	case len(c.lengths) > 0 && f.length != "" && f.has(c.named...) && !slices.Contains(c.lengths, f.length):
		return false
	case len(c.named) == 0 || f.has(c.named...) || f.percent:
		return true
	}
	// A level or a price of no stated kind can be any price of a bar, but no indicator.
	return !f.has(exclusive...) && (f.name == "" || overlap(c.named, barFields)) ||
		f.has(indicators...) && f.has(c.likely...) && len(among(c.named, barFields)) == len(c.named)
}
