package agent

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"wick/agent/llm"
)

// PriceList remembers what a server lists. Its zero value is ready, and it is safe for concurrent use.
type PriceList struct {
	mu      sync.Mutex
	address string
	read    time.Time
	models  []llm.Model
}

// listLife is how long a list is used, and how long a failure to read one is not tried again.
const listLife = 30 * time.Minute

// highestPrice returns the most that a job will pay for a model: the prices in the settings, or twice the listed ones if that is more.
// A router lists one price, and may fall back on a dearer provider.
func (m *Models) highestPrice(ctx context.Context, id string) llm.Price {
	settings := m.Settings()
	price := llm.Price{Prompt: settings.InputPrice, Completion: settings.OutputPrice}
	listed := m.listed(ctx, settings)
	plain, _, _ := strings.Cut(id, ":") // a variant, such as :nitro, may not be listed
	for _, name := range []string{id, plain} {
		if i := slices.IndexFunc(listed, func(model llm.Model) bool {
			return model.ID == name && model.PromptPrice != nil && model.CompletionPrice != nil
		}); i >= 0 {
			price.Prompt = max(price.Prompt, 2*listed[i].PromptPrice.InexactFloat64())
			price.Completion = max(price.Completion, 2*listed[i].CompletionPrice.InexactFloat64())
			break
		}
	}
	return price
}

// listed returns the server's models. If they cannot be read, those read before stand.
func (m *Models) listed(ctx context.Context, settings Settings) []llm.Model {
	list, server := m.Prices, settings.Endpoint()
	key, err := m.KeyFor(ctx, settings)
	if list == nil || err != nil { // the call itself reports a missing key
		return nil
	}
	list.mu.Lock()
	defer list.mu.Unlock()
	if list.address != server.BaseURL {
		list.address, list.read, list.models = server.BaseURL, time.Time{}, nil
	}
	if time.Since(list.read) > listLife {
		if models, err := llm.New(m.Network, server, key).Models(ctx); err == nil {
			list.models = models
		}
		if ctx.Err() == nil {
			list.read = time.Now()
		}
	}
	return list.models
}
