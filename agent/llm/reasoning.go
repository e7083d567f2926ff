package llm

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// Reasoning is a model's thinking. Store it as JSON with its message: some
// models refuse a tool's result without it. Only Text is meant to be read. It
// goes back only to the server and model that it came from.
type Reasoning struct {
	Text string `json:"text,omitempty"`

	Server     string                     `json:"server,omitempty"`
	Model      string                     `json:"model,omitempty"`   // as requested
	Field      string                     `json:"field,omitempty"`   // in which the server sent Text
	Details    []map[string]any           `json:"details,omitempty"` // OpenRouter's reasoning_details
	Extra      json.RawMessage            `json:"extra,omitempty"`   // the message's extra_content
	CallExtras map[string]json.RawMessage `json:"call_extras,omitempty"`
}

// thoughts gathers the reasoning of a reply.
type thoughts struct {
	text    strings.Builder
	field   string
	details []object
	extra   json.RawMessage
}

// add takes the reasoning in a delta, and returns its readable part.
func (t *thoughts) add(change *delta) string {
	var text string
	for _, detail := range change.ReasoningDetails {
		if detail != nil {
			text += stringAt(detail, "text") + stringAt(detail, "summary")
			t.addDetail(detail)
		}
	}
	// Servers that fill several of these fields say the same in each.
	if change.ReasoningContent != "" {
		text, t.field = change.ReasoningContent, "reasoning_content"
	} else if change.Reasoning != "" {
		text, t.field = change.Reasoning, "reasoning"
	}
	if present(change.ExtraContent) {
		t.extra = change.ExtraContent
	}
	t.text.WriteString(text)
	return text
}

// addDetail joins neighbouring text fragments, because a signature covers their
// whole text. Text that follows a signature belongs to the next one.
func (t *thoughts) addDetail(next object) {
	var last object
	if len(t.details) > 0 {
		last = t.details[len(t.details)-1]
	}
	more := stringAt(next, "text")
	if !isText(last) || !isText(next) || isSigned(last) && more != "" {
		t.details = append(t.details, next)
		return
	}
	last["text"] = stringAt(last, "text") + more
	for name, value := range next {
		if name != "text" && (last[name] == nil || last[name] == "") {
			last[name] = value
		}
	}
}

// textOnly is the reasoning of a failed reply: fit to show, but never sent back.
func (t *thoughts) textOnly() *Reasoning {
	if t.text.Len() == 0 {
		return nil
	}
	return &Reasoning{Text: t.text.String()}
}

func (t *thoughts) reasoning(server, model string, callExtras map[string]json.RawMessage) *Reasoning {
	if t.text.Len() == 0 && t.details == nil && t.extra == nil && callExtras == nil {
		return nil
	}
	return &Reasoning{
		Text: t.text.String(), Server: server, Model: model,
		Field: t.field, Details: t.details, Extra: t.extra, CallExtras: callExtras,
	}
}

// restoreReasoning puts the reasoning of past replies on their encoded messages.
// They are paired by counting assistant messages, as langchaingo drops system
// messages for some models.
func restoreReasoning(encoded []object, request Request, server string) {
	replies := slices.DeleteFunc(slices.Clone(encoded), func(message object) bool {
		return message["role"] != string(Assistant)
	})
	for _, message := range request.Messages {
		if message.Role != Assistant {
			continue
		}
		if r := message.Reasoning; r != nil && r.Server == server && r.Model == request.Model {
			r.restore(replies[0])
		}
		replies = replies[1:]
	}
}

func (r *Reasoning) restore(message object) {
	calls, _ := message["tool_calls"].([]any)
	if details := slices.DeleteFunc(slices.Clone(r.Details), lacksSignature); len(details) > 0 {
		message["reasoning_details"] = details
	}
	if len(r.Details) == 0 && len(calls) > 0 && r.Text != "" {
		message[cmp.Or(r.Field, "reasoning")] = r.Text
	}
	if r.Extra != nil {
		message["extra_content"] = r.Extra
	}
	for _, call := range calls {
		call, _ := call.(object)
		if extra, ok := r.CallExtras[stringAt(call, "id")]; ok {
			call["extra_content"] = extra
		}
	}
}

// Claude and Gemini refuse a request that holds their reasoning text unsigned.
func lacksSignature(detail object) bool {
	format := stringAt(detail, "format")
	return isText(detail) && !isSigned(detail) &&
		(strings.HasPrefix(format, "anthropic-claude") || strings.HasPrefix(format, "google-gemini"))
}

func isText(detail object) bool   { return stringAt(detail, "type") == "reasoning.text" }
func isSigned(detail object) bool { return stringAt(detail, "signature") != "" }

func stringAt(fields object, name string) string {
	value, _ := fields[name].(string)
	return value
}
