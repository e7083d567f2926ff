package trading_test

import (
	"net/http"
	"testing"

	"wick/internal/trading/broker/brokertest"
	"wick/internal/trading/engine"
)

func TestExitsGoBackToWhatTheyWereWhenTheBrokerRefusesAChange(t *testing.T) {
	atEachBroker(t, func(t *testing.T, k brokerDesk) {
		k.run(k.on("place_order", "buy 2 stop_loss=95 take_profit=110"))
		k.venue.RefuseNext(1, http.StatusBadRequest)
		k.refuses("amend_order "+k.order(engine.StopLoss)+" level=98", "Its stop is in place at 95")
		k.noticed("placed its stop again at 95")
		k.open("target 2@110 stop 2@95")

		k.venue.RefuseNext(1, http.StatusBadRequest)
		k.refuses(k.on("set_exits", "stop_loss=97 take_profit=120"), "Its stop is in place at 95")
		k.open("target 2@110 stop 2@95")

		k.venue.RefuseNext(2, http.StatusBadRequest) // the old pair too
		k.refuses("amend_order "+k.order(engine.TakeProfit)+" level=120", "Its stop is in place at 95")
		k.open("stop 2@95")
		k.agrees()

		k.venue.RefuseNext(2, http.StatusBadRequest)
		k.refuses("amend_order "+k.order(engine.StopLoss)+" level=98", "The position has no confirmed stop")
		k.open("")
		k.agrees()
	})
}

func TestAStopThatIsThrottledIsAnnouncedAndSentUntilItArrives(t *testing.T) {
	atEachBroker(t, func(t *testing.T, k brokerDesk) {
		k.run(k.on("place_order", "buy 2 stop_loss=95 take_profit=110"))
		k.venue.RefuseNext(1000, http.StatusTooManyRequests)
		k.refuses(k.on("close_position", "amount=50%"), "The position has no confirmed stop")
		k.noticed("has not confirmed the stop on " + k.symbol.Name())
		holds(t, k.Snapshot().Trouble, "has not confirmed the stop")

		k.venue.RefuseNext(0, 0)
		k.restart()
		same(t, "trouble", k.refresh().Trouble, "")
		k.open("target 2@110 stop 2@95")
		k.traded("buy 2@100") // the close is not tried again behind the trader's back
		k.agrees()
	})
}

func TestAStopThatIsMovedAtAlpacaStaysThePositionsStop(t *testing.T) {
	k := atBroker(t, "alpaca")
	k.run("place_order AAPL buy 2")
	k.run("set_exits AAPL stop_loss=95 take_profit=110")
	for _, price := range []string{"96", "97"} {
		k.venue.With(func(v *brokertest.Desk) { v.Replace(v.Orders[len(v.Orders)-1], d(price)) })
	}
	k.move(100)
	k.open("stop 2@97 target 2@110")
	k.run("close_position AAPL")
	k.open("")
	k.agrees()
}
