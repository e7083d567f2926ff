package trading_test

import (
	"context"
	"testing"

	"wick/internal/trading"
	"wick/internal/trading/broker/alpaca"
	"wick/internal/trading/broker/alpaca/alpacatest"
	"wick/internal/trading/engine"
)

func TestAMandateLoosensNoLimitAndNeverCoversRealMoney(t *testing.T) {
	venue := alpacatest.Start(t, alpaca.Live)
	venue.SetPrice("AAPL", 100)
	k := newDesk(t)
	k.run("new_account Live broker=alpaca real_money=true")
	k.run(`switch_account Live confirm="real money"`)
	mandate := &trading.Mandate{Run: "1", Approval: "a standing approval", Limits: engine.Limits{OrderValue: d("1000000")}}
	_, err := k.Propose(t.Context(), k.scope(), mandate.Bind(trading.OrderArgs{Symbol: "AAPL", Side: "buy", Amount: "51"}))
	refused(t, err, "order value limit")

	card := k.propose(mandate.Bind(trading.OrderArgs{Symbol: "AAPL", Side: "buy", Amount: "1"}))
	same(t, "granted", k.Grant(t.Context(), mandate, card), "false")
	same(t, "the card", k.Latest(card).State, "pending")
	same(t, "orders at the broker", len(venue.Orders()), "0")
}

var stopRequired = &trading.Mandate{Run: "1", Limits: engine.Limits{RequireStop: true}}

// mandated approves something under stopRequired, and returns why it was not done.
func (k *desk) mandated(args trading.Asker) error {
	card, err := k.Propose(context.Background(), k.scope(), stopRequired.Bind(args))
	if err != nil {
		return err
	}
	return k.approve(card).Err()
}

func TestACompulsoryStopLastsAsLongAsItsPosition(t *testing.T) {
	for _, account := range []string{"paper", "broker"} {
		t.Run(account, func(t *testing.T) {
			k := newDesk(t)
			if account == "broker" {
				alpacatest.Start(t, alpaca.Paper).SetPrice("AAPL", 100)
				k.run("new_account Test broker=alpaca")
				k.run("switch_account Test")
			}
			do := func(args trading.Asker) {
				t.Helper()
				must(t, k.mandated(args))
				k.refresh()
			}
			do(trading.OrderArgs{Symbol: "AAPL", Side: "buy", Amount: "4", StopLoss: "95", TakeProfit: "110"})
			refused(t, k.mandated(trading.CancelArgs{Order: k.order(engine.StopLoss)}), "must keep a stop on AAPL")
			do(trading.CancelArgs{Order: k.order(engine.TakeProfit)})
			refused(t, k.mandated(trading.AmendArgs{Order: k.order(engine.StopLoss), Amount: "1"}), "must keep a stop")
			refused(t, k.mandated(trading.AmendArgs{Order: k.order(engine.StopLoss), Level: "94"}), "no further away")
			refused(t, k.mandated(trading.ExitArgs{Symbol: "AAPL", StopLoss: "0.01"}), "no further away")
			k.open("stop 4@95")

			do(trading.AmendArgs{Order: k.order(engine.StopLoss), Level: "96"})
			do(trading.ExitArgs{Symbol: "AAPL", StopLoss: "97"})
			do(trading.ExitArgs{Symbol: "AAPL", StopLoss: "0", TakeProfit: "120"})
			position, _ := k.Snapshot().Position(aapl)
			same(t, "the stop", position.Stop, "97")
			do(trading.CloseArgs{Symbol: "AAPL"})
			k.open("")
			same(t, "positions", len(k.Snapshot().Positions), "0")
		})
	}
}

func TestOnlyALastingStopTakesThePlaceOfACompulsoryOne(t *testing.T) {
	k := newDesk(t)
	must(t, k.mandated(trading.OrderArgs{Symbol: "AAPL", Side: "buy", Amount: "4", StopLoss: "95"}))
	first := trading.CancelArgs{Order: k.order(engine.StopLoss)}
	for _, weaker := range []trading.OrderArgs{
		{Symbol: "AAPL", Side: "sell", Amount: "4", OrderType: "stop", TriggerPrice: "96", TimeInForce: "day"},
		{Symbol: "AAPL", Side: "sell", Amount: "4", OrderType: "stop_limit", TriggerPrice: "96", Price: "96"},
	} {
		must(t, k.mandated(weaker))
		refused(t, k.mandated(first), "must keep a stop")
	}

	// Either of two stops may go, so each gets its card, but not both.
	second := k.approve(k.propose(trading.OrderArgs{Symbol: "AAPL", Side: "sell", Amount: "4", OrderType: "stop", TriggerPrice: "94"})).Result.ID
	one, other := k.propose(stopRequired.Bind(first)), k.propose(stopRequired.Bind(trading.CancelArgs{Order: second}))
	must(t, k.approve(one).Err())
	other, _ = k.Approve(t.Context(), other.ID)
	refused(t, other.Err(), "must keep a stop")
	must(t, k.approve(k.propose(trading.CancelArgs{Order: second})).Err()) // the trader still may
}

func TestAnAccountsCompulsoryStopBindsACycleAndNotTheTrader(t *testing.T) {
	k := newDesk(t)
	k.run("set_limits require_stop=true")
	k.run("place_order AAPL buy 4 stop_loss=95")
	k.refresh()
	_, err := k.Propose(t.Context(), k.scope(), (&trading.Mandate{Run: "1"}).Bind(trading.CancelArgs{Order: k.order(engine.StopLoss)}))
	refused(t, err, "must keep a stop")
	k.run("cancel_order " + k.order(engine.StopLoss))
	k.open("")
}
