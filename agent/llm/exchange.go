package llm

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"

	"github.com/tmc/langchaingo/llms"
	"github.com/tmc/langchaingo/llms/openai"
)

// exchange is one attempt at a reply, and the HTTP client that langchaingo uses for it.
type exchange struct {
	client  *Client
	request Request
	dialect dialect
	draft   draft
	// langchaingo flattens some errors into strings, so the real one is kept here.
	failure error
}

func newExchange(client *Client, request Request, dialect dialect) *exchange {
	return &exchange{
		client: client, request: request, dialect: dialect,
		draft: draft{onText: request.OnText, onReasoning: request.OnReasoning, model: request.Model},
	}
}

func (x *exchange) run(ctx context.Context) (Reply, error) {
	choice, err := x.generate(ctx)
	reply := Reply{
		Text:         x.draft.text.String(),
		FinishReason: x.draft.finishReason,
		Model:        x.draft.model,
		Usage:        x.draft.usage,
	}
	if err != nil {
		reply.Reasoning = x.draft.thoughts.textOnly()
		if x.failure != nil {
			return reply, x.failure
		}
		return reply, x.client.fail(unsendable, err)
	}
	reply.Text, reply.FinishReason = choice.Content, choice.StopReason
	for _, call := range choice.ToolCalls {
		reply.Calls = append(reply.Calls, Call{ID: call.ID, Name: call.FunctionCall.Name, Arguments: call.FunctionCall.Arguments})
	}
	reply.Reasoning = x.draft.thoughts.reasoning(x.client.server.ID, x.request.Model, x.draft.calls.extras())
	return reply, nil
}

func (x *exchange) generate(ctx context.Context) (*llms.ContentChoice, error) {
	// Only the body of langchaingo's request is used, so nothing that it reads from
	// OPENAI_* variables can reach a server. It insists on a token and parses the URL.
	model, err := openai.New(
		openai.WithHTTPClient(x),
		openai.WithModel(x.request.Model),
		openai.WithToken("unused"),
		openai.WithBaseURL("http://unused.invalid"),
	)
	if err != nil {
		return nil, err
	}
	response, err := model.GenerateContent(ctx, contents(x.request.Messages), options(x.request, x.dialect)...)
	if err != nil {
		return nil, err
	}
	return response.Choices[0], nil
}

// Do streams the reply to langchaingo's request, and answers as a server that does not stream would.
func (x *exchange) Do(built *http.Request) (*http.Response, error) {
	body, err := x.amend(built.Body)
	if err != nil {
		return nil, err
	}
	if x.failure = x.stream(built.Context(), body); x.failure != nil {
		return nil, x.failure
	}
	whole, err := json.Marshal(x.draft.completion())
	if err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(whole))}, nil
}

func (x *exchange) stream(ctx context.Context, body []byte) error {
	return x.client.send(ctx, "/chat/completions", body, x.client.server.idleLimit, func(reply *replyBody) error {
		read := x.draft.readEvents
		if reply.isJSON {
			read = x.draft.readWhole
		}
		if err := read(reply); err != nil {
			return err
		}
		return x.draft.calls.finish()
	})
}
