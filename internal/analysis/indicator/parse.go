package indicator

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	// "21 EMA", "14-period RSI". "200-day SMA" is not here, because a bar need not be a day.
	lengthFirst = regexp.MustCompile(`(?i)^(\d+)[ -]*(?:(?:period|bar)s?[ -]+)?([a-z%].*)$`)
	// The name ends where the first number begins: "ema21", "ema_21", "bollinger bands 20 2".
	nameFirst    = regexp.MustCompile(`^(.*?)[ _:-]?(-?\.?\d.*)?$`)
	aroundEquals = regexp.MustCompile(`\s*=\s*`)
	dateThenTime = regexp.MustCompile(`(\d{4}-\d\d-\d\d) (\d\d:)`)
)

// paramSpellings maps other common names of a parameter to ours.
var paramSpellings = map[string]string{
	"period": "length", "len": "length", "window": "length", "timeperiod": "length", "src": "source",
	"mult": "multiplier", "stddev": "multiplier", "std": "multiplier", "factor": "multiplier",
}

// Parse reads a spec such as "macd(12,26,9)", "rsi", "sma(20, hl2)" or "ema(length=21)".
// It also takes the looser forms that people type: "EMA 21", "ema21" and "21 EMA".
func Parse(text string) (Spec, error) {
	text = aroundEquals.ReplaceAllString(strings.Join(strings.Fields(text), " "), "=")
	text = dateThenTime.ReplaceAllString(text, "${1}T$2")
	name, args, err := splitCall(text)
	if err != nil {
		return Spec{}, err
	}
	if fold(name) == "" {
		return Spec{}, errors.New("no indicator is named; write one like ema(21) or rsi")
	}
	d := Lookup(name)
	if d == nil {
		return Spec{}, unknownName(name)
	}
	if args, err = d.arrange(args); err != nil {
		return Spec{}, err
	}
	return d.With(args...)
}

// MustParse is Parse for specs written in the program. It panics on an error.
func MustParse(text string) Spec {
	spec, err := Parse(text)
	if err != nil {
		panic(err)
	}
	return spec
}

func splitCall(text string) (name string, args []string, err error) {
	if name, inside, ok := strings.Cut(text, "("); ok {
		inside, after, closed := strings.Cut(inside, ")")
		if !closed || after != "" || strings.Contains(inside, "(") {
			return "", nil, fmt.Errorf("cannot read %q; write one indicator as name(arguments), like ema(21)", text)
		}
		return strings.TrimSpace(name), splitArgs(inside), nil
	}
	if match := lengthFirst.FindStringSubmatch(text); match != nil {
		return match[2], []string{match[1]}, nil
	}
	// The longest run of words that is a name, as in "bollinger bands hl2".
	words := strings.Fields(text)
	for n := len(words); n > 0; n-- {
		if name := strings.Join(words[:n], " "); Lookup(name) != nil {
			return name, splitArgs(strings.Join(words[n:], " ")), nil
		}
	}
	match := nameFirst.FindStringSubmatch(text)
	return match[1], splitArgs(match[2]), nil
}

// splitArgs splits at commas and spaces. Nothing between two commas is an empty argument.
func splitArgs(text string) []string {
	var args []string
	for part := range strings.SplitSeq(strings.TrimRight(text, ", "), ",") {
		words := strings.Fields(part)
		if len(words) == 0 && text != "" {
			words = []string{""}
		}
		args = append(args, words...)
	}
	return args
}

// arrange puts arguments in the order of Params. A word such as "hl2" goes to the parameter
// that offers it wherever it stands, so that Pine's order, "ema(close, 21)", works too.
func (d *Definition) arrange(given []string) ([]string, error) {
	args := make([]string, len(d.Params))
	next := 0
	for _, value := range given {
		slot := slices.IndexFunc(d.Params, func(p Param) bool {
			return slices.ContainsFunc(p.Choices, func(choice string) bool { return choice == fold(value) })
		})
		if name, rest, named := strings.Cut(value, "="); named {
			if slot, value = d.paramIndex(name), rest; slot < 0 {
				return nil, fmt.Errorf("%s has no parameter %q; use %s", d.Name, name, d.Usage())
			}
		} else if slot < 0 {
			slot = next
			next++
		}
		if slot >= len(args) {
			return nil, fmt.Errorf("too many arguments; use %s", d.Usage())
		}
		if args[slot] != "" {
			return nil, fmt.Errorf("%s: %s is given twice", d.Name, d.Params[slot].Name)
		}
		args[slot] = value
	}
	return args, nil
}

func (d *Definition) paramIndex(name string) int {
	name = fold(name)
	return slices.IndexFunc(d.Params, func(p Param) bool {
		return fold(p.Name) == name || fold(p.Label) == name || p.Name == paramSpellings[name]
	})
}
