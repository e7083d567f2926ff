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
	var info exchangeInfo
	err := p.get(ctx, "exchangeInfo", url.Values{"symbol": {wireName(name)}}, infoWeight, &info)
	if err != nil && !chartMayWork(err) {
		return market.Instrument{}, err
	}
	if i := slices.IndexFunc(info.Symbols, func(s symbolInfo) bool { return s.Symbol == wireName(name) }); i >= 0 {
		instrument = info.Symbols[i].instrument(name)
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

// chartMayWork reports whether a failure could be that of one endpoint alone.
func chartMayWork(err error) bool {
	if refusal, ok := errors.AsType[*transport.StatusError](err); ok {
		return !refusal.RateLimited() && refusal.Status != http.StatusUnavailableForLegalReasons
	}
	_, unreachable := errors.AsType[*transport.UnreachableError](err)
	return !unreachable && !errors.Is(err, feed.ErrUnknownSymbol)
}

// Search implements feed.Provider. Binance has no search, so this is every pair that trades.
func (p *Provider) Search(ctx context.Context, _ string) ([]market.Match, error) {
	return p.listing.Get(ctx, func(ctx context.Context) (matches []market.Match, _ error) {
		var info exchangeInfo
		query := url.Values{"symbolStatus": {"TRADING"}, "showPermissionSets": {"false"}}
		if err := p.get(ctx, "exchangeInfo", query, infoWeight, &info); err != nil {
			return nil, err
		}
		for _, s := range info.Symbols {
			if s.Status == "TRADING" {
				matches = append(matches, market.Match{Symbol: s.instrument(s.Symbol).Symbol, Market: market.Crypto})
			}
		}
		return matches, nil
	})
}

func newInstrument(name string) market.Instrument {
	pair, _ := market.ParsePair(name)
	return market.Instrument{Symbol: market.Symbol("binance:" + name), Market: market.Crypto, Currency: pair.Quote}
}

func (s symbolInfo) instrument(name string) market.Instrument {
	if s.BaseAsset != "" && s.QuoteAsset != "" {
		name = market.Pair{Base: s.BaseAsset, Quote: s.QuoteAsset}.String()
	}
	instrument := newInstrument(name)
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
