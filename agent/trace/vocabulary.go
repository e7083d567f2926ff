package trace

import (
	"slices"
	"strings"
)

var (
	barFields   = []string{"open", "high", "low", "close"}
	averages    = []string{"sma", "ema", "wma", "hma", "dema", "tema", "kama", "vwma"}
	oscillators = []string{"rsi", "stoch", "stochrsi", "mfi", "willr", "cci", "adx", "aroon", "ultosc", "roc"}
	indicators  = slices.Concat(averages, oscillators, strings.Fields(
		"macd bb kc donchian atr vwap avwap obv cmf sar supertrend ichimoku pivots linreg stddev trix mom"))
	// Once a sentence names one of these, its later figures may be values of it too.
	subjects = slices.Concat(indicators, []string{"volume"})
	// A value of one of these is never a value of another.
	exclusive = slices.Concat(barFields, subjects)
)

// synonyms gives the terms that a word of an answer, or of a field's name, stands for.
var synonyms = index(map[string]string{
	"open":                      "opened opening opens",
	"high":                      "highs highest peak peaks peaked peaking top topped topping max maximum",
	"low":                       "lows lowest bottom bottomed bottoming trough min minimum",
	"close":                     "closed closes closing settled finish finished ended",
	"volume":                    "vol volumes turnover",
	"percent":                   "pct",
	"change":                    "changed gain gained loss lost",
	"bb":                        "bollinger",
	"bb kc donchian":            "band bands",
	"kc":                        "keltner",
	"basis":                     "middle",
	"stoch":                     "stochastic stochastics",
	"willr":                     "williams",
	"pivots":                    "pivot",
	"macd histogram":            "histogram hist",
	strings.Join(averages, " "): "ma moving",
})

// hints gives the fields that a word makes likely without naming them.
var hints = index(map[string]string{
	"close price": "price now current currently trading trades last latest sits spot",
	"high level":  "resistance ceiling rallied spiked rejected reached",
	"low level":   "support floor dipped dropped fell bounced",
	"high low":    "range ranged ranging between",
	"volume":      "traded",
})

// index turns "terms: the words for them" around.
func index(groups map[string]string) map[string][]string {
	byWord := map[string][]string{}
	for terms, words := range groups {
		for word := range strings.FieldsSeq(words) {
			byWord[word] = strings.Fields(terms)
		}
	}
	return byWord
}

func wordsOf(lower string) []string {
	return strings.FieldsFunc(lower, func(r rune) bool { return r < 'a' || r > 'z' })
}

// termsOf returns the words of a text, with synonyms replaced.
func termsOf(lower string) (terms []string) {
	for _, word := range wordsOf(lower) {
		if meant, ok := synonyms[word]; ok {
			terms = append(terms, meant...)
		} else if len(word) > 1 && word != "of" && word != "to" {
			terms = append(terms, word)
		}
	}
	return terms
}

func hintsOf(lower string) (terms []string) {
	for _, word := range wordsOf(lower) {
		terms = append(terms, hints[word]...)
	}
	return terms
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(term string) bool { return slices.Contains(b, term) })
}

func among(terms, wanted []string) []string {
	return slices.DeleteFunc(slices.Clone(terms), func(term string) bool { return !slices.Contains(wanted, term) })
}
