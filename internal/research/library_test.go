package research_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"wick/internal/market"
	"wick/internal/research"
	rt "wick/internal/research/researchtest"
	"wick/internal/scope"
	"wick/internal/transport"
)

func TestADownSourceShowsItsOldDataAndIsLeftAlone(t *testing.T) {
	b := newBench(t)
	b.serve(research.Batch{Stories: []research.Story{story("Old", time.Hour)}}, nil)
	b.news(b.live())
	b.advance(4 * time.Minute)
	b.news(b.live())
	b.expectAsked("news ACME", 1)

	b.advance(2 * time.Minute)
	b.serve(research.Batch{}, &transport.StatusError{Service: "Wire", Status: 429, RetryAfter: 5 * time.Minute})
	page := b.news(b.At(b.now, market.NewYork()))
	rt.ExpectStatus(t, page.Status, research.Down, "Source down, showing data from 08:30 EDT", "limiting requests")
	rt.Expect(t, titles(page.Rows), "Old")
	b.advance(4 * time.Minute)
	b.news(b.live())
	b.expectAsked("news ACME", 2)

	b.advance(day)
	rt.ExpectStatus(t, b.news(b.live()).Status, research.Down, "showing data from 14 May 2026 12:30 UTC")
	b.serve(research.Batch{}, nil)
	b.Retry()
	rt.ExpectStatus(t, b.news(b.live()).Status, research.Ready)
}

func TestAnUnreachableSourceIsNotTriedForEverySymbol(t *testing.T) {
	b := newBench(t)
	b.serve(research.Batch{}, transport.Unreachable("Wire", errors.New("no route")))
	b.news(b.live())
	page := rt.Must(b.live().Latest(t.Context(), research.Filter{Symbol: "yahoo:OTHER"}, 1))
	rt.ExpectStatus(t, page.Status, research.Down, "cannot reach Wire")
	b.expectAsked("news OTHER", 0)
}

func TestAPanicInASourceIsItsOwnFailure(t *testing.T) {
	b := newBench(t)
	b.answerWith(func(context.Context) (research.Batch, error) { panic("oops") })
	rt.ExpectStatus(t, b.news(b.live()).Status, research.Down, "reading Wire failed inside Wick")
}

func TestReadersShareOneFetchAndDoNotWaitForever(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBench(t)
		b.answerWith(func(ctx context.Context) (research.Batch, error) {
			return research.Batch{Stories: []research.Story{story("Slow", 0)}}, transport.Sleep(ctx, time.Minute)
		})
		rt.ExpectStatus(t, b.news(b.live().WithoutWaiting()).Status, research.Loading, "Still loading from Wire")
		var readers sync.WaitGroup
		for range 5 {
			readers.Go(func() { rt.ExpectStatus(t, b.news(b.live()).Status, research.Loading) })
		}
		readers.Wait()
		before := b.Version()
		time.Sleep(time.Minute)
		rt.Expect(t, titles(b.news(b.live()).Rows), "Slow")
		b.expectAsked("news ACME", 1)

		b.advance(time.Hour)
		b.news(b.live())
		time.Sleep(time.Minute)
		if b.Version() != before+1 {
			t.Errorf("the version rose by %d; only the first fetch brought anything", b.Version()-before)
		}
	})
}

func TestTheLoaderFollowsTheInterest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBench(t)
		var mu sync.Mutex
		interest := research.Interest{Active: []market.Symbol{acme, "demo:ALPHA", "file:ACME"}, Watched: []market.Symbol{"binance:BTC/USDT"}}
		go b.Follow(t.Context(), func() research.Interest {
			mu.Lock()
			defer mu.Unlock()
			return interest
		})
		synctest.Wait()
		b.expectAsked("news ACME", 0)
		time.Sleep(10 * time.Second)
		for request, count := range map[string]int{
			"news ACME": 1, "earnings ACME": 1, "insiders ACME": 1, "splits ACME": 1, "news BTC-USD": 1, "earnings BTC-USD": 0, "news ": 2, "events ": 1,
		} {
			b.expectAsked(request, count)
		}

		b.advance(6 * time.Minute)
		time.Sleep(2 * time.Minute)
		b.expectAsked("news ACME", 2)
		b.expectAsked("earnings ACME", 1)
		b.expectAsked("news BTC-USD", 1)

		mu.Lock()
		interest.Active = []market.Symbol{"alpaca:BRK.B"}
		mu.Unlock()
		b.Wake()
		synctest.Wait()
		b.expectAsked("insiders BRK-B", 1)
	})
}

func TestMarkersAreBuiltInTheBackground(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBench(t)
		b.serve(research.Batch{Trades: []research.Trade{
			{Date: "2026-05-04", Name: "A", Code: "P", Shares: new(market.Number(10))}, {Date: "2026-05-04", Name: "B", Code: "P", Shares: new(market.Number(5))},
			{Date: "2026-05-05", Name: "A", Code: "S"}, {Date: "2026-05-06", Name: "A", Code: "A"}, {Date: "2026-05-06", Name: "A", Code: "P", Derivative: true},
		}}, nil)
		var markers []research.Marker
		for seen := uint64(1); seen != b.Version(); synctest.Wait() { // as a window does
			seen, markers = b.Version(), b.Markers(acme)
			if seen == 0 {
				rt.Expect(t, markers)
			}
		}
		rt.Expect(t, markers, "2026-05-04 14:30|insider_buy|Insiders bought 15 shares", "2026-05-05 14:30|insider_sell|A sold shares")
	})
}

func TestAScopeWithoutALibrarySaysSo(t *testing.T) {
	_, err := research.In(&scope.Scope{Now: time.Now}).Events(t.Context(), research.EventQuery{})
	if err == nil || !strings.Contains(err.Error(), "not available here") {
		t.Errorf("got %v", err)
	}
}

func TestSubjects(t *testing.T) {
	for symbol, want := range map[market.Symbol]string{
		"yahoo:AAPL": "AAPL stocks company US USD", "alpaca:BRK.B": "BRK-B stocks company US USD", "yahoo:BRK-B": "BRK-B stocks company US USD",
		"yahoo:OCDO.L": "OCDO.L stocks company USD GBP", "yahoo:^GSPC": "^GSPC stocks USD", "yahoo:GC=F": "GC=F stocks USD",
		"yahoo:GBTC": "GBTC stocks company US USD", "yahoo:EURGBP=X": "EURGBP=X forex EUR GBP", "yahoo:JPY=X": "JPY=X forex USD JPY",
		"binance:ETH/BTC": "ETH-USD crypto USD", "yahoo:BTC-USD": "BTC-USD crypto USD", "file:BTC-USD": "stocks",
	} {
		s := research.SubjectOf(symbol)
		got := append([]string{s.Ticker, s.Market, map[bool]string{true: "company"}[s.Company], map[bool]string{true: "US"}[s.US]}, s.Currencies...)
		rt.Expect(t, []string{strings.Join(strings.Fields(strings.Join(got, " ")), " ")}, want)
	}
}
