package engine

import (
	"maps"
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/market"
)

// Event is a line of the ledger. Exactly one field is set.
type Event struct {
	Fill    *Fill    `json:"fill,omitempty"`
	Deposit *Deposit `json:"deposit,omitempty"`
	Split   *Split   `json:"split,omitempty"`
}

// Fill is a trade. Its price is in Currency, and its fee and profit are in dollars.
type Fill struct {
	At       time.Time       `json:"at"`
	Order    string          `json:"order,omitempty"`
	Role     Role            `json:"role,omitempty"`
	Symbol   market.Symbol   `json:"symbol"`
	Side     Side            `json:"side"`
	Quantity decimal.Decimal `json:"quantity"`
	Price    decimal.Decimal `json:"price"`
	Currency string          `json:"currency"`
	// Rate is the dollars paid for a unit of Currency.
	Rate decimal.Decimal `json:"rate"`
	Fee  decimal.Decimal `json:"fee"`
	// Basis says where the price came from.
	Basis  string `json:"basis"`
	Origin Origin `json:"origin,omitzero"`
	// Closed is the quantity that reduced a position, and Profit what it earned after the fees of both its sides.
	Closed decimal.Decimal `json:"closed,omitzero"`
	Profit decimal.Decimal `json:"profit,omitzero"`
}

// Deposit is dollars paid in, or out if negative.
type Deposit struct {
	At     time.Time       `json:"at"`
	Amount decimal.Decimal `json:"amount"`
}

// Split gives New shares for every Old.
type Split struct {
	At     time.Time       `json:"at"`
	Symbol market.Symbol   `json:"symbol"`
	New    decimal.Decimal `json:"new"`
	Old    decimal.Decimal `json:"old"`
}

// Price returns what a price from before the split is after it.
func (s Split) Price(before decimal.Decimal) decimal.Decimal { return divide(before.Mul(s.Old), s.New) }

func (s Split) quantity(before decimal.Decimal) decimal.Decimal {
	return divide(before.Mul(s.New), s.Old)
}

// Position is a holding. Quantity and both costs are negative when it is short.
type Position struct {
	Quantity decimal.Decimal `json:"quantity"`
	// Cost is the total in dollars, and QuoteCost the same in the symbol's currency. Neither includes fees.
	Cost      decimal.Decimal `json:"cost"`
	QuoteCost decimal.Decimal `json:"quote_cost"`
	// EntryFees were paid for the quantity still held.
	EntryFees decimal.Decimal `json:"entry_fees"`
}

// Average returns the average entry price, in the symbol's currency.
func (p Position) Average() decimal.Decimal { return divide(p.QuoteCost, p.Quantity) }

// ExitSide returns the side that reduces the position.
func (p Position) ExitSide() Side {
	if p.Quantity.IsNegative() {
		return Buy
	}
	return Sell
}

// closes returns how much of a trade would reduce the position.
func (p Position) closes(side Side, quantity decimal.Decimal) decimal.Decimal {
	if side != p.ExitSide() {
		return decimal.Zero
	}
	return decimal.Min(quantity, p.Quantity.Abs())
}

// Ledger is the sum of an account's events, in dollars. The zero value is empty.
type Ledger struct {
	Cash     decimal.Decimal `json:"cash"`
	Deposits decimal.Decimal `json:"deposits"`
	// Realised is the profit on closed quantity, less every fee paid so far.
	Realised  decimal.Decimal            `json:"realised"`
	Fees      decimal.Decimal            `json:"fees"`
	Positions map[market.Symbol]Position `json:"positions,omitempty"`
	// Closes counts the fills that reduced a position. Won and Lost sum their profits and their losses.
	Closes int             `json:"closes"`
	Wins   int             `json:"wins"`
	Won    decimal.Decimal `json:"won"`
	Lost   decimal.Decimal `json:"lost"`
}

// Post adds an event. It sets a fill's Closed and Profit.
func (l *Ledger) Post(event Event) {
	switch {
	case event.Fill != nil:
		l.trade(event.Fill)
	case event.Deposit != nil:
		l.Cash, l.Deposits = l.Cash.Add(event.Deposit.Amount), l.Deposits.Add(event.Deposit.Amount)
	case event.Split != nil:
		if p, held := l.Positions[event.Split.Symbol]; held {
			p.Quantity = event.Split.quantity(p.Quantity)
			l.Positions[event.Split.Symbol] = p
		}
	}
}

func (l *Ledger) trade(f *Fill) {
	p, fee := l.Positions[f.Symbol], f.Fee
	change := f.Side.signed(f.Quantity)
	whole := change.Mul(f.Price)
	worth := func(quantity decimal.Decimal) decimal.Decimal {
		if quantity.Equal(f.Quantity) {
			return whole
		}
		return times(f.Side.signed(quantity), f.Price)
	}
	l.Cash = minus(l.Cash.Sub(times(whole, f.Rate)), fee)
	l.Fees, l.Realised = plus(l.Fees, fee), minus(l.Realised, fee)

	if f.Closed = p.closes(f.Side, f.Quantity); f.Closed.IsPositive() {
		held := p.Quantity.Abs()
		cost, entryFees, exitFee := share(p.Cost, f.Closed, held), share(p.EntryFees, f.Closed, held), share(fee, f.Closed, f.Quantity)
		gross := times(worth(f.Closed), f.Rate).Add(cost).Neg()
		f.Profit, l.Realised, fee = gross.Sub(entryFees).Sub(exitFee), l.Realised.Add(gross), minus(fee, exitFee)
		p.Cost, p.QuoteCost, p.EntryFees = minus(p.Cost, cost), minus(p.QuoteCost, share(p.QuoteCost, f.Closed, held)), minus(p.EntryFees, entryFees)
		if l.Closes++; f.Profit.IsPositive() {
			l.Wins, l.Won = l.Wins+1, l.Won.Add(f.Profit)
		} else {
			l.Lost = l.Lost.Sub(f.Profit)
		}
	}
	opened := worth(minus(f.Quantity, f.Closed))
	p.Cost, p.QuoteCost, p.EntryFees = plus(p.Cost, times(opened, f.Rate)), plus(p.QuoteCost, opened), plus(p.EntryFees, fee)

	if p.Quantity = plus(p.Quantity, change); p.Quantity.IsZero() {
		delete(l.Positions, f.Symbol)
		return
	}
	if l.Positions == nil {
		l.Positions = map[market.Symbol]Position{}
	}
	l.Positions[f.Symbol] = p
}

// share returns part/whole of a total. What rounding leaves behind goes with the last part, so nothing is lost.
func share(total, part, whole decimal.Decimal) decimal.Decimal {
	if part.Equal(whole) {
		return total
	}
	return divide(total.Mul(part), whole)
}

// Free returns the cash that can open positions. There is no leverage: a short ties up its proceeds and as much again.
func (l *Ledger) Free() decimal.Decimal {
	free := l.Cash
	for _, p := range l.Positions {
		if p.Quantity.IsNegative() {
			free = free.Add(p.Cost).Add(p.Cost)
		}
	}
	return free
}

// freeAfter returns what Free would be after a fill.
func (l *Ledger) freeAfter(f Fill) decimal.Decimal {
	if f.Side == Buy && !l.Positions[f.Symbol].Quantity.IsNegative() { // no short changes, so only the cash does
		return l.Free().Sub(plus(times(f.Quantity.Mul(f.Price), f.Rate), f.Fee))
	}
	trial := *l
	trial.Positions = maps.Clone(l.Positions)
	trial.trade(&f)
	return trial.Free()
}
