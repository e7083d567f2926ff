package agent_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"wick/agent"
	"wick/app/apptest"
)

const scalper = `description = "Short-term ideas"
model = "some/model"
rounds = 1
tools = ["getTicker"]
extra_tools = ["find-levels"]
prompt = """
You watch {{market}} in €.
Be #brief."""

[variables]
market = "#currentSymbol #hashtag with ~{get_ticker}"
brief = "brief"
`

func TestAnAgentFileSetsPromptModelRoundsAndTools(t *testing.T) {
	desk := apptest.Open(t)
	desk.Write("agents/Scalper.toml", scalper)
	desk.Model.Reply(calls("draw_indicator", drawEMA.Arguments), text("One."), text("Two."), text("Three."))
	contains(t, answered(t, desk.Ask("@scalper go")).Calls()[0].Summary, "unknown tool")
	first := desk.Model.Requests()[0]
	apptest.Equal(t, "prompt", first.Messages[0].Content, "You watch demo:ALPHA #hashtag with get_ticker in €.\nBe brief.")
	apptest.Equal(t, "model and tools", first.Model+offered(first), "some/model get_ticker find_levels ")
	apptest.Equal(t, "tools after one round", len(desk.LastRequest().Tools), 0)

	desk.Restart()
	apptest.Equal(t, "pinned agent", desk.Ask("again").Agent, "Scalper")
	refused(t, desk.Session.Send(t.Context(), desk.Scope(), agent.Draft{Text: "#brief"}), "unknown variable")
	desk.Session.Pin("")
	apptest.Equal(t, "after unpinning", desk.Ask("again").Agent, "Analyst")
}

func TestAgentFilesAsEditorsSaveThem(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(scalper)
	must(t, err)
	desk := apptest.Open(t)
	desk.Write("agents/plain.toml", scalper)
	want, err := desk.Assistant.Roster.Find("plain")
	must(t, err)
	for file, content := range map[string]string{
		"bom.toml": "\ufeff" + scalper, "crlf.toml": strings.ReplaceAll(scalper, "\n", "\r\n"), "wide.toml": utf16,
		"notepad.toml.txt": scalper, "UPPER.TOML": strings.Replace(scalper, "rounds", "Rounds", 1),
	} {
		desk.Write("agents/"+file, content)
		got, err := desk.Assistant.Roster.Find(strings.Split(file, ".")[0])
		must(t, err)
		got.Name = want.Name
		apptest.Equal(t, file, fmt.Sprint(got), fmt.Sprint(want))
	}
	count := len(desk.Assistant.Roster.All())
	for _, litter := range []string{"._plain.toml", "plain.toml~", "notes.md"} {
		desk.Write("agents/"+litter, "junk")
	}
	apptest.Equal(t, "agents", len(desk.Assistant.Roster.All()), count)
}

func TestABrokenAgentFileSpoilsOnlyItself(t *testing.T) {
	desk := apptest.Open(t)
	for name, c := range map[string]struct{ content, want string }{
		"typo":     {"promt = 'Hi'", "did you mean prompt"},
		"empty":    {"", "no prompt"},
		"curly":    {"\nprompt = “Hi”", "line 2"},
		"legacy":   {"prompt = 'caf\xe9'", "save it as UTF-8"},
		"endless":  {"prompt = 'Hi'\nrounds = 999", "1 to 50"},
		"my agent": {"prompt = 'Hi'", "rename the file"},
	} {
		path := desk.Write("agents/"+name+".toml", c.content)
		refused(t, desk.Session.Send(t.Context(), desk.Scope(), agent.Draft{Text: "hi", Agent: name}), path, c.want)
	}
	desk.Write("agents/analyst.toml", "prompt = 'An impostor'")
	desk.Model.Reply(text("Fine."))
	answered(t, desk.Ask("hi"))
	lacks(t, wholeText(desk.LastRequest()), "impostor")
}

func TestMistakesInsideAnAgentAreNamedAndCostNothing(t *testing.T) {
	desk := apptest.Open(t)
	for content, want := range map[string]string{
		"prompt = '{{todya}}'":                                         "did you mean #today",
		"prompt = '{{command-ids}}'":                                   "unknown variable",
		"prompt = 'Hi'\ntools = ['get_tickr']":                         "did you mean get_ticker",
		"prompt = 'Hi'\nextra_tools = ['get_tickr']":                   "did you mean get_ticker",
		"prompt = '{{x}}'\nvariables = {x = '{{y}}', y = 'and #x so'}": "#x → #y → #x",
	} {
		desk.Write("agents/a.toml", content)
		failed(t, desk.Ask("@a hi"), want)
	}
	apptest.Equal(t, "requests", len(desk.Model.Requests()), 0)
}

func TestTheChartAgentKnowsOnlyTheCommandsThatAgentsMayRun(t *testing.T) {
	desk := apptest.Open(t)
	desk.Model.Reply(calls("run_chart_command", `{"command":"undo"}`), text("No."))
	contains(t, answered(t, desk.Ask("@Chart undo")).Calls()[0].Summary, "unknown command")
	prompt := desk.LastRequest().Messages[0].Content
	contains(t, prompt, "set_scale{scale: linear|log|percent}")
	lacks(t, prompt, "{{", "~{", "restore{", "undo{")
}

func TestAPromptIsEditedAndReset(t *testing.T) {
	desk := apptest.Open(t)
	roster := desk.Assistant.Roster
	original, err := roster.Find("Analyst")
	must(t, err)
	prompt := func() string {
		desk.Model.Reply(text("Fine."))
		answered(t, desk.Ask("hi"))
		return desk.LastRequest().Messages[0].Content
	}
	refused(t, desk.Assistant.CheckPrompt(original, "{{todai}}"), "did you mean #today")
	refused(t, desk.Assistant.CheckPrompt(original, "~{nothing}"), "unknown tool")
	must(t, desk.Assistant.CheckPrompt(original, "# Rules\n#1 #anything {{today}}"))

	path := desk.Write("prompts/Analyst.md", "\n")
	refused(t, desk.Session.Send(t.Context(), desk.Scope(), agent.Draft{Text: "hi"}), path, "empty")
	must(t, roster.SavePrompt("Analyst", "It is {{today:inIso8601}}."))
	apptest.Equal(t, "edited", prompt(), "It is 2026-05-14T12:30:00Z.")
	must(t, roster.ResetPrompt("Analyst"))
	must(t, roster.ResetPrompt("Analyst"))
	apptest.Equal(t, "reset", prompt(), original.Prompt)
}
