package trace

import (
	"regexp"
	"slices"
	"strings"
)

// surroundings decide whether a number is a figure at all.
type surroundings struct {
	before, after string
	digits        string // without separators
	plain         bool   // no currency sign, percent sign, scale or separator
	grouped       bool   // it has separators, and no currency sign
	percent       bool
}

var (
	// What follows a count, a length of time or a multiple.
	countedThing = regexp.MustCompile(`^(?:(?:[-–]|\s+to\s+)\d+)?(?:\s*(?:x\b|×|r\b|:\s?\d|σ|\.\d)|(?:[\s-]|‑|\x{202f})*(?:[a-z]+ )??` +
		`(?:bars?|candles?|periods?|sessions?|(?:second|minute|min|hour|hr|day|week|month|year)s?|times|touch(?:es)?|tests|trades|rows|signals|levels|patterns|standard|std)\b)`)
	countedFraction = regexp.MustCompile(`^\s*(?:x\b|×|r\b|:\s?\d|σ|\.\d|atrs?\b|times\b|hours\b|days\b|weeks\b|months\b|years\b|standard\b|std\b)`)
	labelWords      = strings.Fields("step option scenario wave phase rule tip case no id order version target tp top last past next first bar candle")
	currencyCode    = regexp.MustCompile(`^(?:usd[tc]?|eur|btc|eth)\b`)
	idPrefix        = regexp.MustCompile(`[a-z]\d\w*(?:-\w+)*-$`)
	arguments       = regexp.MustCompile(`([a-z]+) ?\([\d., ]*$`)
	thresholds      = strings.Fields("0 20 25 30 40 50 60 70 75 80 100")
	ratios          = strings.Fields("23.6 38.2 50 50.0 61.8 78.6 127.2 161.8 0.236 0.382 0.5 0.618 0.786 1.272 1.618")
	comparisons     = strings.Fields("above below over under past through toward towards than exceeds the near nears nearing approaching of from and")
	valueWords      = strings.Fields("at near around about of is was to from above below reads")
)

func (s surroundings) whole() bool { return !strings.Contains(s.digits, ".") }

// sentence returns the terms of the sentence around the number.
func (s surroundings) sentence() []string {
	end := len(s.after)
	if at := sentenceEnd.FindStringIndex(s.after); at != nil {
		end = at[0]
	}
	return termsOf(afterLast(sentenceEnd, s.before) + " " + s.after[:end])
}

// neighbours returns the words right before and after the number, if only spaces or a hyphen part them from it.
func (s surroundings) neighbours() (previous, next string) {
	isLetter := func(r rune) bool { return 'a' <= r && r <= 'z' }
	before, after := strings.TrimRight(s.before, " -‑"), strings.TrimLeft(s.after, " -‑")
	return before[len(strings.TrimRightFunc(before, isLetter)):], after[:len(after)-len(strings.TrimLeftFunc(after, isLetter))]
}

// labelled reports whether the number is given as the value of what stands before it.
func (s surroundings) labelled() bool {
	before := strings.TrimRight(s.before, " ")
	return strings.HasSuffix(before, ":") || strings.HasSuffix(before, " =")
}

func (s surroundings) rulesOut() bool {
	previous, next := s.neighbours()
	// "At 64,000 three times" has a price in it.
	isCount := !slices.Contains(valueWords, previous) && countedThing.MatchString(s.after)
	switch {
	case s.partOfName():
		return true
	case slices.Contains(ratios, s.digits) && overlap(s.sentence(), []string{"fib", "fibonacci", "retracement", "retracements", "extension"}):
		return true
	case !s.plain:
		return s.grouped && s.whole() && isCount
	case s.isArgument(), strings.HasSuffix(s.before, ":") && len(s.before) > 1 && isDigit(s.before[len(s.before)-2]):
		return true
	case !s.whole():
		return countedFraction.MatchString(s.after)
	case len(s.digits) > 3:
		return slices.Contains([]string{"id", "order", "no"}, previous) || isCount
	case len(s.digits) == 1, slices.Contains(labelWords, previous), countedThing.MatchString(s.after):
		return true
	case overlap(termsOf(previous), indicators), overlap(termsOf(next), indicators):
		return true // a length, as in "RSI 14" or "200 EMA"
	}
	return slices.Contains(thresholds, s.digits) && (previous == "" && !s.labelled() || slices.Contains(comparisons, previous)) &&
		overlap(s.sentence(), append([]string{"overbought", "oversold"}, oscillators...))
}

// partOfName catches "SMA50", "4h", "#12", "d_3", "a3f9-2231" and "v1.2.3".
func (s surroundings) partOfName() bool {
	if n := len(s.before); n > 0 && (isAlphanumeric(s.before[n-1]) || s.before[n-1] == '#' || n > 1 && strings.Contains("_.", s.before[n-1:]) && isAlphanumeric(s.before[n-2])) {
		return true
	}
	return strings.HasSuffix(s.before, "-") && idPrefix.MatchString(s.before) ||
		s.after != "" && isAlphanumeric(s.after[0]) && !currencyCode.MatchString(s.after)
}

// isArgument catches "MACD(12, 26, 9)" and "BB (20, 2.5)", but not "EMA (63,965.51)" or "RSI (65.3)".
func (s surroundings) isArgument() bool {
	match := arguments.FindStringSubmatch(s.before)
	return match != nil && overlap(termsOf(match[1]), indicators) && len(s.digits) <= 3 && (s.whole() || strings.Contains(match[0], ","))
}

func (s surroundings) weak() bool {
	previous, _ := s.neighbours()
	before := strings.TrimRight(s.before, " ")
	switch {
	case s.percent:
		return (s.whole() || strings.HasSuffix(s.digits, ".5")) &&
			overlap(s.sentence(), strings.Fields("risk risking account portfolio capital equity position chance probability confidence sure certain odds case"))
	case !s.plain:
		return false
	case !s.whole():
		isComparison := strings.HasSuffix(before, ">") || strings.HasSuffix(before, "<")
		return strings.Index(s.digits, ".") == 1 && len(s.digits) <= 4 && (isComparison || slices.Contains(s.sentence(), "ratio")) ||
			strings.Trim(afterLast(sentenceEnd, s.before), "# ") == "" && len(s.digits) == 3 // a section's number
	case len(s.digits) == 4:
		return s.digits >= "1990" && s.digits < "2040"
	case len(s.digits) > 4:
		return false
	}
	return !slices.Contains(valueWords, previous) && !s.labelled() || !overlap(s.sentence(), append([]string{"support", "resistance", "price", "stop", "target", "entry"}, exclusive...))
}
