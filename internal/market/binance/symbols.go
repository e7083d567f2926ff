package binance

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"

	"github.com/shopspring/decimal"

	"wick/internal/market"
	"wick/internal/market/feed"
	"wick/internal/transport"
)

type exchangeInfo struct{ Symbols []symbolInfo }

type symbolInfo struct {
	Symbol, Status, BaseAsset, QuoteAsset string
	Filters                               []struct {
		FilterType                      string
		TickSize, StepSize, MinNotional decimal.Decimal
	}
}

// Describe implements feed.Provider.
func (p *Provider) Describe(ctx context.Context, name string) (market.Instrument, error) {
	instrument := newInstrument(name)
	symbols, err := p.infoAbout(ctx, wireName(name))
	if err != nil && !chartMayWork(err) {
		return market.Instrument{}, err
	}
	if i := slices.IndexFunc(symbols, isNamed(wireName(name))); i >= 0 {
		instrument = symbols[i].instrument(name)
	}
	if instrument.Tick.IsPositive() {
		return instrument, nil
	}
	// Without a tick size, the prices show the digits.
	page, err := p.Bars(ctx, feed.Request{Instrument: instrument, Interval: market.Minute, Limit: 100})
	for _, bar := range page.Bars {
		for _, price := range []float64{bar.Open, bar.High, bar.Low, bar.Close} {
			instrument.Digits = max(instrument.Digits, min(market.Number(price).Decimals(), 8))
		}
	}
	return instrument, err
}

func isNamed(name string) func(symbolInfo) bool {
	return func(s symbolInfo) bool { return s.Symbol == name }
}

// fewSymbols are asked about one by one. The list of all is megabytes, but it weighs
// no more than one of them, and at that weight a long watchlist would take minutes.
const fewSymbols = 20

// infoAbout returns a list that holds a symbol, if Binance knows it.
func (p *Provider) infoAbout(ctx context.Context, name string) ([]symbolInfo, error) {
	if p.described.Add(1) > fewSymbols {
		if all, err := p.trading(ctx); err != nil {
			p.described.Store(0) // so that a list that fails is not tried for every symbol
		} else if slices.ContainsFunc(all, isNamed(name)) {
			return all, nil
		}
	}
	var info exchangeInfo
	err := p.get(ctx, "exchangeInfo", url.Values{"symbol": {name}}, infoWeight, &info)
	return info.Symbols, err
}

// chartMayWork reports whether a failure could be that of one endpoint alone.
func chartMayWork(err error) bool {
	if refusal, ok := errors.AsType[*transport.StatusError](err); ok {
		return !refusal.RateLimited() && refusal.Status != http.StatusUnavailableForLegalReasons
	}
	_, unreachable := errors.AsType[*transport.UnreachableError](err)
	return !unreachable && !errors.Is(err, feed.ErrUnknownSymbol)
}

// Search implements feed.Provider. Binance has no search, so this is every pair that trades.
func (p *Provider) Search(ctx context.Context, _ string) (matches []market.Match, _ error) {
	all, err := p.trading(ctx)
	for _, s := range all {
		matches = append(matches, market.Match{Symbol: newInstrument(s.name(s.Symbol)).Symbol, Market: market.Crypto})
	}
	return matches, err
}

func (p *Provider) trading(ctx context.Context) ([]symbolInfo, error) {
	return p.listing.Get(ctx, func(ctx context.Context) ([]symbolInfo, error) {
		var info exchangeInfo
		query := url.Values{"symbolStatus": {"TRADING"}, "showPermissionSets": {"false"}}
		if err := p.get(ctx, "exchangeInfo", query, infoWeight, &info); err != nil {
			return nil, err
		}
		return slices.DeleteFunc(info.Symbols, func(s symbolInfo) bool { return s.Status != "TRADING" }), nil
	})
}

func newInstrument(name string) market.Instrument {
	pair, _ := market.ParsePair(name)
	return market.Instrument{Symbol: market.Symbol("binance:" + name), Market: market.Crypto, Currency: pair.Quote}
}

func (s symbolInfo) name(fallback string) string {
	if s.BaseAsset == "" || s.QuoteAsset == "" {
		return fallback
	}
	return market.Pair{Base: s.BaseAsset, Quote: s.QuoteAsset}.String()
}

func (s symbolInfo) instrument(name string) market.Instrument {
	instrument := newInstrument(s.name(name))
	for _, filter := range s.Filters {
		switch filter.FilterType {
		case "PRICE_FILTER":
			instrument.Tick, instrument.Digits = filter.TickSize, market.Number(filter.TickSize.InexactFloat64()).Decimals()
		case "LOT_SIZE":
			instrument.Step = filter.StepSize
		case "NOTIONAL", "MIN_NOTIONAL":
			instrument.MinValue = filter.MinNotional
		}
	}
	return instrument
}
