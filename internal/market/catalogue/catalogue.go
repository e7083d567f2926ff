// Package catalogue is the built-in list of well-known symbols, tagged by
// market and sector, and the ranking of every symbol search.
package catalogue

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"

	"wick/internal/market"
)

//go:embed symbols.txt
var symbols string

// entry is a match prepared for searching. All its words are in lower case.
type entry struct {
	market.Match
	// ticker is the name without punctuation, and base the part of a pair before the slash.
	ticker, base string
	words, tags  []string
}

var entries = sync.OnceValue(func() (list []entry) {
	for line := range strings.Lines(symbols) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		fields := strings.Split(line, "|")
		e := newEntry(market.Match{Symbol: market.Symbol(fields[0]), Title: fields[1], Market: fields[2]})
		e.tags = append(e.tags, strings.Fields(fields[3])...)
		list = append(list, e)
	}
	return list
})

func newEntry(match market.Match) entry {
	name := match.Symbol.Name()
	e := entry{Match: match, ticker: fold(name), words: words(match.Title), tags: []string{match.Market}}
	if pair, ok := market.ParsePair(strings.TrimSuffix(name, "=X")); ok && match.Market != market.Stocks {
		e.base = strings.ToLower(pair.Base)
		e.words = append(e.words, e.base, strings.ToLower(pair.Quote))
		e.tags = append(e.tags, "pair")
	}
	if strings.HasSuffix(name, "=F") {
		e.tags = append(e.tags, "future")
	}
	return e
}

// Title returns the long name of a listed ticker, or of a listed coin in any pair, or "".
func Title(name string) string {
	ticker := fold(name)
	base, _, isPair := strings.Cut(strings.ToLower(name), "/")
	for _, e := range entries() {
		if isPair && e.Market == market.Crypto && e.base == base || e.ticker == ticker && !e.Symbol.Simulated() {
			return e.Title
		}
	}
	return ""
}

// Lists reports whether text is the ticker of a listed symbol.
func Lists(text string) bool {
	ticker := fold(text)
	return slices.ContainsFunc(entries(), func(e entry) bool { return e.ticker == ticker && !e.Symbol.Simulated() })
}

// IsCoin reports whether text is the ticker or name of a listed coin, with nothing to price it in.
func IsCoin(text string) bool {
	return slices.ContainsFunc(entries(), func(e entry) bool {
		return e.Market == market.Crypto && (strings.EqualFold(text, e.base) || strings.EqualFold(text, e.Title))
	})
}

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// fold makes "EUR/USD", "eurusd" and "EURUSD=X" the same.
func fold(name string) string {
	return strings.Join(words(strings.TrimSuffix(strings.ToUpper(name), "=X")), "")
}
