package backtest

import (
	"math"
	"time"

	"wick/internal/market"
)

// Figures sum a run up. Amounts are in the symbol's currency. One that has no meaning, such as a win rate without trades, is missing.
type Figures struct {
	ClosedTrades int           `json:"closed_trades"`
	FinalEquity  market.Number `json:"final_equity"`
	Return       market.Number `json:"return_pct"`
	// MaxDrawdown is the deepest fall from a peak of the equity at the closes. It is zero or below.
	MaxDrawdown market.Number `json:"max_drawdown_pct"`
	WinRate     market.Number `json:"win_rate_pct"`
	// Holding is the return of buying at the first open, with one fee.
	Holding      market.Number `json:"holding_return_pct"`
	Yearly       market.Number `json:"yearly_return_pct"`
	Sharpe       market.Number `json:"sharpe"`
	ProfitFactor market.Number `json:"profit_factor"`
	AverageTrade market.Number `json:"average_trade"`
	Exposure     market.Number `json:"exposure_pct"`
	Fees         market.Number `json:"fees"`
}

// tally follows the equity from close to close. It is in floats, since it is only measured; the ledger holds the money.
type tally struct {
	// idle is the cash when the last position was closed.
	began, idle       float64
	last, peak, worst float64
	// sum and squares are of each bar's return.
	sum, squares float64
	barsHeld     int
	// curve is nil unless each value is wanted.
	curve []float64
}

func newTally(cash float64) tally {
	return tally{began: cash, idle: cash, last: cash, peak: cash, worst: 1}
}

func (t *tally) note(at int, equity float64) {
	change := equity/t.last - 1
	t.sum, t.squares, t.last = t.sum+change, t.squares+change*change, equity
	if equity > t.peak {
		t.peak = equity
	} else if equity < t.worst*t.peak {
		t.worst = equity / t.peak
	}
	if t.curve != nil {
		t.curve[at] = equity
	}
}

// rest notes the closes from up to to, at which nothing is held.
func (t *tally) rest(from, to int) {
	t.note(from, t.idle)
	for at := from + 1; at < to && t.curve != nil; at++ {
		t.curve[at] = t.idle
	}
}

func (r *run) figures() Figures {
	const year = 365.25 * 24 * time.Hour
	first, last, bars, ledger := r.series.At(r.from), r.series.At(r.to-1), float64(r.to-r.from), r.book.Ledger
	years := float64(r.series.Interval.Add(last.Time, 1)-first.Time) / float64(year.Milliseconds())
	mean, closes, yearly := r.sum/bars, float64(ledger.Closes), math.NaN()
	if years >= 0.25 { // a few good days would compound to nonsense
		yearly = (math.Pow(r.last/r.began, 1/years) - 1) * 100
	}
	return Figures{
		ClosedTrades: ledger.Closes, FinalEquity: market.Number(r.last), Return: market.Number((r.last/r.began - 1) * 100),
		MaxDrawdown: market.Number((r.worst - 1) * 100), WinRate: market.Number(float64(ledger.Wins) / closes * 100),
		Holding: market.Number((last.Close/first.Open/(1+r.book.Costs.Fee.InexactFloat64()/100) - 1) * 100), Yearly: market.Number(yearly),
		Sharpe:       market.Number(mean / math.Sqrt((r.squares-mean*r.sum)/(bars-1)) * math.Sqrt(bars/years)),
		ProfitFactor: market.Number(ledger.Won.InexactFloat64() / ledger.Lost.InexactFloat64()),
		AverageTrade: market.Number(ledger.Won.Sub(ledger.Lost).InexactFloat64() / closes),
		Exposure:     market.Number(float64(r.barsHeld) / bars * 100), Fees: market.Number(ledger.Fees.InexactFloat64()),
	}
}

// Line is a figure in words.
type Line struct{ Name, Value string }

// Lines words the figures for people, the most telling first.
func (f Figures) Lines() []Line {
	plain := func(n market.Number, digits int) string { return string(market.AppendPrice(nil, float64(n), digits)) }
	share := func(n market.Number) string {
		if n.String() == "" {
			return plain(n, 0)
		}
		return plain(n, 1) + "%"
	}
	return []Line{
		{"Return", Percent(f.Return)}, {"Holding", Percent(f.Holding)}, {"Max drawdown", Percent(f.MaxDrawdown)},
		{"Closed trades", plain(market.Number(f.ClosedTrades), 0)}, {"Win rate", share(f.WinRate)}, {"Profit factor", plain(f.ProfitFactor, 2)},
		{"Final equity", plain(f.FinalEquity, 2)}, {"Per year", Percent(f.Yearly)}, {"Sharpe ratio", plain(f.Sharpe, 2)},
		{"Average trade", plain(f.AverageTrade, 2)}, {"In the market", share(f.Exposure)}, {"Fees", plain(f.Fees, 2)},
	}
}

// Percent words a change with its sign.
func Percent(change market.Number) string { return string(market.AppendPercent(nil, float64(change))) }

// Curves holds a result's course, for drawing. Drawdown is in percent.
type Curves struct {
	Times                     []int64
	Equity, Holding, Drawdown []float64
}

// Curves returns about as many points as asked for. Of each stretch it keeps the deepest drawdown, so that thinning hides none.
func (r *Result) Curves(points int) (c Curves) {
	n, peak := len(r.Equity), r.Equity[0]
	// The holding's worth is in proportion to the close, and ends at its stated return.
	units := r.Equity[0] * (1 + float64(r.Holding)/100) / r.Series.At(r.From+n-1).Close
	stride, deepest := max(1, n/points), 0.0
	for i, equity := range r.Equity {
		peak = max(peak, equity)
		if deepest = min(deepest, (equity/peak-1)*100); i%stride == 0 || i == n-1 {
			bar := r.Series.At(r.From + i)
			c.Times, c.Equity, c.Holding = append(c.Times, bar.Time), append(c.Equity, equity), append(c.Holding, units*bar.Close)
			c.Drawdown, deepest = append(c.Drawdown, deepest), 0
		}
	}
	return c
}
