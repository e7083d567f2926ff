package engine

import (
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/market"
)

// span is a stretch of prices: a bar, or a single price.
type span struct {
	open, high, low, last float64
	// start and end are Unix milliseconds.
	start, end int64
	// unbroken is set where trading ran on from the previous price, so there was no gap for a limit to gain from.
	unbroken bool
	// live is set for the price of this moment, which every order meets.
	live bool
}

// Tick runs a symbol's orders against its current price. The symbol must have been marked.
func (b *Book) Tick(symbol market.Symbol, price float64, now time.Time) {
	t := now.UnixMilli()
	b.run(symbol, span{price, price, price, price, t, t, true, true})
}

// Step runs a symbol's orders against a bar that ends at a time in Unix milliseconds. An order that began
// during the bar meets only its close. The order of prices within a bar is unknown, so doubt counts against the trader.
func (b *Book) Step(symbol market.Symbol, bar market.Bar, end int64) {
	if len(b.Orders) > 0 {
		b.run(symbol, span{open: bar.Open, high: bar.High, low: bar.Low, last: bar.Close, start: bar.Time, end: end})
	}
}

// Market orders trade first. Stops come next, so that a bar that touches a stop and a target counts as the stop.
const ranks = 3

func rankOf(o *Order) int {
	switch {
	case o.Kind == Market:
		return 0
	case o.Role == StopLoss:
		return 1
	}
	return 2
}

func (b *Book) run(symbol market.Symbol, s span) {
	if b.Remote || !(s.low > 0) {
		return
	}
	orders := b.Orders
	for rank := range ranks {
		for _, o := range orders {
			if rankOf(o) != rank || o.Symbol != symbol {
				continue
			}
			if since := o.Since.UnixMilli(); s.live || since <= s.start {
				b.try(o, s)
			} else if since < s.end {
				b.try(o, s.closing())
			}
		}
	}
}

func (s span) closing() span {
	return span{s.last, s.last, s.last, s.last, s.end, s.end, true, s.live}
}

// extremes returns the best and the worst price for a side.
func (s span) extremes(side Side) (best, worst float64) {
	if side == Buy {
		return s.low, s.high
	}
	return s.high, s.low
}

// worse reports whether a is a worse price than b for a side.
func worse(side Side, a, b float64) bool { return float64(side.sign())*(a-b) > 0 }

func (b *Book) expire(o *Order, now time.Time) {
	if !b.Remote && !o.Expires.IsZero() && !now.Before(o.Expires) {
		b.move(o, Expired, "its trading day ended")
	}
}

func (b *Book) try(o *Order, s span) {
	if b.expire(o, time.UnixMilli(s.start)); o.Status != Working {
		return
	}
	switch {
	case o.Kind == Market:
		b.fill(o, b.slipped(o, decimal.NewFromFloat(s.open)), s, true)
	case o.Kind == Limit || o.Triggered:
		b.tryLimit(o, s)
	default:
		b.tryStop(o, s)
	}
	if o.TimeInForce.immediate() {
		b.move(o, Expired, "it could not fill at once")
	}
}

func (b *Book) slipped(o *Order, price decimal.Decimal) decimal.Decimal {
	return b.Costs.slip(b.Quotes[o.Symbol].Contract, o.Side, price)
}

func (b *Book) tryLimit(o *Order, s span) {
	best, _ := s.extremes(o.Side)
	switch atOpen := !worse(o.Side, s.open, o.limit); {
	case worse(o.Side, best, o.limit):
		if !o.Resting {
			o.Resting = true
			b.touch(o)
		}
	case atOpen && (!s.unbroken || !o.Resting):
		b.fill(o, decimal.NewFromFloat(s.open), s, true)
	default:
		b.fill(o, o.Price, s, atOpen)
	}
}

func (b *Book) tryStop(o *Order, s span) {
	if _, worst := s.extremes(o.Side); worse(o.Side, o.trigger, worst) {
		if o.Kind == Trailing {
			b.trail(o, s)
		}
		return
	}
	// It fills at its trigger with slippage, or at the open if the market gapped further than that.
	reached, price, atOpen := o.trigger, b.slipped(o, o.Trigger), !worse(o.Side, o.trigger, s.open)
	if atOpen {
		if reached = s.open; worse(o.Side, s.open, price.InexactFloat64()) {
			price = decimal.NewFromFloat(s.open)
		}
	}
	if o.Kind == StopLimit && worse(o.Side, reached, o.limit) {
		o.Triggered, o.Resting, o.Since = true, true, time.UnixMilli(s.end).UTC()
		b.touch(o)
		if !atOpen {
			s = s.closing() // only the close is known to have come after the trigger
		}
		b.tryLimit(o, s)
		return
	}
	if o.Kind == StopLimit && o.Side.sign()*price.Cmp(o.Price) > 0 {
		price = o.Price
	}
	b.fill(o, price, s, atOpen)
}

// trail pulls a trailing stop after the best price, and fills it if the bar then closed beyond it.
func (b *Book) trail(o *Order, s span) {
	best, _ := s.extremes(o.Side)
	next := b.trailFrom(o.Terms, decimal.NewFromFloat(best))
	if o.Side.sign()*next.Cmp(o.Trigger) >= 0 {
		return
	}
	o.Trigger, o.Since = next, time.UnixMilli(s.end).UTC()
	if b.touch(o); best != s.last && !worse(o.Side, o.trigger, s.last) {
		b.fill(o, b.slipped(o, o.Trigger), s, false)
	}
}

func (b *Book) trailFrom(t Terms, price decimal.Decimal) decimal.Decimal {
	return b.Quotes[t.Symbol].Round(price.Add(t.Side.signed(t.Trail.Of(price))))
}

// fill trades all of an order, and runs any exits that it brings against the rest of the span.
func (b *Book) fill(o *Order, price decimal.Decimal, s span, atOpen bool) {
	f := b.fillOf(o, o.Remaining(), price, time.UnixMilli(s.start).UTC(), s.basis(atOpen))
	opened := b.opens(o.Symbol, o.Side, f.Quantity)
	if opened.IsPositive() && b.freeAfter(f).IsNegative() {
		b.move(o, Rejected, "there was too little cash at "+price.String())
		return
	}
	b.post(Event{Fill: &f})
	o.Filled, o.Value, o.Fee = o.Quantity, plus(o.Value, f.Quantity.Mul(price)), plus(o.Fee, f.Fee)
	b.move(o, Filled, "")
	for _, partner := range b.partners(o) {
		if partner.Remaining().LessThanOrEqual(f.Quantity) {
			b.cancel(partner, "its "+string(o.Role)+" was filled")
		} else {
			partner.Quantity = partner.Quantity.Sub(f.Quantity)
			b.touch(partner)
		}
	}
	b.FitExits(o.Symbol, f.At)

	if !atOpen {
		// The bar's best price may have come before the entry; its worst is assumed to have come after.
		if s.open = price.InexactFloat64(); o.Side == Buy {
			s.high = max(s.open, s.last)
		} else {
			s.low = min(s.open, s.last)
		}
	}
	for _, exit := range b.attachExits(o, opened, time.UnixMilli(s.end).UTC()) {
		b.try(exit, s)
	}
}

func (s span) basis(atOpen bool) string {
	switch {
	case s.live:
		return "live price"
	case s.start == s.end:
		return "close of a bar"
	case atOpen:
		return "open of a bar"
	}
	return "range of a bar"
}
