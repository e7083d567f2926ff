package indicator

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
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
	folded := fold(name)
	nearest, least := "", min(len(folded)/3, 3)+1
	var names []string
	for _, d := range definitions {
		names = append(names, d.Name)
		for _, spelling := range d.spellings() {
			if distance := editDistance(folded, spelling); distance < least {
				nearest, least = d.Name, distance
			}
		}
	}
	if nearest != "" {
		return fmt.Errorf("unknown indicator %q; did you mean %s?", name, nearest)
	}
	return fmt.Errorf("unknown indicator %q; use one of %s", name, strings.Join(names, ", "))
}

// editDistance counts the insertions, deletions, changes and swaps of neighbours that turn a into b.
func editDistance(a, b string) int {
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, previous, row = previous, row, older
		row[0] = i + 1
		for j := range len(b) {
			change := previous[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, previous[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
