package trading_test

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"wick/internal/trading"
	"wick/internal/trading/broker/alpaca"
	"wick/internal/trading/broker/alpaca/alpacatest"
	"wick/internal/trading/engine"
)

var buyOne = trading.OrderArgs{Symbol: "BTC/USDT", Side: "buy", Amount: "1", StopLoss: "95", TakeProfit: "110"}

func TestTheFirstAnswerWins(t *testing.T) {
	k := newDesk(t)
	done := 0
	for range 20 {
		card := k.propose(buyOne)
		var winners atomic.Int32
		var clicks sync.WaitGroup
		for _, answer := range []func(context.Context, string) (trading.Card, error){k.Approve, k.Reject, k.Approve} {
			clicks.Go(func() {
				if _, err := answer(t.Context(), card.ID); !errors.Is(err, trading.ErrAnswered) {
					winners.Add(1)
				}
			})
		}
		if k.Await(t.Context(), card).State == trading.Done {
			done++
		}
		clicks.Wait()
		same(t, "answers that counted", winners.Load(), "1")
	}
	same(t, "orders less approvals, and cards left", []int{len(k.history()) - done, len(k.Snapshot().Cards)}, "[0 0]")
}

func TestACardShowsItsTermsAndStaysWithItsAccount(t *testing.T) {
	k := newDesk(t)
	k.agent = "Trader"
	card := k.propose(buyOne)
	same(t, "card", card.Describe(), "Buy 1 BTC/USDT at market on Paper, stop 95, target 110, risk 5.24 USD, value 100.02 USD, fee 0.10 USD.")
	k.run("new_account Other")
	k.run("switch_account Other")
	same(t, "outcome", k.approve(card).Outcome, "Bought 1 BTC/USDT at 100.02")
	k.traded("")
	receipt, err := k.Receipt(t.Context(), "Paper", 3)
	must(t, err)
	same(t, "receipt", []any{receipt.Origin.Who(), receipt.Basis, receipt.Placed.Receipt.Price, receipt.Placed.Receipt.Approval, receipt.Placed.Receipt.Checks[2]},
		"[Trader live price 100 a click on its card {order value the order is worth 100.02 USD and the most is 100,000.00 USD true}]")
}

func TestACardEndsWithTimeOrThePriceButAnExitOutlastsAMove(t *testing.T) {
	k := freeDesk(t)
	card := k.propose(buyOne)
	k.trade(time.Second, btc, 100.51)
	refused(t, k.approve(card).Err(), "expired before the trader approved it, so nothing was done: the price moved from 100 to 100.51")
	card = k.propose(buyOne)
	k.trade(trading.CardLife, btc, 100.51)
	refused(t, k.approve(card).Err(), "no answer within 5 min")

	k.run("place_order BTC/USDT buy 1")
	card = k.propose(trading.CloseArgs{Symbol: "BTC/USDT"})
	k.trade(time.Second, btc, 90)
	must(t, k.approve(card).Err())
	k.traded("buy 1@100.51 sell 1@90")
}

func TestApprovalChecksAgainAndASaleNeverBecomesAShort(t *testing.T) {
	k := freeDesk(t)
	card := k.propose(buyOne)
	k.run("set_limits order_value=50")
	refused(t, k.approve(card).Err(), "order value limit")
	k.run("set_limits order_value=0")
	k.run("place_order BTC/USDT buy 1 stop_loss=95")
	card = k.propose(trading.OrderArgs{Symbol: "BTC/USDT", Side: "sell", Amount: "1"})
	k.trade(time.Second, btc, 94)
	refused(t, k.approve(card).Err(), "holds no")
	k.traded("buy 1@100 sell 1@94")
}

func TestEditingACard(t *testing.T) {
	k := freeDesk(t)
	card := k.propose(buyOne)
	args := trading.ArgsOf(card.Order.Terms)
	args.Amount = "5000"
	_, err := k.Edit(t.Context(), card.ID, args)
	refused(t, err, "cash limit")
	k.refuses("edit_card "+card.ID+" AAPL buy 1", "the card is for")
	k.run("edit_card " + card.ID + " BTC/USDT buy 2 stop_loss=90")
	k.run("approve_card " + card.ID)
	k.run("approve_card " + card.ID)
	same(t, "edited", k.Latest(card).Edited, "true")
	k.open("stop 2@90")
	k.restart()
	same(t, "a card that was kept while pending", k.Latest(card).State, "withdrawn")
}

func TestAStoppedCallerWithdrawsItsCard(t *testing.T) {
	k := newDesk(t)
	card := k.propose(buyOne)
	ctx, stop := context.WithCancel(t.Context())
	stop()
	same(t, "state", k.Await(ctx, card).State, "withdrawn")
	_, err := k.Approve(t.Context(), card.ID)
	refused(t, err, "already been answered")
}

func TestHaltCancelsOnlyAgentsEntriesAndLasts(t *testing.T) {
	k := freeDesk(t)
	k.agent = "Trader"
	k.approve(k.propose(buyOne))
	k.approve(k.propose(trading.OrderArgs{Symbol: "BTC/USDT", Side: "buy", Amount: "2", OrderType: "limit", Price: "97"}))
	k.run("amend_order " + k.order(engine.Entry) + " level=98")
	k.run("place_order BTC/USDT buy 3 order_type=limit price=96")
	pending := k.propose(buyOne)
	holds(t, k.run("halt").Summary, "cancelled 1 ")
	refused(t, k.Await(t.Context(), pending).Err(), "halted all agents")
	k.restart()
	k.open("stop 1@95 target 1@110 entry 3@96")
	_, err := k.Propose(t.Context(), k.scope(), buyOne)
	refused(t, err, "agents are halted")
	k.run("place_order BTC/USDT buy 1")
	k.run("resume")
	k.propose(buyOne)
}

func TestRealMoneyTakesASwitchAndAClickForEachOrder(t *testing.T) {
	venue := alpacatest.Start(t, alpaca.Live)
	venue.SetPrice("AAPL", 100)
	k := newDesk(t)
	k.run("new_account Live broker=alpaca real_money=true")
	k.refuses("switch_account Live", "trades real money")
	k.run(`switch_account Live confirm="real money"`)
	same(t, "real", k.Snapshot().Real, "true")
	k.refuses("place_order AAPL buy 51", "order value limit")

	raise := func() trading.Card {
		card, _ := k.Card(k.run("place_order AAPL buy 1 intent=" + trading.NewID()).Object)
		return card
	}
	card, err := k.Confirm(t.Context(), raise().ID)
	must(t, err)
	refused(t, card.Err(), "takes a click")
	card = raise()
	k.run("switch_account Paper")
	refused(t, k.approve(card).Err(), "not the account on show")
	same(t, "orders at the broker", len(venue.Orders()), "0")

	k.run(`switch_account Live confirm="real money"`)
	same(t, "one card for a double click", k.run("place_order AAPL buy 1 intent=x").Object, k.run("place_order AAPL buy 1 intent=x").Object)
	must(t, k.approve(k.Snapshot().Cards[0]).Err())
	for _, line := range []string{"close_position AAPL", "set_exits AAPL stop_loss=90"} {
		holds(t, k.run(line).Summary, "Waiting for approval")
	}
	k.options.Attended = false
	k.restart()
	k.refuses("close_position AAPL", "takes a click")
	same(t, "orders at the broker", len(venue.Orders()), "1")
}
