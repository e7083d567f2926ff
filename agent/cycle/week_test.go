package cycle_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/shopspring/decimal"

	"wick/agent/cycle"
	"wick/agent/llm/llmtest"
	"wick/app/apptest"
	"wick/internal/store"
)

func TestAWeekOfTroublePassesNoBudgetAndRepeatsNoOrder(t *testing.T) {
	const budget = "0.04"
	desk := deskWith(t, file("approval = false\ndaily_budget_usd = "+budget, "[trigger]\nschedule = \"0 */3 * * *\""))
	var mu sync.Mutex
	dice, seen := rand.New(rand.NewPCG(1, 2)), map[string]int{}
	order := llmtest.Call{Name: "place_order", Arguments: `{"symbol":"ALPHA","side":"buy","amount":"0.1"}`}
	desk.Model.Reply(llmtest.Func(func(request llmtest.Request) llmtest.Response {
		mu.Lock()
		defer mu.Unlock()
		roll := dice.IntN(20)
		troubles := []llmtest.Response{
			llmtest.RateLimited(0), llmtest.RateLimited(0), llmtest.Raw(http.StatusOK, "application/json", `{"choices":[{`),
			llmtest.Truncated("", order), call("place_order", `{"symbol":"ALPHA","side":`),
		}
		switch {
		case roll < len(troubles):
			seen[fmt.Sprint("trouble ", roll)]++
			return troubles[roll]
		case request.Last().Role == "user" || roll < 10:
			return llmtest.Calls("", order) // often again, as a confused model does
		}
		return llmtest.Text("Done.")
	}).Times(1e6))

	for hour := range 7 * 24 {
		desk.Advance(time.Hour)
		if tick(t, desk); hour%13 == 0 {
			desk.Restart()
			tick(t, desk)
		}
		if status(desk).Paused != "" {
			must(t, desk.Cycles.Resume("night"))
		}
	}

	spent, kinds, woken, total := map[string]decimal.Decimal{}, map[cycle.Kind]int{}, map[string]int{}, decimal.Zero
	for _, entry := range entries(t, desk) {
		day := entry.At.Format(time.DateOnly)
		spent[day], total = spent[day].Add(entry.USD), total.Add(entry.USD)
		if kinds[entry.Kind]++; entry.Kind == cycle.Woke {
			woken[entry.Text]++
		}
	}
	for day, usd := range spent {
		if usd.GreaterThan(decimal.RequireFromString(budget)) {
			t.Errorf("%s cost %s", day, usd)
		}
	}
	billed := decimal.Zero
	for from := apptest.Start; !from.After(desk.Now()); from = from.Add(store.SpendingReach) {
		usd, _, err := desk.Assistant.Models.Spending.Spent(t.Context(), from)
		must(t, err)
		billed = billed.Add(usd)
	}
	apptest.Equal(t, "the cents in the log", total.String(), billed.String())
	apptest.Equal(t, "scheduled times", len(woken), 7*8)
	apptest.Equal(t, "runs", kinds[cycle.Woke], 7*8)
	runs := map[string]bool{}
	for _, trade := range trades(t, desk) {
		runs[trade.Origin.Chat] = true
	}
	apptest.Equal(t, "trades, at one a run", len(trades(t, desk)), len(runs))
	apptest.Equal(t, "orders in the log", kinds[cycle.Order], len(runs))
	apptest.Equal(t, "fills in the log", kinds[cycle.Fill], len(runs))
	if len(seen) < 5 || len(runs) < 10 || kinds[cycle.Failure] == 0 {
		t.Errorf("the week was too easy: %v %v", seen, kinds)
	}
	contains(t, logOf(t, desk), "skip: the daily model budget is used up", "asked for again")
	t.Log(kinds, spent)
}

// A copy of the database, taken after the order and before the answer, is what a kill would leave.
func TestARunThatWasKilledIsNotRepeated(t *testing.T) {
	desk := deskWith(t, file("approval = false", hourly))
	left := filepath.Join(t.TempDir(), "wick.db")
	desk.Model.Reply(buy("ALPHA", "1", ""), llmtest.Func(func(llmtest.Request) llmtest.Response {
		if _, err := desk.Cycles.Journal.DB.Exec("VACUUM INTO ?", left); err != nil {
			t.Error(err)
		}
		return llmtest.Text("Done.")
	}))
	desk.Advance(30 * time.Minute)
	tick(t, desk)

	folder := filepath.Dir(left)
	must(t, os.CopyFS(filepath.Join(folder, "cycles"), os.DirFS(string(desk.CycleFolder()))))
	t.Setenv("WICK_HOME", folder)
	desk.Restart()
	tick(t, desk)
	apptest.Equal(t, "trades", len(trades(t, desk)), 1)
	apptest.Equal(t, "requests", len(desk.Model.Requests()), 2)
	contains(t, logOf(t, desk), "Wick ended during this run", "fill: ")
	receipt, err := desk.Cycles.Journal.Receipt(1)
	must(t, err)
	contains(t, receipt.Turns[0].Calls()[0].Result, `"filled"`)
}
