package cycle

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"wick/internal/trading"
	"wick/internal/trading/engine"
)

// fills remembers how far the ledger has been read.
type fills struct {
	reading  sync.Mutex
	revision uint64
	newest   map[string]int64
}

// recentTrades is how far back the ledger is read at a start, for fills that came while no cycle was running.
const recentTrades = 500

// logFills copies the cycles' trades from the ledger, since a stop or a limit fills long after its run.
func (s *Service) logFills(ctx context.Context) {
	s.reading.Lock()
	defer s.reading.Unlock()
	accounts := s.Assistant.Trading.Snapshot()
	if len(s.Snapshot().Cycles) == 0 || s.newest != nil && accounts.Revision == s.revision {
		return
	}
	if s.revision = accounts.Revision; s.newest == nil {
		s.newest = map[string]int64{}
	}
	for _, account := range accounts.Accounts {
		page := trading.Page{Limit: 1}
		trades, err := s.Assistant.Trading.Trades(context.WithoutCancel(ctx), account.Name, page)
		if page.Limit = recentTrades; len(trades) > 0 && trades[0].Number > s.newest[account.Name] {
			trades, err = s.Assistant.Trading.Trades(context.WithoutCancel(ctx), account.Name, page)
		}
		s.report(err)
		for _, trade := range slices.Backward(trades) {
			if run, isRun := RunOf(trade.Origin.Chat); isRun && trade.Number > s.newest[account.Name] {
				s.logFill(run, account.Name, trade)
			}
			s.newest[account.Name] = max(s.newest[account.Name], trade.Number)
		}
	}
}

func (s *Service) logFill(run int64, account string, trade trading.Trade) {
	entry := Entry{Run: run, At: trade.At, Kind: Fill}
	if err := s.Journal.row("SELECT cycle FROM cycle_runs WHERE id = ?", run).Scan(&entry.Cycle); err != nil {
		s.report(err)
		return
	}
	entry.Text = fmt.Sprintf("%s: %s %s %s at %s, fee %s", trade.Role, trade.Side, trade.Quantity, trade.Symbol.Name(), trade.Price, engine.Dollars(trade.Fee))
	if trade.Closed.IsPositive() {
		entry.Text += ", profit " + engine.Dollars(trade.Profit)
	}
	s.logOnce(entry, fmt.Sprintf("%s/%d", account, trade.Number))
}
