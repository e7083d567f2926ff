package dialogs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"wick/agent"
	"wick/agent/cycle"
	"wick/internal/market"
	"wick/views/shell"
)

// TurnReceipt opens the receipt of a turn of any saved chat, or of the cycle's run that stands in for one. Symbol is the one that it traded.
func TurnReceipt(sh *shell.Shell, chatID string, position int, symbol market.Symbol) {
	if run, isRun := cycle.RunOf(chatID); isRun {
		openRun(sh, run, symbol)
		return
	}
	shell.Go(sh, "Opening the receipt…", func(ctx context.Context) (*agent.Chat, error) { return sh.Session.Load(ctx, chatID) }, func(chat *agent.Chat, err error) {
		if err == nil && position >= len(chat.Turns) {
			err = errors.New("that message is no longer in its chat")
		}
		if sh.Fail(err); err == nil {
			Receipt(sh, chatID, position, chat.Turns[position])
		}
	})
}

// Receipt shows all that went into an answer.
func Receipt(sh *shell.Shell, chatID string, position int, turn *agent.Turn) {
	description := fmt.Sprintf("%s on %s · %s · %d tokens in, %d out · %.1f s · %s", turn.Agent, turn.Model,
		turn.Asked.In(sh.Settings().Zone()).Format("2 Jan 2006 15:04:05"), turn.Cost.PromptTokens, turn.Cost.CompletionTokens, turn.Took.Seconds(), Cost(turn.Cost))
	requests := func(ctx context.Context) ([]json.RawMessage, error) {
		return sh.Session.Requests(ctx, chatID, position)
	}
	Data(sh, "Receipt", description, func(ctx context.Context) (string, error) {
		var text sections
		text.addTurn(turn)
		sent, err := requests(ctx)
		text.addRequests(sent)
		return text.String(), err
	}, retellButton(sh, requests))
}

// sections is the text of a receipt.
type sections struct{ strings.Builder }

func (s *sections) add(heading, body string) {
	fmt.Fprintf(&s.Builder, "── %s\n%s\n\n", heading, Readable(body))
}

func (s *sections) addTurn(turn *agent.Turn) {
	s.add("Message", turn.Text)
	for _, chip := range turn.Chips {
		s.add(fmt.Sprintf("Chip %s, sent %s", chip.Label, chip.Form), chip.Body())
	}
	for _, round := range turn.Rounds {
		if round.Reasoning != nil && round.Reasoning.Text != "" {
			s.add("Reasoning", round.Reasoning.Text)
		}
		for _, call := range round.Calls {
			s.add("Tool "+call.Name+" "+call.Arguments, call.Result)
		}
	}
}

func (s *sections) addRequests(requests []json.RawMessage) {
	for i, request := range requests {
		s.add(fmt.Sprintf("Request %d of %d, exactly as sent", i+1, len(requests)), string(request))
	}
}

// Cost words what an answer cost.
func Cost(cost agent.Cost) string {
	if cost.Estimated {
		return "about $" + cost.USD.StringFixed(4) + " (estimated)"
	}
	return "$" + cost.USD.StringFixed(4)
}
