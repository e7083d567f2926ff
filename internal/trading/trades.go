package trading

import (
	"context"
	"fmt"
	"slices"

	"github.com/shopspring/decimal"

	"wick/internal/market"
	"wick/internal/trading/engine"
	"wick/internal/trading/journal"
)

// Trade is a fill with its number in the ledger, and the trader's note.
type Trade struct {
	Number int64
	engine.Fill
	Note string
}

// Page selects trades, newest first: up to Limit, of one Symbol or all, with numbers below Before unless that is zero.
type Page = journal.Page

// Trades returns a page of an account's trades. An empty name is the active account.
func (s *Service) Trades(ctx context.Context, name string, page Page) ([]Trade, error) {
	a, err := s.account(name)
	if err != nil {
		return nil, err
	}
	lines, err := s.journal.Fills(ctx, a.Name, page)
	trades := make([]Trade, len(lines))
	for i, line := range lines {
		trades[i] = Trade{line.Number, *line.Fill, line.Note}
	}
	return trades, err
}

// Trade returns one trade by its number.
func (s *Service) Trade(ctx context.Context, name string, number int64) (Trade, error) {
	trades, err := s.Trades(ctx, name, Page{Before: number + 1, Limit: 1})
	if err != nil {
		return Trade{}, err
	}
	if len(trades) == 0 || trades[0].Number != number {
		return Trade{}, fmt.Errorf("the account has no trade %d; list its recent trades for their numbers", number)
	}
	return trades[0], nil
}

// EndedOrders returns orders that were filled, cancelled or refused, the last placed first, after skipping some.
func (s *Service) EndedOrders(ctx context.Context, name string, skip, limit int) ([]engine.Order, error) {
	a, err := s.account(name)
	if err != nil {
		return nil, err
	}
	return s.journal.EndedOrders(ctx, a.Name, skip, limit)
}

// Mark is a trade on a chart.
type Mark struct {
	Trade
	// Level is the price on today's scale, since bars are adjusted for later splits.
	Level decimal.Decimal
}

// maxMarks bounds the marks of one symbol. The oldest are left out.
const maxMarks = 2000

// Marks returns an account's trades in a symbol, oldest first.
func (s *Service) Marks(ctx context.Context, name string, symbol market.Symbol) ([]Mark, error) {
	a, err := s.account(name)
	if err != nil {
		return nil, err
	}
	if kept, err := a.tradable(symbol); err == nil {
		symbol = kept
	}
	trades, err := s.Trades(ctx, a.Name, Page{Symbol: symbol, Limit: maxMarks})
	if err != nil || len(trades) == 0 {
		return nil, err
	}
	applied, err := s.journal.Splits(ctx, a.Name, Page{Symbol: symbol, Limit: maxMarks})
	var listed knownSplits
	if s.options.Splits != nil {
		listed, _ = s.splitsOf(ctx, symbol) // the ledger's own splits are still allowed for
	}
	// A trade that was settled late can be older than a split and yet on the new scale, so the ledger's order decides.
	unseen := slices.DeleteFunc(slices.Clone(listed.splits), func(split engine.Split) bool {
		return slices.ContainsFunc(applied, func(line journal.Line) bool { return line.Split.At.Equal(split.At) })
	})
	var marks []Mark
	for _, trade := range slices.Backward(trades) {
		mark := Mark{trade, trade.Price}
		for _, line := range applied {
			if line.Number > trade.Number {
				mark.Level = line.Split.Price(mark.Level)
			}
		}
		for _, split := range unseen {
			if split.At.After(trade.At) {
				mark.Level = split.Price(mark.Level)
			}
		}
		marks = append(marks, mark)
	}
	return marks, err
}

// Receipt explains a trade. Trade.Origin has who asked and in which chat and turn, and Trade.Basis where the price came from.
type Receipt struct {
	Trade
	// Placed is its order, whose Receipt has the price used, the limit checks and the approval.
	// It is nil for a trade that was found at the broker.
	Placed *engine.Order
}

// Receipt returns the receipt of a trade.
func (s *Service) Receipt(ctx context.Context, name string, number int64) (Receipt, error) {
	trade, err := s.Trade(ctx, name, number)
	if err != nil {
		return Receipt{}, err
	}
	a, _ := s.account(name) // Trade has found it
	order, err := s.journal.Order(ctx, a.Name, trade.Order)
	return Receipt{trade, order}, err
}

const maxNoteBytes = 4000

func (s *Service) note(ctx context.Context, name string, number int64, text string) (earlier string, err error) {
	if len(text) > maxNoteBytes {
		return "", fmt.Errorf("a note takes up to %d characters; shorten it", maxNoteBytes)
	}
	trade, err := s.Trade(ctx, name, number)
	if err != nil {
		return "", err
	}
	a, _ := s.account(name) // Trade has found it
	return trade.Note, s.change(func(d *draft) error {
		if d.revision++; s.options.ReadOnly {
			return errReadOnly
		}
		return s.journal.SetNote(ctx, a.Name, number, text)
	})
}
