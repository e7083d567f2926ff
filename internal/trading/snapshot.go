package trading

import (
	"cmp"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/market"
	"wick/internal/trading/engine"
)

// Summary names an account.
type Summary struct {
	Name string
	// Site is the broker's host, such as "Alpaca paper", or "" for Wick's own paper trading.
	Site   string
	Real   bool
	Equity decimal.Decimal
}

// Snapshot is one account at one moment. It never changes. Money is in dollars.
type Snapshot struct {
	// Version rises with every change. Revision rises only when something is saved, so trades and marks need reading again only then.
	Version, Revision uint64
	Summary
	// Available is the cash that a new position can use.
	Cash, Available, Deposits decimal.Decimal
	// Equity less Deposits is exactly Realised plus OpenProfit. Realised is after all Fees.
	Realised, OpenProfit, Fees, Today decimal.Decimal
	// Positions are in order of symbol, and Orders are the open ones, oldest first.
	Positions []Position
	Orders    []engine.Order
	Limits    engine.Limits
	Costs     engine.Costs
	// Trouble says what is wrong with the broker or with an order's prices, or is "".
	Trouble string

	// These are the same for every account. Cards holds those that are pending or being placed.
	Halted   bool
	Accounts []Summary
	Cards    []Card

	quotes map[market.Symbol]engine.Quote
}

// Position is a holding. Prices are in Currency, and the rest in dollars.
type Position struct {
	Symbol   market.Symbol
	Currency string
	Digits   int
	// Quantity is negative for a short.
	Quantity, Average, Last decimal.Decimal
	// AsOf is the time of Last, and Rate the dollars per unit of Currency.
	AsOf                    time.Time
	Rate, Value, OpenProfit decimal.Decimal
	// Stop and Target are the nearest of each, or zero. Protected is the quantity that has a stop.
	Stop, Target, Protected decimal.Decimal
	// Stale says why Last cannot be relied on, or is "".
	Stale string
}

// Digits returns the decimals in the price of a symbol that has a position or an order.
func (s *Snapshot) Digits(symbol market.Symbol) int { return s.quotes[symbol].Digits() }

// Position returns the position in a symbol.
func (s *Snapshot) Position(symbol market.Symbol) (Position, bool) {
	if i := slices.IndexFunc(s.Positions, func(p Position) bool { return p.Symbol == symbol }); i >= 0 {
		return s.Positions[i], true
	}
	return Position{}, false
}

// Snapshot returns the active account. The pointer changes only when something in it has.
func (s *Service) Snapshot() *Snapshot { return s.current.Load().snapshot }

// Held lists the symbols that any account holds.
func (s *Service) Held() (symbols []market.Symbol) {
	for _, a := range s.current.Load().accounts {
		for symbol := range a.Book.Positions {
			symbols = append(symbols, symbol)
		}
	}
	slices.Sort(symbols)
	return slices.Compact(symbols)
}

func (a account) summary() Summary {
	summary := Summary{Name: a.Name, Real: a.Real, Equity: a.Book.Equity()}
	if a.link != nil {
		summary.Site = a.link.site.Title
	}
	return summary
}

func (s *Service) snapshotOf(st *state, name string, version uint64) *Snapshot {
	i, _ := st.index(name) // an unknown name falls on the paper account
	a := st.accounts[i]
	book := a.Book
	snapshot := &Snapshot{
		Version: version, Revision: st.revision, Summary: a.summary(), Cash: book.Cash, Available: book.Available(), Deposits: book.Deposits,
		Realised: book.Realised, Fees: book.Fees, Today: book.ProfitToday(s.options.Now()),
		Limits: a.Limits, Costs: book.Costs, Trouble: a.trouble, Halted: st.Halted, quotes: book.Quotes,
		Cards: slices.DeleteFunc(slices.Clone(st.cards), func(c Card) bool { return !c.open() }),
	}
	for symbol := range book.Positions {
		position := a.position(symbol)
		snapshot.Positions, snapshot.OpenProfit = append(snapshot.Positions, position), snapshot.OpenProfit.Add(position.OpenProfit)
	}
	slices.SortFunc(snapshot.Positions, func(a, b Position) int { return cmp.Compare(a.Symbol, b.Symbol) })
	for _, o := range book.Orders {
		if snapshot.Orders = append(snapshot.Orders, *o); a.link == nil {
			snapshot.Trouble = cmp.Or(snapshot.Trouble, a.looks[o.Symbol].trouble)
		}
	}
	for _, other := range st.accounts {
		snapshot.Accounts = append(snapshot.Accounts, other.summary())
	}
	return snapshot
}

func (a account) position(symbol market.Symbol) Position {
	held, q := a.Book.Positions[symbol], a.Book.Quotes[symbol]
	p := Position{
		Symbol: symbol, Currency: q.Currency, Digits: q.Digits(), Quantity: held.Quantity, Average: held.Average(), Last: q.Price,
		AsOf: q.At, Rate: q.Rate, Value: a.Book.Value(symbol), OpenProfit: a.Book.OpenProfit(symbol), Stale: a.looks[symbol].trouble,
	}
	if _, looked := a.looks[symbol]; !looked {
		p.Stale = "no price has come since Wick was started"
	}
	if stop, covered := a.Book.Nearest(symbol, engine.StopLoss); stop != nil {
		p.Stop, p.Protected = stop.Level(), covered
	}
	if target, _ := a.Book.Nearest(symbol, engine.TakeProfit); target != nil {
		p.Target = target.Level()
	}
	return p
}

// looksLike reports whether two snapshots with the same orders and ledger show the same prices and troubles.
func (s *Snapshot) looksLike(other *Snapshot) bool {
	return s.Trouble == other.Trouble && s.Today.Equal(other.Today) &&
		slices.EqualFunc(s.Accounts, other.Accounts, func(a, b Summary) bool { return a.Equity.Equal(b.Equity) }) &&
		slices.EqualFunc(s.Positions, other.Positions, func(a, b Position) bool { return a.Last.Equal(b.Last) && a.Stale == b.Stale })
}
