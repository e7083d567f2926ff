package research_test

import (
	"testing"
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/market"
	"wick/internal/research"
	rt "wick/internal/research/researchtest"
)

func TestAReplaySeesEarningsAsTheyWereKnown(t *testing.T) {
	b := newBench(t)
	publish := func(after time.Duration, date string, estimate market.Number, actual ...market.Number) {
		report := research.Report{Date: date, Estimate: &estimate}
		if report.Public = research.EndOfDay(date); len(actual) > 0 {
			report.Actual = &actual[0]
		}
		b.advance(after)
		b.serve(research.Batch{Reports: []research.Report{report}}, nil)
		b.earnings(b.live())
	}
	publish(0, "2026-05-20", 2)
	publish(day, "2026-05-22", 2)
	publish(day, "2026-05-22", -2)
	publish(18*day, "2026-05-22", -2, -1)
	publish(10*day, "2026-05-22", -2, -3)
	for offset, want := range map[time.Duration][]string{
		-time.Minute: nil,
		time.Hour:    {"2026-05-20|||2|?|?"},
		day:          {"2026-05-22|||2|?|?"},
		8 * day:      {"2026-05-22|||-2|?|?"},
		9 * day:      {"2026-05-22|||-2|-1|50"},
		30 * day:     {"2026-05-22|||-2|-3|-50"},
	} {
		rt.Expect(t, b.earnings(b.replay(offset)), want...)
	}
}

func TestAGuessedDateLapsesAndAZeroEstimateGivesNoSurprise(t *testing.T) {
	b := newBench(t)
	b.serve(research.Batch{Reports: []research.Report{
		{Date: "2026-05-15", DateEstimated: true}, {Period: "2026-03-31", Estimate: new(market.Number(0)), Actual: new(market.Number(0.5))}, {Date: "soon"},
	}}, nil)
	rt.Expect(t, b.earnings(b.live()), "2026-05-15|||?|?|?", "|2026-03-31||0|0.5|?")
	b.advance(2 * day)
	rt.Expect(t, b.earnings(b.live()), "|2026-03-31||0|0.5|?")
}

func TestAReplaySeesATradeOnceFiledAndAnAmendmentOnce(t *testing.T) {
	b := newBench(t)
	trade := research.Trade{Public: rt.Now.Add(-5 * day), Date: "2026-05-04", Name: "A", Code: "S", Shares: new(market.Number(10)), Price: new(market.Number(0.1))}
	amended := trade
	amended.Public, amended.Amendment, amended.Shares = rt.Now.Add(-day), true, new(market.Number(3))
	b.serve(research.Batch{Trades: []research.Trade{trade, amended}}, nil)
	for offset, want := range map[time.Duration][]string{-6 * day: nil, -2 * day: {"2026-05-04|A||sale|10|0.1|1"}, 0: {"2026-05-04|A||sale|3|0.1|0.3"}} {
		rt.Expect(t, rt.Must(b.replay(offset).Insiders(t.Context(), research.InsiderQuery{Symbol: acme})).Rows, want...)
	}
	if total := research.TotalOf([]research.Trade{{Kind: research.Buy, Shares: new(market.Number(1))}}, research.Buy); total.Value != nil || *total.Shares != 1 {
		t.Errorf("a sum with a missing figure must be missing, got %+v", total)
	}
}

func TestAReplaySeesNoLaterStoryOrSplit(t *testing.T) {
	b := newBench(t)
	split := func(offset time.Duration, numerator int64) research.Split {
		return research.Split{Time: rt.Now.Add(offset), Numerator: decimal.NewFromInt(numerator), Denominator: decimal.NewFromInt(1)}
	}
	b.serve(research.Batch{
		Stories: []research.Story{story("Early", 2*time.Hour), story("Late", time.Minute), story("Misdated", -day), {Title: "Undated"}},
		Splits:  []research.Split{split(-day, 2), split(-day-time.Hour, 2), split(day, 3), split(-3*day, 0)},
	}, nil)
	live := b.news(b.live()).Rows
	rt.Expect(t, titles(live), "Undated", "Misdated", "Late", "Early")
	rt.Expect(t, titles(b.news(b.replay(-time.Hour)).Rows), "Early")
	if _, err := b.replay(-time.Hour).Story(t.Context(), live[2].ID); err == nil {
		t.Error("a later story was found by its id")
	}
	rt.Expect(t, rt.Must(b.live().Splits(t.Context(), acme)).Rows, "2026-05-13 12:30|Split 2:1|2")
	rt.Expect(t, rt.Must(b.replay(-2*day).Splits(t.Context(), acme)).Rows)
}

func TestAMovedEventIsListedOnceAndFiltersApply(t *testing.T) {
	b := newBench(t)
	read := func(query research.EventQuery) []research.Event {
		return rt.Must(b.live().Events(t.Context(), query)).Rows
	}
	for _, hours := range []time.Duration{24, 26} {
		b.serve(research.Batch{Events: []research.Event{
			{Title: "Speech", Currency: "usd", Impact: "Medium", Time: rt.Now.Add(hours * time.Hour)},
			{Title: "Summit", Currency: "All", Impact: "Odd", Time: rt.Now}, {Title: "Last week", Currency: "USD", Time: rt.Now.Add(-5 * day)},
		}}, nil)
		read(research.EventQuery{})
		b.advance(2 * time.Hour)
	}
	summit, speech := "2026-05-14 12:30|ALL|low|Summit|||", "2026-05-15 14:30|USD|medium|Speech|||"
	rt.Expect(t, read(research.EventQuery{}), summit, speech)
	rt.Expect(t, read(research.EventQuery{Currencies: []string{"eur"}}), summit)
	rt.Expect(t, read(research.EventQuery{Impacts: research.AtLeast(research.Medium)}), speech)
	rt.Expect(t, read(research.EventQuery{Offset: 1, Limit: 5}), speech)
	rt.Expect(t, read(research.EventQuery{Offset: 9}))
}
