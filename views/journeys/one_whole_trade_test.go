package journeys_test

import (
	"encoding/json"
	"fmt"
	"math"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"github.com/shopspring/decimal"

	"wick/agent/llm/llmtest"
	"wick/app/apptest"
	"wick/charts"
	"wick/internal/trading/engine"
	"wick/views/viewtest"
)

// A trader has the overnight range marked, approves a long on its retest, sells half at 1R and is stopped out at the entry.
func TestOneWholeTrade(t *testing.T) {
	const symbol, wire = "binance:BTC/USDT", "BTCUSDT"
	clock := clockFrom(time.Date(2026, 5, 14, 8, 10, 0, 0, time.UTC))
	venue := startVenues(t, clock.now).binance
	ui := viewtest.OpenOn(t, clock.now)
	searchFor(ui, symbol)
	chart, series, before := ui.Grid.Active(), ui.Scene(0).Series, ui.Account().Equity
	placeOf := func(back int, price float64) fyne.Position {
		return chart.Locate(charts.Point{Time: series.TimeAt(series.Len() - 1 - back), Price: price})
	}
	entry := math.Round(series.Newest.Close * 0.998)
	risk := math.Round(entry * 0.008)

	ui.Drag(placeOf(10, entry), placeOf(2, entry), fyne.KeyModifierShift)
	chart.TappedSecondary(&fyne.PointEvent{Position: placeOf(5, entry)})
	ui.Tap("Add these 9 bars to chat")
	line := func(price float64) llmtest.Call {
		return llmtest.Call{Name: "draw_on_chart", Arguments: fmt.Sprintf(`{"kind":"horizontal_line","price":%v}`, price)}
	}
	ui.Model.Reply(llmtest.Calls("", line(entry+risk/2), line(entry-risk)), llmtest.Text("Both are marked."))
	ui.Send("Mark the levels")
	awaitAnswer(ui, "Both are marked.")
	apptest.Contains(t, ui.Model.Requests()[0].Last().Content, `"bars":9`)
	ui.AwaitChart()
	ui.Drag(placeOf(40, entry+risk/2), placeOf(40, entry+risk/4), 0)
	ui.Tap("Undo") // the last row's
	ui.Until("one line, moved", func() bool {
		drawings := ui.Workspace.Snapshot().DrawingsOn(symbol)
		return len(drawings) == 1 && math.Abs(drawings[0].Points[0].Price-(entry+risk/4)) < risk/50
	})

	terms := fmt.Sprintf(`"symbol":%q,"side":"buy","price":"%v","stop_loss":"%v","take_profit":"%v"`, symbol, entry, entry-risk, entry+2*risk)
	ui.Model.Reply(callingTool("size_position", `{%s,"risk":"0.5%%"}`, terms), llmtest.Func(func(request llmtest.Request) llmtest.Response {
		var sized struct{ Amount json.RawMessage }
		_ = json.Unmarshal([]byte(request.Last().Content), &sized) // without an amount, no card comes
		return callingTool("place_order", `{%s,"order_type":"limit","amount":%s}`, terms, sized.Amount)
	}), llmtest.Text("It waits for the retest."))
	ui.Send("Go long on the retest, risking 0.5% with a 2R target")
	ui.AwaitCard()
	card := ui.Account().Cards[0]
	if atRisk := card.Risk.Abs().InexactFloat64(); atRisk < 499 || atRisk > 500 {
		t.Errorf("the card risks %v of 100,000", atRisk)
	}
	ui.Tap("Approve")
	ui.Tap("Approve")
	awaitAnswer(ui, "It waits for the retest.")

	size := card.Order.Quantity
	tradeUntil(ui, venue, wire, entry-1, "the fill", func() bool { return positionIn(ui, symbol).Quantity.Equal(size) })
	tradeUntil(ui, venue, wire, entry+risk, "1R", func() bool { return positionIn(ui, symbol).Last.InexactFloat64() == entry+risk })
	ui.Tap("Positions")
	ui.Tap("Close…")
	ui.Type("50%")
	ui.Press(fyne.KeyReturn)
	ui.Press(fyne.KeyReturn)
	ui.AwaitUncovered()
	half := positionIn(ui, symbol).Quantity
	if half.Sub(size.Div(decimal.NewFromInt(2))).Abs().InexactFloat64() > 0.00001 {
		t.Fatalf("%s is left of %s", half, size)
	}

	ui.Tap("Close the tab")
	ui.AwaitChart()
	middle := chart.Size().Width/2 - 25
	ui.Drag(fyne.NewPos(middle, placeOf(0, entry-risk).Y), fyne.NewPos(middle, placeOf(0, entry).Y), 0)
	ui.Until("the stop at the entry", func() bool { return math.Abs(positionIn(ui, symbol).Stop.InexactFloat64()-entry) < risk/50 })
	tradeUntil(ui, venue, wire, entry-risk/10, "the stop to fill", func() bool { return len(ui.Account().Positions) == 0 })
	ui.See("the stop fired")

	ended, err := ui.Trading.EndedOrders(t.Context(), ui.Account().Name, 0, 100)
	ui.Check(err)
	endings := map[engine.Role][]engine.Status{}
	for _, order := range ended {
		endings[order.Role] = append(endings[order.Role], order.Status)
	}
	apptest.Equal(t, "the orders", fmt.Sprint(endings), "map[close:[filled] entry:[filled] stop:[filled] target:[cancelled]]")
	apptest.Equal(t, "open orders", len(ui.Account().Orders), 0)
	var profit decimal.Decimal
	for _, trade := range tradesSoFar(ui) {
		profit = profit.Add(trade.Profit)
	}
	if change := ui.Account().Equity.Sub(before); !profit.Equal(change) || !profit.IsPositive() {
		t.Errorf("the trades earned %s, and the equity changed by %s", profit, change)
	}
}
