package agent

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"wick/agent/llm"
	"wick/internal/secrets"
	"wick/variables"
)

// ErrNotConnected is the cause when there is no key, address or model to call.
var ErrNotConnected = errors.New("no model is connected")

// Spending records what model calls cost.
type Spending interface {
	Spend(ctx context.Context, at time.Time, model string, usd decimal.Decimal, estimated bool) error
	Spent(ctx context.Context, since time.Time) (usd decimal.Decimal, estimated bool, err error)
}

// Models is the one way to a model. It finds the key, holds the daily cap and records the cost.
type Models struct {
	Network  llm.Doer
	Settings func() Settings
	// Key returns a secret for a host, or an error that wraps secrets.ErrNotFound.
	Key      func(ctx context.Context, name, host string) (string, error)
	Spending Spending
	// Prices, which may be nil, lets a budget allow for a model that is dearer than the settings say.
	Prices *PriceList
	// Now is in the zone whose midnight starts the day of the cap.
	Now func() time.Time

	// through, if set, makes the calls instead.
	through func(context.Context, *meter, llm.Request) (llm.Reply, error)
}

// Cost is what some calls consumed.
type Cost struct {
	PromptTokens     int             `json:"prompt_tokens"`
	CompletionTokens int             `json:"completion_tokens"`
	USD              decimal.Decimal `json:"usd"`
	// Estimated means that a paid server reported no cost for some call.
	Estimated bool `json:"estimated,omitempty"`
}

func (c Cost) plus(other Cost) Cost {
	return Cost{c.PromptTokens + other.PromptTokens, c.CompletionTokens + other.CompletionTokens, c.USD.Add(other.USD), c.Estimated || other.Estimated}
}

func (s Settings) charges(model string) bool { return s.Paid() && !strings.HasSuffix(model, ":free") }

// meter adds up the calls of one answer, and keeps their exact requests for its receipt.
type meter struct {
	Cost
	network  llm.Doer
	requests []json.RawMessage
	// accepted means that the server took on the latest request, and so may bill it.
	accepted bool
}

// Do implements llm.Doer. The key is in a header, so it never reaches a receipt.
func (m *meter) Do(request *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return nil, err
	}
	request.Body, m.requests = io.NopCloser(bytes.NewReader(body)), append(m.requests, body)
	response, err := m.network.Do(request)
	m.accepted = err == nil && response.StatusCode == http.StatusOK
	return response, err
}

// KeyFor returns the key of the server in the settings, or "" if it needs none.
func (m *Models) KeyFor(ctx context.Context, settings Settings) (string, error) {
	server := settings.Endpoint()
	if server.BaseURL == "" {
		return "", fmt.Errorf("%w: enter the server's address in Settings", ErrNotConnected)
	}
	if server.KeyName == "" {
		return "", nil
	}
	key, err := m.Key(ctx, server.KeyName, HostOf(server.BaseURL))
	absent := errors.Is(err, secrets.ErrNotFound)
	switch {
	case err == nil || ctx.Err() != nil:
		return key, ctx.Err()
	case !server.NeedsKey:
		return "", nil
	case absent:
		return "", fmt.Errorf("%w: add a key for %s in Settings, or run \"wick key set %s\"", ErrNotConnected, server.Name, server.KeyName)
	}
	return "", fmt.Errorf("%w: %w; you can also enter the key in Settings for this run, or set %s", ErrNotConnected, err, server.KeyName)
}

// SpentToday returns the cost of today's calls.
func (m *Models) SpentToday(ctx context.Context) (usd decimal.Decimal, estimated bool, err error) {
	now := m.Now()
	return m.Spending.Spent(ctx, time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location()))
}

func (m *Models) complete(ctx context.Context, tally *meter, request llm.Request) (llm.Reply, error) {
	if m.through != nil {
		return m.through(ctx, tally, request)
	}
	settings := m.Settings()
	key, err := m.KeyFor(ctx, settings)
	if err != nil {
		return llm.Reply{}, err
	}
	if request.Model == "" {
		return llm.Reply{}, fmt.Errorf("%w: choose one of %s's models in Settings", ErrNotConnected, settings.Endpoint().Name)
	}
	paid := settings.charges(request.Model)
	if paid {
		if err := m.checkCap(ctx, settings); err != nil {
			return llm.Reply{}, err
		}
	}
	tally.network, tally.accepted = m.Network, false
	request.MaxTokens = min(cmp.Or(request.MaxTokens, llm.DefaultMaxTokens), settings.contextTokens()/4)
	reply, err := llm.New(tally, settings.Endpoint(), key).Complete(ctx, request)
	reply.Model = cmp.Or(reply.Model, request.Model)

	cost := costOf(settings, request, reply, paid && tally.accepted)
	tally.Cost = tally.plus(cost)
	if cost.USD.IsPositive() {
		err = cmp.Or(err, m.Spending.Spend(ctx, m.Now(), reply.Model, cost.USD, cost.Estimated))
	}
	return reply, err
}

func (m *Models) checkCap(ctx context.Context, settings Settings) error {
	spent, _, err := m.SpentToday(ctx)
	if limit := decimal.NewFromFloat(settings.DailyCapUSD); err == nil && spent.GreaterThanOrEqual(limit) {
		return &capError{spent, limit}
	}
	return cmp.Or(ctx.Err(), err)
}

type capError struct{ spent, limit decimal.Decimal }

func (e *capError) Error() string {
	return fmt.Sprintf("today's model spending (%s USD) has reached the cap of %s USD; raise the cap in Settings, or wait until tomorrow",
		e.spent.StringFixed(2), e.limit.StringFixed(2))
}

func costOf(settings Settings, request llm.Request, reply llm.Reply, billed bool) Cost {
	cost := Cost{PromptTokens: reply.Usage.PromptTokens, CompletionTokens: reply.Usage.CompletionTokens}
	switch {
	case reply.Usage.CostUSD != nil:
		cost.USD = decimal.NewFromFloat(max(*reply.Usage.CostUSD, 0))
	case billed:
		// A stream that was stopped or cut reports no usage, yet is billed.
		cost.PromptTokens = cmp.Or(cost.PromptTokens, requestTokens(request))
		cost.CompletionTokens = cmp.Or(cost.CompletionTokens, variables.Tokens(reply.Text))
		perMillion := float64(cost.PromptTokens)*settings.InputPrice + float64(cost.CompletionTokens)*settings.OutputPrice
		cost.USD, cost.Estimated = decimal.NewFromFloat(perMillion).Shift(-6), true
	}
	return cost
}

func requestTokens(request llm.Request) int {
	schemas, _ := json.Marshal(request.Tools) // one that cannot be encoded fails when it is sent
	return tokensOf(request.Messages) + variables.Tokens(string(schemas))
}

func tokensOf(messages []llm.Message) (tokens int) {
	for _, message := range messages {
		tokens += 4 + variables.Tokens(message.Text) + len(message.Images)*variables.ImageTokens
		for _, call := range message.Calls {
			tokens += 10 + variables.Tokens(call.Arguments)
		}
	}
	return tokens
}
