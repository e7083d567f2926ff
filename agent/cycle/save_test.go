package cycle_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"wick/agent/cycle"
	"wick/agent/llm/llmtest"
	"wick/app"
	"wick/app/apptest"
	"wick/internal/market/binance/binancetest"
	"wick/internal/owner"
)

func on(symbols string) string {
	return "instruction = 'Look.'\nsymbols = [" + symbols + "]\n" + hourly
}

func TestSavingLooksTheSymbolsUp(t *testing.T) {
	desk := apptest.Open(t)
	binancetest.New(t).Setenv(t)
	desk.Restart()
	save := func(symbols string) error {
		return desk.Cycles.Save(t.Context(), desk.CycleFolder(), "night", on(symbols), cycle.Saving{New: true})
	}
	refused(t, save(`"ALPHA", "demo:ALPHA"`), "line 2", "listed twice")
	refused(t, save(`"btcusdt", "binance:BTC/USDT"`), "line 2", "are both binance:BTC/USDT")
	refused(t, save(`"demo:ALPHO"`), "line 2", "unknown symbol")
	must(t, save(`"binance:BTC/USDT", "yahoo:AAPL"`)) // a venue that cannot be reached is no mistake
}

func TestTheListNamesAnUnknownSymbol(t *testing.T) {
	desk := apptest.Open(t)
	desk.Write("cycles/night.toml", strings.Replace(on(`"demo:ALPHA", "demo:NOPE"`), hourly, "[trigger]\nbar_close = true", 1))
	lines, err := app.ListCycles.Do(t.Context(), desk.Desk, owner.Caller{}, struct{}{})
	must(t, err)
	contains(t, lines[0].State, `check its symbols: unknown symbol "demo:NOPE"`)
}

func TestACycleThatIsSavedPausedWaitsToBeStarted(t *testing.T) {
	desk := apptest.Open(t)
	must(t, desk.Cycles.Save(t.Context(), desk.CycleFolder(), "night", on(`"demo:ALPHA"`), cycle.Saving{New: true, Paused: true}))
	desk.Restart()
	desk.Advance(time.Hour)
	tick(t, desk)
	apptest.Equal(t, "requests", len(desk.Model.Requests()), 0)
	must(t, desk.Cycles.Save(t.Context(), desk.CycleFolder(), "night", on(`"demo:ALPHA"`), cycle.Saving{}))
	refused(t, desk.Cycles.Save(t.Context(), desk.CycleFolder(), "night", on(`"demo:BETA"`), cycle.Saving{New: true, Paused: true}), "already")
	apptest.Equal(t, "its state", status(desk).State(time.UTC), "next Thu 14 May 14:00")
}

func TestOldSkipsArePrunedAndAFillKeepsItsReceipt(t *testing.T) {
	desk := deskWith(t, file("approval = false", "[trigger]\nschedule = \"0 0 1 1 *\""))
	desk.Model.Reply(buy("ALPHA", "1", ""), llmtest.Text("Done."))
	traded := once(t, desk)
	_, err := desk.Cycles.Journal.DB.Exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
		INSERT INTO cycle_runs (cycle, event, ended) SELECT 'night', i, 1 FROM n`, cycle.KeptSkips-1)
	must(t, err)
	_, err = desk.Cycles.Journal.DB.Exec(`INSERT INTO cycle_log (cycle, run, at, kind, text, usd) SELECT cycle, id, 0, 'skip', 'old ' || event || '.', '0' FROM cycle_runs WHERE id > 1`)
	must(t, err)
	for i := range 3 {
		desk.Cycles.Fire("night", cycle.Event{Key: fmt.Sprint("new", i), Skip: "too late"})
	}
	desk.Advance(time.Hour)
	tick(t, desk)

	log := logOf(t, desk)
	apptest.Equal(t, "skips", strings.Count(log, "skip: "), cycle.KeptSkips)
	lacks(t, log, "old 1.", "old 2.")
	contains(t, log, "old 3.", "too late")
	kept, err := desk.Cycles.Journal.Receipt(traded.Run)
	must(t, err)
	apptest.Equal(t, "the lines of the run that traded", len(kept.Log), len(traded.Log))
	apptest.Equal(t, "its requests", len(kept.Requests), 2)
}
