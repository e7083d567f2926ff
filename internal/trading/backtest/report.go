package backtest

import (
	"github.com/shopspring/decimal"

	"wick/internal/market"
	"wick/internal/trading/engine"
)

// Report is a result as JSON, for scripts and models.
type Report struct {
	From string `json:"from"`
	To   string `json:"to"`
	Bars int    `json:"bars"`
	Figures
	Notes []string `json:"notes,omitempty"`
	// Trades are closed. Open is the position that is left, which the final equity values at the last close.
	Trades        []TradeRow   `json:"trades"`
	TradesLeftOut int          `json:"earlier_trades_left_out,omitempty"`
	Open          *TradeRow    `json:"open_trade,omitempty"`
	Sweep         *SweepReport `json:"sweep,omitempty"`
}

// TradeRow is a trade in a report. Bars count from the first one tested, and Profit is after the fees of both sides.
type TradeRow struct {
	EntryBar   int           `json:"entry_bar"`
	EntryTime  string        `json:"entry_time"`
	EntryPrice market.Number `json:"entry_price"`
	ExitBar    int           `json:"exit_bar,omitempty"`
	ExitTime   string        `json:"exit_time,omitempty"`
	ExitPrice  market.Number `json:"exit_price,omitempty"`
	Reason     string        `json:"exit_reason,omitempty"`
	Quantity   market.Number `json:"quantity"`
	Fees       market.Number `json:"fees"`
	// Profit is missing while the trade is open.
	Profit *market.Number `json:"profit,omitempty"`
}

// SweepReport is a sweep in a report.
type SweepReport struct {
	Runs        int    `json:"runs"`
	HeldOutFrom string `json:"held_out_from"`
	Best        []Row  `json:"best"`
}

// Reason says what closed a trade: the rule, the stop or the target.
func (t Trade) Reason() string {
	if t.Exit.Role == engine.Close {
		return "rule"
	}
	return string(t.Exit.Role)
}

// Report returns the result with at most the given numbers of the newest trades and the best variants.
func (r *Result) Report(trades, variants int) Report {
	number := func(d decimal.Decimal) market.Number { return market.Number(d.InexactFloat64()) }
	report := Report{
		From: market.Stamp(r.Series.TimeAt(r.From)), To: market.Stamp(r.Series.TimeAt(r.Series.Closed - 1)), Bars: len(r.Equity),
		Figures: r.Figures, Notes: r.Notes, Trades: []TradeRow{}, TradesLeftOut: max(0, r.ClosedTrades-trades),
	}
	for _, trade := range r.Trades[report.TradesLeftOut:] {
		row := TradeRow{
			EntryBar: trade.EntryBar - r.From, EntryTime: market.Stamp(trade.Entry.At.UnixMilli()), EntryPrice: number(trade.Entry.Price),
			Quantity: number(trade.Entry.Quantity), Fees: number(trade.Entry.Fee),
		}
		if exit := trade.Exit; exit == nil {
			report.Open = &row
		} else {
			row.ExitBar, row.ExitTime, row.ExitPrice, row.Reason = trade.ExitBar-r.From, market.Stamp(exit.At.UnixMilli()), number(exit.Price), trade.Reason()
			row.Fees, row.Profit = number(trade.Entry.Fee.Add(exit.Fee)), new(number(exit.Profit))
			report.Trades = append(report.Trades, row)
		}
	}
	if r.Sweep != nil {
		report.Sweep = &SweepReport{len(r.Sweep.Rows), market.Stamp(r.Sweep.Split), r.Sweep.Rows[:min(variants, len(r.Sweep.Rows))]}
	}
	return report
}
