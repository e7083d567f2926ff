package extend

import (
	"os"
	"strings"
	"testing"

	"wick/agent/llm/llmtest"
	"wick/app/apptest"
)

func TestTheManualsToolVariableAndAgent(t *testing.T) {
	read := func(path string) string {
		content, err := os.ReadFile(path)
		apptest.Must(t, err)
		return string(content)
	}
	desk := apptest.Open(t)
	desk.Tools.Tools = append(desk.Tools.Tools, rangePosition)
	desk.Assistant.Variables = desk.Assistant.Variables.With(weekday)
	desk.Write("agents/Ranger.toml", read("Ranger.toml"))
	desk.Model.Reply(llmtest.Calls("", llmtest.Call{Name: "get_range_position", Arguments: "{}"}), llmtest.Text("Inside it."))

	turn := desk.Ask("@Ranger where are we?")
	apptest.Contains(t, turn.Calls()[0].Result, `"percent":`, `"symbol":"demo:ALPHA"`)
	apptest.Contains(t, desk.LastRequest().Messages[0].Content, "It is Thursday. Use get_range_position")

	_, code, _ := strings.Cut(read("extend.go"), "\n)\n\n")
	tool, variable, _ := strings.Cut(code, "\nvar weekday")
	apptest.Contains(t, read("../../docs/extending.md"), tool, variable, read("Ranger.toml"))
}
