package indicator

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"wick/internal/market"
)

// Param is one setting of an indicator.
type Param struct {
	// Name is used in specs, as in "ema(length=21)", and Label in dialogs.
	Name, Label string
	Kind        ParamKind
	// Default is empty if the argument must be given.
	Default string
	Choices []string
	// Min and Max bound a Length or a Factor.
	Min, Max float64

	// minor parameters are left off the end of a spec's text while they are at their defaults.
	minor bool
}

// ParamKind says what a parameter accepts.
type ParamKind int

// The kinds of parameter.
const (
	// Length is a whole number, usually of bars.
	Length ParamKind = iota
	// Factor is a decimal number.
	Factor
	// Choice is one of Param.Choices.
	Choice
	// Time is a date or a time, kept in RFC 3339 UTC.
	Time
)

// maxLength keeps the state that each tick copies small.
const maxLength = 5000

func lengthParam(name, label string, value int) Param {
	return Param{Name: name, Label: label, Kind: Length, Default: strconv.Itoa(value), Min: 1, Max: maxLength}
}

func factorParam(name, label string, value float64) Param {
	return Param{Name: name, Label: label, Kind: Factor, Default: formatNumber(value), Min: 0.001, Max: 100}
}

// choiceParam returns a choice whose default is the first.
func choiceParam(name, label string, choices ...string) Param {
	return Param{Name: name, Label: label, Kind: Choice, Default: choices[0], Choices: choices, minor: true}
}

func sourceParam(value string) Param {
	p := choiceParam("source", "Source", "close", "open", "high", "low", "hl2", "hlc3", "ohlc4", "hlcc4")
	p.Default = value
	return p
}

func (p Param) within(least, most float64) Param {
	p.Min, p.Max = least, most
	return p
}

func (p Param) asMinor() Param {
	p.minor = true
	return p
}

// canonical checks an argument and returns its one spelling. Empty text means the default.
func (p Param) canonical(text string) (string, error) {
	text = strings.Trim(text, " \t\"'")
	if text == "" && p.Default != "" {
		return p.Default, nil
	}
	var want string
	switch p.Kind {
	case Length, Factor:
		value, err := strconv.ParseFloat(text, 64)
		if err == nil && value >= p.Min && value <= p.Max && (p.Kind == Factor || value == math.Trunc(value)) {
			return formatNumber(value), nil
		}
		want = fmt.Sprintf("number from %s to %s", formatNumber(p.Min), formatNumber(p.Max))
		if p.Kind == Length {
			want = "whole " + want
		}
		want = "a " + want
	case Choice:
		for _, choice := range p.Choices {
			if strings.EqualFold(choice, text) {
				return choice, nil
			}
		}
		want = "one of " + strings.Join(p.Choices, ", ")
	case Time:
		if t, ok := parseTime(text); ok {
			return t.UTC().Format(time.RFC3339), nil
		}
		want = "a date or time such as 2024-03-01 or 2024-03-01T14:30:00Z"
	}
	if text == "" {
		return "", fmt.Errorf("%s is missing; give %s", p.Name, want)
	}
	return "", fmt.Errorf("%s must be %s, not %q", p.Name, want, text)
}

func formatNumber(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

// parseTime reads a date or time, in UTC unless it has an offset, or Unix seconds or milliseconds.
func parseTime(text string) (time.Time, bool) {
	if count, err := strconv.ParseInt(text, 10, 64); err == nil {
		if count < 1e11 {
			// A small number is a length or a year given by mistake.
			return time.Unix(count, 0), count >= 1e8
		}
		return time.UnixMilli(count), count < 1e14
	}
	millis, err := market.ParseTime(text, time.UTC)
	t := time.UnixMilli(millis)
	return t, err == nil && t.Year() > 0 && t.Year() < 9999
}

// arguments holds one canonical argument per parameter, so reading one cannot fail.
type arguments []string

func (a arguments) length(i int) int { return int(a.factor(i)) }

func (a arguments) factor(i int) float64 {
	value, _ := strconv.ParseFloat(a[i], 64)
	return value
}

func (a arguments) time(i int) int64 {
	t, _ := parseTime(a[i])
	return t.UnixMilli()
}
