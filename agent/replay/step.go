package replay

import (
	"context"
	"errors"
	"slices"

	"wick/agent"
	"wick/internal/command"
	"wick/internal/market"
	"wick/internal/trading"
	"wick/tools"
)

// Progress returns how many bars have been played, and how many there are.
func (s *Session) Progress() (played, total int) { return s.at, len(s.closes) - 1 }

// Step moves the clock to the next close, and fills the orders that its bars reach. It reports whether there was one.
func (s *Session) Step(ctx context.Context) (bool, error) {
	if s.at+1 == len(s.closes) {
		return false, nil
	}
	// The scratch account's database does not survive a cancelled query.
	ctx = context.WithoutCancel(ctx)
	sc, accounts := s.Scope(), s.Assistant.Trading
	before := sc.Now().UnixMilli()
	s.at++
	s.past.clock.Store(s.closes[s.at])
	var symbols []market.Symbol
	for _, order := range accounts.Snapshot().Orders {
		symbols = append(symbols, order.Symbol)
	}
	slices.Sort(symbols)
	var err error
	for _, symbol := range slices.Compact(symbols) {
		err = errors.Join(err, s.meet(ctx, symbol, before))
	}
	account, failure := accounts.Refresh(ctx, "")
	if failure != nil {
		account = accounts.Snapshot()
	}
	s.equity = append(s.equity, account.Equity.InexactFloat64())
	return true, errors.Join(err, failure)
}

// meet runs a symbol's orders against its bars that have closed since a time.
func (s *Session) meet(ctx context.Context, symbol market.Symbol, since int64) error {
	sc := s.Scope()
	instrument, err := sc.Market.Resolve(ctx, string(symbol))
	if err != nil {
		return err
	}
	interval := instrument.Intervals[0]
	series, err := sc.Market.History(ctx, instrument, interval, int((sc.Now().UnixMilli()-since)/interval.Duration().Milliseconds())+3)
	for i := 0; i < series.Len() && err == nil; i++ {
		// Only the newest bar's end is known for sure, since a disguise has lost its calendar.
		end := series.AsOf.UnixMilli()
		if i < series.Len()-1 {
			end = min(endOf(&series, i), series.TimeAt(i+1))
		}
		if end > since && (series.TimeAt(i) >= since || i == series.Len()-1) {
			err = s.Assistant.Trading.Meet("", symbol, series.At(i), end)
		}
	}
	return err
}

// Series returns the first symbol's bars up to the clock.
func (s *Session) Series(ctx context.Context) (market.Series, error) {
	if s.blind != nil {
		return s.blind.History(ctx, s.blind.masks[0].shown, s.Setup.Interval, warmup)
	}
	return s.past.known(ctx, s.instruments[0], s.Setup.Interval)
}

// Run carries out one of the trader's order commands, such as place_order, on the scratch account.
func (s *Session) Run(ctx context.Context, call command.Call) (command.Result, error) {
	return s.Assistant.Commands.Run(context.WithoutCancel(ctx), s.Scope(), call)
}

// Trades returns the scratch account's trades, oldest first.
func (s *Session) Trades(ctx context.Context) ([]trading.Trade, error) {
	trades, err := s.Assistant.Trading.Trades(context.WithoutCancel(ctx), "", trading.Page{Limit: 10 * MaxBars})
	slices.Reverse(trades)
	return trades, err
}

// Ask puts one question to the assistant as of the clock. It can read, and neither trade nor draw.
func (s *Session) Ask(ctx context.Context, message string) (*agent.Turn, error) {
	job := agent.Job{Assistant: s.Assistant, Scope: s.Scope(), Withheld: func(tool tools.Tool) bool { return tool.Kind != tools.Read || s.Withholds(tool) }}
	turn, err := job.Ask(ctx, message, "")
	if err == nil && turn.State != agent.Done {
		err = errors.Join(ctx.Err(), errors.New(turn.Error))
	}
	return turn, err
}
