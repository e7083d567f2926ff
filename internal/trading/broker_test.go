package trading_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"wick/internal/market"
	"wick/internal/trading"
	"wick/internal/trading/broker/alpaca"
	"wick/internal/trading/broker/alpaca/alpacatest"
	"wick/internal/trading/broker/binance"
	"wick/internal/trading/broker/binance/binancetest"
	"wick/internal/trading/broker/brokertest"
	"wick/internal/trading/engine"
)

// brokerDesk is a desk whose active account is at a loopback broker, with one symbol at 100.
type brokerDesk struct {
	*desk
	venue  *brokertest.Venue
	symbol market.Symbol
	wire   string
}

func atBroker(t *testing.T, id string) brokerDesk {
	k := brokerDesk{desk: newDesk(t), symbol: aapl, wire: "AAPL"}
	if id == "alpaca" {
		k.venue = alpacatest.Start(t, alpaca.Paper)
	} else {
		k.venue, k.symbol, k.wire = binancetest.Start(t, binance.Testnet), btc, "BTCUSDT"
	}
	k.venue.SetPrice(k.wire, 100)
	k.run("new_account Test broker=" + id)
	k.run("switch_account Test")
	return k
}

// atEachBroker runs a test on both brokers, without fees.
func atEachBroker(t *testing.T, test func(*testing.T, brokerDesk)) {
	for _, id := range []string{"alpaca", "binance"} {
		t.Run(id, func(t *testing.T) {
			k := atBroker(t, id)
			k.venue.With(func(v *brokertest.Desk) { v.FeeRate = d("0") })
			test(t, k)
		})
	}
}

func (k brokerDesk) on(verb, rest string) string {
	return fmt.Sprintf("%s %s %s", verb, k.symbol, rest)
}

func (k brokerDesk) move(price float64) {
	k.t.Helper()
	k.venue.SetPrice(k.wire, price)
	k.desk.move(k.symbol, price)
}

// agrees checks that the ledger and the broker have the same cash, holding and number of open orders.
func (k brokerDesk) agrees() {
	k.t.Helper()
	// The exits of an entry that has not filled are part of that entry.
	account, live := k.Snapshot(), len(slices.DeleteFunc(k.venue.Live(), func(o brokertest.Order) bool { return o.State == brokertest.Held }))
	position, _ := account.Position(k.symbol)
	var stated string
	k.venue.With(func(v *brokertest.Desk) { stated = fmt.Sprint([]any{v.Cash.Round(8), v.Holdings[k.wire], live}) })
	same(k.t, "cash, holding and orders", []any{account.Cash.Round(8), position.Quantity, len(account.Orders)}, stated)
}

func TestAWholeTradeAtABroker(t *testing.T) {
	atEachBroker(t, func(t *testing.T, k brokerDesk) {
		k.run(k.on("place_order", "buy 10 stop_loss=95 take_profit=110"))
		k.open("stop 10@95 target 10@110")
		k.move(105)
		k.run(k.on("close_position", "amount=50%"))
		k.open("target 5@110 stop 5@95")
		k.run("amend_order " + k.order(engine.StopLoss) + " level=100")
		k.open("stop 5@100 target 5@110")
		k.run(k.on("set_exits", "take_profit=115"))
		k.open("target 5@115 stop 5@100")
		k.refuses(k.on("place_order", "sell 1 order_type=limit price=108"), "the broker holds")
		k.agrees()
		k.move(99)
		k.open("")
		k.traded("buy 10@100 sell 5@105 sell 5@99")
		k.agrees()

		k.run(k.on("place_order", "buy 4 stop_loss=95 take_profit=110"))
		k.run("cancel_order " + k.order(engine.TakeProfit))
		k.open("stop 4@95")
		k.run(k.on("close_position", ""))
		k.open("")
		k.agrees()
		same(t, "trouble", k.Snapshot().Trouble, "")
	})
}

func TestAChangeThatWasCutShortIsFinishedAfterARestart(t *testing.T) {
	atEachBroker(t, func(t *testing.T, k brokerDesk) {
		k.run(k.on("place_order", "buy 2 stop_loss=95"))
		k.venue.SetDown(true)
		k.refuses(k.on("place_order", "buy 1"), "stale data")
		k.run("amend_order " + k.order(engine.StopLoss) + " level=98")
		k.open("stop 2@95(cancelling) stop 2@98(queued)")
		holds(t, k.Snapshot().Trouble, "403")
		k.venue.SetDown(false)
		k.restart()
		k.refresh()
		k.open("stop 2@98")
		k.agrees()
	})
}

func TestAnOrderMayFillWhileItIsBeingCancelledOrReplaced(t *testing.T) {
	atEachBroker(t, func(t *testing.T, k brokerDesk) {
		k.run(k.on("place_order", "buy 2 order_type=limit price=98"))
		k.venue.SetDown(true)
		k.run("cancel_order " + k.order(engine.Entry))
		k.venue.SetDown(false)
		k.move(97)
		k.traded("buy 2@97") // filled while its cancellation was on the way

		k.run(k.on("place_order", "buy 1 order_type=limit price=96"))
		k.venue.OnCancel(func(v *brokertest.Desk) { v.Fill(v.Orders[1], d("1"), d("96")) })
		holds(t, k.run("amend_order "+k.order(engine.Entry)+" level=96.5").Summary, "was to replace has traded")
		k.agrees()

		k.run(k.on("set_exits", "stop_loss=95"))
		k.venue.SetDown(true)
		k.run("amend_order " + k.order(engine.StopLoss) + " level=90")
		k.venue.SetDown(false)
		k.move(94)
		k.open("")
		k.agrees()
	})
}

func TestReconcilingFindsWhatHappenedOutsideWick(t *testing.T) {
	atEachBroker(t, func(t *testing.T, k brokerDesk) {
		k.run(k.on("place_order", "buy 10 order_type=limit price=98"))
		k.venue.With(func(v *brokertest.Desk) {
			v.Fill(v.Orders[0], d("4"), d("98"))
			v.Cash, v.Holdings[k.wire] = v.Cash.Add(d("1000")), v.Holdings[k.wire].Add(d("3"))
			must(t, v.Accept(&brokertest.Order{ClientID: "phone", Name: k.wire, Type: "limit", Buy: true, Quantity: d("1"), Limit: d("50")}))
		})
		k.restart()
		holds(t, k.refresh().Trouble, "states other positions")
		for range 2 {
			k.restart()
			k.move(100)
			k.open("entry 6@98 entry 1@50")
			k.traded("buy 4@98 buy 3@100")
			k.agrees()
		}
		same(t, "who", k.history()[0].Origin.Who(), "outside Wick")
		k.run("cancel_order " + k.Snapshot().Orders[1].ID)
		k.move(97)
		k.traded("buy 4@98 buy 3@100 buy 6@97")
		k.agrees()
	})
}

func TestAPartlyFilledBracketKeepsItsExitsWhenHalted(t *testing.T) {
	k := atBroker(t, "alpaca")
	k.agent = "Trader"
	k.approve(k.propose(trading.OrderArgs{Symbol: "AAPL", Side: "buy", Amount: "10", OrderType: "limit", Price: "98", StopLoss: "90", TakeProfit: "110"}))
	k.venue.With(func(v *brokertest.Desk) { v.Fill(v.Orders[0], d("4"), d("98")) })
	k.run("halt")
	k.move(100)
	k.open("stop 4@90 target 4@110")
	k.agrees()
}

func TestBinanceTakesItsFeeFromTheCoin(t *testing.T) {
	k := atBroker(t, "binance")
	k.run("place_order BTC/USDT buy 2 stop_loss=95")
	k.open("stop 1.998@95")
	k.move(94)
	same(t, "fees and profit", []any{k.Snapshot().Fees, k.history()[0].Profit}, "[0.387812 -12.375812]")
	k.agrees()
}

func TestWhatABrokerLacksIsRefusedByName(t *testing.T) {
	for id, cases := range map[string]map[string]string{
		"binance": {
			"BTC/USDT sell 1 order_type=trailing_stop trail=2%": "no trailing stop", "BTC/USDT sell 5": "no short sale", "AAPL buy 1": "USDT pairs",
			"BTC/USDT buy 1 time_in_force=day": "no day order", "BTC/USDT buy 1 order_type=limit price=99 stop_loss=90": "no bracket on a limit order",
		},
		"alpaca": {"BTC/USDT buy 1": "US stocks", "AAPL sell 5": "reverses a position", "AAPL buy 1 stop_loss=90 time_in_force=day": "no day order with"},
	} {
		k := atBroker(t, id)
		k.list(market.Instrument{Symbol: "demo:ALPHA", Currency: "USD"}, 100)
		k.run(k.on("place_order", "buy 2"))
		cases["demo:ALPHA buy 1"] = "is simulated"
		for words, cause := range cases {
			k.refuses("place_order "+words, cause)
		}
		k.refuses("deposit 5", "move money there")
		k.refuses("new_account Twin broker="+id, "already uses the keys")
		same(t, "orders at the broker", len(k.venue.Orders()), "1")
	}
}

func TestABrokersRefusalAndAMissingKeyAreReported(t *testing.T) {
	atEachBroker(t, func(_ *testing.T, k brokerDesk) {
		k.run(k.on("place_order", "buy 1"))
		k.venue.With(func(v *brokertest.Desk) { v.Cash = d("0") })
		k.refuses(k.on("place_order", "buy 1"), "nsufficient balance")
		k.open("")
		k.options.Brokers.Secret = func(_ context.Context, name, _ string) (string, error) { return "", errors.New(name + " is not set") }
		k.restart()
		k.refuses(k.on("close_position", ""), "needs its own keys")
	})
}

func TestAStatementThatLagsCancelsNoStop(t *testing.T) {
	atEachBroker(t, func(t *testing.T, k brokerDesk) {
		k.run(k.on("place_order", "buy 2 stop_loss=95"))
		hold := func(quantity string) { k.venue.With(func(v *brokertest.Desk) { v.Holdings[k.wire] = d(quantity) }) }
		hold("0")
		k.restart()
		k.refuses(k.on("place_order", "buy 1"), "states other positions")
		hold("2")
		k.move(100)
		k.open("stop 2@95")

		hold("0") // sold elsewhere
		k.wait(time.Minute)
		k.move(100)
		k.move(100)
		k.move(100)
		k.open("")
		same(t, "orders at the broker", len(k.venue.Live()), "0")
	})
}

func TestAStopThatTheBrokerRefusesIsSaidAloud(t *testing.T) {
	atEachBroker(t, func(_ *testing.T, k brokerDesk) {
		k.run(k.on("place_order", "buy 2 stop_loss=95"))
		k.venue.OnCancel(func(v *brokertest.Desk) { v.Holdings[k.wire] = d("1") })
		k.refuses("amend_order "+k.order(engine.StopLoss)+" level=96", "The position has no confirmed stop")
	})
}
