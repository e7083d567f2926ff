package cycle

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"wick/internal/market"
	"wick/internal/market/feed"
	"wick/internal/scope"
)

// checkListed finds what is wrong with the symbols without looking them up.
func (d *Definition) checkListed() error {
	var listed []string
	for _, symbol := range d.Symbols {
		name := strings.ToLower(strings.TrimSpace(symbol))
		if name == "" {
			return wrong("symbols", "one of the symbols is empty; remove it")
		}
		// A bare name stands for any venue's, but two venues may list one name.
		if slices.ContainsFunc(listed, func(other string) bool {
			return other == name || strings.HasSuffix(other, ":"+name) || strings.HasSuffix(name, ":"+other)
		}) {
			return wrong("symbols", "%.40q is listed twice; remove one", symbol)
		}
		listed = append(listed, name)
	}
	return nil
}

// checkSymbols looks the symbols up. One that is unknown or the same as another is a mistake in the file; any other failure may pass.
func (d Definition) checkSymbols(ctx context.Context, source scope.Market) (failure error) {
	ctx, cancel := context.WithTimeout(ctx, lookupPatience)
	defer cancel()
	typedAs := map[market.Symbol]string{}
	for _, typed := range d.Symbols {
		instrument, err := source.Resolve(ctx, typed)
		switch first, twice := typedAs[instrument.Symbol]; {
		case errors.Is(err, feed.ErrUnknownSymbol):
			return mistake{"symbols", err}
		case err != nil:
			failure = cmp.Or(failure, err)
		case twice:
			return wrong("symbols", "%.40q and %.40q are both %s; remove one", first, typed, instrument.Symbol)
		default:
			typedAs[instrument.Symbol] = typed
		}
	}
	return failure
}

// lookupPatience is how long a venue is waited for, and lookupPause how long it is left alone after a failure.
const lookupPatience, lookupPause = 5 * time.Second, time.Minute

// LookUp checks the symbols of the cycles that are new, changed or in doubt.
func (s *Service) LookUp(ctx context.Context) {
	s.mu.Lock()
	var due []Definition
	for _, m := range s.members {
		if m.Err == nil && (m.lookedUp.IsZero() || m.doubt != "" && s.now().Sub(m.lookedUp).Abs() >= lookupPause) {
			due = append(due, m.Definition)
		}
	}
	s.mu.Unlock()
	for _, d := range due {
		err := d.checkSymbols(ctx, s.Scope().Market)
		_ = s.change(d.Name, func(m *member) { // the cycle may have been deleted meanwhile
			if m.Source == d.Source && ctx.Err() == nil {
				if m.doubt, m.lookedUp = "", s.now(); err != nil {
					m.doubt = err.Error()
				}
			}
		})
	}
}
