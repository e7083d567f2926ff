package dialogs

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"wick/agent"
	"wick/views/shell"
)

// TurnReceipt opens the receipt of a turn of any saved chat.
func TurnReceipt(sh *shell.Shell, chatID string, position int) {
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
	Data(sh, "Receipt", description, func(ctx context.Context) (string, error) {
		var text strings.Builder
		section := func(heading, body string) { fmt.Fprintf(&text, "── %s\n%s\n\n", heading, Readable(body)) }
		section("Message", turn.Text)
		for _, chip := range turn.Chips {
			section(fmt.Sprintf("Chip %s, sent %s", chip.Label, chip.Form), chip.Body())
		}
		for _, round := range turn.Rounds {
			if round.Reasoning != nil && round.Reasoning.Text != "" {
				section("Reasoning", round.Reasoning.Text)
			}
			for _, call := range round.Calls {
				section("Tool "+call.Name+" "+call.Arguments, call.Result)
			}
		}
		requests, err := sh.Session.Requests(ctx, chatID, position)
		for i, request := range requests {
			section(fmt.Sprintf("Request %d of %d, exactly as sent", i+1, len(requests)), string(request))
		}
		return text.String(), err
	})
}

// Cost words what an answer cost.
func Cost(cost agent.Cost) string {
	if cost.Estimated {
		return "about $" + cost.USD.StringFixed(4) + " (estimated)"
	}
	return "$" + cost.USD.StringFixed(4)
}
