// Package tools defines what a model can call, and the one dispatcher through which every call passes.
//
// To add a tool, write a file like ticker.go and list it in Builtin.
package tools

import (
	"context"

	"wick/charts"
	"wick/internal/command"
	"wick/internal/schema"
	"wick/internal/scope"
	"wick/internal/trading"
)

// Kind says what a tool can affect.
type Kind string

const (
	// Read tools change nothing, and run at once.
	Read Kind = "read"
	// Chart tools change the workspace, run at once and can be undone.
	Chart Kind = "chart"
	// Write tools affect something else, and wait for approval.
	Write Kind = "write"
)

// Tool is a function that a model can call.
type Tool struct {
	Name, Description string
	Kind              Kind
	// Rare tools are offered on demand, which keeps an ordinary request small.
	Rare bool
	// UsesAccount tools need Env.Trading. Those that write ask through an approval card.
	UsesAccount bool
	// Source is the file or server that an outside tool comes from, and Function its name there. Python says which of the two it is.
	Source, Function string
	Python           bool
	Schema           schema.Schema
	run              func(context.Context, *Env, []byte) (Result, error)
	// writes, if set, reports whether some arguments make a call a Write.
	writes func(arguments string) bool
}

// Env is what a call runs against.
type Env struct {
	*scope.Scope
	Workspace *charts.Workspace
	Commands  *command.Registry
	// Context holds the chips of the conversation.
	Context []ContextItem
	// Approve asks the trader about a call. If it is nil, calls that need approval are denied.
	Approve func(ctx context.Context, tool Tool, arguments string) bool
	// Terminal means that Approve asks on the command line, even if a window is open.
	Terminal bool
	// Trading holds the accounts. OnCard, which may be nil, is told when a call raises a card and when that ends.
	Trading *trading.Service
	OnCard  func(trading.Card)
	// Mandate holds the orders of unattended work to its terms. It is nil otherwise.
	Mandate *trading.Mandate
}

// Result is what a tool gives back.
type Result struct {
	// Value becomes the JSON object that the model reads.
	Value any
	// Summary is a short phrase for the chat, such as "Read 100 bars".
	Summary string
	// Change undoes what a chart tool did.
	Change *command.Change
	// Loaded names the rare tools to offer from now on.
	Loaded []string
}

// New defines a tool whose arguments are the fields of A. The dispatcher has checked them before run is called.
func New[A any](name string, kind Kind, description string, run func(context.Context, *Env, A) (Result, error)) Tool {
	arguments := schema.For[A]()
	return Tool{Name: name, Description: description, Kind: kind, Schema: arguments,
		run: func(ctx context.Context, env *Env, raw []byte) (Result, error) {
			var args A
			if err := arguments.Decode(raw, &args); err != nil {
				return Result{}, err
			}
			return run(ctx, env, args)
		},
	}
}

func rare(tool Tool) Tool {
	tool.Rare = true
	return tool
}

// Builtin returns the built-in tools. Their order is fixed, since model servers cache a request by its beginning.
func Builtin() []Tool {
	return []Tool{
		getTicker, getKlines, getMarketData, calculateIndicator, searchSymbols,
		findLevels, findPatterns, generateSignals,
		getChartState, drawIndicator, drawOnChart, runChartCommand,
		rare(getNews), rare(getEarnings), rare(getInsiderTrades), rare(getEvents),
		rare(getPortfolioStatus), rare(getOpenOrders), rare(getRecentTrades), rare(sizePosition),
		rare(placeOrder), rare(cancelOrder), rare(closePosition), rare(setExits),
		rare(scanWatchlist), rare(runBacktest), rare(createAlert),
		rare(listContext), rare(resolveContext),
	}
}
