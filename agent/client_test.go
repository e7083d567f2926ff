package agent_test

import (
	"context"
	"errors"
	"sync"
	"testing"

	"wick/agent"
	"wick/agent/llm/llmtest"
	"wick/app/apptest"
)

func newClient(t *testing.T, settings agent.Settings) (*agent.Client, *llmtest.Server) {
	_, model := apptest.Isolate(t)
	model.RequireKey("the-given-key")
	client, err := agent.New(agent.Config{Settings: &settings, APIKey: "the-given-key", Symbol: "demo:BETA", Offline: true})
	must(t, err)
	t.Cleanup(client.Close)
	return client, model
}

func TestEveryToolThatAClientOffersRunsWithoutADesk(t *testing.T) {
	client, model := newClient(t, agent.DefaultSettings)
	model.Reply(llmtest.Func(func(request llmtest.Request) llmtest.Response {
		var all []llmtest.Call
		for _, tool := range request.Tools {
			all = append(all, call(tool.Name, "{}"))
		}
		return llmtest.Calls("", all...)
	}), text("Done."))
	answer, err := client.WithTools(t.Context(), "everything")
	must(t, err)
	contains(t, answer.Calls[0].Result, `"symbol":"demo:BETA"`)
	for _, made := range answer.Calls {
		lacks(t, made.Name+made.Result, "failed inside Wick", "draw_", "get_chart_state")
	}
}

func TestAClientRefusesBadOptionsBeforeCalling(t *testing.T) {
	client, _ := newClient(t, agent.DefaultSettings)
	twin := agent.NewTool("getTicker", "Again.", func(context.Context, struct{}) (int, error) { return 1, nil })
	for want, option := range map[string]agent.Option{
		"1 to 50": agent.Rounds(51), "did you mean get_ticker": agent.Whitelist("get_tickr"), "already a tool": agent.ExtraTools(twin),
	} {
		_, err := client.WithTools(t.Context(), "hi", option)
		refused(t, err, want)
	}
}

func TestAClientIsSharedAndHoldsItsCap(t *testing.T) {
	settings := agent.DefaultSettings
	settings.DailyCapUSD = 4 * llmtest.CostUSD
	client, model := newClient(t, settings)
	model.Reply(text("Hi.").Times(4))
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			if _, err := client.Simple(t.Context(), "hi"); err != nil {
				t.Error(err)
			}
		})
	}
	callers.Wait()
	_, err := client.SimpleWithFallback(t.Context(), "hi")
	refused(t, err, "reached the cap")
}

func TestACancelledCallReturnsTheContextsError(t *testing.T) {
	client, model := newClient(t, agent.DefaultSettings)
	ctx, cancel := context.WithCancel(t.Context())
	model.Reply(llmtest.Func(func(llmtest.Request) llmtest.Response {
		cancel()
		return llmtest.Hang("Half")
	}))
	_, err := client.SimpleWithFallback(ctx, "hi")
	apptest.Equal(t, "cancelled", errors.Is(err, context.Canceled), true)
}
