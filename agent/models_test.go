package agent_test

import (
	"strings"
	"testing"
	"time"

	"wick/agent"
	"wick/agent/llm/llmtest"
	"wick/app"
	"wick/app/apptest"
)

func TestCheckReply(t *testing.T) {
	for reply, good := range map[string]bool{
		"YES, no holding dominates": true, "No.": true, "Errors in the data are rare.": true, "I can confirm it.": true,
		"": false, " \n": false, "I’m sorry, but no.": false, "I can’t help with that.": false, "**I cannot** do it": false,
		"Error: 500": false, "As an AI, I": false, strings.Repeat("x", 30_000): false,
	} {
		if err := agent.CheckReply(reply); (err == nil) != good {
			t.Errorf("%.40q: %v", reply, err)
		}
	}
}

func TestTheMainModelStepsInForTheCheapOne(t *testing.T) {
	desk := apptest.Open(t)
	t.Setenv("OPENROUTER_CHEAP_MODEL", "the/cheap")
	t.Setenv("OPENROUTER_MAIN_MODEL", "the/main")
	cheap := agent.Draft{Text: "one word?", Cheap: true}
	for _, bad := range []llmtest.Response{llmtest.Error(404, "model not found"), text("I can’t help with that."), text(""), llmtest.Truncated("Ha"), llmtest.Cut("Ha")} {
		desk.Model.Reply(bad, text("Up."))
		turn := answered(t, desk.Send(cheap))
		requests := desk.Model.Requests()
		apptest.Equal(t, "models and answer", requests[len(requests)-2].Model+" "+turn.Model+" "+turn.Answer(), "the/cheap the/main Up.")
		apptest.Equal(t, "tools", len(desk.LastRequest().Tools), 0)
	}
	desk.Model.Reply(llmtest.Error(401, "User not found."), text("Sorry, no."), text("Up."))
	failed(t, desk.Send(cheap), "rejected the API key")
	desk.Configure(func(s *app.Settings) { s.Model.Fallback = false })
	failed(t, desk.Send(cheap), "the/cheap failed its check")
	apptest.Equal(t, "model", answered(t, desk.Send(cheap)).Model, "the/cheap")
}

func TestAtTheDailyCapNoPaidCallIsMade(t *testing.T) {
	desk := apptest.Open(t)
	desk.Configure(func(s *app.Settings) { s.Model.DailyCapUSD = 2 * llmtest.CostUSD })
	desk.Model.Reply(calls("get_ticker", "{}").Times(2), text("Tomorrow."))
	turn := desk.Ask("go")
	failed(t, turn, "reached the cap")
	apptest.Equal(t, "needs settings", turn.NeedsSettings, true)

	desk.Restart()
	desk.Run("set_time_zone", `{"zone":"Pacific/Kiritimati"}`) // where a new day began before the spending
	desk.Advance(time.Hour)
	desk.Run("set_time_zone", `{"zone":"Etc/GMT-11"}`) // and where one has begun since
	failed(t, desk.Send(agent.Draft{Text: "cheaply", Cheap: true}), "reached the cap")
	apptest.Equal(t, "requests", len(desk.Model.Requests()), 2)

	desk.Advance(11 * time.Hour)
	apptest.Equal(t, "shown after midnight", desk.SpentToday().USD.String(), "0")
	answered(t, desk.Ask("go"))
	apptest.Equal(t, "spent", desk.SpentToday().USD.String(), "0.001")
}

func TestFreeModelsIgnoreTheCap(t *testing.T) {
	desk := apptest.Open(t)
	desk.Model.Reply(text("Free.").Times(2))
	desk.Configure(func(s *app.Settings) { s.Model.DailyCapUSD, s.Model.Main = 0, "some/model:free" })
	answered(t, desk.Ask("hi"))
	desk.Configure(func(s *app.Settings) {
		s.Model.Server, s.Model.BaseURL, s.Model.Main = "llamacpp", desk.Model.URL, "local"
	})
	answered(t, desk.Ask("hi"))
	lacks(t, desk.LastRequest().Authorization, apptest.Key)
}

func TestACostThatIsNotReportedIsEstimated(t *testing.T) {
	desk := apptest.Open(t)
	desk.Model.Reply(
		llmtest.Error(400, "no"),
		llmtest.Raw(200, "application/json", `{"choices":[{"message":{"content":"Hi."},"finish_reason":"stop"}],"usage":{"prompt_tokens":1000,"completion_tokens":100}}`),
		llmtest.Cut("", drawEMA))
	apptest.Equal(t, "cost of a refusal", desk.Ask("hi").Cost.USD.String(), "0")
	cost := desk.Ask("hi").Cost
	apptest.Equal(t, "cost", cost.USD.String(), "0.0035")
	apptest.Equal(t, "said to be estimated", cost.Estimated && desk.SpentToday().Estimated, true)
	if cut := desk.Ask("hi").Cost; !cut.Estimated || cut.PromptTokens < 1000 {
		t.Errorf("a cut stream is billed for its prompt and schemas, got %+v", cut)
	}
}

func TestSettingsAreChecked(t *testing.T) {
	for want, change := range map[string]func(*agent.Settings){
		"did you mean ollama": func(s *agent.Settings) { s.Server = "olama" },
		"must look like":      func(s *agent.Settings) { s.BaseURL = "localhost:1" },
		"no key or password":  func(s *agent.Settings) { s.BaseURL = "http://127.0.0.1:1/v1?key=abc" },
		"1 to 50":             func(s *agent.Settings) { s.Rounds = 0 },
		"at least 2048":       func(s *agent.Settings) { s.ContextTokens = 100 },
		"daily cap":           func(s *agent.Settings) { s.DailyCapUSD = -1 },
	} {
		settings := agent.DefaultSettings
		change(&settings)
		_, err := agent.New(agent.Config{Settings: &settings, Offline: true})
		refused(t, err, want)
	}
}
