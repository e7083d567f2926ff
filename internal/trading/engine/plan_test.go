package engine_test

import (
	"errors"
	"testing"
	"time"

	. "wick/internal/trading/engine"
)

func TestBadInputIsRefusedAndChangesNothing(t *testing.T) {
	k := newDesk(t)
	for text, cause := range map[string]string{
		"buy 0": "above zero", "buy -1": "cannot be -1", "buy 1e18": "real size", "hold 1": "not a side", "buy 0.0001": "steps of 0.001",
		"buy 1001": "cash limit", "sell 1001": "cash limit", "buy 1 kind=iceberg": "not an order type", "buy 1 tif=never": "time in force",
		"buy 1 kind=limit": "needs a price", "buy 1 limit=99 kind=market": "takes no price", "buy 1 trigger=101 tif=ioc": "cannot be ioc",
		"buy 1 stop=100": "wrong side", "sell 1 stop=99": "wrong side", "buy 1 target=99": "wrong side", "buy 1 limit=90 stop=95": "wrong side",
		"buy 1 trigger=99": "wrong side", "sell 1 trigger=101": "wrong side", "sell 1 trail=100%": "less than the price", "buy 1 stop=-5": "cannot be -5",
		"buy 1 limit=0.001": "below the tick", "buy 0 risk=1%": "needs a stop", "buy 0 risk=200% stop=90": "within the equity",
		"buy 1 symbol=test:OTHER": "no price", "buy 1 limit=120 stop=110": "wrong side",
	} {
		k.refuses(text, cause)
	}
}

func TestSellingAllRoundsDownToTheStepAndThenChecksTheMinimum(t *testing.T) {
	for _, c := range []struct{ held, step, want string }{{"1000.771", "1", "1000"}, {"0.29", "0.01", "0.29"}} {
		k := newDesk(t)
		k.tick(20)
		k.place("buy " + c.held)
		k.contract.Step, k.contract.MinValue, k.Remote = d(c.step), d("5"), true
		k.tick(20)
		all, err := k.Closing(coin, Measure{})
		k.must(err)
		plan, err := k.Plan(all, k.Conditions)
		k.must(err)
		same(t, "amount", plan.Order.Quantity, c.want)
		k.contract.MinValue = d("20001")
		k.tick(20)
		k.refuses("sell "+c.held, "minimum of 20001")
	}
}

func TestOnPaperTheLastOfAPositionCanAlwaysBeSold(t *testing.T) {
	k := newDesk(t)
	k.place("buy 1.5")
	k.contract.Step, k.contract.MinValue = d("1"), d("80")
	k.tick(100)
	k.place("sell 1.5")
	k.refuses("sell 0.2", "steps of 1")
	k.place("sell 0.5")
	k.traded("buy 1.5@100 sell 1@100 sell 0.5@100")
}

func TestSizingByRiskLosesNoMoreThanTheRisk(t *testing.T) {
	for _, order := range []string{"buy 0 risk=0.5% stop=97.5 target=105", "sell 0 risk=500 stop=102.5 target=95"} {
		k := newDesk(t)
		k.Costs = DefaultCosts
		plan := k.place(order)
		k.bar(100, 102.5, 97.5, 100)
		if loss := d("100000").Sub(k.Equity()); !loss.Equal(plan.Risk) || loss.GreaterThan(d("500")) || loss.LessThan(d("499.99")) {
			t.Errorf("%s lost %s, and its plan said %s", order, loss, plan.Risk)
		}
	}
	k := newDesk(t)
	k.Limits = DefaultLimits(false)
	plan := k.place("buy 0 risk=1% stop=99.9")
	same(t, "notes", plan.Notes, "[The full risk would take 10000; the position size limit allows 800.]")
}

func TestEachLimitRefusesByNameAndNoneBlocksTheWayOut(t *testing.T) {
	for limit, breach := range map[string]func(*desk) string{
		"order value":     func(k *desk) string { k.Limits.OrderValue = d("999"); return "buy 10" },
		"position size":   func(k *desk) string { k.place("buy 500 limit=99"); return "buy 300" },
		"daily loss":      func(k *desk) string { k.place("buy 500"); k.tick(90); return "buy 1" },
		"price distance":  func(*desk) string { return "buy 1 limit=10" },
		"compulsory stop": func(k *desk) string { k.Limits.RequireStop = true; return "buy 1" },
		"stale data":      func(k *desk) string { k.Stale = errors.New("the price is old"); return "buy 1" },
		"Halt":            func(k *desk) string { k.Halted, k.Origin.Agent = true, "Trader"; return "buy 1" },
		"cash":            func(k *desk) string { k.Limits.PositionSize = d("0"); k.place("buy 900 limit=99"); return "buy 100" },
		"orders per hour": func(k *desk) string { k.Limits.OrdersPerHour = 1; return "sell 11" },
		"open positions": func(k *desk) string {
			k.Limits.OpenPositions = 1
			k.Mark(Contract{Symbol: "test:OTHER"}, d("5"), d("1"), k.Now, k.Now)
			return "buy 1 symbol=test:OTHER"
		},
	} {
		t.Run(limit, func(t *testing.T) {
			k := newDesk(t)
			k.Limits = DefaultLimits(false)
			same(t, "checks on an ordinary trade", len(k.place("buy 10").Order.Receipt.Checks), "7")
			k.refuses(breach(k), "refused by the "+limit+" limit")
			_, err := k.Cancel(k.place("sell 10 limit=900").Order.ID, k.Now)
			k.must(err)
			all, err := k.Closing(coin, Measure{})
			k.must(err)
			_, err = k.Submit(all, k.Conditions)
			k.must(err)
			k.tick(100)
			same(t, "positions", len(k.Positions), "0")
		})
	}
}

func TestTheHourAndTheDayRollOver(t *testing.T) {
	k := newDesk(t)
	k.Limits = Limits{OrdersPerHour: 1, DailyLoss: d("5")}
	k.place("buy 500")
	k.Now = k.Now.Add(time.Hour)
	k.place("buy 1")
	k.tick(89)
	k.Now = k.Now.Add(time.Hour)
	k.Deposit(d("1000"), k.Now) // is no profit
	k.refuses("buy 1", "today's loss is 5,511.00 USD")
	k.Now = start.Add(12 * time.Hour)
	k.tick(88)
	same(t, "today", k.ProfitToday(k.Now), "-501")
	k.place("buy 1")
}

func TestAnAmendedEntryIsCheckedAgain(t *testing.T) {
	k := newDesk(t)
	k.Limits = DefaultLimits(false)
	id := k.place("buy 700 limit=99").Order.ID
	_, err := k.Amend(id, Amendment{Price: d("98")}, k.Conditions)
	k.must(err) // it does not count against itself
	_, err = k.Amend(id, Amendment{Quantity: d("900")}, k.Conditions)
	if refusal, _ := errors.AsType[*LimitError](err); refusal == nil || refusal.Limit != "position size" {
		t.Errorf("got %v", err)
	}
	k.open("entry 700@98")
}
