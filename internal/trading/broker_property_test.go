package trading_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"testing"
	"time"

	"wick/internal/trading/broker/brokertest"
	"wick/internal/trading/engine"
)

// randomStep does one thing that a trader or a market might. A refusal is as good an outcome as any.
func (k brokerDesk) randomStep(random *rand.Rand) (line string) {
	last, amount := k.last(k.symbol), 1+random.IntN(9)
	near := func() float64 { return last + float64(random.IntN(9)-4) }
	order := "none"
	if orders := k.Snapshot().Orders; len(orders) > 0 {
		order = orders[random.IntN(len(orders))].ID
	}
	lines := []string{
		k.on("place_order", fmt.Sprintf("buy %d stop_loss=%g take_profit=%g", amount, last-3, last+3)),
		k.on("place_order", fmt.Sprintf("buy %d stop_loss=%g", amount, last-4)),
		k.on("place_order", fmt.Sprintf("buy %d order_type=limit price=%g", amount, near())),
		k.on("place_order", fmt.Sprintf("buy %d order_type=limit price=%g stop_loss=%g take_profit=%g", amount, last-1, last-5, last+5)),
		k.on("close_position", fmt.Sprint("amount=", amount)), k.on("close_position", ""),
		k.on("set_exits", fmt.Sprint("stop_loss=", near())), k.on("set_exits", fmt.Sprint("take_profit=", near())),
		"cancel_order " + order, fmt.Sprintf("amend_order %s level=%g", order, near()), "restart", "move", "move", "move",
	}
	switch line = lines[random.IntN(len(lines))]; line {
	case "restart":
		k.restart()
	case "move":
		price := min(max(near(), 80), 120)
		k.venue.SetPrice(k.wire, price)
		k.trade(time.Second, k.symbol, price)
	default:
		k.venue.FailNext([]brokertest.Fault{brokertest.None, brokertest.None, brokertest.Cut, brokertest.Garbled}[random.IntN(4)])
		k.venue.RefuseNext(max(0, random.IntN(12)-9), []int{http.StatusBadRequest, http.StatusTooManyRequests}[random.IntN(2)])
		_, _ = k.try(line)
		k.venue.RefuseNext(0, 0)
	}
	return line
}

func TestRandomTradingKeepsTheLedgerWithTheBroker(t *testing.T) {
	atEachBroker(t, func(t *testing.T, k brokerDesk) {
		k.run("set_limits orders_per_hour=0 daily_loss=0")
		random := rand.New(rand.NewPCG(3, 4))
		var steps []string
		defer func() {
			if t.Failed() {
				t.Logf("after %q", steps[max(0, len(steps)-8):])
			}
		}()
		for range 100 {
			for range 3 {
				steps = append(steps, k.randomStep(random))
			}
			k.move(k.last(k.symbol))
			k.move(k.last(k.symbol))
			k.agrees()
			k.audit()
		}
		stops := 0
		for _, trade := range k.history() {
			if trade.Role == engine.StopLoss {
				stops++
			}
			same(t, "a fill that only reconciling found", trade.Origin.Outside, "false")
		}
		if stops == 0 {
			t.Error("no stop was ever reached")
		}
	})
}
