package trading

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/market"
	"wick/internal/trading/broker"
	"wick/internal/trading/engine"
)

// reconcilePeriod is how long a broker's statement is good for.
const reconcilePeriod = time.Minute

// reconcileFor reconciles an account unless that was done lately, with the sighted symbol if there is one.
func (s *Service) reconcileFor(ctx context.Context, a account, seen *sighting) error {
	var symbol market.Symbol
	if seen != nil {
		symbol = seen.symbol
	}
	last, _ := a.link.reconciled.Load(symbol)
	if at, done := last.(time.Time); done && a.Disputed.IsZero() && s.options.Now().Sub(at).Abs() < reconcilePeriod {
		if len(a.Book.Orders) == 0 {
			return nil
		}
		return s.sync(ctx, a.Name)
	}
	return s.reconcile(ctx, a.Name, seen)
}

// reconcile brings an account's orders, positions and cash into line with its broker's. A sighted
// symbol is compared even if Wick has never traded it, since the trader may be about to sell it.
func (s *Service) reconcile(ctx context.Context, name string, seen *sighting) error {
	return s.converse(ctx, name, func(ctx context.Context, l *link) error {
		if _, err := s.poll(ctx, l, name); err != nil {
			return err
		}
		before, _ := s.account(name)
		statement, err := l.Statement(ctx)
		if err != nil {
			return err
		}
		open, err := s.poll(ctx, l, name)
		if err != nil {
			return err
		}
		sightings := s.sightStated(ctx, before, statement, open, seen)
		var agreed, disputed bool
		_, err = s.update(name, func(a *account) error {
			// The statement may or may not include a fill that came meanwhile, or one that is not confirmed.
			if !a.Book.Cash.Equal(before.Book.Cash) || slices.ContainsFunc(a.Book.Orders, inDoubt) {
				return nil
			}
			if disputed = a.dispute(statement, s.options.Now()); !disputed {
				s.agree(a, statement, open, sightings)
				agreed = true
			}
			return nil
		})
		if err == nil && disputed {
			return fmt.Errorf("%s states other positions than Wick has; Wick takes them over if that lasts %s", l.site.Title, market.Age(disputeTime))
		}
		if err == nil && agreed {
			l.reconciled.Store(market.Symbol(""), s.options.Now())
			if seen != nil {
				l.reconciled.Store(seen.symbol, s.options.Now())
			}
		}
		return err
	})
}

// disputeTime is how long a broker's positions may lag its orders.
const disputeTime = 10 * time.Second

// dispute reports whether a statement must wait for a second one. Believing one that lags could cancel a live position's stop.
func (a *account) dispute(statement broker.Statement, now time.Time) bool {
	holdings := a.holdingsOf(statement)
	differs := false
	for symbol := range a.Book.Quotes {
		differs = differs || !holdings[symbol].Quantity.Equal(a.Book.Positions[symbol].Quantity)
	}
	for symbol := range holdings {
		_, tracked := a.Book.Quotes[symbol]
		differs = differs || !tracked && !statement.Wallet && !a.Book.Deposits.IsZero()
	}
	switch {
	case !differs || !a.Disputed.IsZero() && now.Sub(a.Disputed).Abs() >= disputeTime:
		a.Disputed = time.Time{}
	case a.Disputed.IsZero():
		a.Disputed = now
	}
	return !a.Disputed.IsZero()
}

// holdingsOf returns a statement's holdings under the account's symbols.
func (a *account) holdingsOf(statement broker.Statement) map[market.Symbol]engine.Holding {
	holdings := map[market.Symbol]engine.Holding{}
	for stated, holding := range statement.Holdings {
		symbol, _ := a.tradable(stated) // one that Wick cannot trade keeps its name
		holdings[symbol] = holding
	}
	return holdings
}

func inDoubt(o *engine.Order) bool {
	return o.Status == engine.Unconfirmed || o.Status == engine.Cancelling
}

// sightStated fetches the prices of what the broker holds or has orders for, and the account does not know.
func (s *Service) sightStated(ctx context.Context, a account, statement broker.Statement, open []engine.Report, seen *sighting) (sightings []sighting) {
	var symbols []market.Symbol
	for _, r := range open {
		symbols = append(symbols, r.Symbol)
	}
	for symbol := range statement.Holdings {
		if !statement.Wallet {
			symbols = append(symbols, symbol)
		}
	}
	if seen != nil {
		sightings = append(sightings, *seen)
	}
	slices.Sort(symbols)
	for _, symbol := range slices.Compact(symbols) {
		known, _ := a.tradable(symbol)
		if _, tracked := a.Book.Quotes[known]; !tracked {
			sightings = append(sightings, s.sight(ctx, a, symbol, nil))
		}
	}
	// A split must be in the ledger before the quantities are compared.
	for symbol := range a.Book.Positions {
		if !statement.Wallet && s.options.Now().Sub(a.looks[symbol].at).Abs() >= reconcilePeriod {
			sightings = append(sightings, s.sight(ctx, a, symbol, nil))
		}
	}
	return sightings
}

func (s *Service) agree(a *account, statement broker.Statement, open []engine.Report, sightings []sighting) {
	now := s.options.Now()
	for _, seen := range sightings {
		if known, _ := a.tradable(seen.symbol); known == seen.symbol {
			for _, split := range seen.splits {
				a.Book.Split(split)
			}
			seen.track(a.Book)
		}
	}
	holdings := a.holdingsOf(statement)
	for symbol, holding := range holdings {
		// A position is shown even if no price for it can be had.
		if _, tracked := a.Book.Quotes[symbol]; !tracked && holding.Average.IsPositive() {
			contract := engine.Contract{Symbol: symbol, Currency: "USD", Tick: decimal.New(1, -2), Step: one}
			a.Book.Mark(contract, holding.Average, one, now.Add(-longestBreak), now)
		}
	}
	a.Book.Reconcile(statement.Cash, holdings, now)
	s.adopt(a, open, now)
}

// adopt takes in the broker's open orders that Wick does not have.
func (s *Service) adopt(a *account, open []engine.Report, now time.Time) {
	for _, r := range open {
		r.Symbol, _ = a.tradable(r.Symbol)
		isLeg := slices.ContainsFunc(open, func(parent engine.Report) bool {
			return slices.ContainsFunc(parent.Legs, func(leg engine.Report) bool { return leg.BrokerID == r.BrokerID })
		})
		ours := slices.ContainsFunc(a.Book.Orders, func(o *engine.Order) bool { return o.BrokerID == r.BrokerID || o.ID == r.ID })
		if _, tracked := a.Book.Quotes[r.Symbol]; tracked && !ours && !isLeg && r.Status == engine.Working {
			a.Book.Adopt(r, now)
			s.notify(fmt.Sprintf("%s: found an open order at the broker, to %s.", a.Name, r.Describe()), false)
		}
	}
}
