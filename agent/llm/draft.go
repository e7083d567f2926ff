package llm

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
)

// draft gathers a reply as its chunks arrive.
type draft struct {
	onText, onReasoning func(string)
	shown               bool // a retry would now repeat itself to the user

	text         strings.Builder
	thoughts     thoughts
	calls        callMerger
	finishReason string
	model        string
	usage        Usage
}

func (d *draft) readEvents(body *replyBody) error {
	sawEvent := false
	err := scanEvents(body, func(event event) error {
		sawEvent = true
		if event.isError {
			return parseError(http.StatusOK, event.data)
		}
		var next chunk
		if err := json.Unmarshal(event.data, &next); err != nil {
			return &Error{problem: malformed, cause: err}
		}
		if err := d.add(next); err != nil {
			return err
		}
		if present(next.Error) {
			return parseError(http.StatusOK, event.data)
		}
		return nil
	})
	_, reported := errors.AsType[*Error](err)
	switch {
	case reported:
		return err
	case d.finishReason == "error":
		// Checked last, since the chunk that explains the error can follow it.
		return &Error{Status: http.StatusOK}
	case d.finishReason != "":
		// The reply is whole. A broken connection can have lost only the usage.
		return nil
	case err != nil:
		return err
	case !sawEvent && !body.isStream:
		return &Error{problem: malformed}
	}
	return io.ErrUnexpectedEOF
}

func (d *draft) readWhole(body *replyBody) error {
	var whole chunk
	// Even a reply that is an error can hold text and usage.
	if err := cmp.Or(body.decode(&whole), d.add(whole)); err != nil {
		return err
	}
	switch {
	case len(whole.Choices) == 0:
		return &Error{problem: malformed}
	case d.finishReason == "error":
		return &Error{Status: http.StatusOK}
	}
	d.finishReason = cmp.Or(d.finishReason, "stop")
	return nil
}

func (d *draft) add(next chunk) error {
	d.model = cmp.Or(next.Model, d.model)
	if usage := next.Usage; usage != nil {
		d.usage.PromptTokens = cmp.Or(max(0, usage.PromptTokens), d.usage.PromptTokens)
		d.usage.CompletionTokens = cmp.Or(max(0, usage.CompletionTokens), d.usage.CompletionTokens)
		if cost, ok := usage.Cost.(float64); ok && cost >= 0 {
			d.usage.CostUSD = &cost
		}
	}
	if len(next.Choices) == 0 {
		return nil
	}
	choice := next.Choices[0]
	if choice.FinishReason == "function_call" {
		// langchaingo panics on this reason without the field of the same name.
		choice.FinishReason = "tool_calls"
	}
	d.finishReason = cmp.Or(choice.FinishReason, d.finishReason)
	if change := cmp.Or(choice.Delta, choice.Message); change != nil {
		if err := d.apply(change, choice.Delta == nil); err != nil {
			return err
		}
	}
	if present(choice.Error) {
		return parseError(http.StatusOK, choice.Error)
	}
	return nil
}

func (d *draft) apply(change *delta, whole bool) error {
	d.show(d.onReasoning, d.thoughts.add(change))
	text := string(change.Content) + change.Refusal
	d.text.WriteString(text)
	d.show(d.onText, text)

	fragments := change.ToolCalls
	if change.FunctionCall != nil && len(fragments) == 0 {
		fragments = []fragment{{Function: *change.FunctionCall}}
	}
	for i, fragment := range fragments {
		if whole {
			fragment.Index = &i
		}
		if err := d.calls.add(fragment); err != nil {
			return err
		}
	}
	return nil
}

func (d *draft) show(sink func(string), text string) {
	if sink != nil && text != "" {
		d.shown = true
		sink(text)
	}
}

// completion is the finished draft in the form of a reply that was not streamed.
func (d *draft) completion() object {
	calls := make([]object, len(d.calls.list))
	for i, call := range d.calls.list {
		calls[i] = object{
			"id": call.id, "type": "function",
			"function": object{"name": call.name, "arguments": string(call.arguments)},
		}
	}
	return object{"choices": []object{{
		"finish_reason": d.finishReason,
		"message":       object{"role": Assistant, "content": d.text.String(), "tool_calls": calls},
	}}}
}
