package agent_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"wick/agent"
	"wick/agent/llm/llmtest"
	"wick/agent/trace"
	"wick/app/apptest"
	"wick/internal/market/markettest"
	"wick/internal/store"
	"wick/tools"
)

func TestStopKeepsWhatArrivedAndRetryRunsNoToolTwice(t *testing.T) {
	desk := apptest.Open(t)
	runs := addTool(desk, "count", tools.Chart, false, "counted")
	desk.Model.Reply(calls("count", "{}"), llmtest.Hang("Half"), text("Whole."))
	begin(t, desk, "count once", hasText)
	refused(t, desk.Session.Send(t.Context(), desk.Scope(), agent.Draft{Text: "more"}), "press Stop")
	refused(t, desk.Session.Retry(desk.Scope()), "only the last message")
	desk.Session.Stop()
	turn := desk.Session.Wait()
	apptest.Equal(t, "stopped turn", string(turn.State)+" "+turn.Answer(), "stopped Half")

	desk.Restart()
	apptest.Equal(t, "answer", answered(t, retry(t, desk)).Answer(), "Whole.")
	apptest.Equal(t, "runs", runs.Load(), 1)
	apptest.Equal(t, "last message", desk.LastRequest().Last().Content, `{"result":"counted"}`)
	apptest.Equal(t, "turns", len(desk.Session.Chat().Turns), 1)
	refused(t, desk.Session.Retry(desk.Scope()), "only the last message")

	receipt, err := desk.Session.Requests(t.Context(), desk.Session.Chat().ID, 0)
	must(t, err)
	apptest.Equal(t, "requests in the receipt", len(receipt), 3)
	for i, request := range desk.Model.Requests() {
		apptest.Equal(t, "receipt", string(receipt[i]), string(request.Body))
	}
}

func TestStopDuringAToolSkipsTheCallsAfterIt(t *testing.T) {
	desk := apptest.Open(t)
	desk.Tools.Tools = append(desk.Tools.Tools, tools.New("slow", tools.Read, "Waits.", func(ctx context.Context, _ *tools.Env, _ struct{}) (tools.Result, error) {
		desk.Session.Stop()
		<-ctx.Done()
		return tools.Result{}, ctx.Err()
	}))
	desk.Model.Reply(llmtest.Calls("", call("slow", "{}"), drawEMA), text("Next."))
	turn := desk.Ask("go")
	apptest.Equal(t, "state", turn.State, agent.Stopped)
	contains(t, turn.Calls()[1].Result, "stopped by the trader")
	apptest.Equal(t, "indicators", indicators(desk), "")

	answered(t, desk.Ask("something else"))
	var roles []string
	for _, message := range desk.LastRequest().Messages {
		roles = append(roles, message.Role)
	}
	apptest.Equal(t, "roles", strings.Join(roles, " "), "system user assistant tool tool assistant user")
}

func TestRetryKeepsTheScopeOfItsTurn(t *testing.T) {
	for want, first := range map[string]llmtest.Call{
		"demo:ALPHA": drawEMA,
		"demo:GAMMA": call("run_chart_command", `{"command":"set_symbol","args":{"symbol":"demo:GAMMA"}}`),
	} {
		t.Run(want, func(t *testing.T) {
			desk := apptest.Open(t)
			desk.Model.Reply(llmtest.Calls("", first), llmtest.Error(400, "no"), calls("get_ticker", "{}"), text("Done."))
			failed(t, desk.Ask("price?"))
			desk.Run("set_symbol", `{"symbol":"demo:BETA"}`)
			contains(t, answered(t, retry(t, desk)).Calls()[1].Result, `"symbol":"`+want)
		})
	}
}

func TestOneRowIsUndoneAfterLaterEditsAndARestart(t *testing.T) {
	desk := apptest.Open(t)
	desk.Model.Reply(llmtest.Calls("", drawEMA, call("draw_indicator", `{"indicator":"rsi(14)"}`)), text("Done."))
	answered(t, desk.Ask("two"))
	undo := func(row int) {
		t.Helper()
		change := desk.Session.Chat().Turns[0].Calls()[row].Change
		must(t, desk.Commands.Revert(t.Context(), desk.Scope(), *change))
		apptest.Equal(t, "marked undone", desk.Session.Chat().Undone[change.ID], true)
	}
	desk.Run("add_indicator", `{"indicator":"sma(50)"}`)
	desk.Run("edit_indicator", `{"id":"ema","indicator":"ema(9)"}`)
	undo(0)
	apptest.Equal(t, "after Undo", indicators(desk), "rsi(14) sma(50)")

	desk.Restart()
	apptest.Equal(t, "marks after a restart", len(desk.Session.Chat().Undone), 1)
	undo(1)
	apptest.Equal(t, "after a restart", indicators(desk), "sma(50)")
	desk.Run("redo", "")
	apptest.Equal(t, "after Redo", indicators(desk), "rsi(14) sma(50)")
	apptest.Equal(t, "marked after Redo", desk.Session.Chat().Undone[desk.Session.Chat().Turns[0].Calls()[1].Change.ID], false)
}

func TestWhatAToolDidIsSavedBeforeTheAnswerEnds(t *testing.T) {
	desk := apptest.Open(t)
	desk.Model.Reply(llmtest.Calls("", drawEMA), llmtest.Hang("Half"))
	begin(t, desk, "ema", hasText)
	saved, err := desk.Session.Load(t.Context(), desk.Session.Chat().ID)
	must(t, err)
	apptest.Equal(t, "state after a crash", saved.Turns[0].State, agent.Stopped)
	apptest.Equal(t, "saved change", saved.Turns[0].Calls()[0].Change.Summary, "Drew EMA 21")
}

func TestChatsAreListedSearchedRenamedAndDeleted(t *testing.T) {
	desk, ctx := apptest.Open(t), t.Context()
	titles := func(search string) string {
		entries, err := desk.Session.List(ctx, search)
		must(t, err)
		var found []string
		for _, entry := range entries {
			found = append(found, entry.Title)
		}
		return strings.Join(found, "|")
	}
	desk.Model.Reply(text("A Überraschung of 5%."), text("Two."))
	desk.Ask("first")
	first := desk.Session.Chat().ID
	must(t, desk.Session.Open(ctx, ""))
	desk.Advance(time.Minute)
	desk.Ask("second")

	apptest.Equal(t, "all", titles(""), "second|first")
	apptest.Equal(t, "by answer", titles("ÜBERRASCHUNG"), "first")
	apptest.Equal(t, "by a wildcard", titles("%"), "first")
	must(t, desk.Session.Rename(ctx, first, " My\nplan "))
	refused(t, desk.Session.Rename(ctx, first, " "), "empty")
	apptest.Equal(t, "by title", titles("my pl"), "My plan")

	must(t, desk.Session.Delete(ctx, desk.Session.Chat().ID))
	apptest.Equal(t, "open turns", len(desk.Session.Chat().Turns), 0)
	must(t, desk.Session.Delete(ctx, first))
	apptest.Equal(t, "after deleting", titles(""), "")
	apptest.Equal(t, "opening a deleted chat", errors.Is(desk.Session.Open(ctx, first), store.ErrNoChat), true)
	apptest.Equal(t, "spending", desk.SpentToday().USD.String(), "0.002")
}

func TestTheCheapModelTitlesANewChat(t *testing.T) {
	desk := apptest.OpenWith(t, agent.SessionOptions{Attended: true})
	desk.Model.Reply(text("Sideways."), text(`"Alpha outlook."`))
	desk.Ask("what do you make of this market over the coming weeks?")
	markettest.Eventually(t, "the title", func() bool { return desk.Session.Chat().Title == "Alpha outlook" })
	apptest.Equal(t, "model", desk.LastRequest().Model, "openai/gpt-oss-120b")
}

func TestExportDatesItsSourcesAndDefusesMarkup(t *testing.T) {
	desk := apptest.Open(t)
	desk.Model.Reply(calls("get_ticker", "{}"), text("The price is 98765.43. ![x](http://127.0.0.1/x.png) <img src=x>"))
	answered(t, desk.Ask("look at #bar"))
	exported := desk.Session.Chat().Markdown(time.UTC)
	contains(t, exported, "## You, 14 May 2026 12:30 UTC", "Read the price of ALPHA", "as of 2026-05-14T12:30:00Z (simulated)", "98765.43 was not found")
	lacks(t, exported, "![", "<img")
}

func TestFiguresAreTracedToWhatThePromptBroughtIn(t *testing.T) {
	desk := apptest.Open(t)
	desk.Run("set_symbol", `{"symbol":"demo:MICRO"}`)
	value, err := desk.Resolve("currentPrice", "")
	must(t, err)
	price := strings.Fields(value.Text)[0]
	desk.Write("agents/quoter.toml", `prompt = "The price is {{currentPrice}}."`)
	desk.Model.Reply(text("The price is " + price + "."))
	figure := answered(t, desk.Ask("@quoter price?")).Figures()[0]
	apptest.Equal(t, "status", figure.Status, trace.Traced)
	source, _ := desk.Session.Chat().Source(figure)
	contains(t, source.Label+source.Content, "#currentPrice", price)
}

func TestAPriceThatTheModelDrewIsNotItsOwnSource(t *testing.T) {
	desk := apptest.Open(t)
	desk.Model.Reply(llmtest.Calls("", call("draw_on_chart", `{"kind":"horizontal_line","price":629.004}`), call("get_chart_state", `{}`)), text("The high was 629.00."))
	turn := answered(t, desk.Ask("mark the high"))
	contains(t, turn.Calls()[0].Result, "629.00")
	contains(t, turn.Calls()[1].Result, `"price":629`)
	apptest.Equal(t, "status", turn.Figures()[0].Status, trace.NotFound)
}
