package engine_test

import (
	"testing"
	"time"

	"wick/internal/market"
	. "wick/internal/trading/engine"
)

func TestFillsOnBars(t *testing.T) {
	type bars = [][4]float64
	for name, c := range map[string]struct {
		order       string
		bars        bars
		fills, open string
	}{
		"a stop that is gapped fills at the open":   {"buy 1 stop=97.5", bars{{85, 90, 80, 88}}, "buy 1@100 sell 1@85", ""},
		"a stop that is touched fills at its price": {"buy 1 stop=97.5", bars{{99, 99, 97.5, 98}}, "buy 1@100 sell 1@97.5", ""},
		"touching stop and target is the stop":      {"buy 1 stop=95 target=105", bars{{100, 106, 94, 105}}, "buy 1@100 sell 1@95", ""},
		"likewise for a short":                      {"sell 1 stop=105 target=95", bars{{100, 106, 94, 95}}, "sell 1@100 buy 1@105", ""},
		"a gapped target fills at the open":         {"buy 1 stop=95 target=105", bars{{108, 109, 107, 108}}, "buy 1@100 sell 1@108", ""},
		"a bar between the exits fills nothing":     {"buy 1 stop=95 target=105", bars{{100, 104.99, 95.01, 101}}, "buy 1@100", "stop 1@95 target 1@105"},
		"a limit waits":                             {"buy 1 limit=98", bars{{100, 101, 98.01, 99}}, "", "entry 1@98"},
		"a marketable limit takes the market":       {"buy 1 limit=103", nil, "buy 1@100", ""},
		"a gapped limit fills at the open":          {"buy 1 limit=98", bars{{96, 99, 95, 99}}, "buy 1@96", ""},
		"a high before the entry is no target":      {"buy 1 limit=98 target=101", bars{{100, 102, 97, 99}}, "buy 1@98", "target 1@101"},
		"a close beyond the target is":              {"buy 1 limit=98 target=101", bars{{100, 102, 97, 102}}, "buy 1@98 sell 1@101", ""},
		"the entry bar can stop out":                {"buy 1 limit=98 stop=96", bars{{100, 102, 95, 99}}, "buy 1@98 sell 1@96", ""},
		"a stop entry":                              {"buy 1 trigger=102", bars{{100, 103, 99, 101}}, "buy 1@102", ""},
		"a stop-limit within its limit":             {"buy 1 trigger=102 limit=103", bars{{100, 105, 99, 105}}, "buy 1@102", ""},
		"a stop-limit gapped past its limit waits":  {"buy 1 trigger=102 limit=103", bars{{106, 107, 104, 105}}, "", "entry 1@102"},
		"and fills when the price returns":          {"buy 1 trigger=102 limit=103", bars{{106, 107, 104, 105}, {104, 104, 103, 104}}, "buy 1@103", ""},
		"a low before the trigger is no fill":       {"buy 1 trigger=102 limit=101", bars{{100, 103, 99, 102}}, "", "entry 1@102"},
		"a trailing stop follows the high only":     {"sell 1 trail=5", bars{{100, 110, 99, 108}, {108, 109, 106, 107}}, "", "entry 1@105"},
		"and fills on the way back":                 {"sell 1 trail=5%", bars{{100, 110, 99, 108}, {108, 109, 100, 107}}, "sell 1@104.5", ""},
		"even within one bar":                       {"buy 1 trail=2", bars{{100, 101, 90, 99}}, "buy 1@92", ""},
		"an ioc that cannot fill ends":              {"buy 1 limit=99 tif=ioc", bars{{90, 90, 90, 90}}, "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			k := newDesk(t)
			k.place(c.order)
			for _, b := range c.bars {
				k.bar(b[0], b[1], b[2], b[3])
			}
			k.traded(c.fills)
			k.open(c.open)
		})
	}
}

func TestSlippageAndFees(t *testing.T) {
	k := newDesk(t)
	k.Costs = Costs{Fee: d("0.1"), Slippage: d("0.1")}
	k.place("buy 2 stop=90 target=120")
	k.bar(95, 95, 89, 92)
	k.place("buy 1 limit=91 stop=88")
	k.tick(90.5) // a resting limit gains nothing from a jump between two live prices
	k.bar(85, 86, 84, 85)
	k.traded("buy 2@100.1 sell 2@89.91 buy 1@91 sell 1@85")
	same(t, "fee", k.fills[0].Fee, "0.2002")
}

func TestAnOrderNeverMeetsPricesFromBeforeIt(t *testing.T) {
	k := newDesk(t)
	k.Now = start.Add(30 * time.Second)
	k.place("buy 1 limit=95")
	during := market.Bar{Time: start.UnixMilli(), Open: 100, High: 100, Low: 90, Close: 99}
	k.Step(coin, market.Bar{Time: during.Time - 60_000, Open: 80, High: 80, Low: 80, Close: 80}, during.Time)
	k.Step(coin, during, during.Time+60_000)
	k.open("entry 1@95")
	during.Close = 94
	k.Step(coin, during, during.Time+60_000)
	k.collect()
	k.traded("buy 1@95")
}

func TestRunningABarTwiceChangesNothing(t *testing.T) {
	k := newDesk(t)
	k.place("sell 1 trail=5")
	k.place("buy 1 limit=98 target=109")
	for range 2 {
		k.Now = start
		k.bar(100, 110, 97, 108)
		k.open("entry 1@105 target 1@109")
	}
}

func TestADayOrderEndsWithItsDay(t *testing.T) {
	k := newDesk(t)
	k.DayEnd = start.Add(time.Minute)
	k.place("buy 1 limit=95 tif=day")
	k.place("buy 2 limit=95")
	k.bar(100, 100, 99, 99)
	k.bar(90, 90, 90, 90)
	k.traded("buy 2@90")
	k.DayEnd = k.Now.Add(time.Hour)
	k.place("buy 1 limit=80 tif=day")
	k.Settle(coin, k.DayEnd)
	k.open("")
}

func TestAGapBeyondTheCashRejectsTheEntry(t *testing.T) {
	k := newDesk(t)
	k.place("buy 980 trigger=101")
	k.bar(120, 120, 120, 120)
	k.traded("")
	k.open("")
}

func TestExitsFollowTheirPosition(t *testing.T) {
	k := newDesk(t)
	k.place("buy 4 stop=95 target=110")
	k.place("sell 1")
	k.open("stop 3@95 target 3@110")
	k.place("sell 3")
	k.place("buy 2")
	k.open("")
	k.bar(100, 120, 80, 100)
	k.traded("buy 4@100 sell 1@100 sell 3@100 buy 2@100")

	k.place("sell 2 trigger=90")
	k.place("sell 1 limit=105")
	k.bar(100, 105, 100, 100)
	k.open("stop 1@90")
	k.place("sell 3 stop=104") // a reversal
	k.open("stop 2@104")
	same(t, "position", k.Positions[coin].Quantity, "-2")
}

func TestAmendCancelAndProtect(t *testing.T) {
	k := newDesk(t)
	k.place("buy 4 stop=95 target=110")
	stop, target := k.Orders[0].ID, k.Orders[1].ID
	if _, err := k.Amend(stop, Amendment{Trigger: d("101")}, k.Conditions); err == nil {
		t.Error("a stop was dragged past the price")
	}
	_, err := k.Amend(target, Amendment{Quantity: d("1"), Price: d("104.999")}, k.Conditions)
	k.must(err)
	k.open("stop 4@95 target 1@105")
	k.bar(100, 106, 100, 104)
	k.open("stop 3@95")

	_, err = k.Protect(coin, d("100"), d("120"), k.Conditions)
	k.must(err)
	k.open("stop 3@100 target 3@120")
	_, err = k.Cancel(k.Orders[1].ID, k.Now)
	k.must(err)
	k.open("stop 3@100")
	if _, err := k.Cancel(stop, k.Now); err == nil {
		t.Error("an ended order was cancelled again")
	}

	trailing := k.place("sell 3 trail=10").Order.ID
	_, err = k.Amend(trailing, Amendment{Trigger: d("102")}, k.Conditions)
	k.must(err)
	k.tick(107)
	k.open("stop 3@100 stop 3@105")
}

func TestASplitRestatesEverythingAndFiresNothing(t *testing.T) {
	k := newDesk(t)
	k.contract.Step = d("1")
	k.tick(500)
	k.place("buy 10 stop=480 target=600")
	k.place("buy 5 limit=400 stop=380")
	split := Split{At: start.Add(time.Second), Symbol: coin, New: d("4"), Old: d("1")}
	k.Split(split)
	k.Split(split)
	same(t, "equity", k.Equity(), "100000")
	k.bar(125, 126, 124, 125)
	k.open("stop 40@120 target 40@150 entry 20@100")
	same(t, "average", k.Positions[coin].Average(), "125")

	k.Split(Split{At: k.Now.Add(time.Second), Symbol: coin, New: d("1"), Old: d("25")})
	k.open("stop 1.6@3000 target 1.6@3750")
	k.bar(2900, 2900, 2900, 2900)
	k.traded("buy 10@500 sell 1.6@2900")
}
