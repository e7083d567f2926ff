package engine

import (
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/market"
)

// A change to a broker's order is a cancellation and a queued successor. Both are saved
// at once, so a crash between the two cannot leave a position without its stop for good.

// queueTime is how long an entry may wait to be sent before its checks are too old.
const queueTime = time.Minute

// successor returns a new order for what is left of an old one.
func successor(o *Order) Order {
	next := Order{Terms: o.Terms, Role: o.Role, Origin: o.Origin, Receipt: o.Receipt, Expires: o.Expires}
	next.Quantity = o.Remaining()
	return next
}

// reissue cancels a group of exits and queues them again.
func (b *Book) reissue(group []*Order, now time.Time) {
	var again []Order
	for _, o := range group {
		again = append(again, successor(o))
		b.cancel(o, "it was replaced")
	}
	b.addGroup(again, now)
}

// replace cancels an order with any partner, and queues next with a copy of that partner.
func (b *Book) replace(old *Order, next Order, now time.Time) *Order {
	next.Replaces, next.Former = old.ID, formerTerms(old)
	group := []Order{next}
	for _, partner := range b.partners(old) {
		again := successor(partner)
		again.Former = formerTerms(partner)
		group = append(group, again)
		b.cancel(partner, "it was replaced")
	}
	b.cancel(old, "it was replaced")
	return b.addGroup(group, now)[0]
}

// guards reports whether the order is a position's stop or target.
func (o *Order) guards() bool { return o.Role == StopLoss || o.Role == TakeProfit }

// formerTerms returns what would put a stop or a target back, and nil for any other order.
func formerTerms(o *Order) *Terms {
	if !o.guards() {
		return nil
	}
	return new(successor(o).Terms)
}

// Refuse ends a batch that the broker turned down, and does what it can to keep the position covered:
// changed exits go back to what they were, and the stop of a refused pair is tried alone.
func (b *Book) Refuse(batch []Order, reason string, now time.Time) {
	var former, alone []Order
	for _, o := range batch {
		live, err := b.Find(o.ID)
		wanted := err == nil && live.Status == Unconfirmed // and not cancelled meanwhile
		if b.Fail(o.ID, reason); !wanted {
			continue
		}
		again := successor(&o)
		if again.Restored = true; o.Former != nil {
			again.Terms = *o.Former
			former = append(former, again)
		} else if o.Role == StopLoss && len(batch) > 1 {
			alone = append(alone, again)
		}
	}
	if len(former) == 0 {
		former = alone
	}
	b.addGroup(former, now)
}

// Postpone queues a batch of exits again that the broker never considered. It reports false for
// any other batch: an entry or a close that went out later would trade at a price that nobody chose.
func (b *Book) Postpone(batch []Order) bool {
	if !batch[0].guards() {
		return false
	}
	for _, sent := range batch {
		if o, err := b.Find(sent.ID); err == nil && o.Status == Cancelling {
			b.move(o, Cancelled, "")
		} else if err == nil {
			b.move(o, Queued, "")
		}
	}
	return true
}

// Bare lists the symbols whose position has a stop that the broker has yet to confirm, other than one that waits behind a close.
func (b *Book) Bare() (symbols []market.Symbol) {
	for _, o := range b.Orders {
		closing := slices.ContainsFunc(b.OrdersOn(o.Symbol), func(other *Order) bool { return other.Role == Close && other.Status == Working })
		if o.Role == StopLoss && (o.Status == Unconfirmed || o.Status == Queued && !closing) && !slices.Contains(symbols, o.Symbol) {
			symbols = append(symbols, o.Symbol)
		}
	}
	return symbols
}

// makeRoom takes the stops and targets off the broker's book, and queues them again behind a close.
func (b *Book) makeRoom(closing *Order, now time.Time) {
	for _, o := range b.exitsOn(closing.Symbol) {
		if o.Role != Close && o.Status != Cancelling && o.Status != Queued {
			b.reissue(append(b.partners(o), o), now)
		}
	}
}

// unheld returns the part of a position that no exit claims. A pair of exits claims once.
func (b *Book) unheld(symbol market.Symbol, countQueued bool) decimal.Decimal {
	claims := map[string]decimal.Decimal{}
	for _, o := range b.exitsOn(symbol) {
		if countQueued || o.Status != Queued {
			claims[o.Group] = decimal.Max(claims[o.Group], o.Remaining())
		}
	}
	free := b.Positions[symbol].Quantity.Abs()
	for _, claim := range claims {
		free = free.Sub(claim)
	}
	return free
}

// Dispatch marks the next queued order as unconfirmed and returns it: one order, a target and its
// stop, or nothing. The caller must save the book before sending, and may send each order only once.
func (b *Book) Dispatch(now time.Time) (batch []Order) {
	queued := b.where(func(o *Order) bool { return o.Status == Queued })
	slices.SortStableFunc(queued, func(a, b *Order) int { return rankOf(a) - rankOf(b) })
	for _, o := range queued {
		if o.Role == Entry && now.Sub(o.Placed) > queueTime {
			b.move(o, Cancelled, NotSent)
			continue
		}
		quantity := b.sendable(o)
		if !quantity.IsPositive() {
			// It waits only while a close, or an order in doubt, may yet leave it something.
			if !slices.ContainsFunc(b.OrdersOn(o.Symbol), unsettled) {
				b.move(o, Cancelled, "other exits cover the position")
			}
			continue
		}
		group := append(slices.DeleteFunc(b.partners(o), func(p *Order) bool { return p.Status != Queued }), o)
		slices.SortFunc(group, func(a, b *Order) int { return rankOf(b) - rankOf(a) })
		for _, member := range group {
			member.Quantity, member.Since = quantity, now
			b.move(member, Unconfirmed, "")
			batch = append(batch, *member)
		}
		return batch
	}
	return nil
}

func unsettled(o *Order) bool {
	return o.Status == Unconfirmed || o.Status == Cancelling || o.Role == Close && o.Status == Working
}

// sendable returns how much of a queued order can go now. It is zero while an order that it takes over from is still live.
func (b *Book) sendable(o *Order) decimal.Decimal {
	for _, other := range b.OrdersOn(o.Symbol) {
		if other.Status == Cancelling && (other.ID == o.Replaces || other.IsExit() && o.IsExit()) {
			return decimal.Zero
		}
	}
	if !o.IsExit() {
		return o.Quantity
	}
	return b.Quotes[o.Symbol].Floor(b.Positions[o.Symbol].closes(o.Side, decimal.Min(o.Quantity, b.unheld(o.Symbol, false))))
}
