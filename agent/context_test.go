package agent_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"wick/agent"
	"wick/agent/llm/llmtest"
	"wick/app/apptest"
	"wick/tools"
	"wick/variables"
)

func TestMistakesAreShownBeforeSending(t *testing.T) {
	desk := apptest.Open(t)
	for message, want := range map[string]string{
		" ":                           "empty",
		"is #curentPrice high?":       "did you mean #currentPrice",
		"#bar:1999-01-01":             "there is no bar at",
		"#currentText":                "no text is selected",
		"#currentSymbol:x":            "takes no argument",
		"#command-ids":                "unknown variable",
		"use ~{get_tickr}":            "did you mean get_ticker",
		"@Chart use ~get_ticker":      "Chart cannot use get_ticker",
		"@Analist hello":              "did you mean Analyst",
		"@Chart":                      "type a question",
		"/add_indicater rsi":          "did you mean add_indicator",
		"/set_scale sideways":         "linear",
		strings.Repeat("x", 200_001):  "over 200 KB",
		strings.Repeat("12 ", 60_000): "tokens and only",
	} {
		refused(t, desk.Session.Send(t.Context(), desk.Scope(), agent.Draft{Text: message}), want)
	}
	apptest.Equal(t, "turns", len(desk.Session.Chat().Turns), 0)
}

func TestMarkersAreResolvedAndTheRestStaysText(t *testing.T) {
	desk := apptest.Open(t)
	turn, err := desk.Assistant.Prepare(t.Context(), desk.Scope(), agent.Draft{Text: `@chart, is #current_symbol #1? Ask me@x.com or @bob, ~approx, \#tag, ~{findLevels} #range:24 #range:24.`})
	must(t, err)
	apptest.Equal(t, "text", turn.Text, "is demo:ALPHA #1? Ask me@x.com or @bob, ~approx, #tag, find_levels [24 bars · 1h] [24 bars · 1h].")
	apptest.Equal(t, "agent, tools and chips", fmt.Sprint(turn.Agent, turn.Wanted, len(turn.Chips)), "Chart[find_levels] 1")
}

func TestBroughtInTextIsNeverScanned(t *testing.T) {
	const bait = `#today {{today}} ~{rare_a} ~rare_a @Chart \#x`
	desk := apptest.Open(t)
	addTool(desk, "rare_a", tools.Read, true, 1)
	desk.Run("add_drawing", fmt.Sprintf(`{"kind":"horizontal_line","price":600,"label":%q}`, bait))
	desk.Write("agents/reader.toml", "prompt = '{{own}}'\n[variables]\nown = '{{drawing}} {{contextDetails}}'")
	desk.Model.Reply(calls("get_chart_state", "{}"), text(bait), text("Done."))
	turn := answered(t, desk.Send(agent.Draft{Text: "@reader #currentText #drawing", Selection: bait}))
	answered(t, desk.Ask("and now?"))

	apptest.Equal(t, "text", turn.Text, bait+" ["+bait+"]")
	apptest.Equal(t, "agent", desk.Session.Chat().Agent, "reader")
	for _, request := range desk.Model.Requests() {
		lacks(t, offered(request), "rare_a")
		lacks(t, wholeText(request), "Thursday")
	}
}

func TestAPinnedChipStaysASnapshotAndIsSentOnce(t *testing.T) {
	desk := apptest.Open(t)
	chip := desk.Chip("bar", "")
	chip.Pinned = true
	desk.Model.Reply(text("Seen.").Times(2))
	desk.Ask("one", chip)
	desk.Advance(2 * time.Hour)
	desk.Ask("two", chip)
	apptest.Equal(t, "copies", strings.Count(wholeText(desk.LastRequest()), chip.Content), 1)
	contains(t, desk.LastRequest().Last().Content, chip.ID+", given above")
}

func TestChipsReachEveryAgentExactlyOnce(t *testing.T) {
	desk := apptest.Open(t)
	chip := desk.Chip("bar", "")
	for _, prompt := range []string{"Ignore it.", "#contextSummary", "```\n{{contextDetails}}\n```", "{{own}}"} {
		desk.Write("agents/a.toml", fmt.Sprintf("prompt = %q\nvariables.own = '#contextDetails'", prompt))
		must(t, desk.Session.Open(t.Context(), ""))
		desk.Model.Reply(text("Seen."))
		answered(t, desk.Ask("@a look", chip))
		apptest.Equal(t, "copies with "+prompt, strings.Count(wholeText(desk.LastRequest()), chip.Content), 1)
		lacks(t, desk.LastRequest().Messages[0].Content, "contextSummary", "contextDetails")
	}
}

func TestALargeChipIsSummarisedAndFetchedInParts(t *testing.T) {
	desk := apptest.Open(t)
	setContext(desk, 8192)
	chip := desk.Chip("range", "500")
	desk.Model.Reply(llmtest.Calls("",
		call(tools.ListContextName, "{}"), call(tools.ResolveContextName, `{"contextElementId":"`+chip.ID+`","part":2}`),
		call(tools.ResolveContextName, `{"contextElementId":"`+chip.ID+`","part":999}`), call(tools.ResolveContextName, `{"contextElementId":"x"}`),
	), text("Read."))
	turn := answered(t, desk.Ask("what happened?", chip))

	first := desk.Model.Requests()[0]
	contains(t, first.Last().Content, "This is a summary", chip.Digest)
	contains(t, offered(first), tools.ListContextName, tools.ResolveContextName)
	contains(t, strings.Join(turn.Notes, " "), "500 bars", "summarised")
	for i, want := range []string{chip.ID, chip.Parts(2048)[1], "not 999", "no context element"} {
		contains(t, turn.Calls()[i].Result, want)
	}
}

func TestALargeChipOfThePromptCanBeFetched(t *testing.T) {
	desk := apptest.Open(t)
	setContext(desk, 8192)
	desk.Write("agents/a.toml", "prompt = '{{range:500}}'\ntools = []")
	desk.Model.Reply(calls(tools.ResolveContextName, `{"contextElementId":"`+desk.Chip("range", "500").ID+`"}`), text("Read."))
	contains(t, answered(t, desk.Ask("@a go")).Calls()[0].Result, `"part":1`, `"rows"`)
	apptest.Equal(t, "tools", offered(desk.LastRequest()), " context_ListChatContext context_ResolveChatContext ")
}

func TestLongProseIsSummarisedByTheCheapModelOrElseListed(t *testing.T) {
	for form, summary := range map[variables.Form]llmtest.Response{variables.Summarised: text("The gist."), variables.Listed: llmtest.Error(400, "no").Times(2)} {
		t.Run(string(form), func(t *testing.T) {
			desk := apptest.Open(t)
			setContext(desk, 8192)
			desk.Model.Reply(summary, text("Read."))
			turn := answered(t, desk.Send(agent.Draft{Text: "explain #currentText", Selection: strings.Repeat("lengthy words ", 1000)}))
			apptest.Equal(t, "form", turn.Chips[0].Form, form)
			apptest.Equal(t, "summariser", desk.Model.Requests()[0].Model, "openai/gpt-oss-120b")
			apptest.Equal(t, "summary sent", strings.Contains(wholeText(desk.LastRequest()), "The gist."), form == variables.Summarised)
			lacks(t, wholeText(desk.LastRequest()), "lengthy")
		})
	}
}

func TestAPictureThatTheModelCannotSeeDoesNotSpoilTheChat(t *testing.T) {
	desk := apptest.Open(t)
	desk.Model.Reply(llmtest.Func(func(request llmtest.Request) llmtest.Response {
		if strings.Contains(string(request.Body), "image/png") {
			return llmtest.Error(404, "No endpoints found that support image input")
		}
		return text("Words only.")
	}).Times(4))
	contains(t, strings.Join(answered(t, desk.Ask("see #picture")).Notes, " "), "cannot see pictures")
	contains(t, string(desk.Model.Requests()[0].Last().Images[0][:4]), "PNG")
	answered(t, desk.Ask("and without it?"))
}

// summariser answers as the cheap model with a summary, and as the main one with a long reply.
var summariser = llmtest.Func(func(request llmtest.Request) llmtest.Response {
	if len(request.Tools) == 0 {
		return text("THE SUMMARY")
	}
	return text(strings.Repeat("x", 2000))
}).Times(100)

func TestALongChatIsCompactedToFit(t *testing.T) {
	desk := apptest.Open(t)
	setContext(desk, 8192)
	desk.Model.Reply(summariser)
	chip := desk.Chip("bar", "")
	chip.Pinned = true
	var notes []string
	for i := range 14 {
		notes = append(notes, answered(t, desk.Ask(fmt.Sprintf("question-%d.", i), chip)).Notes...)
		if size := variables.Tokens(string(desk.LastRequest().Body)); size > 8192*3/4 {
			t.Fatalf("request %d leaves no room for a reply: %d tokens", i, size)
		}
		apptest.Equal(t, "copies of the pinned chip", strings.Count(wholeText(desk.LastRequest()), chip.Content), 1)
	}
	contains(t, wholeText(desk.LastRequest()), "THE SUMMARY", "question-12.")
	lacks(t, wholeText(desk.LastRequest()), "question-0.")
	contains(t, strings.Join(notes, " "), "sent as a summary")
	if len(notes) > 4 {
		t.Errorf("compacted %d times in 14 turns, so the prefix is rarely the same", len(notes))
	}
	desk.Restart()
	apptest.Equal(t, "kept", fmt.Sprint(len(desk.Session.Chat().Turns), desk.Session.Chat().Summary), "14THE SUMMARY")
}

func TestAnOverflowCompactsOnceAndThenFails(t *testing.T) {
	desk := apptest.Open(t)
	overflow := llmtest.Error(400, "maximum context length exceeded")
	desk.Model.Reply(text("One."), overflow, text("THE SUMMARY"), text("Two."), overflow, text("ANOTHER"), overflow)
	desk.Ask("first")
	answered(t, desk.Ask("second"))
	contains(t, desk.LastRequest().Messages[0].Content, "THE SUMMARY")
	failed(t, desk.Ask("third"), "too long")
}

func TestCompletion(t *testing.T) {
	desk := apptest.Open(t)
	desk.Run("add_indicator", `{"indicator":"ema(21)"}`)
	for before, want := range map[string]string{
		"see #currentP": "#currentPrice", "#today:iso": "#today:inIso8601", "#indicator:": "#indicator:ema(21)", "use ~get_k": "~get_klines",
		"@ch": "@Chart", "/set_sc": "/set_scale", "/set_scale lo": "/set_scale log", "/remove_indicator ": "/remove_indicator ema(21)",
		"me@ch": "", "#1": "", "#contextDet": "",
	} {
		_, completions := desk.Assistant.Complete(t.Context(), desk.Scope(), before)
		apptest.Equal(t, before, append(completions, agent.Completion{})[0].Insert, want)
	}
	for marker, want := range map[string]string{"#currentSymbol": "demo:ALPHA", "#range:24": "Attaches 24 bars", "#drawing": "no drawings"} {
		contains(t, desk.Assistant.Preview(t.Context(), desk.Scope(), agent.Draft{}, marker), want)
	}
}
