package trading

import (
	"cmp"
	"context"

	"github.com/shopspring/decimal"

	"wick/internal/trading/engine"
)

// EnterAt makes an order enter at a price: as a limit if that is better than the market, and
// otherwise as a stop. It must name its symbol in full. An empty price leaves it a market order.
func (s *Service) EnterAt(ctx context.Context, order OrderArgs, price string) (OrderArgs, error) {
	entry, err := parseAmount("price", price)
	if err != nil || entry.IsZero() {
		return order, err
	}
	instrument, err := s.options.Market.Resolve(ctx, order.Symbol)
	if err != nil {
		return order, err
	}
	ticker, err := s.options.Market.Ticker(ctx, instrument)
	if err = cmp.Or(err, usable(instrument, ticker)); err != nil {
		return order, err
	}
	if gap := entry.Cmp(decimal.NewFromFloat(ticker.Last)); gap > 0 && order.Side == string(engine.Buy) || gap < 0 && order.Side == string(engine.Sell) {
		order.OrderType, order.TriggerPrice = string(engine.Stop), price
	} else {
		order.OrderType, order.Price = string(engine.Limit), price
	}
	return order, nil
}
