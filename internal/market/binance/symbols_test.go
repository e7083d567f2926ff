package binance

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"wick/internal/market/binance/binancetest"
	"wick/internal/market/demo"
	"wick/internal/market/feed"
	"wick/internal/market/markettest"
	"wick/internal/transport"
)

func TestALongListOfSymbolsIsDescribedByOneRequest(t *testing.T) {
	var coins []markettest.Listing
	for i := range 100 {
		coins = append(coins, markettest.Listing{Name: fmt.Sprintf("C%dUSDT", i), Walk: demo.Walk{Digits: 1 + i%5}})
	}
	server := binancetest.NewAt(t, time.Now, coins...)
	server.Setenv(t)
	p := New(transport.New(true))
	for i := range coins {
		instrument, err := p.Describe(t.Context(), fmt.Sprintf("C%d/USDT", i))
		if err != nil || instrument.Digits != 1+i%5 || !instrument.Step.IsPositive() {
			t.Fatalf("coin %d: got %+v, %v", i, instrument, err)
		}
	}
	if asked := len(server.Requests()); asked != fewSymbols+1 {
		t.Errorf("it made %d requests", asked)
	}
	if _, err := p.Describe(t.Context(), "NOPE/USDT"); !errors.Is(err, feed.ErrUnknownSymbol) {
		t.Errorf("a symbol that is not in the list: got %v", err)
	}
}
