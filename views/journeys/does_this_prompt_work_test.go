package journeys_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"wick/agent/cycle"
	"wick/agent/llm/llmtest"
	"wick/app/apptest"
	"wick/views/viewtest"
)

// writeBinanceFile writes four days of 15m bars that swing through 102,000. Its times are in a unit of which a millisecond has perMilli.
func writeBinanceFile(t *testing.T, start time.Time, perMilli int64) string {
	const bar = 15 * 60 * 1000
	price := func(at int64) float64 { return 102_000 + 3000*math.Sin(float64(at/bar)/20) }
	var rows strings.Builder
	for at := start.UnixMilli(); at < start.AddDate(0, 0, 4).UnixMilli(); at += bar {
		open, end := price(at), price(at+bar)
		fmt.Fprintf(&rows, "%d,%.2f,%.2f,%.2f,%.2f,%d.5,%d,1,1,1,1,0\n", at*perMilli, open, max(open, end)+20, min(open, end)-20, end, 50+at/bar%7*30, (at+bar)*perMilli-1)
	}
	path := filepath.Join(t.TempDir(), start.Format("BTCUSDT-15m-2006-01.csv"))
	apptest.Must(t, os.WriteFile(path, []byte(rows.String()), 0o600))
	return path
}

var chartNamed = regexp.MustCompile(`Chart: ([^,]+),`)

// buyIfEager is a model that buys under one prompt and waits under the other.
func buyIfEager(request llmtest.Request) llmtest.Response {
	if last := request.Last(); last.Role == "user" && strings.Contains(last.Content, "eagerly") {
		return callingTool("place_order", `{"symbol":%q,"side":"buy","amount":"0.1","stop_loss":"50"}`, chartNamed.FindStringSubmatch(last.Content)[1])
	}
	return llmtest.Text("That is all.")
}

// Two prompts for the night's cycle are tried blind on imported bars, and the better one goes to work.
func TestDoesThisPromptWork(t *testing.T) {
	venue := startNightMarket(t)
	ui := viewtest.OpenOn(t, venue.clock.now)
	ui.Model.Reply(llmtest.Func(buyIfEager).Times(1000))
	fillInNightCycle(ui, "binance:BTC/USDT", "Buy BTC/USDT eagerly.")
	ui.Tap("Save paused")
	ui.See("Paused: not started yet")
	pickFromPalette(ui, "edit, run", "copy")
	fillLabelled(ui, "What it is asked", "Wait for something better.")
	ui.Tap("Save paused")
	ui.AwaitUncovered()

	newYear := time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC)
	ui.Ctrl(fyne.KeyO)
	ui.Fill("A folder", writeBinanceFile(t, newYear.AddDate(0, 0, -4), 1))
	ui.Press(fyne.KeyReturn)
	ui.Tap("Join another file…")
	ui.Fill("A folder", writeBinanceFile(t, newYear, 1000))
	ui.Press(fyne.KeyReturn)
	ui.See("768 bars of 15m from 2024-12-28 00:00 to 2025-01-04 23:45, UTC\nNo gaps")
	ui.Tap("Close")
	ui.AwaitUncovered()

	ui.RightClick("night 2")
	ui.Tap("Replay…")
	ui.Tap("The chart's")
	tickBox(ui, "Hide symbols", true)
	ui.Tap("Start")
	ui.See("likely to cost")
	ui.Tap("Run")
	ui.See("Replay 1, of night 2")
	ui.Press(fyne.KeyEscape)
	// The form offers the same bars again, still blind.
	ui.Run("replay", map[string]string{"cycle": "night"})
	ui.Tap("Start")
	ui.See("likely to cost")
	ui.Tap("Run")
	ui.See("Replay 2, of night:")
	apptest.Contains(t, ui.Words(), "1: night 2 on", "2: night on", "Holding", "Rule: crossover(rsi(14), 30) until", "after fees and model cost")
	asked := ui.Model.Requests()
	for _, request := range asked {
		for _, message := range request.Messages {
			apptest.Lacks(t, message.Content, "BTC", "2024", "2025", "102000")
		}
	}

	waiting, err := ui.Replays().Load(t.Context(), 1)
	ui.Check(err)
	eager, err := ui.Replays().Load(t.Context(), 2)
	ui.Check(err)
	wakings := len(waiting.Receipts)
	if wakings < 8 || eager.Score.Fills != wakings || !eager.Score.Fees.IsPositive() || len(asked) != 3*wakings {
		t.Fatalf("%d wakings gave %d requests and %d fills, for fees of %s", wakings, len(asked), eager.Score.Fills, eager.Score.Fees)
	}
	// The prompt that never trades loses exactly what the model cost, of 100,000.
	apptest.Equal(t, "the return of waiting", fmt.Sprintf("%.9f", waiting.Score.Return), fmt.Sprintf("%.9f", -float64(wakings)*llmtest.CostUSD/1000))

	ui.Tap("1: night 2")
	ui.See("Replay 1, of night 2")
	ui.Tap("2: night")
	ui.See("Replay 2, of night:")
	ui.Tap("Play again, with no model")
	ui.See("Identical")
	apptest.Equal(t, "requests after playing again", len(ui.Model.Requests()), len(asked))
	ui.Press(fyne.KeyEscape)
	apptest.Equal(t, "paper trades so far", len(tradesSoFar(ui)), 0)

	ui.Tap("Run it live…")
	ui.Tap("Save and start")
	ui.See("1 cycle running")
	file, err := os.ReadFile(ui.CycleFolder().Path("night"))
	ui.Check(err)
	apptest.Equal(t, "the file that runs", string(file), eager.Source)
	searchFor(ui, "binance:BTC/USDT")
	venue.closeAt(ui, 99_900)
	venue.closeAt(ui, 102_500) // which sets off both triggers, for one run
	fill := awaitLogged(ui, cycle.Fill, "buy 0.1 BTC/USDT")
	apptest.Equal(t, "paper trades", len(tradesSoFar(ui)), 1)
	receipt, err := ui.Cycles.Journal.Receipt(fill.Run)
	ui.Check(err)
	apptest.Equal(t, "the file that traded", receipt.Source, eager.Source)
}
