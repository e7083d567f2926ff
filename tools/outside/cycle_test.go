package outside_test

import (
	"context"
	"testing"

	"wick/agent/cycle"
	"wick/agent/llm/llmtest"
	"wick/app/apptest"
)

func TestTheManualsToolIsCalledInACycleWhereAWriteToolStillAsks(t *testing.T) {
	desk := apptest.Open(t)
	desk.AddFundingTool()
	desk.Write("tools/own.py", function("withdraw", `{"withdrawn": 1}`))
	desk.Write("cycles/carry.toml", `agent = "Research"
symbols = ["demo:ALPHA"]
tools = ["get_funding", "withdraw"]
daily_budget_usd = 1
approval = false
instruction = "Check the funding."
[trigger]
schedule = "0 9 * * *"`)
	desk.Model.Reply(llmtest.Calls("", llmtest.Call{Name: "get_funding", Arguments: `{"symbol":"BTCUSDT"}`}, llmtest.Call{Name: "withdraw", Arguments: "{}"}),
		llmtest.Text("Funding is positive."))
	var asked string
	_, err := desk.Cycles.Once(t.Context(), "carry", cycle.Attendant{Say: func(cycle.Entry) {}, Confirm: func(_ context.Context, question string) bool {
		asked = question
		return false
	}})
	must(t, err)
	messages := desk.LastRequest().Messages
	contains(t, messages[len(messages)-2].Content, `"mean_percent":0.0125`)
	contains(t, messages[len(messages)-1].Content, "needs the trader's approval")
	contains(t, asked, "trading limits cannot see inside it")
}
