package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"
)

// Looking something up loads no model, so it needs no patience.
const lookupIdleLimit = 20 * time.Second

// Model is an entry in a server's list. What the server does not say is zero or nil.
type Model struct {
	ID            string
	Name          string // the ID, if the server gives no other
	ContextTokens int
	// US dollars per million tokens.
	PromptPrice, CompletionPrice *decimal.Decimal
	Tools                        *bool // whether it can call tools
	Vision                       *bool // whether it takes images
}

type listedModel struct {
	ID            string `json:"id"`
	Name          string `json:"name"`
	ContextLength int    `json:"context_length"`
	MaxModelLen   int    `json:"max_model_len"` // vLLM
	Meta          struct {
		Context int `json:"n_ctx"` // llama.cpp
	} `json:"meta"`
	Pricing struct {
		Prompt     looseText `json:"prompt"`
		Completion looseText `json:"completion"`
	} `json:"pricing"`
	Architecture struct {
		Inputs []string `json:"input_modalities"`
	} `json:"architecture"`
	SupportedParameters []string `json:"supported_parameters"`
}

// Models lists the server's models, sorted by id.
func (c *Client) Models(ctx context.Context) ([]Model, error) {
	var listed []listedModel
	if err := c.lookUp(ctx, "/models", &listed); err != nil {
		return nil, err
	}
	models := make([]Model, 0, len(listed))
	for _, entry := range listed {
		if entry.ID == "" {
			continue
		}
		model := Model{
			ID:              entry.ID,
			Name:            cmp.Or(entry.Name, entry.ID),
			ContextTokens:   cmp.Or(entry.ContextLength, entry.MaxModelLen, entry.Meta.Context),
			PromptPrice:     perMillion(entry.Pricing.Prompt),
			CompletionPrice: perMillion(entry.Pricing.Completion),
		}
		if entry.SupportedParameters != nil {
			model.Tools = new(slices.Contains(entry.SupportedParameters, "tools"))
		}
		if entry.Architecture.Inputs != nil {
			model.Vision = new(slices.Contains(entry.Architecture.Inputs, "image"))
		}
		models = append(models, model)
	}
	slices.SortFunc(models, func(a, b Model) int { return strings.Compare(a.ID, b.ID) })
	return models, nil
}

// A router's price depends on the model that it picks, and is listed as -1.
func perMillion(perToken looseText) *decimal.Decimal {
	price, err := decimal.NewFromString(string(perToken))
	if err != nil || price.IsNegative() {
		return nil
	}
	return new(price.Shift(6))
}

// Check tests the address and the key without spending anything, and says in one line what it found.
func (c *Client) Check(ctx context.Context) (summary string, err error) {
	if c.server.router {
		return c.checkKey(ctx) // its model list is public, and so proves nothing
	}
	models, err := c.Models(ctx)
	if err != nil {
		return "", err
	}
	summary = fmt.Sprintf("%s answers and lists %s", c.server.Name, count(len(models), "model"))
	if len(models) == 0 {
		return summary + "; download or load one first", nil
	}
	if c.server.contextAdvice != "" {
		// Some local servers drop the start of a long prompt without an error.
		summary += "; if long chats lose their thread, " + c.server.contextAdvice
	}
	return summary, nil
}

func (c *Client) checkKey(ctx context.Context) (string, error) {
	// The key's label is left out: by default it is part of the key.
	var key struct {
		Usage     decimal.Decimal  `json:"usage"`
		Remaining *decimal.Decimal `json:"limit_remaining"`
		FreeTier  bool             `json:"is_free_tier"`
	}
	if err := c.lookUp(ctx, "/key", &key); err != nil {
		return "", err
	}
	summary := fmt.Sprintf("%s accepts the key: $%s used", c.server.Name, key.Usage.StringFixed(2))
	if key.Remaining != nil {
		summary += fmt.Sprintf(", $%s left of its limit", key.Remaining.StringFixed(2))
	}
	if key.FreeTier {
		summary += "; the account is on the free tier, so paid models may need credit"
	}
	return summary, nil
}

// lookUp gets path and decodes the "data" of its reply.
func (c *Client) lookUp(ctx context.Context, path string, into any) error {
	err := c.send(ctx, path, nil, min(lookupIdleLimit, c.server.idleLimit), func(body *replyBody) error {
		var reply struct {
			Data json.RawMessage `json:"data"`
		}
		if err := body.decode(&reply); err != nil {
			return err
		}
		if err := json.Unmarshal(reply.Data, into); err != nil {
			return &Error{problem: malformed, cause: err}
		}
		return nil
	})
	return cmp.Or(ctx.Err(), err)
}
