package trading_test

import (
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
