package indicator

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"wick/internal/spelling"
)

var definitions = []*Definition{
	&sma,
	&ema,
	&wma,
	&hma,
	&dema,
	&tema,
	&vwma,
	&kama,
	&bollinger,
	&keltner,
	&donchian,
	&vwap,
	&anchoredVWAP,
	&supertrend,
	&sar,
	&ichimoku,
	&pivots,
	&linreg,
	&volumeProfile,
	&rsi,
	&macd,
	&stoch,
	&stochRSI,
	&cci,
	&williams,
	&roc,
	&momentum,
	&mfi,
	&adx,
	&aroon,
	&trix,
	&ultimate,
	&atr,
	&stddev,
	&obv,
	&accumulation,
	&cmf,
}

// All returns every indicator, those drawn over the prices first.
func All() []*Definition { return slices.Clone(definitions) }

// Lookup finds an indicator by any of its names, whatever the case, spacing or punctuation.
// It returns nil if there is none.
func Lookup(name string) *Definition {
	name = fold(name)
	for _, d := range definitions {
		if slices.Contains(d.spellings(), name) {
			return d
		}
	}
	return nil
}

func (d *Definition) spellings() []string {
	names := append([]string{d.Name, d.Title, d.Short}, d.Aliases...)
	for i, name := range names {
		names[i] = fold(name)
	}
	return names
}

// fold keeps only letters and digits, in lower case.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// unknownName offers the nearest name, or all of them if none is near.
func unknownName(name string) error {
	var names, spellings []string
	for _, d := range definitions {
		names, spellings = append(names, d.Name), append(spellings, d.spellings()...)
	}
	if nearest := spelling.Nearest(fold(name), spellings); nearest != "" {
		return fmt.Errorf("unknown indicator %q; did you mean %s?", name, Lookup(nearest).Name)
	}
	return fmt.Errorf("unknown indicator %q; use one of %s", name, strings.Join(names, ", "))
}
