package agent_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"wick/agent/llm/llmtest"
	"wick/app"
	"wick/app/apptest"
	"wick/tools"
)

func TestAFirstRequestFitsASmallModelWithRoomToGrow(t *testing.T) {
	const bytesPerToken, limit = 3.3, 3000
	for _, agent := range []string{"Analyst", "Chart"} {
		t.Run(agent, func(t *testing.T) {
			desk := apptest.Open(t)
			for i := range 15 {
				addTool(desk, fmt.Sprintf("get_some_rare_thing_%d", i), tools.Read, true, 1)
			}
			desk.Model.Reply(text("Hello."))
			answered(t, desk.Ask("@"+agent+" add the 21 EMA and tell me where the nearest support is"))
			tokens := float64(len(desk.LastRequest().Body)) / bytesPerToken
			if t.Logf("about %.0f tokens", tokens); tokens >= limit {
				t.Errorf("that is over %d; mark a tool as rare, or shorten a description", limit)
			}
		})
	}
}

func TestRequestsShareTheirPrefix(t *testing.T) {
	desk := apptest.Open(t)
	desk.Model.Reply(llmtest.Calls("", drawEMA), text("One."), text("Two."), text("Three."))
	desk.Ask("first #bar")
	desk.Advance(3 * time.Hour)
	desk.Run("set_symbol", `{"symbol":"demo:BETA"}`)
	desk.Restart()
	desk.Ask("second #bar")
	must(t, desk.Session.Open(t.Context(), ""))
	desk.Ask("another chat")

	var sent [4]struct {
		Tools    json.RawMessage
		Messages []json.RawMessage
	}
	for i, request := range desk.Model.Requests() {
		must(t, json.Unmarshal(request.Body, &sent[i]))
		apptest.Equal(t, "tools", string(sent[i].Tools), string(sent[0].Tools))
		apptest.Equal(t, "prompt", string(sent[i].Messages[0]), string(sent[0].Messages[0]))
	}
	for i := range 2 {
		if earlier := sent[i].Messages; !reflect.DeepEqual(sent[i+1].Messages[:len(earlier)], earlier) {
			t.Errorf("request %d does not begin with the messages of the one before", i+2)
		}
	}
}

func TestLoadedToolsCostNoRoundAndStayForTheChat(t *testing.T) {
	desk := apptest.Open(t)
	desk.Configure(func(s *app.Settings) { s.Model.Rounds = 1 })
	addTool(desk, "rare_a", tools.Read, true, 1)
	runs := addTool(desk, "rare_b", tools.Read, true, 1)
	addTool(desk, "rare_c", tools.Read, true, 1)
	desk.Model.Reply(calls("load_tools", `{"names":["rareB"]}`), calls("rare_b", "{}"), text("Done."), text("Again."), text("New."))
	answered(t, desk.Ask("go"))
	answered(t, desk.Ask("now ~rare_a"))
	must(t, desk.Session.Open(t.Context(), ""))
	answered(t, desk.Ask("new chat"))

	requests := desk.Model.Requests()
	first := requests[0]
	lacks(t, offered(first), "rare_", "context_")
	loader := first.Tools[len(first.Tools)-1]
	contains(t, loader.Name+" "+loader.Description, "load_tools", "rare_a, rare_b, rare_c")
	lacks(t, loader.Description, "context_")
	apptest.Equal(t, "runs", runs.Load(), 1)
	apptest.Equal(t, "after loading", offered(requests[1]), offered(first)+"rare_b ")
	apptest.Equal(t, "next message", offered(requests[3]), offered(first)+"rare_b rare_a ")
	apptest.Equal(t, "new chat", offered(requests[4]), offered(first))
	if !reflect.DeepEqual(requests[3].Tools[:len(first.Tools)], first.Tools) {
		t.Error("loading changed the tools that were already offered")
	}
}

func TestLoadingNothingNewCostsARound(t *testing.T) {
	desk := apptest.Open(t)
	desk.Configure(func(s *app.Settings) { s.Model.Rounds = 2 })
	addTool(desk, "rare_a", tools.Read, true, 1)
	desk.Model.Reply(calls("load_tools", `{"names":"rare_a"}`).Times(2), calls("load_tools", `{"names":["rare_z"]}`), text("Done."))
	turn := answered(t, desk.Ask("go"))
	contains(t, turn.Calls()[2].Summary, "did you mean rare_a")
	apptest.Equal(t, "tools of the last request", len(desk.LastRequest().Tools), 0)
}

func TestTheLoaderKeepsToTheWhitelistAndPermissions(t *testing.T) {
	desk := apptest.Open(t)
	addTool(desk, "rare_a", tools.Read, true, 1)
	addTool(desk, "rare_off", tools.Read, true, 1)
	desk.Tools.Permissions = func() map[string]tools.Permission { return map[string]tools.Permission{"rare_off": tools.Off} }
	desk.Write("agents/narrow.toml", "prompt = 'Hi'\ntools = ['get_ticker']")
	desk.Model.Reply(text("One."), calls("load_tools", `{"names":["rare_a"]}`), text("Two."))
	answered(t, desk.Ask("~rare_a"))
	if strings.Contains(string(desk.LastRequest().Body), "rare_off") {
		t.Error("a tool that is off was named to the model")
	}
	contains(t, answered(t, desk.Ask("@narrow go")).Calls()[0].Summary, "unknown tool")
	apptest.Equal(t, "tools", offered(desk.LastRequest()), " get_ticker ")
}
