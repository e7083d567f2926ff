package tools

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"wick/internal/market"
	"wick/internal/research"
	"wick/internal/research/briefing"
)

// CompanyArgs name a symbol and how many rows to give.
type CompanyArgs struct {
	Symbol string `json:"symbol,omitempty"`
	Limit  *int   `json:"limit,omitempty"`
}

func (a CompanyArgs) resolve(ctx context.Context, env *Env) (symbol market.Symbol, limit int, err error) {
	if limit, err = checkLimit(a.Limit, 10, 200); err == nil {
		symbol, err = research.Resolve(ctx, env.Scope, a.Symbol)
	}
	return symbol, limit, err
}

// briefed fails if no source could be read. That the sources have nothing is an answer.
func briefed(what string, value any, header briefing.Header, rows int, err error) (Result, error) {
	if header.Symbol != "" {
		what += " for " + header.Symbol.Name()
	}
	summary := fmt.Sprintf("Read %s (%d)", what, rows)
	if rows == 0 {
		summary = "Found no " + what
	}
	if rows == 0 && err == nil {
		err = header.Err()
	}
	return Result{Value: value, Summary: summary}, err
}

type newsArgs struct {
	CompanyArgs
	Market string `json:"market,omitempty" enum:"stocks crypto forex" jsonschema:"general news, in place of a symbol's"`
	Query  string `json:"query,omitempty" jsonschema:"words that a story must hold"`
	ID     string `json:"id,omitempty" jsonschema:"one story, at full length"`
}

var getNews = New("get_stock_news", Read, "Latest news on a stock, coin or currency pair, or on a whole market.",
	func(ctx context.Context, env *Env, args newsArgs) (Result, error) {
		if args.ID != "" {
			story, err := briefing.Story(ctx, research.In(env.Scope), args.ID)
			return Result{Value: story, Summary: "Read a story"}, err
		}
		symbol, limit, err := args.resolve(ctx, env)
		if err != nil {
			return Result{}, err
		}
		filter := research.Filter{Symbol: symbol, Text: args.Query}
		if args.Market != "" && args.Symbol == "" {
			filter = research.Filter{Market: args.Market, Text: args.Query}
		}
		news, err := briefing.News(ctx, research.In(env.Scope), filter, limit)
		return briefed("news", news, news.Header, len(news.Rows), err)
	})

var getEarnings = New("get_stock_earnings", Read, "A company's past and coming earnings: dates, estimates, results and surprises.",
	func(ctx context.Context, env *Env, args CompanyArgs) (Result, error) {
		symbol, limit, err := args.resolve(ctx, env)
		if err != nil {
			return Result{}, err
		}
		reports, err := briefing.Earnings(ctx, research.In(env.Scope), research.EarningsQuery{Symbol: symbol, Limit: limit})
		return briefed("earnings", reports, reports.Header, len(reports.Rows), err)
	})

type insiderArgs struct {
	CompanyArgs
	Kind string `json:"kind,omitempty" enum:"open_market buy sale grant exercise gift tax other"`
}

var getInsiderTrades = New("get_stock_insider_trades", Read, "A company's insider trades, newest first. Only kinds buy and sale are open-market trades.",
	func(ctx context.Context, env *Env, args insiderArgs) (Result, error) {
		symbol, limit, err := args.resolve(ctx, env)
		if err != nil {
			return Result{}, err
		}
		query := research.InsiderQuery{Symbol: symbol, Limit: limit}
		if args.Kind == "open_market" {
			query.Kinds = research.OpenMarket
		} else if args.Kind != "" {
			query.Kinds = []research.TradeKind{research.TradeKind(args.Kind)}
		}
		trades, err := briefing.Insiders(ctx, research.In(env.Scope), query)
		return briefed("insider trades", trades, trades.Header, len(trades.Rows), err)
	})

type eventArgs struct {
	Currency string          `json:"currency,omitempty" jsonschema:"such as USD or EUR,GBP; omit for all"`
	Impact   research.Impact `json:"impact,omitempty" enum:"high medium low" jsonschema:"the least to include; default medium"`
	From     string          `json:"from,omitempty" jsonschema:"a date, or now; default the start of this week"`
	Limit    *int            `json:"limit,omitempty"`
}

var getEvents = New("get_economic_events", Read, "This week's economic calendar, with currency, impact and forecast.",
	func(ctx context.Context, env *Env, args eventArgs) (Result, error) {
		query := research.EventQuery{Impacts: research.AtLeast(cmp.Or(args.Impact, research.Medium))}
		var err error
		if query.Limit, err = checkLimit(args.Limit, 40, 500); err != nil {
			return Result{}, err
		}
		if query.Currencies, err = research.ParseCurrencies(args.Currency); err != nil {
			return Result{}, err
		}
		if strings.TrimSpace(args.From) != "" {
			from, err := env.Time(market.Instrument{}, args.From)
			if err != nil {
				return Result{}, err
			}
			query.From = time.UnixMilli(from)
		}
		calendar, err := briefing.Events(ctx, research.In(env.Scope), query)
		return briefed("economic events", calendar, calendar.Header, len(calendar.Rows), err)
	})
