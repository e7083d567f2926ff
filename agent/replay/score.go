package replay

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/shopspring/decimal"

	"wick/internal/market"
	"wick/internal/trading/backtest"
)

// Rule is a plain strategy to compare with.
type Rule struct {
	Entry string `json:"entry"`
	Exit  string `json:"exit"`
}

// DefaultRule buys as RSI leaves 30, and sells as it leaves 70.
var DefaultRule = Rule{"crossover(rsi(14), 30)", "crossunder(rsi(14), 70)"}

// holding buys at the first open, and never sells.
var holding = Rule{"close > 0", "close < 0"}

func (r Rule) check() error {
	_, err := backtest.Args{Entry: r.Entry, Exit: r.Exit}.Check()
	return err
}

// Score is one line of a scorecard. Its percentages are after fees and model cost.
type Score struct {
	Name        string  `json:"name"`
	Return      float64 `json:"return_pct"`
	MaxDrawdown float64 `json:"max_drawdown_pct"`
	// Fills counts purchases and sales apart.
	Fills    int             `json:"fills"`
	Fees     decimal.Decimal `json:"fees_usd"`
	ModelUSD decimal.Decimal `json:"model_usd"`
	// Times and Equity are its curve, thinned for drawing.
	Times  []int64   `json:"times"`
	Equity []float64 `json:"equity"`
}

// ScoreHeadings name the Cells.
var ScoreHeadings = []string{"Run", "Return", "Drawdown", "Fills", "Fees", "Model"}

// Cells words the score.
func (s Score) Cells() []string {
	return []string{
		s.Name, string(market.AppendPercent(nil, s.Return)), string(market.AppendPercent(nil, s.MaxDrawdown)),
		fmt.Sprint(s.Fills), "$" + s.Fees.StringFixed(2), "$" + s.ModelUSD.StringFixed(4),
	}
}

// score sums up the equity at each stop so far.
func (s *Session) score(name string, equity []float64) Score {
	const points = 400
	score, peak, last := Score{Name: name}, equity[0], len(equity)-1
	score.Return = 100 * (equity[last]/equity[0] - 1)
	for stop, worth := range equity {
		peak = max(peak, worth)
		score.MaxDrawdown = min(score.MaxDrawdown, 100*(worth/peak-1))
		if stop%(last/points+1) == 0 || stop == last {
			score.Times, score.Equity = append(score.Times, s.closes[stop]), append(score.Equity, worth)
		}
	}
	return score
}

// Score returns how the scratch account has done up to the clock, less what the model cost at each stop.
func (s *Session) Score(ctx context.Context, name string, costs map[int]decimal.Decimal) (Score, error) {
	spent, net := decimal.Zero, make([]float64, len(s.equity))
	for stop, worth := range s.equity {
		if spent = spent.Add(costs[stop]); stop == s.at && stop > 0 {
			worth = s.Assistant.Trading.Snapshot().Equity.InexactFloat64() // with the orders of this stop
		}
		net[stop] = worth - spent.InexactFloat64()
	}
	trades, err := s.Trades(ctx)
	score := s.score(name, net)
	score.Fills, score.Fees, score.ModelUSD = len(trades), s.Assistant.Trading.Snapshot().Fees, spent
	return score, err
}

// Benchmarks returns how holding and the plain rule have done up to the clock, on the same cash and costs, in equal parts of each symbol.
func (s *Session) Benchmarks(ctx context.Context) ([]Score, error) {
	held, err := s.benchmark(ctx, "Holding", holding)
	if err != nil {
		return nil, err
	}
	rule := s.Setup.Rule
	plain, err := s.benchmark(ctx, "Rule: "+rule.Entry+" until "+cmp.Or(rule.Exit, "the end"), rule)
	return []Score{held, plain}, err
}

func (s *Session) benchmark(ctx context.Context, name string, rule Rule) (Score, error) {
	start := s.Setup.Start
	part := start.Cash.Div(decimal.NewFromInt(int64(len(s.instruments)))).Round(2)
	test, err := backtest.Args{Entry: rule.Entry, Exit: rule.Exit, Cash: part.String(), Fee: start.Costs.Fee.String() + "%", Slippage: start.Costs.Slippage.String() + "%"}.Check()
	if err != nil {
		return Score{}, err
	}
	equity, fills, fees := make([]float64, s.at+1), 0, 0.0
	for _, instrument := range s.instruments {
		series, err := s.past.known(ctx, instrument, instrument.Intervals[0])
		if err != nil {
			return Score{}, err
		}
		// From the bar that closed at the start, whose signal is the first that anyone could act on.
		result := &backtest.Result{From: series.Len()}
		if count := series.Len() - max(closedBy(&series, s.closes[0])-1, 0); count > 1 {
			if result, err = test.Run(ctx, &series, count, nil); err != nil {
				return Score{}, fmt.Errorf("the scorecard's %s: %w", strings.ToLower(name), err)
			}
		}
		for stop := range equity {
			worth := part.InexactFloat64()
			if i := closedBy(&series, s.closes[stop]) - 1 - result.From; i >= 0 {
				worth = result.Equity[i]
			}
			equity[stop] += worth
		}
		fills, fees = fills+len(result.Trades)+result.ClosedTrades, fees+float64(result.Fees)
	}
	score := s.score(name, equity)
	score.Fills, score.Fees = fills, decimal.NewFromFloat(fees)
	return score, nil
}

// Describe words what is replayed.
func (s Setup) Describe() string {
	const minute = "2006-01-02 15:04"
	var names []string
	for _, symbol := range s.Symbols {
		names = append(names, market.Symbol(symbol).Name())
	}
	text := fmt.Sprintf("%s %s from %s to %s UTC", strings.Join(names, ", "), s.Interval, s.From.UTC().Format(minute), s.To.UTC().Format(minute))
	if s.Blind {
		text += ", blind"
	}
	return text
}
