package catalogue

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sahilm/fuzzy"

	"wick/internal/market"
)

// How well an entry matches, best first.
const (
	exactTicker = iota
	exactBase
	tagged
	wholeWords
	tickerPrefix
	wordPrefixes
	inTicker
	mistyped
	abbreviated
	noMatch
)

// synonyms maps other words to the tags that the catalogue uses.
var synonyms = map[string]string{
	"stock": "stocks", "share": "stocks", "equity": "stocks", "equities": "stocks", "company": "stocks", "companies": "stocks",
	"fx": "forex", "currency": "forex", "currencies": "forex",
	"coin": "crypto", "token": "crypto", "cryptocurrency": "crypto", "cryptocurrencies": "crypto",
	"technology": "tech", "chip": "semiconductor", "financial": "finance", "banking": "bank",
	"healthcare": "health", "pharmaceutical": "pharma", "car": "auto", "defence": "defense", "utilities": "utility",
	"indices": "index", "indexes": "index", "fund": "etf", "commodities": "commodity", "simulated": "demo",
}

// filler words say nothing about which symbol is meant.
var filler = strings.Fields("the top best big large largest us sector symbols")

// Search ranks the catalogue, together with what venues found, against a
// query. It drops what does not match. An empty query puts popular symbols first.
func Search(query string, found []market.Match) []market.Match {
	candidates := slices.Clone(entries())
	seen := make(map[market.Symbol]bool, len(candidates)+len(found))
	for _, e := range candidates {
		seen[e.Symbol] = true
	}
	for _, match := range found {
		if !seen[match.Symbol] {
			seen[match.Symbol] = true
			candidates = append(candidates, newEntry(match))
		}
	}

	ticker, terms := fold(query), terms(query)
	var ranked [noMatch + 1][]market.Match
	for _, e := range candidates {
		rank := e.rank(ticker, terms)
		ranked[rank] = append(ranked[rank], e.Match)
	}
	if exact := slices.Concat(ranked[:tickerPrefix]...); len(exact) > 0 {
		// Beside a real match, guesses at a misspelling are noise.
		return slices.Concat(ranked[:mistyped]...)
	}
	return slices.Concat(ranked[:noMatch]...)
}

// IsBrowsing reports whether a query asks for a kind of symbol, as "tech stocks" and "" do, and not for a name.
func IsBrowsing(query string) bool {
	terms := terms(query)
	return len(terms) == 0 || len(terms) > 1 && slices.ContainsFunc(entries(), func(e entry) bool { return all(terms, e.hasTag) })
}

func terms(query string) []string {
	terms := words(query)
	if telling := slices.DeleteFunc(slices.Clone(terms), func(term string) bool { return slices.Contains(filler, term) }); len(telling) > 0 {
		return telling
	}
	return terms
}

func (e entry) rank(ticker string, terms []string) int {
	every := func(matches func(term, word string) bool) bool {
		return all(terms, func(term string) bool {
			return e.hasTag(term) || slices.ContainsFunc(e.words, func(word string) bool { return matches(term, word) })
		})
	}
	switch {
	case ticker == "" || ticker == e.ticker:
		return exactTicker
	case ticker == e.base:
		return exactBase
	case all(terms, e.hasTag):
		return tagged
	case every(func(term, word string) bool { return term == word }):
		return wholeWords
	case strings.HasPrefix(e.ticker, ticker):
		return tickerPrefix
	case every(func(term, word string) bool { return strings.HasPrefix(word, term) }):
		return wordPrefixes
	case len(ticker) < 3:
		return noMatch
	case strings.Contains(e.ticker, ticker):
		return inTicker
	case oneSlip(ticker, e.ticker) || every(func(term, word string) bool { return len(word) > 3 && oneSlip(term, word) }):
		return mistyped
	case e.abbreviatedBy(ticker):
		return abbreviated
	}
	return noMatch
}

func (e entry) hasTag(term string) bool {
	singular := strings.TrimSuffix(term, "s")
	return slices.Contains(e.tags, term) || slices.Contains(e.tags, cmp.Or(synonyms[term], synonyms[singular], singular))
}

// abbreviatedBy reports whether text is the ticker or the title's first word with letters left out, as in "mcrsft".
func (e entry) abbreviatedBy(text string) bool {
	targets := append([]string{e.ticker}, e.words[:min(1, len(e.words))]...)
	return slices.ContainsFunc(fuzzy.FindNoSort(text, targets), func(m fuzzy.Match) bool { return m.MatchedIndexes[0] == 0 })
}

// oneSlip reports whether a is b with at most one letter added, dropped or changed, or two swapped.
func oneSlip(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}

func all(terms []string, ok func(string) bool) bool {
	return !slices.ContainsFunc(terms, func(term string) bool { return !ok(term) })
}
