package engine_test

import (
	"testing"

	. "wick/internal/trading/engine"
)

func post(l *Ledger, side Side, quantity, price, rate, fee string) Fill {
	fill := Fill{Symbol: coin, Side: side, Quantity: d(quantity), Price: d(price), Rate: d(rate), Fee: d(fee)}
	l.Post(Event{Fill: &fill})
	return fill
}

func TestAReversalRealisesOnlyWhatItCloses(t *testing.T) {
	var l Ledger
	post(&l, Sell, "1.1", "2.78102", "1", "0")
	fill := post(&l, Buy, "375.8", "2.662", "1", "0")
	same(t, "quantity", l.Positions[coin].Quantity, "374.7")
	same(t, "average", l.Positions[coin].Average(), "2.662")
	same(t, "realised", l.Realised, "0.130922")
	same(t, "closed", fill.Closed, "1.1")
}

func TestProfitIsAfterBothFeesAndIsNotTheProceeds(t *testing.T) {
	var l Ledger
	same(t, "profit of the purchase", post(&l, Buy, "1", "100", "1", "0.1").Profit, "0")
	same(t, "profit", post(&l, Sell, "1", "110", "1", "0.11").Profit, "9.79")
	same(t, "cash", l.Cash, "9.79")
}

func TestThirdsOfACostAddUpExactly(t *testing.T) {
	var l Ledger
	post(&l, Buy, "1", "100", "1", "0.05")
	post(&l, Buy, "2", "100.5", "1", "0.05")
	total := d("0")
	for range 3 {
		total = total.Add(post(&l, Sell, "1", "101", "1", "0.1").Profit)
	}
	same(t, "profits", total, "1.6")
	same(t, "realised", l.Realised, "1.6")
	same(t, "positions", len(l.Positions), "0")
}

func TestAForeignProfitIncludesTheMoveOfTheRate(t *testing.T) {
	var l Ledger
	post(&l, Buy, "100", "250", "0.0125", "0")
	same(t, "average in pence", l.Positions[coin].Average(), "250")
	same(t, "profit", post(&l, Sell, "100", "250", "0.013", "0").Profit, "12.5")
}
