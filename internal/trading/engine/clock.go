package engine

import (
	"time"

	"wick/internal/market"
)

// Ahead reports whether a time is so much later than now that one of the two came from a wrong clock.
func Ahead(at, now time.Time) bool { return at.Sub(now) > time.Minute }

// Rewind mends what a clock that was ahead has left in the book. Those times would freeze a symbol's
// price, keep bars from its orders, and stretch the limits' hour and day. Now must not be before the symbol's last trade.
func (b *Book) Rewind(symbol market.Symbol, now time.Time) {
	if q := b.Quotes[symbol]; Ahead(q.At, now) {
		q.At = time.Time{}
		b.Quotes[symbol] = q
	}
	for _, o := range b.OrdersOn(symbol) {
		if Ahead(o.Since, now) {
			o.Since = now
			b.touch(o)
		}
	}
	for i, at := range b.Recent {
		if Ahead(at, now) {
			b.Recent[i] = now
		}
	}
	if Ahead(b.Today, now) {
		b.Today = dayOf(now)
	}
}
