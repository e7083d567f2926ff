package research

import (
	"context"
	"errors"
	"strings"

	"wick/internal/market"
	"wick/internal/market/feed"
	"wick/internal/scope"
)

// In returns the reader of a scope: its library, as of its clock.
func In(s *scope.Scope) Reader {
	library, _ := s.Research.(*Library) // without one, every read says so
	return library.At(s.Now, s.Zone)
}

// Resolve finds the symbol that was typed; an empty one is the scope's. Unlike
// Scope.Instrument it needs no price venue for a US ticker, whose other sources may be up.
func Resolve(ctx context.Context, s *scope.Scope, typed string) (market.Symbol, error) {
	typed = strings.TrimSpace(typed)
	onChart := typed == "" || strings.EqualFold(typed, s.Symbol.Name()) || strings.EqualFold(typed, string(s.Symbol))
	if onChart && s.Symbol.Name() != "" {
		return s.Symbol, nil
	}
	guess, plausible := usTicker(typed)
	if plausible && In(s).knows(ctx, guess) {
		return guess, nil
	}
	instrument, err := s.Instrument(ctx, typed)
	if err != nil && plausible && ctx.Err() == nil && !errors.Is(err, feed.ErrUnknownSymbol) {
		return guess, nil
	}
	return instrument.Symbol, err
}
