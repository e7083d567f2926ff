package views_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"
	"github.com/shopspring/decimal"

	"wick/agent/llm/llmtest"
	"wick/app/apptest"
	"wick/charts"
	"wick/internal/trading"
	"wick/internal/trading/engine"
	"wick/views/kit"
	"wick/views/orders"
	"wick/views/viewtest"
)

// share returns a multiple of the last price, as it would be typed.
func share(ui *viewtest.UI, multiple float64) string {
	return fmt.Sprintf("%.2f", ui.Scene(0).Series.Newest.Close*multiple)
}

func holding(ui *viewtest.UI, quantity string) (position trading.Position) {
	ui.T.Helper()
	ui.Until("a position of "+quantity, func() bool {
		position, _ = ui.Account().Position("demo:ALPHA")
		return position.Quantity.String() == quantity && ui.Idle()
	})
	return position
}

func proposeOrder(ui *viewtest.UI, arguments string) {
	ui.Model.Reply(llmtest.Calls("", llmtest.Call{Name: "place_order", Arguments: arguments}), llmtest.Text("Noted."))
	ui.Send("trade it")
	ui.AwaitCard()
}

func TestAWholeTradeFromACardToItsReceipt(t *testing.T) {
	ui := viewtest.Open(t)
	proposeOrder(ui, fmt.Sprintf(`{"symbol":"demo:ALPHA","side":"buy","amount":"10","stop_loss":%q,"take_profit":%q}`, share(ui, 0.99), share(ui, 1.3)))
	if len(ui.Account().Positions) != 0 {
		t.Fatal("the order went before it was approved")
	}
	ui.Tap("Approve")
	ui.Tap("Approve")
	ui.See("Noted.")
	holding(ui, "10")

	ui.Tap("Positions")
	ui.Tap("Close…")
	ui.Fill("All of it", "50%")
	ui.Tap("Close position")
	stop := holding(ui, "5").Stop.InexactFloat64()

	ui.AwaitChart()
	chart := ui.Grid.Active()
	label := fyne.NewPos(chart.Size().Width/2-25, chart.Locate(charts.Point{Price: stop}).Y)
	want := stop * 1.004
	ui.Drag(label, fyne.NewPos(label.X, chart.Locate(charts.Point{Price: want}).Y), 0)
	ui.Until("the stop to move", func() bool { return math.Abs(holding(ui, "5").Stop.InexactFloat64()/want-1) < 0.001 })

	ui.Tap("Close…")
	ui.Tap("Close position")
	holding(ui, "0")
	if account := ui.Account(); len(account.Orders) != 0 || !account.Equity.Sub(account.Deposits).Equal(account.Realised) {
		t.Errorf("flat, with orders %v, equity %s and realised %s", account.Orders, account.Equity, account.Realised)
	}
	ui.Tap("Trades")
	ui.Tap("Buy")
	ui.See("Asked by Analyst")
	ui.See("What the model had")
}

func TestACardIsEditedOrRejectedAndTheModelIsTold(t *testing.T) {
	ui := viewtest.Open(t)
	proposeOrder(ui, `{"symbol":"demo:ALPHA","side":"buy","amount":"10"}`)
	ui.Tap("Edit")
	ui.Fill("Units", "3")
	ui.Tap("Update the card")
	ui.Until("the edited card", func() bool { return ui.Canvas().Overlays().Top() == nil })
	ui.See("Buy 3 ALPHA")
	ui.Tap("Reject")
	ui.See("Noted.")
	ui.See("You rejected it.")
	if told := ui.Model.Requests()[1].Last().Content; !strings.Contains(told, "rejected") || len(ui.Account().Positions) != 0 {
		t.Errorf("positions %v after %s", ui.Account().Positions, told)
	}
}

func TestTheTicketSizesByRiskAndKeepsWhatWasTypedOnARefusal(t *testing.T) {
	ui := viewtest.Open(t)
	orders.Ticket(ui.Shell, trading.OrderArgs{})
	ui.Tap("By risk")
	ui.Fill("0.5%", "0.5%")
	ui.Fill("Stop", share(ui, 1.05))
	ui.See("below")
	ui.Tap("Place order")
	if ui.Canvas().Overlays().Top() == nil || len(ui.Account().Positions) != 0 {
		t.Fatal("an order with its stop on the wrong side left the ticket")
	}
	ui.Fill("Stop", share(ui, 0.95))
	ui.See("with fees")
	ui.Tap("Place order")
	ui.Until("the fill", func() bool { return len(ui.Account().Positions) == 1 })
	position := ui.Account().Positions[0]
	if risk := position.Average.Sub(position.Stop).Mul(position.Quantity).InexactFloat64(); risk < 440 || risk > 505 {
		t.Errorf("%s units risk %.2f before fees, want a little under 500", position.Quantity, risk)
	}
}

func TestHaltCancelsAnAgentsEntryAndLeavesItsStop(t *testing.T) {
	ui := viewtest.Open(t)
	for _, order := range []string{`"stop_loss":"` + share(ui, 0.95) + `"`, `"order_type":"limit","price":"` + share(ui, 0.97) + `"`} {
		before := len(ui.Account().Orders)
		proposeOrder(ui, `{"symbol":"demo:ALPHA","side":"buy","amount":"2",`+order+`}`)
		ui.Tap("Approve")
		ui.Until("the order", func() bool { return len(ui.Account().Orders) > before && !strings.Contains(ui.Words(), "Approve\n") })
		ui.Until("the answer", func() bool {
			return strings.Count(ui.Words(), "Noted.") > before && strings.Contains(ui.Words(), "Send")
		})
	}
	ui.Tap("Halt")
	ui.Tap("Agents are halted") // the second half of a double click
	ui.Until("only the stop", func() bool { open := ui.Account().Orders; return len(open) == 1 && open[0].Role == engine.StopLoss })
	if ui.Until("the click", ui.Idle); !ui.Account().Halted {
		t.Error("a double click resumed the agents")
	}
}

func TestSubCentFiguresAreNeverCutShort(t *testing.T) {
	ui := viewtest.Open(t)
	ui.Window.Window.Resize(fyne.NewSize(1280, 720))
	ui.Run("place_order", trading.OrderArgs{Symbol: "demo:MICRO", Side: "buy", Amount: "425495702.4934", StopLoss: "0.000001", TakeProfit: "0.00009"})
	ui.Tap("Positions")
	ui.See("≈425,495,702")
	for _, text := range viewtest.All[*kit.Text](ui) {
		if figure := text.String(); strings.HasPrefix(figure, "0.0000") || strings.HasPrefix(figure, "≈425,") {
			if drawn := test.WidgetRenderer(text).Objects()[0].(*canvas.Text).Text; drawn != figure {
				t.Errorf("%s is drawn as %s", figure, drawn)
			}
		}
	}
}

func TestTheTicketTakesAShareOfThePositionThatItReduces(t *testing.T) {
	ui := viewtest.Open(t)
	ui.Run("place_order", trading.OrderArgs{Symbol: "demo:ALPHA", Side: "buy", Amount: "10"})
	holding(ui, "10")
	orders.Ticket(ui.Shell, trading.OrderArgs{Amount: "25%"})
	ui.See("one plain number")
	ui.Tap("Sell")
	ui.See("Sell 2.5 ALPHA")
	ui.Tap("Place order")
	holding(ui, "7.5")
}

func TestLongSizesAreShortenedAndMarked(t *testing.T) {
	for exact, want := range map[string]string{
		"65.15812573": "≈65.1581", "-1328579662.80850888": "≈−1,328,579,663", "0.05989535": "0.05989535", "0.000000012345": "0.000000012345", "12345678901": "12,345,678,901",
	} {
		apptest.Equal(t, exact, orders.ShortSize(decimal.RequireFromString(exact)), want)
	}
}
