package trading_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"pgregory.net/rapid"

	"wick/internal/market"
	_ "wick/internal/seeded"
	"wick/internal/store"
	"wick/internal/trading/engine"
	"wick/internal/trading/journal"
)

const share market.Symbol = "yahoo:SHARE.L"

// audit checks what must hold of the active account at any moment.
func (k *desk) audit() {
	k.t.Helper()
	a := k.Snapshot()
	same(k.t, "equity less deposits", a.Equity.Sub(a.Deposits), a.Realised.Add(a.OpenProfit).String())
	for _, o := range a.Orders {
		position, _ := a.Position(o.Symbol)
		if reduces := position.Quantity.IsPositive() == (o.Side == engine.Sell); o.IsExit() && (!reduces || o.Remaining().GreaterThan(position.Quantity.Abs())) {
			k.t.Fatalf("the exit to %s has outlived its position of %s", o.Describe(), position.Quantity)
		}
	}

	// The stored events alone must give the same account.
	var replayed engine.Ledger
	var profits decimal.Decimal
	must(k.t, journal.Journal{DB: k.options.DB}.Each(context.Background(), a.Name, func(line journal.Line) error {
		if line.Fill != nil {
			profits = profits.Add(line.Fill.Profit)
		}
		replayed.Post(line.Event)
		return nil
	}))
	for _, position := range a.Positions {
		held := replayed.Positions[position.Symbol]
		same(k.t, "position", []any{held.Quantity, held.Cost}, fmt.Sprint([]any{position.Quantity, position.Value.Sub(position.OpenProfit)}))
		profits = profits.Sub(held.EntryFees)
	}
	same(k.t, "cash, profit, fees and positions", []any{replayed.Cash, replayed.Realised, profits, replayed.Fees, len(replayed.Positions)},
		fmt.Sprint([]any{a.Cash, a.Realised, a.Realised, a.Fees, len(a.Positions)}))
}

func (k *desk) last(symbol market.Symbol) float64 {
	return k.trades[symbol][len(k.trades[symbol])-1].Last
}

func randomOrder(t *rapid.T, symbol market.Symbol, last float64) string {
	side := rapid.SampledFrom([]string{"buy", "sell"}).Draw(t, "side")
	away := func(name string, sign float64) string {
		percent := sign * map[string]float64{"buy": 1, "sell": -1}[side] * rapid.Float64Range(-0.5, 6).Draw(t, name)
		return fmt.Sprintf(" %s=%s", name, market.Number(last*(1+percent/100)))
	}
	line := fmt.Sprintf("place_order %s %s %.3f", symbol, side, rapid.Float64Range(1, 9000).Draw(t, "value")/last)
	switch kind := rapid.SampledFrom([]string{"market", "market", "limit", "stop", "stop_limit", "trailing_stop"}).Draw(t, "kind"); kind {
	case "limit":
		line += " order_type=limit" + away("price", -0.5)
	case "stop":
		line += " order_type=stop" + away("trigger_price", 0.5)
	case "stop_limit":
		line += " order_type=stop_limit" + away("trigger_price", 0.5) + away("price", 0.7)
	case "trailing_stop":
		line += " order_type=trailing_stop trail=2%"
	}
	if rapid.Bool().Draw(t, "stop") {
		line += away("stop_loss", -1)
	}
	if rapid.Bool().Draw(t, "target") {
		line += away("take_profit", 1)
	}
	return line
}

func TestTheLedgerIsExactAndNoExitOutlivesItsPosition(t *testing.T) {
	fills := 0
	rapid.Check(t, func(t *rapid.T) {
		db, err := store.Memory(context.Background())
		must(t, err)
		defer func() { must(t, db.Close()) }()
		k := openDesk(t, db, newPrices())
		k.list(market.Instrument{Symbol: share, Market: market.Stocks, Currency: "GBp", Digits: 2}, 333.33)
		k.list(market.Instrument{Symbol: "yahoo:GBPUSD=X"}, 1.2731)
		k.run("set_limits price_age=3600")
		symbols := rapid.SampledFrom([]market.Symbol{btc, btc, pepe, share})
		// A refusal is as good an outcome as any, so long as the audit holds.
		attempt := func(format string, args ...any) { _, _ = k.try(fmt.Sprintf(format, args...)) }
		place := func(t *rapid.T) {
			symbol := symbols.Draw(t, "symbol")
			attempt("%s", randomOrder(t, symbol, k.last(symbol)))
		}
		move := func(t *rapid.T) {
			for _, symbol := range []market.Symbol{btc, pepe, share, "yahoo:GBPUSD=X"} {
				price := market.Instrument{Digits: max(4, k.instruments[symbol].Digits)}.Round(k.last(symbol) * rapid.Float64Range(0.95, 1.05).Draw(t, "move"))
				k.trade(time.Duration(rapid.IntRange(1, 90).Draw(t, "seconds"))*time.Second, symbol, price)
			}
			if rapid.Bool().Draw(t, "seen") {
				k.refresh()
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"place": place, "place again": place, "and again": place, "move": move, "move again": move,
			"close": func(t *rapid.T) {
				attempt("close_position %s amount=%d%%", symbols.Draw(t, "symbol"), rapid.SampledFrom([]int{33, 50, 100}).Draw(t, "part"))
			},
			"change": func(t *rapid.T) {
				if orders := k.Snapshot().Orders; len(orders) > 0 {
					o := rapid.SampledFrom(orders).Draw(t, "order")
					level := market.Number(k.last(o.Symbol) * rapid.Float64Range(0.95, 1.05).Draw(t, "level"))
					attempt("%s", rapid.SampledFrom([]string{
						"cancel_order " + o.ID, fmt.Sprintf("amend_order %s level=%s", o.ID, level), fmt.Sprintf("set_exits %s stop_loss=%s", o.Symbol, level),
						fmt.Sprintf("amend_order %s amount=%s", o.ID, o.Quantity.Mul(d("1.5"))),
					}).Draw(t, "change"))
				}
			},
			"deposit": func(t *rapid.T) { attempt("deposit %d.01", rapid.IntRange(-5000, 5000).Draw(t, "amount")) },
			"split": func(t *rapid.T) {
				old := rapid.SampledFrom([]int64{1, 2, 7}).Draw(t, "old")
				for i := range k.trades[share] {
					k.trades[share][i].Last *= float64(old) / 3
				}
				k.trade(time.Minute, share, k.last(share))
				k.splits = append(k.splits, engine.Split{At: k.Now(), New: d("3"), Old: decimal.NewFromInt(old)})
			},
			"restart": func(t *rapid.T) {
				before := k.Snapshot()
				k.restart()
				same(t, "cash and orders", []any{k.Snapshot().Cash, len(k.Snapshot().Orders)}, fmt.Sprint([]any{before.Cash, len(before.Orders)}))
			},
			"": func(*rapid.T) { k.audit() },
		})
		fills += len(k.history())
	})
	if fills < 100 {
		t.Errorf("only %d fills were audited", fills)
	}
}
