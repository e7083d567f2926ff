package market

import (
	"encoding/json"
	"math"
	"testing"
	"time"
)

// halfHours returns count bars of a US stock from a time on. Bar i opens at i and closes at i+1.
func halfHours(from string, count int) Series {
	var bars Bars
	for i, t := 0.0, millis(from); bars.Len() < count; i, t = i+1, stock.NextBar(Minutes30, t) {
		bars.Append(Bar{t, i, i + 2, i - 1, i + 1, 10})
	}
	return NewSeries(stock, Minutes30, bars, time.Time{})
}

func TestResamplingFollowsTheSession(t *testing.T) {
	source := halfHours("2026-09-04 14:00", 13)
	resampler := Resampler{Interval: Hours4}
	got := resampler.Apply(source, true)
	want := []Bar{
		{millis("2026-09-04 13:30"), 0, 8, -1, 7, 70},
		{millis("2026-09-04 17:30"), 7, 13, 6, 12, 50},
		{millis("2026-09-08 13:30"), 12, 14, 11, 13, 10},
	}
	if got.Len() != 3 || got.Closed != 2 || got.At(0) != want[0] || got.At(1) != want[1] || got.At(2) != want[2] {
		t.Errorf("got %v and %v, %d closed", got.Settled, got.Newest, got.Closed)
	}
	if cut := resampler.Apply(source, false); cut.Len() != 2 || cut.At(0) != want[1] || cut.Epoch == got.Epoch {
		t.Errorf("a first bar without its beginning was kept: %v", cut.Settled)
	}
}

func TestALongBarClosesWithItsLastPart(t *testing.T) {
	source := halfHours("2026-09-04 13:30", 13)
	resampler := Resampler{Interval: Hours4}
	for closed, want := range map[int]int{0: 0, 7: 0, 8: 1, 12: 1, 13: 2} {
		source.Closed = closed
		if got := resampler.Apply(source, true); got.Closed != want {
			t.Errorf("%d closed parts gave %d closed bars, want %d", closed, got.Closed, want)
		}
	}
}

func TestTailSharesItsBars(t *testing.T) {
	source := halfHours("2026-09-04 13:30", 10)
	source.Closed = 9
	if tail := source.Tail(3); tail.Len() != 3 || tail.Closed != 2 || &tail.Settled.Open[0] != &source.Settled.Open[7] {
		t.Errorf("got %+v", tail)
	}
}

func TestMissingVolumeStaysMissing(t *testing.T) {
	none, some := Bar{Volume: math.NaN()}, Bar{Volume: 3}
	if !none.Join(none).Equal(none) || none.Join(some) != some || some.Join(none) != some {
		t.Error("joining mishandles a missing volume")
	}
}

func TestASubCentPriceStaysWhole(t *testing.T) {
	price := Number(Instrument{Digits: 8}.Round(8.1200004e-6))
	if text, err := json.Marshal(price); err != nil || string(text) != "0.00000812" || price.Decimals() != 8 {
		t.Errorf("got %s with %d decimals, %v", text, price.Decimals(), err)
	}
}

func TestParsePair(t *testing.T) {
	for text, want := range map[string]Pair{
		"btcusdt": {"BTC", "USDT"}, " BTC-USD ": {"BTC", "USD"}, "eth_btc": {"ETH", "BTC"}, "DOTUSD": {"DOT", "USD"},
		"BTCFDUSD": {"BTC", "FDUSD"}, "eurusd": {"EUR", "USD"}, "GBTC": {}, "AAPL": {}, "a/b/c": {}, "": {},
	} {
		if got, ok := ParsePair(text); got != want || ok != (want != Pair{}) {
			t.Errorf("%q: got %v, %v", text, got, ok)
		}
	}
}
