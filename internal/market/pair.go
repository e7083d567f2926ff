package market

import (
	"slices"
	"strings"
)

var currencies = strings.Fields(`USD EUR GBP JPY CHF CAD AUD NZD CNY CNH HKD SGD SEK NOK DKK PLN CZK HUF
	TRY ZAR MXN BRL INR KRW ILS THB TWD IDR ARS`)

// TUSD and BUSD are left out: they would split DOTUSD and BNBUSD in the wrong place.
var quoteAssets = append([]string{"FDUSD", "USDT", "USDC", "BTC", "ETH", "BNB"}, currencies...)

// Pair is an asset and what it is priced in, both in upper case.
type Pair struct{ Base, Quote string }

// ParsePair reads "BTC/USDT", "btc-usdt" and, where the quote is a common one, "btcusdt".
func ParsePair(text string) (Pair, bool) {
	text = strings.ToUpper(strings.TrimSpace(text))
	parts := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("/-_ ", r) })
	if len(parts) == 2 {
		return Pair{parts[0], parts[1]}, true
	}
	for _, quote := range quoteAssets {
		if base, ok := strings.CutSuffix(text, quote); ok && len(parts) == 1 && len(base) > 1 {
			return Pair{base, quote}, true
		}
	}
	return Pair{}, false
}

func (p Pair) String() string { return p.Base + "/" + p.Quote }

// Forex reports whether both sides are national currencies.
func (p Pair) Forex() bool {
	return slices.Contains(currencies, p.Base) && slices.Contains(currencies, p.Quote)
}

// Crypto reports whether the pair reads as a coin priced in a common asset, which "BRK-B" does not.
func (p Pair) Crypto() bool { return slices.Contains(quoteAssets, p.Quote) && !p.Forex() }
