package cycle_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"wick/agent/cycle"
	"wick/agent/llm/llmtest"
	"wick/app/apptest"
)

const weekly = "[trigger]\nschedule = \"0 10 * * MON\"\n[rebalance]\nmax_weight = 60\n"

// rebalanceDesk holds about a third of its money in ALPHA.
func rebalanceDesk(t *testing.T, keys, more string) *apptest.Desk {
	desk := deskWith(t, file(keys, weekly+more))
	desk.Run("place_order", `{"symbol":"demo:ALPHA","side":"buy","amount":"50"}`)
	return desk
}

func submit(pairs ...string) llmtest.Response {
	var weights []string
	for i := 0; i < len(pairs); i += 2 {
		weights = append(weights, fmt.Sprintf(`{"symbol":%q,"percent":%s}`, pairs[i], pairs[i+1]))
	}
	return call("submit_weights", `{"reason":"BETA is calm.","weights":[`+strings.Join(weights, ",")+`]}`)
}

var (
	done   = llmtest.Text("Submitted.")
	spread = submit("BETA", "55", "demo:DELTA", "45")
)

func answer(run int64) string { return fmt.Sprintf(`{"name":"night","run":%d}`, run) }

func TestAnObjectionGetsOneRetryAndTheOrdersWaitForApproval(t *testing.T) {
	desk := rebalanceDesk(t, "", "")
	desk.Model.Reply(submit("BETA", "60", "cash", "40"), done, llmtest.Text("NO. Too much in #BETA."), spread, done, llmtest.Text("YES, no holding dominates"))
	run := once(t, desk).Run
	requests, models := desk.Model.Requests(), desk.Settings().Model
	lacks(t, offered(requests[0]), "place_order", "close_position")
	contains(t, requests[2].Last().Content, "Trade well.", "Sell 50 ALPHA", "BETA is calm.")
	contains(t, requests[3].Last().Content, "Too much in #BETA.")
	apptest.Equal(t, "models", requests[2].Model+" "+requests[3].Model, models.CheapModel()+" "+models.MainModel())
	apptest.Equal(t, "trades before approval", len(trades(t, desk)), 1)

	desk.Restart()
	desk.Run("approve_rebalance", answer(run))
	refused(t, desk.Cycles.Approve(t.Context(), "night", run), "no longer waits")
	var placed []string
	for _, trade := range trades(t, desk)[1:] {
		placed = append(placed, fmt.Sprint(trade.Side, " ", trade.Symbol.Name(), " ", trade.Origin.Chat == cycle.ChatOf(run)))
	}
	apptest.Equal(t, "orders", strings.Join(placed, ", "), "sell ALPHA true, buy BETA true, buy DELTA true")
	beta, _ := desk.Account().Position("demo:BETA")
	apptest.Equal(t, "weight of BETA, less its share of the cash kept for fees", beta.Value.Shift(2).Div(desk.Account().Equity).StringFixed(1), "54.5")
	apptest.Equal(t, "cash is overdrawn", desk.Account().Cash.IsNegative(), false)
}

func TestAnythingButAClearYesLeavesTheAccountUntouched(t *testing.T) {
	desk := rebalanceDesk(t, "approval = false", "")
	for _, review := range []llmtest.Response{
		llmtest.Text("No, it is reckless."), llmtest.Text("Yesterday was better."), llmtest.Text("Yes and no."), llmtest.Text("YES or NO"), llmtest.Text("Yes, if BETA is cut."),
		llmtest.Text("Yes. On reflection: NO."), llmtest.Text("I can’t help with that."), llmtest.Text(""), llmtest.Truncated("YES"), llmtest.Error(http.StatusBadRequest, "gone"),
	} {
		before := len(desk.Model.Requests())
		desk.Model.Reply(spread, done, review, spread, done, review)
		contains(t, once(t, desk).Outcome, "said no twice")
		apptest.Equal(t, "requests, with no fallback", len(desk.Model.Requests())-before, 6)
	}
	desk.Model.Reply(llmtest.Text("I would rather not."))
	contains(t, once(t, desk).Outcome, "no valid weights")
	apptest.Equal(t, "trades", len(trades(t, desk)), 1)

	for _, yes := range []string{"**Yes** – fine.", "Verdict: YES\nIt is fine.", "yes"} {
		desk.Model.Reply(spread, done, llmtest.Text(yes))
		apptest.Equal(t, yes, once(t, desk).Ended, cycle.Answer)
	}
	apptest.Equal(t, "trades, once the weights are reached", len(trades(t, desk)), 4)
}

func TestCodeChecksTheWeightsBeforeAnyReview(t *testing.T) {
	desk := rebalanceDesk(t, "approval = false", "[limits]\norder_value = 50000")
	for want, weights := range map[string]llmtest.Response{
		"add up to 1;":                       submit("ALPHA", "0.4", "BETA", "0.6"),
		"add up to 110":                      submit("ALPHA", "55", "BETA", "55"),
		"the most is 60%":                    submit("ALPHA", "61", "cash", "39"),
		"is not one of this cycle's symbols": submit("GAMMA", "50", "cash", "50"),
		"given twice":                        submit("ALPHA", "50", "demo:ALPHA", "50"),
		"is not an amount":                   submit("ALPHA", "-10", "cash", "110"),
		"order value limit would refuse":     spread,
	} {
		desk.Model.Reply(weights, done)
		contains(t, once(t, desk).Outcome, "no valid weights")
		contains(t, desk.LastRequest().Last().Content, want)
	}
	apptest.Equal(t, "trades", len(trades(t, desk)), 1)
}

func TestAProposalEndsWithoutOrders(t *testing.T) {
	desk := rebalanceDesk(t, "", "")
	for want, end := range map[string]func(run int64){
		"the trader rejected": func(run int64) { desk.Run("reject_rebalance", answer(run)) },
		"agents were halted":  func(int64) { desk.Run("halt", "{}"); desk.Run("resume", "{}") },
		"waited too long":     func(int64) { desk.Advance(25 * time.Hour); tick(t, desk) },
	} {
		desk.Model.Reply(spread, done, llmtest.Text("Yes."))
		run := once(t, desk).Run
		refused(t, desk.Cycles.Approve(t.Context(), "night", run+1), "no longer waits", fmt.Sprint("that waits is run ", run))
		end(run)
		refused(t, desk.Cycles.Approve(t.Context(), "night", run), "no longer waits")
		contains(t, logOf(t, desk), want)
	}
	apptest.Equal(t, "trades", len(trades(t, desk)), 1)
}

func TestARefusedOrderEndsTheRebalanceAndIsReported(t *testing.T) {
	desk := rebalanceDesk(t, "", "")
	desk.Model.Reply(spread, done, llmtest.Text("Yes."))
	run := once(t, desk).Run
	desk.Run("set_limits", `{"order_value":"50000"}`)
	refused(t, desk.Cycles.Approve(t.Context(), "night", run), "BETA", "nor any order after it", "order value limit")
	tick(t, desk)
	apptest.Equal(t, "trades, the sale included", len(trades(t, desk)), 2)
}

func TestAPriceThatHasMovedVoidsThePreview(t *testing.T) {
	desk := deskWith(t, "instruction = \"Weigh.\"\nsymbols = [\"demo:GAMMA\"]\n"+weekly)
	desk.Model.Reply(submit("GAMMA", "50", "cash", "50"), done, llmtest.Text("Yes."))
	run, sized := once(t, desk).Run, status(desk).Proposal.Legs[0].Price.InexactFloat64()
	for moved := 0.0; moved < 0.021 && moved > -0.021; {
		desk.Advance(10 * time.Minute)
		instrument, err := desk.Feed.Resolve(t.Context(), "demo:GAMMA")
		must(t, err)
		ticker, err := desk.Feed.Ticker(t.Context(), instrument)
		must(t, err)
		moved = ticker.Last/sized - 1
	}
	refused(t, desk.Cycles.Approve(t.Context(), "night", run), "GAMMA has moved")
}
