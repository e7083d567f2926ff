package cycle

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"wick/internal/market"
	"wick/internal/scope"
	"wick/internal/trading"
	"wick/internal/trading/engine"
)

// Weights are the arguments of submit_weights.
type Weights struct {
	Weights []Weight `json:"weights" jsonschema:"they must add up to 100; a symbol that is left out is sold"`
	Reason  string   `json:"reason" jsonschema:"why, for the reviewer"`
}

// Weight is one symbol's share.
type Weight struct {
	Symbol  string `json:"symbol" jsonschema:"one of the cycle's symbols, or cash"`
	Percent string `json:"percent" jsonschema:"such as 25"`
}

// Leg is one symbol of a rebalance. Quantity is zero where it needs no order.
type Leg struct {
	Symbol market.Symbol `json:"symbol"`
	// From and To are its weight now and after, in percent.
	From     decimal.Decimal `json:"from"`
	To       decimal.Decimal `json:"to"`
	Side     engine.Side     `json:"side"`
	Quantity decimal.Decimal `json:"quantity"`
	// Price is the market's when the order was sized, and Value the order's in dollars.
	Price decimal.Decimal `json:"price"`
	Value decimal.Decimal `json:"value"`
	// Order is the id of its order, once that is placed.
	Order string `json:"order,omitempty"`
}

// Describe words the leg.
func (l Leg) Describe() string {
	change := fmt.Sprintf("%s%% to %s%%", l.From.StringFixed(1), l.To.StringFixed(1))
	if l.Quantity.IsZero() {
		return fmt.Sprintf("Keep %s as it is (%s)", l.Symbol.Name(), change)
	}
	return fmt.Sprintf("%s %s %s, about %s (%s)", engine.Capital(string(l.Side)), l.Quantity, l.Symbol.Name(), engine.Dollars(l.Value), change)
}

// args returns its order. A sale can only reduce the position, so it never opens a short.
func (l Leg) args() trading.Asker {
	if l.Side == engine.Sell {
		return trading.CloseArgs{Symbol: string(l.Symbol), Amount: l.Quantity.String()}
	}
	return trading.OrderArgs{Symbol: string(l.Symbol), Side: string(l.Side), Amount: l.Quantity.String()}
}

// These are percentages of the money being weighted.
var (
	// rounding is how far from 100 the total may be, and smallest the least change that is worth an order.
	rounding = decimal.New(5, -1)
	smallest = decimal.New(5, -1)
	// reserve stays in cash, for fees and for prices that move before the orders fill.
	reserve = decimal.NewFromInt(1)
)

// targets checks submitted weights, and returns each symbol's.
func targets(allowed []market.Symbol, most decimal.Decimal, submitted []Weight) (map[market.Symbol]decimal.Decimal, error) {
	const cash market.Symbol = "cash"
	weights, total := map[market.Symbol]decimal.Decimal{}, decimal.Zero
	for _, weight := range submitted {
		var percent Amount
		if err := percent.UnmarshalText([]byte(weight.Percent)); err != nil {
			return nil, fmt.Errorf("the weight of %s: %w", weight.Symbol, err)
		}
		symbol, typed := cash, strings.TrimSpace(weight.Symbol)
		if !strings.EqualFold(typed, string(cash)) {
			i := slices.IndexFunc(allowed, func(s market.Symbol) bool {
				return strings.EqualFold(typed, string(s)) || strings.EqualFold(typed, s.Name())
			})
			if i < 0 {
				return nil, fmt.Errorf("%.40q is not one of this cycle's symbols; use cash or one of %v", typed, allowed)
			}
			if symbol = allowed[i]; percent.GreaterThan(most) {
				return nil, fmt.Errorf("%s has %s%% and the most is %s%%; lower it", symbol.Name(), percent, most)
			}
		}
		if _, twice := weights[symbol]; twice {
			return nil, fmt.Errorf("%s is given twice; give it once", typed)
		}
		weights[symbol], total = percent.Decimal, total.Add(percent.Decimal)
	}
	if total.Sub(hundred).Abs().GreaterThan(rounding) {
		return nil, fmt.Errorf("the weights add up to %s; give percentages that add up to 100, with the rest as cash", total)
	}
	invested := total.Sub(weights[cash])
	if delete(weights, cash); invested.GreaterThan(hundred.Sub(reserve)) {
		for symbol, weight := range weights {
			weights[symbol] = weight.Mul(hundred.Sub(reserve)).Div(invested)
		}
	}
	return weights, nil
}

// legs works out the orders that reach some weights, sales first. It places nothing.
// What is weighted is the free cash and the holdings in the cycle's symbols; other holdings are left alone.
func (r *run) legs(ctx context.Context, sc *scope.Scope, symbols []market.Symbol, weights map[market.Symbol]decimal.Decimal) (legs []Leg, err error) {
	account, err := r.Assistant.Trading.Refresh(ctx, sc.Account)
	if err != nil {
		return nil, err
	}
	pot := account.Available
	for _, symbol := range symbols {
		held, _ := account.Position(symbol)
		if pot = pot.Add(held.Value); held.Quantity.IsNegative() {
			return nil, fmt.Errorf("the account is short of %s, and weights cover only long positions; the trader must close it first", symbol.Name())
		}
		if slices.ContainsFunc(account.Orders, func(o engine.Order) bool {
			return o.Symbol == symbol && (o.Role == engine.Entry || o.Role == engine.Close)
		}) {
			return nil, fmt.Errorf("an order for %s is still open; it must fill or be cancelled first", symbol.Name())
		}
	}
	if !pot.IsPositive() {
		return nil, errors.New("the account has nothing to weight; the trader must pay some cash in")
	}
	for _, symbol := range symbols {
		if held, _ := account.Position(symbol); held.Quantity.IsPositive() || weights[symbol].IsPositive() {
			leg := Leg{Symbol: symbol, From: held.Value.Shift(2).Div(pot), To: weights[symbol], Side: engine.Buy}
			if err := r.size(ctx, sc, &leg, pot, held.Quantity); err != nil {
				return nil, fmt.Errorf("%s: %w", symbol.Name(), err)
			}
			legs = append(legs, leg)
		}
	}
	slices.SortStableFunc(legs, func(a, b Leg) int { return strings.Compare(string(b.Side), string(a.Side)) })
	return legs, nil
}

func (r *run) size(ctx context.Context, sc *scope.Scope, leg *Leg, pot, held decimal.Decimal) error {
	change := leg.To.Sub(leg.From)
	if leg.To.IsPositive() && change.Abs().LessThan(smallest) {
		return nil
	}
	instrument, err := sc.Instrument(ctx, string(leg.Symbol))
	if err != nil {
		return err
	}
	// Even a refused preview has the price and the rate.
	probe := r.Assistant.Trading.Preview(ctx, sc, trading.OrderArgs{Symbol: string(leg.Symbol), Side: "buy", Amount: "1"})
	seen := probe.Order.Receipt
	if seen == nil || !seen.Price.Mul(seen.Rate).IsPositive() {
		return errors.New(probe.Refusal)
	}
	each, contract := seen.Price.Mul(seen.Rate), engine.ContractOf(instrument)
	if leg.Price, leg.Quantity = seen.Price, contract.Floor(pot.Mul(change.Abs()).Shift(-2).Div(each)); change.IsNegative() {
		if leg.Side = engine.Sell; leg.To.IsZero() {
			leg.Quantity = held
		}
	}
	if leg.Quantity.Mul(leg.Price).LessThan(contract.MinValue) {
		leg.Quantity = decimal.Zero
	}
	if leg.Value = leg.Quantity.Mul(each); leg.Quantity.IsZero() {
		return nil
	}
	// A purchase that a limit will refuse must be known before anything is sold. Only the sales can free cash and places.
	preview := r.Assistant.Trading.Preview(ctx, sc, r.job.Mandate.Bind(leg.args()))
	if preview.Refusal == "" {
		return nil
	}
	if preview.Order.Receipt == nil || len(preview.Order.Receipt.Checks) == 0 {
		return errors.New(preview.Refusal)
	}
	for _, check := range preview.Order.Receipt.Checks {
		if !check.Passed && check.Limit != "cash" && check.Limit != "open positions" {
			return fmt.Errorf("the %s limit would refuse its order: %s", check.Limit, check.Detail)
		}
	}
	return nil
}
