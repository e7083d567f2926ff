package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"wick/agent/llm"
)

// Retell puts a receipt's requests to another model, and words its replies. Each request
// holds the tool results of its time, so the inputs are the same and no tool runs.
func (a *Assistant) Retell(ctx context.Context, model string, bodies []json.RawMessage) (string, error) {
	// A request that was throttled is on record once for each attempt.
	bodies = slices.CompactFunc(slices.Clone(bodies), func(a, b json.RawMessage) bool { return slices.Equal(a, b) })
	if len(bodies) == 0 {
		return "", errors.New("this receipt holds no request, as no model was called")
	}
	var text strings.Builder
	var tally meter
	for i, body := range bodies {
		request, err := requestOf(body)
		if err != nil {
			return "", fmt.Errorf("request %d of the receipt is damaged: %w", i+1, err)
		}
		request.Model = strings.TrimSpace(model)
		reply, err := a.Models.complete(ctx, &tally, request)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&text, "── Request %d of %d, answered by %s\n%s\n\n", i+1, len(bodies), reply.Model, Wording(reply))
	}
	fmt.Fprintf(&text, "This cost %s USD. No tool ran.", tally.USD.StringFixed(4))
	return text.String(), nil
}

// Wording returns a reply's text, then a line for each tool call.
func Wording(reply llm.Reply) string {
	lines := []string{reply.Text}
	for _, call := range reply.Calls {
		lines = append(lines, "Calls "+call.Name+" "+call.Arguments)
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// requestOf reads a body as it was sent. Pictures, and the first model's reasoning, are left out.
func requestOf(body []byte) (request llm.Request, err error) {
	type function struct {
		Name, Description, Arguments string
		Parameters                   json.RawMessage
	}
	var sent struct {
		Messages []struct {
			Role    llm.Role
			Content json.RawMessage
			CallID  string `json:"tool_call_id"`
			Calls   []struct {
				ID       string
				Function function
			} `json:"tool_calls"`
		}
		Tools []struct{ Function function }
	}
	err = json.Unmarshal(body, &sent)
	for _, written := range sent.Messages {
		message := llm.Message{Role: written.Role, CallID: written.CallID}
		var parts []struct{ Text string }
		if json.Unmarshal(written.Content, &message.Text) != nil && json.Unmarshal(written.Content, &parts) == nil {
			for _, part := range parts {
				message.Text += part.Text
			}
		}
		for _, call := range written.Calls {
			message.Calls = append(message.Calls, llm.Call{ID: call.ID, Name: call.Function.Name, Arguments: call.Function.Arguments})
		}
		request.Messages = append(request.Messages, message)
	}
	for _, tool := range sent.Tools {
		request.Tools = append(request.Tools, llm.Tool{Name: tool.Function.Name, Description: tool.Function.Description, Schema: tool.Function.Parameters})
	}
	return request, err
}
