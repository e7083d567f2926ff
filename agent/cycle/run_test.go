package cycle_test

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	"wick/agent"
	"wick/agent/cycle"
	"wick/agent/llm/llmtest"
	"wick/app"
	"wick/app/apptest"
	"wick/internal/market"
	"wick/internal/scope"
	"wick/internal/trading"
)

func TestARunIsLoggedWithItsLimitsAndItsReceipt(t *testing.T) {
	desk := deskWith(t, file("approval = false", hourly+"[limits]\nopen_positions = 1\nrequire_stop = true"))
	desk.Run("set_symbol", `{"symbol":"demo:GAMMA"}`)
	desk.Model.Reply(
		llmtest.Calls("", llmtest.Call{Name: "get_ticker", Arguments: "{}"}, llmtest.Call{Name: "get_klines", Arguments: `{"limit":-1}`}, llmtest.Call{Name: "draw_on_chart", Arguments: "{}"}),
		buy("ALPHA", "1", ""), buy("ALPHA", "1", `,"stop_loss":"1"`), buy("ALPHA", "1", `,"stop_loss":"1"`), buy("demo:BETA", "1", `,"stop_loss":"1"`), buy("demo:GAMMA", "0.1", `,"stop_loss":"1"`), llmtest.Text("Bought one."))
	desk.Advance(30 * time.Minute)
	tick(t, desk)
	contains(t, logOf(t, desk), "woke: it was scheduled for 2026-05-14 13:00 UTC", "call: get_ticker: Read the price of ALPHA", "failure: get_klines: limit runs",
		"draw_on_chart cannot be used here", "refusal: place_order: refused by the compulsory stop limit", "order: ", "refused by the open positions limit", "GAMMA is not one of this cycle's symbols", "fill: entry: buy 1 ALPHA", "answer: Bought one.")
	lacks(t, offered(desk.Model.Requests()[0]), "draw_on_chart")
	apptest.Equal(t, "orders, though one was asked for twice", len(trades(t, desk)), 1)
	apptest.Equal(t, "spent", status(desk).Spending(), "$0.0070 of $1.00")
	apptest.Equal(t, "the account's own limit", desk.Account().Limits.RequireStop, false)

	desk.Restart()
	run, _ := cycle.RunOf(trades(t, desk)[0].Origin.Chat)
	receipt, err := desk.Cycles.Journal.Receipt(run)
	must(t, err)
	contains(t, receipt.Turns[0].Calls()[0].Result, `"symbol":"demo:ALPHA"`)
	apptest.Equal(t, "the last request", string(receipt.Requests[6]), string(desk.LastRequest().Body))
	lacks(t, string(receipt.Requests[5]), apptest.Key)

	desk.Model.Reply(llmtest.Text("I would wait.").Times(7))
	retold, err := desk.Assistant.Retell(t.Context(), "other/model", receipt.Requests)
	must(t, err)
	contains(t, retold, "Request 7 of 7", "I would wait.")
	for i, first := range desk.Model.Requests()[:7] {
		apptest.Equal(t, "the retold request", string(desk.Model.Requests()[7+i].Body),
			strings.NewReplacer(first.Model, "other/model", `"max_price":{"prompt":2.5,"completion":10},`, "").Replace(string(first.Body)))
	}
}

func TestOrdersWaitForApprovalByDefault(t *testing.T) {
	desk := deskWith(t, file("", hourly))
	desk.Model.Reply(buy("ALPHA", "1", ""), llmtest.Text("No."))
	once(t, desk)
	contains(t, logOf(t, desk), "refusal: place_order: place_order needs the trader's approval")
	apptest.Equal(t, "trades", len(trades(t, desk)), 0)

	attended := apptest.OpenWith(t, agent.SessionOptions{Attended: true})
	attended.Write("cycles/night.toml", file("", hourly))
	attended.Cycles.Reload(t.Context())
	attended.Model.Reply(buy("ALPHA", "1", ""), llmtest.Text("Done."))
	attended.Cycles.Fire("night", cycle.Event{Key: "first"})
	for len(attended.Account().Cards) == 0 {
		<-attended.Changed()
	}
	attended.Cycles.Fire("night", cycle.Event{Key: "second"})
	_, err := attended.Trading.Approve(t.Context(), attended.Account().Cards[0].ID)
	must(t, err)
	attended.Cycles.Wait()
	contains(t, logOf(t, attended), "skip: the run before has not ended", "fill: ")
}

func TestALaterFillIsLoggedOnce(t *testing.T) {
	desk := deskWith(t, file("approval = false", "[trigger]\nschedule = \"0 0 1 1 *\""))
	price := desk.Trading.Preview(t.Context(), desk.Scope(), trading.OrderArgs{Symbol: "demo:ALPHA", Side: "buy", Amount: "1"}).Last.InexactFloat64()
	desk.Model.Reply(buy("ALPHA", "1", `,"stop_loss":"`+market.Number(float64(int(price-1))).String()+`","take_profit":"`+market.Number(float64(int(price+3))).String()+`"`), llmtest.Text("In."))
	once(t, desk)
	desk.Advance(24 * time.Hour)
	for range 2 {
		_, err := desk.Trading.Refresh(t.Context(), "")
		must(t, err)
		tick(t, desk)
		desk.Restart()
	}
	apptest.Equal(t, "fills logged", strings.Count(logOf(t, desk), "fill: "), 2)
	contains(t, logOf(t, desk), ", profit ")
}

func TestRepeatedFailuresPauseTheCycle(t *testing.T) {
	desk := deskWith(t, file("", hourly))
	broken := llmtest.Error(http.StatusBadRequest, "no such model")
	desk.Model.Reply(broken, broken, llmtest.Text("Fine."), broken, broken, broken)
	for range 8 {
		desk.Advance(time.Hour)
		desk.Restart()
		tick(t, desk)
	}
	apptest.Equal(t, "requests", len(desk.Model.Requests()), 6)
	contains(t, status(desk).Paused, "3 runs in a row failed", "no such model")

	desk.Run("resume_cycle", `{"name":"Night"}`)
	desk.Model.Reply(llmtest.Text("Back."))
	desk.Advance(time.Hour)
	tick(t, desk)
	contains(t, logOf(t, desk), "answer: Back.")
}

func TestHaltStopsARunAndSkipsTheNext(t *testing.T) {
	desk := deskWith(t, file("approval = false", hourly))
	asked := make(chan struct{})
	desk.Model.Reply(llmtest.Func(func(llmtest.Request) llmtest.Response { close(asked); return llmtest.Hang("Hm") }))
	desk.Cycles.Fire("night", cycle.Event{Key: "first"})
	<-asked
	desk.Run("halt", "{}")
	desk.Cycles.Wait()
	desk.Restart()
	desk.Advance(time.Hour)
	tick(t, desk)
	apptest.Equal(t, "skips", strings.Count(logOf(t, desk), "skip: "), 2)
	contains(t, logOf(t, desk), "skip: agents are halted")
	apptest.Equal(t, "requests", len(desk.Model.Requests()), 1)
}

func TestATimeThatWasMissedRunsOnceOrNotAtAll(t *testing.T) {
	desk := deskWith(t, file("", "[trigger]\nschedule = \"0 13 * * *\""))
	desk.Model.Reply(llmtest.Text("Late."))
	desk.Advance(3*24*time.Hour + time.Hour)
	tick(t, desk)
	desk.Advance(26 * time.Hour)
	tick(t, desk)
	contains(t, logOf(t, desk), "2026-05-17 13:00 UTC, 30 min ago, after 3 times that were missed", "answer: Late.", "skip: Wick was not running then")
}

// stocks gives every symbol the calendar of a US exchange.
type stocks struct{ scope.Market }

func (stocks) Resolve(_ context.Context, typed string) (market.Instrument, error) {
	zone, err := time.LoadLocation("America/New_York")
	return market.Instrument{Symbol: market.Symbol(typed), Zone: zone, Hours: market.Hours{Calendar: market.USStocks}}, err
}

func TestTheBriefSkipsAMarketHoliday(t *testing.T) {
	brief, err := cycle.Find(cycle.Examples(), "morning-brief")
	must(t, err)
	for day, want := range map[int]string{2: "", 3: "it is not a trading day for SPY", 6: ""} { // Good Friday is the 3rd
		now := time.Date(2026, 4, day, 13, 0, 5, 0, time.UTC)
		event, due := brief.Due(t.Context(), &scope.Scope{Market: stocks{}, Now: func() time.Time { return now }}, now.Add(-time.Minute), time.Hour)
		apptest.Equal(t, "due", due, true)
		apptest.Equal(t, "skip", event.Skip, want)
	}
}

func TestTheDailyCapIsASkip(t *testing.T) {
	desk := deskWith(t, file("", hourly))
	desk.Configure(func(s *app.Settings) { s.Model.DailyCapUSD = 0 })
	for range cycle.MaxFailures {
		apptest.Equal(t, "ended", once(t, desk).Ended, cycle.Skip)
	}
	apptest.Equal(t, "paused", status(desk).Paused, "")
}

// The clock stands still unless the test moves it, and the simulated market then sends the bars in between.
func TestTheMarketWakesACycle(t *testing.T) {
	desk := apptest.Open(t)
	desk.Run("add_alert", `{"symbol":"demo:BETA","rule":"close > 0","interval":"1m"}`)
	for name, trigger := range map[string]string{"closes": "bar_close = true", "rule": `rule = "close > 0"`, "never": `rule = "close < 0"`, "alert": `alert = "a1"`, "lost": `alert = "a7"`} {
		desk.Write("cycles/"+name+".toml", "instruction = \"Look.\"\nsymbols = [\"demo:ALPHA\"]\ninterval = \"1m\"\n[trigger]\n"+trigger)
	}
	desk.Model.Reply(llmtest.Text("Seen.").Times(1000))
	desk.Follow()
	count := func(name string, kind cycle.Kind) (found int) {
		for _, entry := range entries(t, desk) {
			if entry.Cycle == name && entry.Kind == kind {
				found++
			}
		}
		return found
	}
	for tries := 0; count("closes", cycle.Answer) < 2 || count("rule", cycle.Answer) == 0 || count("alert", cycle.Answer) == 0; tries++ {
		if tries == 600 {
			t.Fatal(logOf(t, desk))
		}
		desk.Advance(3 * time.Second)
		time.Sleep(50 * time.Millisecond)
	}
	apptest.Equal(t, "wakings of a rule that stays true", count("rule", cycle.Woke), 1)
	apptest.Equal(t, "wakings of a rule that is never true", count("never", cycle.Woke), 0)
	contains(t, desk.Cycles.Snapshot().Cycles[2].State(time.UTC), "not watching", "a7")
	contains(t, logOf(t, desk), "woke: ALPHA closes a 1m bar", "woke: BETA meets close > 0")
}
