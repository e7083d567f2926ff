package tools

import (
	"context"
	"errors"
	"fmt"

	"wick/internal/trading"
	"wick/internal/trading/engine"
	"wick/internal/trading/statement"
)

var errNoAccounts = errors.New("there are no accounts here; use Wick's window or its command line")

// accountTool defines a tool that reads the scope's account, once that is up to date.
func accountTool[A any](name, description string, run func(context.Context, *Env, *trading.Snapshot, A) (Result, error)) Tool {
	tool := New(name, Read, description, func(ctx context.Context, env *Env, args A) (Result, error) {
		if env.Trading == nil {
			return Result{}, errNoAccounts
		}
		account, err := env.Trading.Refresh(ctx, env.Account)
		if err != nil {
			return Result{}, err
		}
		return run(ctx, env, account, args)
	})
	tool.UsesAccount = true
	return tool
}

var getPortfolioStatus = accountTool("get_portfolio_status", "The account's worth, cash and positions, with their stops, targets and open profit.",
	func(_ context.Context, env *Env, account *trading.Snapshot, _ struct{}) (Result, error) {
		return Result{Summary: "Read the portfolio", Value: statement.PortfolioOf(account, env.Now())}, nil
	})

var getOpenOrders = accountTool("get_open_orders", "The account's open orders with their ids, stops and targets included.",
	func(_ context.Context, env *Env, account *trading.Snapshot, _ struct{}) (Result, error) {
		return Result{Summary: "Read the open orders", Value: struct {
			statement.Header
			Orders []statement.Order `json:"orders"`
		}{statement.HeaderOf(account, env.Now()), statement.OrdersOf(account.Orders, "")}}, nil
	})

type tradesArgs struct {
	Limit *int `json:"limit,omitempty"`
}

var getRecentTrades = accountTool("get_recent_trades", "The account's trades, newest first. A closing trade has its profit in USD after the fees of both sides.",
	func(ctx context.Context, env *Env, account *trading.Snapshot, args tradesArgs) (Result, error) {
		limit, err := checkLimit(args.Limit, 10, 1000)
		if err != nil {
			return Result{}, err
		}
		trades, err := env.Trading.Trades(ctx, account.Name, trading.Page{Limit: limit})
		described := make([]statement.Trade, len(trades))
		for i, trade := range trades {
			described[i] = statement.TradeOf(trade)
		}
		return Result{Summary: "Read the recent trades", Value: struct {
			statement.Header
			Trades []statement.Trade `json:"trades"`
		}{statement.HeaderOf(account, env.Now()), described}}, err
	})

type sizeArgs struct {
	Symbol     string `json:"symbol,omitempty"`
	Side       string `json:"side" enum:"buy sell"`
	StopLoss   string `json:"stop_loss" jsonschema:"a price"`
	Risk       string `json:"risk" jsonschema:"a percentage of equity such as 0.5%, or dollars such as 500"`
	Price      string `json:"price,omitempty" jsonschema:"the entry; omit for the market"`
	TakeProfit string `json:"take_profit,omitempty" jsonschema:"a price"`
}

var sizePosition = accountTool("size_position", "The amount that loses a given risk at the stop, fees included. It places nothing.",
	func(ctx context.Context, env *Env, account *trading.Snapshot, args sizeArgs) (Result, error) {
		instrument, err := env.Instrument(ctx, args.Symbol)
		if err != nil {
			return Result{}, err
		}
		order := trading.OrderArgs{Symbol: string(instrument.Symbol), Side: args.Side, StopLoss: args.StopLoss, TakeProfit: args.TakeProfit, Risk: args.Risk}
		if order, err = env.Trading.EnterAt(ctx, order, args.Price); err != nil {
			return Result{}, err
		}
		preview := env.Trading.Preview(ctx, env.Scope, order)
		if preview.Value.IsZero() {
			return Result{}, errors.New(preview.Refusal)
		}
		return Result{Summary: fmt.Sprintf("Sized the position: %s, risking %s", preview.Order.Quantity, engine.Dollars(preview.Risk)), Value: struct {
			statement.Header
			statement.Sizing
		}{statement.HeaderOf(account, env.Now()), statement.SizingOf(preview)}}, nil
	})
