package variables

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"wick/charts"
	"wick/internal/market"
	"wick/internal/trading"
	"wick/internal/trading/engine"
	"wick/internal/trading/statement"
)

// account returns the scope's account, brought up to date.
func (r *Request) account(ctx context.Context) (*trading.Snapshot, error) {
	if r.Trading == nil {
		return nil, errors.New("there are no accounts here; use Wick's window or its command line")
	}
	return r.Trading.Refresh(ctx, r.Account)
}

// accountValue returns a chip about a symbol, or with "" about a whole account, whatever the chart shows.
func (r *Request) accountValue(label string, symbol market.Symbol, place charts.Place, content any) Value {
	env, own := *r.Env, *r.Scope
	own.Symbol, env.Scope, r.Env = symbol, &own, &env
	return Value{Text: "[" + label + "]", Chip: &Chip{Label: label, Content: encode(content), AsOf: r.Now(), Place: place}}
}

var portfolioVariable = Definition{
	Name: "portfolio", Label: "Portfolio", Icon: "position", Context: true, Description: "The account's worth, cash, positions and open orders",
	Resolve: func(ctx context.Context, r *Request) (Value, error) {
		account, err := r.account(ctx)
		if err != nil {
			return Value{}, err
		}
		return r.accountValue("Portfolio · "+account.Name, "", charts.Place{}, struct {
			statement.Portfolio
			Orders []statement.Order `json:"orders"`
		}{statement.PortfolioOf(account, r.Now()), statement.OrdersOf(account.Orders, "")}), nil
	},
}

var positionVariable = Definition{
	Name: "position", Label: "Position", Icon: "position", Context: true, Argument: "a symbol",
	Description: "A position with its orders; the chart's unless you give a symbol",
	Suggest: func(_ context.Context, r *Request) (suggestions []Suggestion) {
		if r.Trading != nil {
			for _, p := range r.Trading.Snapshot().Positions {
				suggestions = append(suggestions, Suggestion{string(p.Symbol), fmt.Sprintf("%s held, %s", p.Quantity, engine.Dollars(p.OpenProfit))})
			}
		}
		return suggestions
	},
	Resolve: func(ctx context.Context, r *Request) (Value, error) {
		account, err := r.account(ctx)
		if err != nil {
			return Value{}, err
		}
		symbol, err := r.Trading.Symbol(ctx, r.Scope, r.Arg)
		position, held := account.Position(symbol)
		if err == nil && !held {
			err = fmt.Errorf("%s holds no %s; use #portfolio to see what it holds", account.Name, symbol)
		}
		if err != nil {
			return Value{}, err
		}
		return r.accountValue("Position "+symbol.Name(), symbol, charts.Place{}, struct {
			statement.Header
			statement.Position
			Orders []statement.Order `json:"orders"`
		}{statement.HeaderOf(account, r.Now()), statement.PositionOf(position), statement.OrdersOf(account.Orders, symbol)}), nil
	},
}

var performanceVariable = Definition{
	Name: "performance", Label: "Performance", Icon: "indicator", Context: true, Description: "The account's return, drawdown, win rate and profit factor",
	Resolve: func(ctx context.Context, r *Request) (Value, error) {
		account, err := r.account(ctx)
		if err != nil {
			return Value{}, err
		}
		record, err := r.Trading.Performance(ctx, account.Name)
		if err != nil {
			return Value{}, err
		}
		return r.accountValue("Performance · "+account.Name, "", charts.Place{}, statement.PerformanceOf(account, record, r.Now())), nil
	},
}

var tradeVariable = Definition{
	Name: "trade", Label: "Trade", Icon: "position", Context: true, Argument: "a trade's number",
	Description: "A trade with its order and limit checks; the newest unless you give its number",
	Suggest: func(ctx context.Context, r *Request) (suggestions []Suggestion) {
		if r.Trading == nil {
			return nil
		}
		trades, _ := r.Trading.Trades(ctx, r.Account, trading.Page{Limit: 20}) // completion simply offers less
		for _, trade := range trades {
			suggestions = append(suggestions, Suggestion{strconv.FormatInt(trade.Number, 10), tradeLabel(trade)})
		}
		return suggestions
	},
	Resolve: func(ctx context.Context, r *Request) (Value, error) {
		account, err := r.account(ctx)
		if err != nil {
			return Value{}, err
		}
		receipt, err := r.receipt(ctx)
		if err != nil {
			return Value{}, err
		}
		content := struct {
			statement.Header
			statement.Trade
			Basis   string           `json:"price_from"`
			Order   *statement.Order `json:"order,omitempty"`
			Checked []engine.Check   `json:"limit_checks,omitempty"`
		}{Header: statement.HeaderOf(account, r.Now()), Trade: statement.TradeOf(receipt.Trade), Basis: receipt.Basis}
		if order := receipt.Placed; order != nil {
			if content.Order = new(statement.OrderOf(*order)); order.Receipt != nil {
				content.Checked = order.Receipt.Checks
			}
		}
		r.Arg = strconv.FormatInt(receipt.Number, 10) // so that Refresh stays on this trade
		at := receipt.At.UnixMilli()
		return r.accountValue(tradeLabel(receipt.Trade), receipt.Symbol, charts.Place{From: at, To: at}, content), nil
	},
}

func (r *Request) receipt(ctx context.Context) (trading.Receipt, error) {
	if r.Arg != "" {
		number, err := strconv.ParseInt(r.Arg, 10, 64)
		if err != nil {
			return trading.Receipt{}, fmt.Errorf("%.40q is not a trade's number; write it as #trade:12", r.Arg)
		}
		return r.Trading.Receipt(ctx, r.Account, number)
	}
	newest, err := r.Trading.Trades(ctx, r.Account, trading.Page{Limit: 1})
	if err == nil && len(newest) == 0 {
		err = errors.New("the account has no trades yet")
	}
	if err != nil {
		return trading.Receipt{}, err
	}
	return r.Trading.Receipt(ctx, r.Account, newest[0].Number)
}

func tradeLabel(trade trading.Trade) string {
	return fmt.Sprintf("%s %s %s at %s", engine.Capital(string(trade.Side)), trade.Quantity, trade.Symbol.Name(), trade.Price)
}
