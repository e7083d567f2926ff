package engine

import (
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/market"
)

// A backtest's orders skip Plan, since a backtest has no limits and nobody to
// word a receipt for; the orders fill through Step and are posted to the ledger like any others.

// BuyAll accepts a market order for as much as the cash pays for at a price, after slippage and the fee.
// A stop or target may be zero. It reports false if that is less than one step. The symbol must have been marked.
func (b *Book) BuyAll(symbol market.Symbol, price, stop, target decimal.Decimal, now time.Time) bool {
	q := b.Quotes[symbol]
	quantity := b.Costs.affordable(q.Contract, b.Free(), times(b.Costs.slip(q.Contract, Buy, price), q.Rate))
	if quantity.IsPositive() {
		b.add(Order{Role: Entry, Symbol: symbol, Side: Buy, Kind: Market, TimeInForce: GTC, Quantity: quantity, Stop: stop, Target: target}, now)
	}
	return quantity.IsPositive()
}

// CloseAll accepts a market order for a whole position, if there is one.
func (b *Book) CloseAll(symbol market.Symbol, now time.Time) {
	if r, err := b.Closing(symbol, Measure{}); err == nil {
		r.Kind, r.TimeInForce = Market, GTC
		b.add(Order{Role: Close, Terms: r.Terms}, now)
	}
}

// DrainEvents is Drain for a caller that keeps no orders. The slice is valid until the book next changes.
func (b *Book) DrainEvents() []Event {
	for _, o := range b.touched {
		o.touched = false
	}
	events := b.events
	b.touched, b.events = b.touched[:0], b.events[:0]
	return events
}
