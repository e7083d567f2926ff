package agent

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"wick/agent/llm"
	"wick/variables"
)

// ErrBudget is the cause when a call was not made because it might have passed a job's budget.
var ErrBudget = errors.New("the daily model budget is used up")

// ErrDiverged is the cause when a job asks something that its tape does not hold.
var ErrDiverged = errors.New("the run has left its recording")

// Purse stands between a job and the model. Every field may be nil.
type Purse struct {
	// Allowance returns the dollars that the next call may cost at most. An error refuses the call.
	Allowance func(context.Context) (decimal.Decimal, error)
	// OnExchange is told of each call when it has ended.
	OnExchange func(Exchange)
	// Tape answers in place of the model.
	Tape *Tape
}

// Exchange is one call of a model.
type Exchange struct {
	// Asked is a digest of the messages and tools.
	Asked string    `json:"asked"`
	Reply llm.Reply `json:"reply"`
	Cost  Cost      `json:"cost"`
	Error string    `json:"error,omitempty"`
	// Retried has the cause of each attempt that failed and was made again.
	Retried []string `json:"retried,omitempty"`
	// Unsent means that the job's budget refused the call, and Capped that the daily cap did.
	Unsent bool `json:"unsent,omitempty"`
	Capped bool `json:"capped,omitempty"`
}

// Tape plays recorded exchanges back, in order.
type Tape struct {
	Exchanges []Exchange
	// Played counts those used so far. Err is set once a request has differed from the recorded one.
	Played int
	Err    error
}

func (t *Tape) next(asked string) (Exchange, error) {
	if t.Err == nil && (t.Played == len(t.Exchanges) || t.Exchanges[t.Played].Asked != asked) {
		t.Err = fmt.Errorf("%w at model call %d: the prompt, the tools or the data have changed since; run it afresh", ErrDiverged, t.Played+1)
	}
	if t.Err != nil {
		return Exchange{Asked: asked, Error: t.Err.Error()}, t.Err
	}
	exchange := t.Exchanges[t.Played]
	if t.Played++; exchange.Error != "" {
		return exchange, errors.New(exchange.Error)
	}
	return exchange, nil
}

// complete makes every model call of a job.
func (j *Job) complete(ctx context.Context, tally *meter, request llm.Request) (llm.Reply, error) {
	asked, err := json.Marshal([]any{request.Messages, request.Tools})
	if err != nil {
		return llm.Reply{}, err
	}
	exchange := Exchange{Asked: fmt.Sprintf("%.12x", sha256.Sum256(asked))}
	if j.Tape != nil {
		exchange, err = j.Tape.next(exchange.Asked)
	} else {
		var own meter
		onRetry := request.OnRetry
		request.OnRetry = func(cause error, wait time.Duration) {
			if exchange.Retried = append(exchange.Retried, cause.Error()); onRetry != nil {
				onRetry(cause, wait)
			}
		}
		if err = j.afford(ctx, &request); err == nil {
			exchange.Reply, err = j.Assistant.Models.complete(ctx, &own, request)
		}
		if exchange.Cost, j.Record.Requests = own.Cost, append(j.Record.Requests, own.requests...); err != nil {
			_, exchange.Capped = errors.AsType[*capError](err)
			exchange.Error, exchange.Unsent = err.Error(), errors.Is(err, ErrBudget)
		}
	}
	tally.Cost = tally.plus(exchange.Cost)
	if j.Record.Exchanges = append(j.Record.Exchanges, exchange); j.OnExchange != nil {
		j.OnExchange(exchange)
	}
	return exchange.Reply, err
}

// shortestReply is the fewest tokens that are worth asking for.
const shortestReply = 1000

// afford bounds a request's price and its reply, so that at worst it costs the allowance.
func (j *Job) afford(ctx context.Context, request *llm.Request) error {
	if j.Allowance == nil {
		return nil
	}
	left, err := j.Allowance(ctx)
	models := j.Assistant.Models
	if err != nil || !models.Settings().charges(request.Model) {
		return err
	}
	price := models.highestPrice(ctx, request.Model)
	spare := left.Shift(6).InexactFloat64() - float64(mostTokens(*request))*price.Prompt
	if spare <= shortestReply*price.Completion {
		return fmt.Errorf("%w: the next call could cost more than the %s USD that is left", ErrBudget, decimal.Max(left, decimal.Zero).StringFixed(4))
	}
	request.MaxTokens, request.MaxPrice = int(min(spare/price.Completion, llm.DefaultMaxTokens)), price
	return nil
}

// mostTokens bounds a prompt's size for any model, since no token is shorter than a byte.
func mostTokens(request llm.Request) (tokens int) {
	messages := slices.Clone(request.Messages)
	for i := range messages {
		tokens += 4 * variables.ImageTokens * len(messages[i].Images)
		messages[i].Images = nil
	}
	text, _ := json.Marshal([]any{messages, request.Tools}) // the caller has encoded them already
	return tokens + len(text)
}
