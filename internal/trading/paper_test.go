package trading_test

import (
	"strings"
	"sync"
	"testing"
	"time"

	"wick/internal/market"
	"wick/internal/trading"
	"wick/internal/trading/engine"
)

// freeDesk trades without fees or slippage, which keeps the figures round.
func freeDesk(t *testing.T) *desk {
	k := newDesk(t)
	k.run("set_costs fee=0 slippage=0")
	return k
}

func TestOneIntentIsOneOrderEvenAcrossARestart(t *testing.T) {
	k := freeDesk(t)
	var clicks sync.WaitGroup
	for range 8 {
		clicks.Go(func() {
			same(t, "summary", k.run("place_order BTC/USDT buy 1 intent=a").Summary, "Bought 1 BTC/USDT at 100")
		})
	}
	clicks.Wait()
	k.restart()
	k.run("place_order BTC/USDT buy 1 intent=a")
	k.traded("buy 1@100")
}

func TestBadArgumentsChangeNothing(t *testing.T) {
	k := newDesk(t)
	k.list(market.Instrument{Symbol: "file:old"}, 5)
	k.run("place_order BTC/USDT buy 1")
	before := k.Snapshot()
	for line, cause := range map[string]string{
		"place_order BTC/USDT buy 0": "above zero", "place_order BTC/USDT buy -1": "above zero", "place_order BTC/USDT buy 1e99": "real size",
		"place_order BTC/USDT buy 1e999999999": "plain number", "place_order BTC/USDT buy NaN": "plain number", "place_order BTC/USDT hold 1": "side",
		"place_order BTC/USDT buy 1 order_type=limit price=64,000-64,500": "plain number", `place_order "" buy 1`: "name its symbol",
		"place_order null buy 1": "unknown symbol", "place_order file:old buy 1": "is a file", "place_order BTC/USDT buy 0.01": "minimum of 5",
		"place_order BTC/USDT sell 1 stop_loss=110": "only reduces", "close_position BTC/USDT amount=0": "above zero", "close_position BTC/USDT amount=%": "plain number",
		"close_position BTC/USDT amount=101%": "cannot close", "close_position AAPL": "holds no", "cancel_order nope": "no open order",
		"set_exits BTC/USDT stop_loss=101": "wrong side", "deposit -200000": "free to take out", "deposit 0": "is zero", "new_account paper": "already",
		"new_account Live real_money=true": "needs a broker", "new_account =SUM(A1)": "name takes", "switch_account Nope": "account",
		"set_limits daily_loss=-1": "runs from 0", "set_limits order_value=5 price_age=0": "cannot be turned off", "set_costs fee=50%": "runs from 0", "note_trade 99 x": "no trade 99",
	} {
		k.refuses(line, cause)
	}
	same(t, "revision", k.Snapshot().Revision == before.Revision && k.Snapshot().Limits == before.Limits, "true")
}

func TestASmallCoinOnABadConnection(t *testing.T) {
	k := newDesk(t)
	k.run("place_order PEPE/USDT buy 123456789 stop_loss=7.9e-6")
	k.run("place_order BTC/USDT buy 1")
	k.trade(20*time.Minute, pepe, 0.00000800)
	k.trade(time.Second, pepe, 0.00000785)
	k.trade(20*time.Minute, pepe, 0.00000830)

	k.down = true
	k.refuses("place_order PEPE/USDT buy 1000000", "stale data limit: cannot reach")
	k.down, k.noBars = false, true
	k.refuses("place_order PEPE/USDT buy 1000000", "stale data limit: the bars of binance:PEPE/USDT")
	holds(t, k.Snapshot().Trouble, "are missing")
	k.open("stop 123456789@0.0000079")

	k.noBars = false
	k.move(pepe, 0.00000831)
	k.traded("buy 123456789@0.00000812 buy 1@100.02 sell 123456789@0.0000079")
	same(t, "time of the fill", k.history()[0].At, start.Add(20*time.Minute).String())
	k.noticed("Sold 123456789 PEPE/USDT at 0.0000079")

	k.run("place_order PEPE/USDT buy 5000001")
	k.run("close_position PEPE/USDT")
	_, held := k.Snapshot().Position(pepe)
	same(t, "held", held, "false")
}

func TestAnExitWaitsForAFreshPriceAndACancelForNothing(t *testing.T) {
	k := freeDesk(t)
	k.run("place_order BTC/USDT buy 2 take_profit=120")
	k.wait(10 * time.Minute)
	k.refuses("place_order BTC/USDT buy 1", "10 min old")
	k.down = true
	k.run("cancel_order " + k.order(engine.TakeProfit))
	k.run("close_position BTC/USDT")
	k.open("close 2@0")
	k.down = false
	k.move(btc, 93)
	k.traded("buy 2@100 sell 2@93")
}

func TestACancelCannotDodgeAFillThatWasMissed(t *testing.T) {
	k := freeDesk(t)
	k.run("place_order BTC/USDT buy 1 stop_loss=95")
	k.trade(time.Hour, btc, 94)
	k.trade(time.Hour, btc, 105)
	k.restart()
	k.refuses("cancel_order "+k.order(engine.StopLoss), "no open order")
	k.traded("buy 1@100 sell 1@94")
}

func TestASpikeBetweenTwoPricesIsCaughtByItsBar(t *testing.T) {
	k := freeDesk(t)
	k.run("place_order BTC/USDT buy 1 stop_loss=95")
	k.trade(time.Second, btc, 94)
	k.move(btc, 100)
	k.open("stop 1@95")
	k.trade(time.Minute, btc, 100)
	k.refresh()
	k.traded("buy 1@100 sell 1@95")
}

func TestALongAbsenceIsSettledOnLongerBars(t *testing.T) {
	k := freeDesk(t)
	k.run("place_order BTC/USDT buy 1 order_type=limit price=90 take_profit=110")
	for _, price := range []float64{89, 111, 100} {
		k.trade(100*24*time.Hour, btc, price)
	}
	k.restart()
	k.refresh()
	k.traded("buy 1@89 sell 1@111")
}

func TestAHoldingGapsBelowItsStopAndOrdersWaitForTheOpen(t *testing.T) {
	k := newDesk(t)
	k.run("place_order AAPL buy 100 stop_loss=97.5")
	k.trade(4*time.Hour+59*time.Minute, aapl, 101)
	k.wait(3 * time.Hour)
	holds(t, k.Preview(t.Context(), k.scope(), trading.OrderArgs{Symbol: "AAPL", Side: "buy", Amount: "5"}).Describe(), "market is shut")
	k.run("place_order AAPL buy 5")
	k.refuses("place_order AAPL buy 5 time_in_force=ioc", "open market")
	k.run("cancel_order " + k.order(engine.Entry))
	k.run("place_order AAPL buy 7 order_type=limit price=80 time_in_force=day")
	k.open("stop 100@97.5 entry 7@80")

	k.trade(14*time.Hour+31*time.Minute, aapl, 85) // Friday's bell
	k.trade(5*time.Minute, aapl, 90)
	k.restart()
	k.refresh()
	k.traded("buy 100@100.02 sell 100@85")
	same(t, "loss against cost", k.history()[0].Profit, "-1520.502")

	k.wait(24 * time.Hour)
	k.run("place_order AAPL buy 5")
	k.open("entry 5@0")
	k.trade(48*time.Hour-5*time.Minute, aapl, 50) // Monday's bell
	k.trade(time.Hour, aapl, 60)
	k.refresh()
	k.traded("buy 100@100.02 sell 100@85 buy 5@50.01")
}

func TestASplitFiresNoStopEvenIfItIsListedLate(t *testing.T) {
	k := freeDesk(t)
	k.run("place_order AAPL buy 10 stop_loss=90 take_profit=120")
	k.splitsAsOf = k.Now()
	for i := range k.trades[aapl] {
		k.trades[aapl][i].Last /= 4
	}
	k.trade(22*time.Hour+30*time.Minute, aapl, 25.5)
	holds(t, k.refresh().Trouble, "cannot yet rule out a split")
	same(t, "equity meanwhile", k.Snapshot().Equity, "100000")

	k.splits, k.splitsAsOf = []engine.Split{{At: k.Now(), New: d("4"), Old: d("1")}}, time.Time{}
	for range 2 {
		k.trade(2*time.Minute, aapl, 26)
		k.restart()
		position, _ := k.refresh().Position(aapl)
		same(t, "position", []any{position.Quantity, position.Average, position.OpenProfit}, "[40 25 40]")
		k.open("stop 40@22.5 target 40@30")
	}
	k.run("close_position AAPL")
	marks, err := k.Marks(t.Context(), "", aapl)
	must(t, err)
	same(t, "marks", []any{marks[0].Price, marks[0].Level, marks[1].Level}, "[100 25 26]")
}

func TestOtherCurrenciesAreConvertedAtAStatedRate(t *testing.T) {
	k := freeDesk(t)
	for symbol, price := range map[market.Symbol]float64{"yahoo:GBPUSD=X": 1.25, "yahoo:USDJPY=X": 160} {
		k.list(market.Instrument{Symbol: symbol}, price)
	}
	for symbol, currency := range map[market.Symbol]string{"yahoo:VOD.L": "GBp", "yahoo:7203.T": "JPY", "binance:ETH/BTC": "BTC", "yahoo:SAP.DE": "EUR"} {
		k.list(market.Instrument{Symbol: symbol, Currency: currency, Digits: 2, Delay: 15 * time.Minute}, 80)
	}
	for symbol, want := range map[string]string{"VOD.L": "[0.0125 2]", "7203.T": "[0.00625 1]", "ETH/BTC": "[100 16000]"} {
		cash := k.Snapshot().Cash
		k.run("place_order " + symbol + " buy 2")
		same(t, symbol, []any{k.history()[0].Rate, cash.Sub(k.Snapshot().Cash)}, want)
	}
	k.refuses("place_order SAP.DE buy 1", "no rate from EUR")

	delete(k.instruments, "yahoo:GBPUSD=X")
	k.trade(2*time.Minute, "yahoo:VOD.L", 90)
	k.refuses("place_order VOD.L buy 1", "no rate from GBP")
	k.run("close_position VOD.L")
	same(t, "profit at the last rate", k.history()[0].Profit, "0.25")
}

func TestAccountsAreApartAndKeepTheirSettings(t *testing.T) {
	k := newDesk(t)
	k.run("place_order BTC/USDT buy 1")
	k.run("new_account Small cash=500")
	k.run("switch_account small")
	k.run("deposit 250")
	k.run("set_limits order_value=200 require_stop=yes")
	k.restart()
	same(t, "account", []any{k.Snapshot().Name, k.Snapshot().Equity, len(k.Snapshot().Positions), len(k.Snapshot().Accounts), k.Held()}, "[Small 750 0 2 [binance:BTC/USDT]]")
	k.refuses("place_order BTC/USDT buy 1", "compulsory stop")
	k.refuses("place_order BTC/USDT buy 3 stop_loss=90", "order value")
	undo, _ := k.commands.Next()
	same(t, "what agents may run, and what can be undone", []any{len(k.commands.List(true)), undo}, "[0 ]")
}

func TestAFailureToSaveChangesNothing(t *testing.T) {
	k := newDesk(t)
	_, err := k.options.DB.ExecContext(t.Context(), "CREATE TRIGGER full BEFORE INSERT ON equity BEGIN SELECT RAISE(FAIL, 'disk full'); END")
	must(t, err)
	k.refuses("place_order BTC/USDT buy 1 stop_loss=90", "nothing was changed")
	for range 2 {
		same(t, "cash", k.Snapshot().Cash, "100000")
		k.open("")
		k.traded("")
		k.restart()
	}
}

func TestAVisitorValuesPositionsAndFillsNothing(t *testing.T) {
	k := freeDesk(t)
	k.run("place_order BTC/USDT buy 1 stop_loss=95")
	k.options.ReadOnly = true
	k.restart()
	k.trade(time.Hour, btc, 90)
	same(t, "equity", k.refresh().Equity, "99990")
	k.refuses("close_position BTC/USDT", "another Wick")
	k.traded("buy 1@100")
}

func TestPagesPerformanceNotesAndExport(t *testing.T) {
	k := freeDesk(t)
	for _, exit := range []float64{110, 78} {
		k.move(btc, 100)
		k.run("place_order BTC/USDT buy 500")
		k.move(btc, exit)
		k.run("close_position BTC/USDT")
	}
	k.run("deposit 50000")
	p, err := k.Performance(t.Context(), "")
	must(t, err)
	same(t, "figures", []any{float32(p.Return), float32(p.MaxDrawdown), p.WinRate, float32(p.ProfitFactor), p.Curve[len(p.Curve)-1].Equity}, "[-6 -10.476191 50 0.45454547 144000]")

	first, err := k.Trades(t.Context(), "", trading.Page{Limit: 3})
	must(t, err)
	rest, err := k.Trades(t.Context(), "", trading.Page{Limit: 3, Before: first[2].Number})
	must(t, err)
	ended, err := k.EndedOrders(t.Context(), "", 3, 10)
	must(t, err)
	same(t, "pages", []any{first[0].Price, len(rest), rest[0].Number, len(ended), ended[0].ID == rest[0].Order}, "[78 1 2 1 true]")

	k.run("note_trade 5 kept")
	k.run("note_trade 5 undone")
	k.run("undo")
	k.run(`note_trade {"trade":2,"text":" =cmd|'/c calc'!A1;@x\n-1 a-b"}`)
	var file strings.Builder
	must(t, k.Export(t.Context(), "", &file))
	holds(t, file.String(), `trader," '=cmd|'/c calc'!A1;'@x`+"\n'-1 a-b\"")
	holds(t, file.String(), "fill,binance:BTC/USDT,sell,500,78,USDT,1,0,-11000,,,")
	holds(t, file.String(), "trader,kept\n6,2026-03-12T15:00:40Z,deposit,,,,,,,,,50000,")
}

func TestTheCurveIsFlatUntilTheFirstTrade(t *testing.T) {
	k := newDesk(t)
	for range 90 {
		k.move(btc, 100)
	}
	k.run("place_order BTC/USDT buy 500")
	p, err := k.Performance(t.Context(), "")
	must(t, err)
	opening, before, after := p.Curve[0], p.Curve[1], p.Curve[2]
	same(t, "flat, then the fee", []bool{before.Equity == opening.Equity, before.At.Equal(after.At), after.Equity < before.Equity}, "[true true true]")
}
