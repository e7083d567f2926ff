package journeys_test

import (
	"context"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"wick/app/apptest"
	"wick/internal/market"
	"wick/internal/trading/engine"
	"wick/views/shell"
	"wick/views/viewtest"
)

// A trader holds a coin at 0.00000812 with a stop and an alert, and the laptop sleeps through a dip that reaches both.
func TestASmallCoinOnABadConnection(t *testing.T) {
	const symbol, wire, price = "binance:PEPE/USDT", "PEPEUSDT", 0.00000812
	clock := clockFrom(time.Date(2026, 5, 14, 12, 30, 5, 0, time.UTC))
	venue := startVenues(t, clock.now).binance
	// The history before the test is at any price, so the minute of the purchase begins afresh.
	venue.PushPrice(wire, price)
	clock.skip(time.Minute)
	venue.PushPrice(wire, price)
	ui := viewtest.OpenOn(t, clock.now)
	searchFor(ui, symbol)
	searchFor(ui, "1m")
	buy := func(size, stop string) {
		ui.Ctrl(fyne.KeyT)
		ui.Type(size)
		ui.Fill("Stop", stop)
		ui.Press(fyne.KeyReturn)
	}
	buy("123456789.771", "0.0000078")
	ui.AwaitUncovered()
	ui.Ctrl(fyne.KeyK)
	ui.Type("add an alert")
	ui.Press(fyne.KeyReturn)
	ui.Type("0.0000079")
	ui.Press(fyne.KeyReturn)
	ui.AwaitUncovered()
	ui.Tap("Positions")
	ui.See("0.00000812\n0.00000812\n0.00000780")
	noPriceReadsZero(ui)
	ui.Until("the alert to be watched", func() bool { return ui.Alerts.Snapshot().Alerts[0].Trouble == "" })

	// Nothing is answered during the sleep, and only faults just after it.
	awake, wake := context.WithCancel(t.Context())
	defer wake()
	venue.FailWith(func(w http.ResponseWriter, _ *http.Request) {
		<-awake.Done()
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	venue.DropConnections()
	for minute := range 40 {
		clock.skip(time.Minute)
		venue.PushPrice(wire, price)
		if minute == 17 {
			venue.PushPrice(wire, 0.0000077)
			venue.PushPrice(wire, price)
		}
	}
	ui.See("Stale")
	buy("777777", "")
	ui.See("Waiting for the venue…")
	ui.See("Still working. Cancel withdraws it.")
	ui.Tap("Cancel")
	ui.Until("the order to be withdrawn", ui.Idle)
	wake()
	buy("1000000", "")
	ui.See("Refused by the stale data limit")
	ui.Until("the refusal", ui.Idle)
	ui.Press(fyne.KeyEscape)
	apptest.Equal(t, "trades while stale", len(tradesSoFar(ui)), 1)

	venue.Fail(0)
	tradeUntil(ui, venue, wire, price, "the missed bars", func() bool {
		return ui.Scene(0).Status.State == market.Live && len(ui.Account().Positions) == 0 && len(ui.Alerts.Snapshot().Reports) > 0
	})
	ui.See("1 earlier")
	told := ui.Words()
	ui.Tap("1 earlier")
	ui.Sync()
	apptest.Contains(t, told+ui.Words(), "the stop fired", " ago.", "Late: PEPE/USDT touches 0.0000079")
	stop := tradesSoFar(ui)[0]
	if minute := stop.At.UTC().Format("15:04"); stop.Role != engine.StopLoss || stop.Price.String() != "0.0000078" || minute != "12:49" && minute != "12:50" {
		t.Errorf("the %s filled at %s, at %s", stop.Role, stop.Price, minute)
	}
	series, served := ui.Scene(0).Series, venue.Bars(wire, market.Minute)
	for back := 2; back <= 100; back++ { // the newest is still forming
		if got, want := series.At(series.Len()-back), served[len(served)-back]; got != want {
			t.Fatalf("%d bars back the chart has %+v, and the venue %+v", back, got, want)
		}
	}

	buy("1000000.771239", "")
	ui.AwaitUncovered()
	ui.Tap("Close…")
	ui.Press(fyne.KeyReturn)
	ui.AwaitUncovered()
	if account := ui.Account(); len(account.Positions)+len(account.Orders) > 0 || len(tradesSoFar(ui)) != 4 || !account.Cash.Equal(account.Equity) {
		t.Errorf("selling all left %+v and %+v", account.Positions, account.Orders)
	}
	ui.Tap("Trades")
	ui.See("0.0000078")
	noPriceReadsZero(ui)
	ui.Dock.Show("Alerts")
	ui.Tap("Fired")
	ui.See("Late")
	noPriceReadsZero(ui)
	if reports := ui.Alerts.Snapshot().Reports; len(reports) != 1 || !reports[0].Late {
		t.Errorf("the alert reported %+v", reports)
	}
}

var zeroPrice = regexp.MustCompile(`(?m)(^|at |touches )0\.0+\.?$|\de-\d`)

// noPriceReadsZero looks at all the text in front. An open profit of 0.00 stands just before its row's button.
func noPriceReadsZero(ui *viewtest.UI) {
	ui.T.Helper()
	words := regexp.MustCompile(`0\.00\nClose…`).ReplaceAllString(ui.Words(), "")
	if found := zeroPrice.FindAllString(words, -1); len(found) > 0 {
		ui.T.Errorf("%q in:\n%s", found, words)
	}
}

func TestAPositionsPriceIsCalledOldWhileTheMissedBarsAreOnTheirWay(t *testing.T) {
	const symbol, wire, price, warning = "binance:PEPE/USDT", "PEPEUSDT", 0.00000812, "ast price is old"
	clock := clockFrom(time.Date(2026, 5, 14, 12, 30, 5, 0, time.UTC))
	venue := startVenues(t, clock.now).binance
	venue.PushPrice(wire, price)
	clock.skip(time.Minute)
	venue.PushPrice(wire, price)
	ui := viewtest.OpenOn(t, clock.now)
	ui.Run("place_order", shell.Args{"symbol": symbol, "side": "buy", "amount": "1000000", "stop_loss": "0.000007"})
	ui.Tap("Positions")
	ui.See("PEPE/USDT")
	tradeUntil(ui, venue, wire, price*1.01, "a watched price", func() bool { return positionIn(ui, symbol).OpenProfit.IsPositive() })

	answering, answer := context.WithCancel(t.Context())
	defer answer()
	venue.FailWith(func(w http.ResponseWriter, _ *http.Request) {
		<-answering.Done()
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	clock.skip(40 * time.Minute)
	tradeUntil(ui, venue, wire, price, "the warning", func() bool { return strings.Contains(ui.Words(), warning) })
	venue.Fail(0)
	answer()
	tradeUntil(ui, venue, wire, price, "a fresh price", func() bool { clock.skip(time.Second); return positionIn(ui, symbol).Stale == "" })
}
