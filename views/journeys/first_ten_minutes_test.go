package journeys_test

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"wick/agent/llm/llmtest"
	"wick/agent/trace"
	"wick/app"
	"wick/app/apptest"
	"wick/charts"
	"wick/internal/market"
	"wick/views/viewtest"
)

// A trader with no account and no key, where Binance is blocked, sets a chart up, connects a model and asks about a spike.
func TestTheFirstTenMinutes(t *testing.T) {
	const key = "sk-or-pasted-in-the-first-minutes"
	clock := clockFrom(time.Date(2026, 5, 14, 12, 31, 0, 0, time.UTC))
	world := startVenues(t, clock.now)
	world.binance.Fail(http.StatusUnavailableForLegalReasons)
	ui := viewtest.OpenOn(t, clock.now, func(desk *app.Desk) {
		t.Setenv("OPENROUTER_API_KEY", "")
		// Offline mode keeps the test on loopback, but would begin on the simulated market.
		desk.Workspace.Redirect(0, app.SimulatedSymbol, app.LiveSymbol, market.Hour)
		desk.Workspace.RedirectWatched("demo:BETA", "binance:ETH/USDT")
	})
	ui.See("Binance is blocked here, so this is BTC/USD on Coinbase.")
	ui.See("ETH/USD\n" + market.Instrument{Digits: 2}.Format(world.coinbase.Day("ETH-USD").Close))

	ui.Tap("5m")
	for _, name := range []string{"ema 21", "vwap", "rsi"} {
		ui.Ctrl(fyne.KeyI)
		ui.Type(name)
		ui.Press(fyne.KeyReturn)
		ui.AwaitUncovered()
	}
	ui.Model.RequireKey(key)
	ui.Tap("Connect a model")
	ui.See("Main model")
	ui.Type(key)
	ui.Press(fyne.KeyEscape)
	ui.See("The key is not saved yet")
	ui.Press(fyne.KeyReturn)
	ui.Until("the keyring", func() bool { return strings.Count(ui.Words(), "Saved in the system keyring.") == 2 })
	ui.Press(fyne.KeyEscape)

	ui.AwaitChart()
	scene := ui.Scene(0)
	spike := tallestRecentBar(&scene.Series)
	bar := scene.Series.At(spike)
	at := ui.Grid.Active().Locate(charts.Point{Time: bar.Time, Price: (bar.High + bar.Low) / 2})
	ui.Grid.Active().TappedSecondary(&fyne.PointEvent{Position: at})
	ui.Tap("Add this bar to chat")
	ui.Model.Reply(llmtest.Func(repeatTheBar), llmtest.Text("The spike"))
	ui.Send("What made this spike? #technicalIndicators.")

	// The legend under the crosshair prints these columns of the scene.
	crosshair := []any{bar.Close}
	for _, study := range scene.Studies {
		crosshair = append(crosshair, study.Outputs[0].Settled[spike])
	}
	answer := fmt.Sprintf(spikeAnswer, crosshair...)
	awaitAnswer(ui, answer)
	turn := ui.Session.Chat().Turns[0]
	if traced := slices.DeleteFunc(turn.Figures(), func(figure trace.Figure) bool { return figure.Status != trace.Traced }); len(traced) != len(crosshair) {
		t.Errorf("of %+v, %d are traced", turn.Figures(), len(traced))
	}
	for _, study := range scene.Studies[:2] {
		apptest.Contains(t, turn.Text, " = "+market.Number(float64(int64(study.Outputs[0].Newest))).String()+".")
	}
	ui.See("The spike")

	ui.Restart()
	ui.See(answer)
	var labels []string
	for _, study := range ui.Scene(0).Studies {
		labels = append(labels, study.Label)
	}
	chart := ui.Scene(0).Chart
	apptest.Equal(t, "the chart", fmt.Sprintln(chart.Symbol, chart.Interval, labels), "coinbase:BTC/USD 5m [EMA 21 VWAP RSI 14]\n")
	ui.Model.Reply(llmtest.Text("Still connected."))
	ui.Send("And now?")
	awaitAnswer(ui, "Still connected.")
	ui.Check(filepath.WalkDir(ui.Folder, func(path string, _ fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); strings.Contains(string(content), key) {
			t.Errorf("%s holds the key", path)
		}
		return err
	}))
}

const spikeAnswer = "It closed at %.2f, with the EMA at %.2f, the VWAP at %.2f and the RSI at %.2f."

// repeatTheBar answers with the figures of the chip that it was sent.
func repeatTheBar(request llmtest.Request) llmtest.Response {
	var chip struct {
		Bar        struct{ Close float64 }
		Indicators map[string]float64
	}
	if err := decodeChip(request.Last().Content, "bar", &chip); err != nil {
		return llmtest.Text("No bar came: " + err.Error())
	}
	return llmtest.Text(fmt.Sprintf(spikeAnswer, chip.Bar.Close, chip.Indicators["ema(21)"], chip.Indicators["vwap.vwap"], chip.Indicators["rsi(14)"]))
}

func tallestRecentBar(series *market.Series) int {
	tallest := series.Len() - 2
	for i := series.Len() - 60; i < series.Len()-2; i++ {
		if series.At(i).High-series.At(i).Low > series.At(tallest).High-series.At(tallest).Low {
			tallest = i
		}
	}
	return tallest
}
