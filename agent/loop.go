package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"wick/agent/llm"
	"wick/tools"
	"wick/variables"
)

// loop is the one tool loop. It carries a turn from its question to its answer.
type loop struct {
	models     *Models
	tally      *meter
	model      string
	rounds     int
	session    string
	dispatcher *tools.Dispatcher
	env        *tools.Env
	// standing names the rare tools that are offered from the start.
	standing []string
	// opening is everything up to and including the question.
	opening []llm.Message
	// turn is the loop's own copy, and publish is called after each change to it.
	turn    *Turn
	publish func()
	// acted, if set, is called after a call that may have changed something.
	acted func()
}

func (l *loop) run(ctx context.Context) error {
	for {
		final := l.toolRounds() >= l.rounds
		if err := l.ask(ctx, final); err != nil {
			return err
		}
		round, offered := l.lastRound(), len(l.rareOffered())
		for i := range round.Calls {
			l.dispatch(ctx, &round.Calls[i])
		}
		// Only a load that adds something is free, so that loading cannot go on for ever.
		round.Free = len(l.rareOffered()) > offered && !slices.ContainsFunc(round.Calls, func(call Call) bool { return call.Name != tools.LoaderName })
		switch {
		case len(round.Calls) == 0 && strings.TrimSpace(round.Text) != "":
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case len(round.Calls) > 0:
		case l.toolRounds() == 0:
			return errEmptyAnswer
		case final:
			round.Text = "The model gave no final answer. The steps above show what was done."
			return nil
		default: // it fell silent after its tools, so ask once more for words
			l.turn.Rounds, l.rounds = l.turn.Rounds[:len(l.turn.Rounds)-1], 0
		}
	}
}

func (l *loop) lastRound() *Round { return &l.turn.Rounds[len(l.turn.Rounds)-1] }

func (l *loop) toolRounds() (count int) {
	for _, round := range l.turn.Rounds {
		if len(round.Calls) > 0 && !round.Free {
			count++
		}
	}
	return count
}

func (l *loop) report(activity string) {
	l.turn.Activity = activity
	l.publish()
}

// ask streams one reply into a new round. The final request offers no tools.
func (l *loop) ask(ctx context.Context, final bool) error {
	request := llm.Request{Model: l.model, SessionID: l.session, Messages: slices.Concat(l.opening, l.turn.replies())}
	if final {
		request.Messages = append(closed(request.Messages), llm.Message{Role: llm.User, Text: "No more tools can be used. Answer now from what you have, and say what is missing."})
	} else {
		request.Tools = l.offered()
	}
	if makeRoom(request, l.models.Settings().contextTokens()*7/8) {
		l.turn.note("To fit, earlier tool results were left out of later requests.")
	}
	l.turn.Rounds = append(l.turn.Rounds, Round{})
	round := l.lastRound()
	var text strings.Builder
	request.OnText = func(delta string) {
		text.WriteString(delta)
		round.Text = text.String()
		l.report("")
	}
	request.OnReasoning = func(string) { l.report("Thinking…") }
	request.OnRetry = func(_ error, wait time.Duration) {
		l.report(fmt.Sprintf("The server is busy; trying again in %.0f s…", max(wait.Seconds(), 1)))
	}
	l.report("Waiting for the model…")

	reply, err := l.models.complete(ctx, l.tally, request)
	round.Text, round.Reasoning, l.turn.Model = reply.Text, reply.Reasoning, cmp.Or(reply.Model, l.turn.Model)
	switch {
	case err != nil:
		return err
	case reply.Truncated() && len(reply.Calls) > 0:
		return errors.New("the reply was cut off in the middle of a tool call, so no tool ran; try again, or ask for less at once")
	case reply.Truncated():
		l.turn.note(cutOffNote)
	case final && l.rounds > 0:
		l.turn.note("The limit of %d tool rounds was reached.", l.rounds)
	}
	for _, call := range reply.Calls {
		if !final {
			round.Calls = append(round.Calls, Call{Call: call})
		}
	}
	return nil
}

const cutOffNote = "The answer was cut off by the model's length limit or content filter."

func (l *loop) dispatch(ctx context.Context, call *Call) {
	l.report("")
	outcome := l.dispatcher.Call(ctx, l.env, call.Name, call.Arguments)
	tool, _ := l.dispatcher.Find(call.Name) // an unknown one has failed already
	// What was done must be reported as done whatever its size, or the model would do it again.
	if size, room := variables.Tokens(outcome.JSON), l.roomForResult(); size > room && tool.Kind == tools.Read {
		if outcome.JSON = variables.Shorten(outcome.JSON, room); outcome.JSON != "" {
			l.turn.note("To fit, the model got only part of the result of %s.", tool.Name)
		} else {
			outcome = tools.Failure(fmt.Errorf("the result is about %d tokens and only %d fit; ask for less, such as a smaller limit", size, room))
		}
	}
	call.Result, call.Summary, call.Change = outcome.JSON, outcome.Summary, outcome.Change
	if outcome.Err != nil {
		call.Failed, call.Summary = true, outcome.Err.Error()
	} else if call.Summary == "" {
		call.Summary = "Ran " + call.Name
	}
	l.turn.Wanted = append(slices.Clip(l.turn.Wanted), outcome.Loaded...)
	l.turn.Reached = Subject{l.env.Symbol, l.env.Interval}
	l.publish()
	if tool.Kind != tools.Read && l.acted != nil {
		l.acted()
	}
}

// roomForResult shares half the context among the results of one round. A short result always fits.
func (l *loop) roomForResult() int {
	room := l.models.Settings().contextTokens() / 2
	for _, call := range l.lastRound().Calls {
		room -= variables.Tokens(call.Result)
	}
	return max(room, shortResult)
}

// waitingCall returns the call that is being dispatched.
func (l *loop) waitingCall() *Call {
	calls := l.lastRound().Calls
	return &calls[slices.IndexFunc(calls, func(call Call) bool { return call.Result == "" })]
}
