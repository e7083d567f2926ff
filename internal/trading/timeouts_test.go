package trading_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"wick/internal/trading/broker/brokertest"
)

func TestOneOrderPerIntentInAThousandTries(t *testing.T) {
	atEachBroker(t, func(t *testing.T, k brokerDesk) {
		k.run("set_limits orders_per_hour=0")
		k.options.Brokers.Timeout = 15 * time.Millisecond
		k.restart()
		faults := []brokertest.Fault{brokertest.Timeout, brokertest.ServerError, brokertest.Cut, brokertest.Late, brokertest.Garbled, brokertest.Lagging}
		const tries = 500
		neverLeft := 0
		for i := range tries {
			line := k.on("place_order", fmt.Sprintf("buy 1 intent=i%d", i))
			k.venue.FailNext(faults[i%len(faults)])
			_, _ = k.try(line) // whatever it says, the caller tries again
			if i%50 == 0 {
				k.restart()
			}
			for attempt := 1; ; attempt++ {
				result, err := k.try(line)
				if err == nil && strings.HasPrefix(result.Summary, "Bought") {
					break
				}
				// On a busy machine a request can time out before it has left. That order must end unsent.
				if err != nil && strings.Contains(err.Error(), "no record of it") {
					neverLeft++
					break
				}
				if attempt%20 == 0 {
					k.trade(2*time.Minute, k.symbol, 100)
				}
				if attempt == 1000 {
					t.Fatalf("try %d: %s, %v", i, result.Summary, err)
				}
			}
		}
		sent := map[string]bool{}
		for _, o := range k.venue.Orders() {
			sent[o.ClientID] = true
		}
		t.Logf("%d of %d requests never left", neverLeft, tries)
		arrived := tries - neverLeft
		same(t, "orders, ids and fills", []int{len(k.venue.Orders()), len(sent), len(k.history())}, fmt.Sprint([]int{arrived, arrived, arrived}))
		k.agrees()
	})
}

func TestAnOrderThatNeverArrivedIsNotSentAgain(t *testing.T) {
	atEachBroker(t, func(t *testing.T, k brokerDesk) {
		k.venue.FailNext(brokertest.Lost)
		holds(t, k.run(k.on("place_order", "buy 1")).Summary, "Unconfirmed")
		k.refuses(k.on("place_order", "buy 1"), "unconfirmed order limit")
		k.restart()
		k.move(100)
		k.open("entry 1@0(unconfirmed)")
		k.wait(2 * time.Minute)
		k.move(100)
		k.open("")
		k.noticed("the broker has no record of it")
		same(t, "orders at the broker", len(k.venue.Orders()), "0")
	})
}

func TestAPairOfExitsSurvivesALostReply(t *testing.T) {
	atEachBroker(t, func(_ *testing.T, k brokerDesk) {
		k.run(k.on("place_order", "buy 2"))
		k.venue.FailNext(brokertest.Lagging)
		k.run(k.on("set_exits", "stop_loss=95 take_profit=110"))
		k.open("stop 2@95 target 2@110")
		k.move(111)
		k.traded("buy 2@100 sell 2@111")
		k.agrees()
	})
}
