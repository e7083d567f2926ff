package research

import (
	"cmp"
	"regexp"
	"strings"

	"wick/internal/market"
)

// Markets lists the markets that have news of their own.
var Markets = []string{market.Stocks, market.Crypto, market.Forex}

// Subject is what data is about: a symbol, or with no Symbol a whole market.
type Subject struct {
	Symbol market.Symbol
	// Ticker is the same on every venue, in Yahoo's spelling: AAPL, BRK-B, BTC-USD, EURUSD=X.
	// It is "" for a simulated or imported symbol, about which no source is ever asked.
	Ticker string
	// Market is one of Markets.
	Market string
	// Company means that it may have earnings and insiders, and US that it is listed there.
	Company, US bool
	// Currencies are those whose economic events bear on it.
	Currencies []string
}

var exchangeCurrencies = map[string]string{
	"L": "GBP", "DE": "EUR", "F": "EUR", "PA": "EUR", "AS": "EUR", "MI": "EUR", "MC": "EUR",
	"T": "JPY", "TO": "CAD", "AX": "AUD", "SW": "CHF", "NZ": "NZD", "SS": "CNY", "SZ": "CNY",
}

// SubjectOf classifies a symbol by its spelling alone, so it works while the symbol's venue is down.
func SubjectOf(symbol market.Symbol) Subject {
	name, venue := symbol.Name(), symbol.Venue()
	s := Subject{Symbol: symbol, Ticker: name, Market: market.Stocks, Currencies: []string{"USD"}}
	pair, isPair := market.ParsePair(strings.TrimSuffix(name, "=X"))
	switch {
	case name == "" || symbol.Simulated() || venue == "file":
		s.Ticker, s.Currencies = "", nil
	case venue == "alpaca":
		s.Ticker, s.Company, s.US = strings.ReplaceAll(name, ".", "-"), true, true
	case strings.HasSuffix(name, "=X"):
		// Yahoo writes USD/JPY as JPY=X too.
		s.Market, s.Currencies = market.Forex, []string{cmp.Or(pair.Base, "USD"), cmp.Or(pair.Quote, strings.TrimSuffix(name, "=X"))}
	case isPair && (strings.Contains(name, "/") || strings.Contains(name, "-") && pair.Crypto()):
		s.Ticker, s.Market = pair.Base+"-USD", market.Crypto
	case !strings.ContainsAny(name, "^="):
		_, exchange, abroad := strings.Cut(name, ".")
		s.Company, s.US = true, !abroad
		if currency, known := exchangeCurrencies[exchange]; known {
			s.Currencies = append(s.Currencies, currency)
		}
	}
	return s
}

var plainTicker = regexp.MustCompile(`^(?:YAHOO:|ALPACA:)?([A-Z]{1,5})(?:[.-]([AB]))?$`)

// usTicker reads typed text as a US stock's symbol, for when no venue can confirm it.
func usTicker(typed string) (market.Symbol, bool) {
	match := plainTicker.FindStringSubmatch(strings.ToUpper(strings.TrimSpace(typed)))
	if match == nil {
		return "", false
	}
	return market.Symbol(strings.TrimSuffix("yahoo:"+match[1]+"-"+match[2], "-")), true
}

// DottedTicker spells a US share class as the exchanges do: BRK.B.
func (s Subject) DottedTicker() string { return strings.ReplaceAll(s.Ticker, "-", ".") }

// has reports whether a kind of data can exist for the subject.
func (s Subject) has(kind Kind) bool {
	switch kind {
	case Events:
		return true
	case News:
		return s.Symbol == "" || s.Ticker != ""
	}
	return s.Company
}

// topic is what the subject's data is filed under.
func (s Subject) topic() string {
	if s.Symbol == "" {
		return "market:" + s.Market
	}
	return s.Ticker
}
