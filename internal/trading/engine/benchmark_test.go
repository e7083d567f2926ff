package engine_test

import (
	"testing"

	"wick/internal/market"
	. "wick/internal/trading/engine"
)

// BenchmarkStep is the cost of a bar that leaves a stop and a target alone.
func BenchmarkStep(b *testing.B) {
	book := &Book{}
	book.Deposit(d("1000"), start)
	book.Mark(Contract{Symbol: coin}, d("100"), d("1"), start, start)
	if _, err := book.Submit(request("buy 1 stop=90 target=110"), Conditions{Now: start}); err != nil {
		b.Fatal(err)
	}
	for t := start.UnixMilli(); b.Loop(); t++ {
		book.Step(coin, market.Bar{Time: t, Open: 100, High: 101, Low: 99, Close: 100}, t+1)
	}
}
