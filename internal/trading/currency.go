package trading

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/market"
)

var (
	dollars = strings.Fields("USD USDT USDC FDUSD TUSD BUSD USDP DAI PYUSD")
	// Some exchanges quote in hundredths.
	hundredths = map[string]string{"GBp": "GBP", "GBX": "GBP", "ZAc": "ZAR", "ILA": "ILS", "USX": "USD"}
	// These are quoted in dollars. Other currencies are quoted per dollar, which gives more digits.
	quotedInDollars = strings.Fields("EUR GBP AUD NZD")
	one             = decimal.NewFromInt(1)
)

// rate returns the dollars that one unit of an instrument's currency is worth.
func (s *Service) rate(ctx context.Context, instrument market.Instrument) (decimal.Decimal, error) {
	currency, scale := instrument.Currency, one
	if whole, isPart := hundredths[currency]; isPart {
		currency, scale = whole, decimal.New(1, -2)
	}
	if slices.Contains(dollars, currency) {
		return scale, nil
	}
	if currency == "" {
		return decimal.Zero, fmt.Errorf("%s does not say what currency %s is in, so it cannot be valued", instrument.Source, instrument.Symbol)
	}
	symbol, inverted := rateSymbol(currency, instrument.Symbol.Venue())
	rate, err := s.rates.get(symbol, s.options.Now(), func() (decimal.Decimal, error) { return s.fetchRate(ctx, symbol, inverted) })
	if err != nil {
		return decimal.Zero, fmt.Errorf("there is no rate from %s to dollars (%w)", currency, err)
	}
	return rate.Mul(scale), nil
}

func rateSymbol(currency, venue string) (symbol string, inverted bool) {
	switch {
	case slices.Contains(quotedInDollars, currency):
		return "yahoo:" + currency + "USD=X", false
	case market.Pair{Base: currency, Quote: "USD"}.Forex() || venue == "yahoo" && !market.Pair{Base: "USD", Quote: currency}.Crypto():
		return "yahoo:USD" + currency + "=X", true
	case venue == "binance":
		return "binance:" + currency + "/USDT", false
	}
	return "coinbase:" + currency + "/USD", false
}

func (s *Service) fetchRate(ctx context.Context, symbol string, inverted bool) (decimal.Decimal, error) {
	pair, err := s.options.Market.Resolve(ctx, symbol)
	if err != nil {
		return decimal.Zero, err
	}
	ticker, err := s.options.Market.Ticker(ctx, pair)
	if err != nil {
		return decimal.Zero, err
	}
	if !(ticker.Last > 0) || s.options.Now().Sub(ticker.At) > longestBreak {
		return decimal.Zero, fmt.Errorf("%s has no recent price", symbol)
	}
	if inverted {
		return one.DivRound(decimal.NewFromFloat(ticker.Last), 12), nil
	}
	return decimal.NewFromFloat(ticker.Last), nil
}

// memo keeps successful answers for a minute, so that a stream of prices does not ask for them each time.
type memo[K comparable, V any] struct{ kept sync.Map }

type remembered[V any] struct {
	value V
	at    time.Time
}

func (m *memo[K, V]) get(key K, now time.Time, fetch func() (V, error)) (V, error) {
	kept, _ := m.kept.Load(key)
	if last, found := kept.(remembered[V]); found && now.Sub(last.at).Abs() < time.Minute {
		return last.value, nil
	}
	value, err := fetch()
	if err == nil {
		m.kept.Store(key, remembered[V]{value, now})
	}
	return value, err
}
