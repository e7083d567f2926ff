package llm

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v7"
)

const (
	// MaxAttempts is how often Complete tries a server that is busy or failing.
	MaxAttempts = 3
	// DefaultMaxTokens caps a reply. Without a cap OpenRouter reserves credit
	// for the longest possible one, and refuses small balances.
	DefaultMaxTokens = 8192

	// Nobody wants to watch a chat wait longer than this.
	maxRetryWait = 20 * time.Second
)

// Client talks to one server. It is safe for concurrent use.
type Client struct {
	network   Doer
	server    Server
	key       string
	firstWait time.Duration // before the first retry, unless the server names a time
}

// New returns a client. The key may be empty if the server needs none.
func New(network Doer, server Server, key string) *Client {
	server.BaseURL = strings.TrimRight(strings.TrimSpace(server.BaseURL), "/")
	server.Name = cmp.Or(server.Name, "The model server")
	server.idleLimit = cmp.Or(server.idleLimit, defaultIdleLimit)
	return &Client{network: network, server: server, key: strings.TrimSpace(key), firstWait: time.Second}
}

// Complete streams one reply. It tries a busy server again, but only while
// nothing has been passed to OnText or OnReasoning.
//
// The error is ctx's own, or else an *Error. With an error the reply holds the
// text so far and any usage, and never calls.
func (c *Client) Complete(ctx context.Context, request Request) (Reply, error) {
	if strings.TrimSpace(request.Model) == "" {
		return Reply{}, c.fail(noModel, nil)
	}
	waits := backoff.NewExponentialBackOff()
	waits.InitialInterval, waits.Multiplier = c.firstWait, 2
	dialect := dialect{completionCap: c.server.completionCap}
	var spent Usage

	for attempt := 1; ; {
		exchange := newExchange(c, request, dialect)
		reply, err := exchange.run(ctx)
		spent = spent.Plus(reply.Usage)
		reply.Usage = spent
		if ctx.Err() != nil {
			reply.Calls = nil
			return reply, ctx.Err()
		}
		failure, failed := errors.AsType[*Error](err)
		if !failed {
			return reply, err
		}
		failure.model = request.Model
		if exchange.draft.shown {
			return reply, failure
		}
		// OpenRouter translates between dialects itself.
		if !c.server.router && dialect.adapt(failure) {
			continue
		}
		if attempt == MaxAttempts || !failure.transient() || failure.RetryAfter > maxRetryWait {
			return reply, failure
		}
		attempt++

		wait := failure.RetryAfter
		if !failure.hasRetryAfter {
			wait = waits.NextBackOff()
		}
		if request.OnRetry != nil {
			request.OnRetry(failure, wait)
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return reply, ctx.Err()
		}
	}
}
