package agent

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/shopspring/decimal"

	"wick/agent/llm"
	"wick/internal/market"
	"wick/internal/market/alpaca"
	"wick/internal/market/feed"
	"wick/internal/market/sources"
	"wick/internal/research"
	"wick/internal/research/finnhub"
	researchsources "wick/internal/research/sources"
	"wick/internal/scope"
	"wick/internal/secrets"
	"wick/internal/transport"
	"wick/tools"
)

// Config sets up a Client. Its zero value uses OpenRouter with the key in OPENROUTER_API_KEY.
type Config struct {
	// Settings is DefaultSettings if nil.
	Settings *Settings
	// APIKey, if set, is used instead of the environment's or the keyring's.
	APIKey string
	// Symbol is the one that tools use when the model names none. It is binance:BTC/USDT if empty.
	Symbol string
	// Offline refuses every connection except to this computer.
	Offline bool
	// SECContact is the e-mail address that the SEC asks of programs that read its filings.
	SECContact string
}

// Client asks models from a Go program, with no window and no data folder. It is safe for concurrent use.
// The daily cap counts what this client has spent.
type Client struct {
	models   *Models
	feed     *feed.Feed
	research *research.Library
	network  *transport.Network
	symbol   string
}

// New returns a client. Close it when done.
func New(config Config) (*Client, error) {
	settings := *cmp.Or(config.Settings, &DefaultSettings)
	if err := settings.Check(); err != nil {
		return nil, err
	}
	network, keys := transport.New(config.Offline), secrets.New()
	key := func(ctx context.Context, name, host string) (string, error) {
		if config.APIKey != "" && name == settings.Endpoint().KeyName {
			return config.APIKey, nil
		}
		secret, err := keys.Get(ctx, name, host)
		return secret.Value, err
	}
	dataKey := func(ctx context.Context, name string) (string, error) {
		if name == finnhub.KeyName {
			return key(ctx, name, finnhub.Host())
		}
		return key(ctx, name, alpaca.Host())
	}
	return &Client{
		research: research.New(research.Config{Sources: researchsources.Standard(network, dataKey, func() string { return config.SECContact }), Now: time.Now}),
		models:   &Models{Network: network, Settings: func() Settings { return settings }, Key: key, Spending: &runningTotal{}, Now: time.Now},
		feed:     feed.New(time.Now, sources.Standard(network, time.Now, dataKey, os.DevNull)...),
		network:  network, symbol: cmp.Or(config.Symbol, "binance:BTC/USDT"),
	}, nil
}

// Close drops the client's connections.
func (c *Client) Close() {
	c.research.Close()
	c.feed.Close()
	c.network.Close()
}

// Answer is what a model said.
type Answer struct {
	Text string
	// Model is the one that answered.
	Model string
	// Calls lists the tools that it used, in order.
	Calls []ToolCall
	Cost  Cost
}

// ToolCall is one use of a tool. Arguments and Result are JSON.
type ToolCall struct{ Name, Arguments, Result string }

// Option adjusts one call.
type Option func(*callOptions)

type callOptions struct {
	model, system string
	rounds        int
	whitelist     []string
	extra         []tools.Tool
	check         func(string) error
}

// Model chooses the model. For SimpleWithFallback it is the one that is tried first.
func Model(name string) Option { return func(o *callOptions) { o.model = name } }

// System sets the system prompt.
func System(prompt string) Option { return func(o *callOptions) { o.system = prompt } }

// Rounds limits the rounds of tool calls.
func Rounds(limit int) Option { return func(o *callOptions) { o.rounds = limit } }

// Whitelist limits the built-in tools to those named. With no names, none is offered.
func Whitelist(names ...string) Option {
	return func(o *callOptions) { o.whitelist = append([]string{}, names...) }
}

// ExtraTools offers tools made with NewTool besides the built-in ones.
func ExtraTools(extra ...tools.Tool) Option {
	return func(o *callOptions) { o.extra = append(o.extra, extra...) }
}

// Check replaces CheckReply as the test of the cheap model's reply.
func Check(check func(reply string) error) Option { return func(o *callOptions) { o.check = check } }

// NewTool makes a tool of a function that changes nothing. The fields of In give its schema, and Out is sent as JSON.
func NewTool[In, Out any](name, description string, run func(context.Context, In) (Out, error)) tools.Tool {
	return tools.New(name, tools.Read, description, func(ctx context.Context, _ *tools.Env, in In) (tools.Result, error) {
		out, err := run(ctx, in)
		return tools.Result{Value: out}, err
	})
}

func collect(prompt string, options []Option) (callOptions, []llm.Message) {
	o := callOptions{check: CheckReply}
	for _, option := range options {
		option(&o)
	}
	var messages []llm.Message
	if o.system != "" {
		messages = append(messages, llm.Message{Role: llm.System, Text: o.system})
	}
	return o, append(messages, llm.Message{Role: llm.User, Text: prompt})
}

// WithTools asks the main model, which may use the market-data tools and any extra ones. The prompt is sent as it is.
func (c *Client) WithTools(ctx context.Context, prompt string, options ...Option) (Answer, error) {
	o, messages := collect(prompt, options)
	if o.rounds < 0 || o.rounds > MaxRounds {
		return Answer{}, fmt.Errorf("the round limit runs from 1 to %d", MaxRounds)
	}
	// There is no chart, chat or account here, so their tools are left out.
	builtin := slices.DeleteFunc(tools.Builtin(), func(tool tools.Tool) bool {
		return tool.Kind != tools.Read || tool.UsesAccount || slices.Contains([]string{"get_chart_state", tools.ListContextName, tools.ResolveContextName}, tool.Name)
	})
	dispatcher, err := narrow(&tools.Dispatcher{Tools: builtin}, o.whitelist, o.extra...)
	if err != nil {
		return Answer{}, err
	}
	settings := c.models.Settings()
	l := loop{
		models: c.models, tally: &meter{}, model: cmp.Or(o.model, settings.MainModel()), rounds: cmp.Or(o.rounds, settings.Rounds),
		dispatcher: dispatcher, standing: o.whitelist, opening: messages, turn: &Turn{Agent: "Client"}, publish: func() {},
		env: &tools.Env{Scope: &scope.Scope{Agent: "Client", Symbol: market.Symbol(c.symbol), Interval: market.Hour, Zone: time.UTC, Now: time.Now, Market: chartless{c.feed}, Research: c.research}},
	}
	err = l.run(ctx)
	answer := Answer{Text: l.turn.Answer(), Model: l.turn.Model, Cost: l.tally.Cost}
	for _, call := range l.turn.Calls() {
		answer.Calls = append(answer.Calls, ToolCall{call.Name, call.Arguments, call.Result})
	}
	return answer, err
}

// Simple asks the cheap model one turn, without tools and without checking its reply.
func (c *Client) Simple(ctx context.Context, prompt string, options ...Option) (Answer, error) {
	o, messages := collect(prompt, options)
	var tally meter
	reply, err := c.models.complete(ctx, &tally, llm.Request{Model: cmp.Or(o.model, c.models.Settings().CheapModel()), Messages: messages})
	return Answer{Text: reply.Text, Model: reply.Model, Cost: tally.Cost}, err
}

// SimpleWithFallback is Simple, but checks the reply, and on a failure asks the main model unless Settings.Fallback is off.
func (c *Client) SimpleWithFallback(ctx context.Context, prompt string, options ...Option) (Answer, error) {
	o, messages := collect(prompt, options)
	var tally meter
	reply, err := c.models.cheapFirst(ctx, &tally, o.model, messages, o.check)
	return Answer{Text: reply.Text, Model: reply.Model, Cost: tally.Cost}, err
}

type chartless struct{ *feed.Feed }

func (chartless) Shown(market.Symbol, market.Interval) (market.Series, market.Status) {
	return market.Series{}, market.Status{}
}

// runningTotal keeps the latest day's spending in memory.
type runningTotal struct {
	mu        sync.Mutex
	last      time.Time
	usd       decimal.Decimal
	estimated bool
}

func (t *runningTotal) Spend(_ context.Context, at time.Time, _ string, usd decimal.Decimal, estimated bool) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.last, t.usd, t.estimated = at, t.usd.Add(usd), t.estimated || estimated
	return nil
}

func (t *runningTotal) Spent(_ context.Context, since time.Time) (decimal.Decimal, bool, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.last.Before(since) {
		t.usd, t.estimated = decimal.Zero, false
	}
	return t.usd, t.estimated, nil
}
