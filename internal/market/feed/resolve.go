package feed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"wick/internal/excerpt"
	"wick/internal/market"
	"wick/internal/market/catalogue"
)

const (
	maxSymbolLength = 200
	maxCandidates   = 5
)

// UnknownSymbolError says that a text names no one symbol. It matches ErrUnknownSymbol.
type UnknownSymbolError struct {
	Text string
	// Candidates are what may have been meant, best first.
	Candidates []market.Match
}

func (e *UnknownSymbolError) Error() string {
	if len(e.Candidates) == 0 {
		return fmt.Sprintf("unknown symbol %q; search for it by name, or give one such as binance:BTC/USDT or demo:ALPHA", e.Text)
	}
	return fmt.Sprintf("unknown symbol %q; did you mean %s?", e.Text, e.candidates())
}

func (e *UnknownSymbolError) candidates() string {
	names := make([]string, len(e.Candidates))
	for i, match := range e.Candidates {
		if names[i] = string(match.Symbol); match.Title != "" {
			names[i] += " (" + match.Title + ")"
		}
	}
	return strings.Join(names, ", ")
}

func (e *UnknownSymbolError) Unwrap() error { return ErrUnknownSymbol }

// Resolve finds the instrument that text names: "binance:BTC/USDT", "btcusdt",
// "BTC-USD", "aapl" or "EURUSD", but never a path. Simulated prices and files need
// their prefix. An unknown or ambiguous text gives an *UnknownSymbolError.
// Answers are remembered, so asking again is cheap.
func (f *Feed) Resolve(ctx context.Context, text string) (market.Instrument, error) {
	text = strings.TrimSpace(text)
	if text == "" || strings.EqualFold(text, "null") || strings.EqualFold(text, "undefined") {
		return market.Instrument{}, f.unknown(ctx, text, "", nil)
	}
	if len(text) > maxSymbolLength {
		return market.Instrument{}, &UnknownSymbolError{Text: excerpt.Clip(text, 41)}
	}
	id, name, prefixed := strings.Cut(text, ":")
	if !prefixed {
		return f.resolveBare(ctx, text)
	}
	v, err := f.venue(strings.TrimSpace(id))
	if err != nil {
		return market.Instrument{}, err
	}
	name = strings.TrimSpace(name)
	if v.archive == nil && !tickerLike(name) {
		return market.Instrument{}, f.unknown(ctx, text, name, nil)
	}
	spelled, _ := v.provider.Spell(name)
	instrument, err := v.describe(ctx, spelled)
	if errors.Is(err, ErrUnknownSymbol) {
		err = f.unknown(ctx, text, name, []*venue{v})
	}
	return instrument, err
}

func (f *Feed) resolveBare(ctx context.Context, text string) (market.Instrument, error) {
	asked := slices.DeleteFunc(slices.Clone(f.venues), func(v *venue) bool { return !v.Local })
	// "BTC" is a coin with several prices and also a fund's ticker, so it is never guessed at.
	if !tickerLike(text) || catalogue.IsCoin(text) {
		return market.Instrument{}, f.unknown(ctx, text, text, asked)
	}
	var failure error
	for _, v := range f.venues {
		name, claimed := v.provider.Spell(text)
		if !claimed {
			continue
		}
		instrument, err := f.describeOrFallBack(ctx, v, name)
		if err == nil {
			return instrument, nil
		}
		if errors.Is(err, ErrUnknownSymbol) {
			asked = append(asked, v)
		}
		// The likeliest venue's answer is the one to report.
		failure = cmp.Or(failure, err)
	}
	unknown := f.unknown(ctx, text, text, asked)
	if failure == nil || errors.Is(failure, ErrUnknownSymbol) {
		return market.Instrument{}, unknown
	}
	if isUnreachable(failure) && !catalogue.Lists(text) && len(unknown.Candidates) > 0 {
		// It may be a slip of the finger, which the catalogue can tell offline too.
		return market.Instrument{}, fmt.Errorf("%w (or did you mean %s?)", failure, unknown.candidates())
	}
	return market.Instrument{}, failure
}

func (f *Feed) describeOrFallBack(ctx context.Context, v *venue, name string) (instrument market.Instrument, err error) {
	if err = v.blocked(); err == nil {
		instrument, err = v.describe(ctx, name)
	}
	if v.Fallback != "" && (errors.Is(err, ErrBlocked) || isUnreachable(err)) {
		if other, otherErr := f.Alternative(ctx, v.symbol(name)); otherErr == nil {
			return other, nil
		}
	}
	return instrument, err
}

// Alternative finds a coin on the venue that stands in for its own: for
// binance:BTC/USDT, coinbase:BTC/USD. It is another series, with its own prices.
func (f *Feed) Alternative(ctx context.Context, symbol market.Symbol) (market.Instrument, error) {
	v, err := f.venue(symbol.Venue())
	if err != nil {
		return market.Instrument{}, err
	}
	other, err := f.venue(v.Fallback)
	pair, isPair := market.ParsePair(symbol.Name())
	if err != nil || !isPair {
		return market.Instrument{}, fmt.Errorf("no other source stands in for %s; search for it by name", symbol)
	}
	quotes := []string{pair.Quote}
	if strings.Contains(pair.Quote, "USD") {
		quotes = []string{"USD", pair.Quote} // Dollars trade more there than their stablecoins do.
	}
	for _, quote := range quotes {
		name, _ := other.provider.Spell(market.Pair{Base: pair.Base, Quote: quote}.String())
		if instrument, err := other.describe(ctx, name); !errors.Is(err, ErrUnknownSymbol) {
			return instrument, err
		}
	}
	return market.Instrument{}, fmt.Errorf("%s does not list %s; search for it by name", other.Title, pair.Base)
}

func (f *Feed) unknown(ctx context.Context, text, name string, venues []*venue) *UnknownSymbolError {
	return &UnknownSymbolError{Text: text, Candidates: f.search(ctx, name, "", maxCandidates, venues)}
}

// tickerLike keeps paths and stray punctuation out of the venues' URLs.
func tickerLike(name string) bool {
	stray := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/-_.^=& ", r)
	}
	return name != "" && len(name) <= 40 && !strings.ContainsFunc(name, stray) &&
		!strings.ContainsAny(name[:1], "./") && !strings.Contains(name, "..") && strings.Count(name, "/") <= 1
}
