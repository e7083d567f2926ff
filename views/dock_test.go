package views_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"wick/agent/llm/llmtest"
	"wick/charts"
	"wick/internal/research"
	"wick/internal/research/researchtest"
	"wick/internal/research/sources/sourcestest"
	"wick/views/kit"
	"wick/views/viewtest"
)

// openAcme charts 90 daily bars of the sample company.
func openAcme(t testing.TB) (*viewtest.UI, sourcestest.World) {
	world := sourcestest.Start(t)
	var times []string
	for back := 90; back > 0; back-- {
		times = append(times, fmt.Sprint(researchtest.Now.Add(2*time.Hour).AddDate(0, 0, -back).Unix()))
	}
	column := func(value string) string { return "[" + strings.Repeat(value+",", len(times)-1) + value + "]" }
	for _, query := range []string{"range=1d", "interval=1d"} {
		world.Yahoo.Reply("/v8/finance/chart/ACME?"+query, fmt.Sprintf(`{"chart":{"result":[{
			"meta":{"symbol":"ACME","exchangeTimezoneName":"America/New_York","regularMarketPrice":50,"priceHint":2,"dataGranularity":"1d","firstTradeDate":%s},
			"timestamp":[%s],"indicators":{"quote":[{"open":%s,"high":%s,"low":%s,"close":%s,"volume":%s}]}}]}}`,
			times[0], strings.Join(times, ","), column("49"), column("52"), column("48"), column("50"), column("900")))
	}
	ui := viewtest.OpenAt(t, researchtest.Now)
	edited(ui, ui.Action("set_symbol", charts.SymbolArgs{Symbol: "yahoo:ACME", Interval: "1d"}))
	return ui, world
}

func TestAStoryIsFilteredReadSummarisedAndSentAsAChip(t *testing.T) {
	ui, _ := openAcme(t)
	ui.Tap("News")
	ui.See("anvil")
	filter := viewtest.All[*kit.Entry](ui)[0]
	filter.SetText("dynamite")
	ui.Until("no story", func() bool { return !strings.Contains(ui.Words(), "anvil") && !strings.Contains(ui.Words(), "Loading") })
	filter.SetText("")
	ui.Tap("Acme opens")
	ui.See("It will employ 400 people")
	ui.Tap("Open the source")
	ui.See("https://") // the address comes before anything opens
	ui.Tap("Cancel")

	ui.Model.Reply(llmtest.Text("A new plant."), llmtest.Text("Noted."))
	ui.RightClick("Acme opens")
	ui.Tap("Summarise")
	ui.See("A new plant.")
	ui.Press(fyne.KeyEscape)
	ui.RightClick("Acme opens")
	ui.Tap("Add this story to chat")
	ui.Send("so?")
	ui.See("Noted.")
	if sent := ui.Model.Requests()[1].Last().Content; !strings.Contains(sent, "It will employ 400 people.") {
		t.Errorf("sent %s", sent)
	}
}

func TestCompanyAndCalendarTabsKeepKindsApartAndSayWhatDoesNotApply(t *testing.T) {
	ui, _ := openAcme(t)
	ui.Tap("Company")
	ui.See("2026-07-29")
	ui.Tap("Insider buys and sales")
	ui.See("75.25K")
	if words := ui.Words(); strings.Contains(words, "\nGrant\n") || strings.Contains(words, "\nOther\n") {
		t.Errorf("open-market trades are mixed with others:\n%s", words)
	}
	ui.Tap("Calendar")
	ui.See("Bank Holiday")
	viewtest.All[*kit.Entry](ui)[0].SetText("usd")
	ui.Until("only dollar events", func() bool {
		return strings.Contains(ui.Words(), "CPI") && !strings.Contains(ui.Words(), "Bank Holiday")
	})

	ui.Tap("Company")
	ui.Tap("ALPHA")
	ui.Until("the reason", func() bool { return strings.Contains(strings.ToLower(ui.Words()), "not applicable") })
	if ui.Restart(); ui.Dock.Open() != "Company" {
		t.Errorf("after a restart the open tab is %q", ui.Dock.Open())
	}
}

func TestAMarkerOnTheChartBecomesAChip(t *testing.T) {
	ui, _ := openAcme(t)
	var sale research.Marker
	ui.Until("an insider's marker", func() bool {
		for _, marker := range ui.Research.Markers("yahoo:ACME") {
			if marker.Kind == research.InsiderSellMarker {
				sale = marker
			}
		}
		return sale.Time != 0
	})
	chart := ui.Grid.Active()
	ui.Until("its menu", func() bool {
		ui.AwaitChart()
		for y := chart.Size().Height - 37; y > chart.Size().Height-110 && !strings.Contains(ui.Words(), sale.Label); y -= 17 {
			kit.Escape(ui.Canvas())
			chart.TappedSecondary(&fyne.PointEvent{Position: fyne.NewPos(chart.Locate(charts.Point{Time: sale.Time}).X, y)})
		}
		return strings.Contains(ui.Words(), sale.Label)
	})
	ui.Tap("Add this insider sell to chat")
	ui.See("tokens")
}
