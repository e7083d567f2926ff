package llm

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	"github.com/tmc/langchaingo/llms"
	"github.com/tmc/langchaingo/llms/openai"
)

// object is a JSON object that is amended without being fully understood.
type object = map[string]any

// dialect holds the request choices that depend on the model, and that only a refusal reveals.
type dialect struct {
	completionCap bool // max_completion_tokens in place of max_tokens
	noReasoning   bool // some OpenAI models take tools only with reasoning turned off
}

// adapt changes the dialect as a refusal asks, and reports whether it did. Each change happens once.
func (d *dialect) adapt(refusal *Error) bool {
	if refusal.Status != http.StatusBadRequest {
		return false
	}
	switch {
	case !d.completionCap && refusal.mentions("max_tokens") && refusal.mentions("max_completion_tokens"):
		d.completionCap = true
	case !d.noReasoning && refusal.mentions("reasoning_effort"):
		d.noReasoning = true
	default:
		return false
	}
	return true
}

var messageTypes = map[Role]llms.ChatMessageType{
	System:     llms.ChatMessageTypeSystem,
	User:       llms.ChatMessageTypeHuman,
	Assistant:  llms.ChatMessageTypeAI,
	ToolResult: llms.ChatMessageTypeTool,
}

func contents(messages []Message) []llms.MessageContent {
	converted := make([]llms.MessageContent, len(messages))
	for i, message := range messages {
		converted[i] = llms.MessageContent{Role: messageTypes[message.Role], Parts: parts(message)}
	}
	return converted
}

func parts(message Message) []llms.ContentPart {
	if message.Role == ToolResult {
		return []llms.ContentPart{llms.ToolCallResponse{ToolCallID: message.CallID, Content: message.Text}}
	}
	parts := []llms.ContentPart{llms.TextPart(message.Text)}
	for _, image := range message.Images {
		parts = append(parts, llms.ImageURLPart("data:image/png;base64,"+base64.StdEncoding.EncodeToString(image)))
	}
	for _, call := range message.Calls {
		// Servers parse past calls too, so one garbled call would spoil every later request.
		if !isObject(call.Arguments) {
			call.Arguments = "{}"
		}
		parts = append(parts, llms.ToolCall{
			ID: call.ID, Type: "function",
			FunctionCall: &llms.FunctionCall{Name: call.Name, Arguments: call.Arguments},
		})
	}
	return parts
}

func isObject(text string) bool {
	return strings.HasPrefix(strings.TrimSpace(text), "{") && json.Valid([]byte(text))
}

func options(request Request, dialect dialect) []llms.CallOption {
	tools := make([]llms.Tool, len(request.Tools))
	for i, tool := range request.Tools {
		tools[i] = llms.Tool{Type: "function", Function: &llms.FunctionDefinition{
			Name: tool.Name, Description: tool.Description, Parameters: objectSchema{tool.Schema},
		}}
	}
	options := []llms.CallOption{llms.WithTools(tools), llms.WithMaxTokens(cmp.Or(request.MaxTokens, DefaultMaxTokens))}
	if !dialect.completionCap {
		options = append(options, openai.WithLegacyMaxTokensField())
	}
	return options
}

// objectSchema marshals a schema with the type and properties that servers
// demand even of a tool without arguments.
type objectSchema struct{ schema any }

func (s objectSchema) MarshalJSON() ([]byte, error) {
	encoded, err := json.Marshal(s.schema)
	if err != nil {
		return nil, err
	}
	// Raw values keep the order of the properties, which models tend to follow.
	fields := map[string]json.RawMessage{"type": []byte(`"object"`), "properties": []byte(`{}`)}
	if string(encoded) != "null" {
		if err := json.Unmarshal(encoded, &fields); err != nil {
			return nil, err
		}
	}
	return json.Marshal(fields)
}

// amend adds to langchaingo's request body what it has no option for.
func (x *exchange) amend(built io.Reader) ([]byte, error) {
	var fields map[string]json.RawMessage
	if err := json.NewDecoder(built).Decode(&fields); err != nil {
		return nil, err
	}
	var messages []object
	if err := json.Unmarshal(fields["messages"], &messages); err != nil {
		return nil, err
	}
	restoreReasoning(messages, x.request, x.client.server.ID)

	// langchaingo sends a temperature of 0 when none was chosen, which reasoning models refuse.
	delete(fields, "temperature")
	body := x.extraFields()
	for name, value := range fields {
		body[name] = value
	}
	body["messages"] = messages
	return json.Marshal(body)
}

func (x *exchange) extraFields() object {
	server, request := x.client.server, x.request
	hasTools := len(request.Tools) > 0
	fields := object{"stream": true, "stream_options": object{"include_usage": true}}
	if request.Temperature != nil {
		fields["temperature"] = *request.Temperature
	}
	if x.dialect.noReasoning {
		fields["reasoning_effort"] = "none"
	}
	if server.askForParallel && hasTools {
		fields["parallel_tool_calls"] = true
	}
	if !server.router {
		return fields
	}
	provider := object{}
	if hasTools {
		// Otherwise a provider without tools may answer, and invent the data that it cannot fetch.
		provider["require_parameters"] = true
	}
	if request.MaxPrice != (Price{}) {
		provider["max_price"] = request.MaxPrice
	}
	if len(provider) > 0 {
		fields["provider"] = provider
	}
	if strings.HasPrefix(request.Model, "anthropic/") {
		// Other vendors cache prompts unasked.
		fields["cache_control"] = object{"type": "ephemeral"}
	}
	if request.SessionID != "" {
		fields["session_id"] = request.SessionID
	}
	return fields
}
