package trading

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"wick/internal/market"
	"wick/internal/trading/engine"
)

// missedBar is a bar on Wick's clock, which a delayed venue runs behind.
type missedBar struct {
	market.Bar
	end int64
}

// mostBars bounds one catch-up. A longer absence is settled on longer bars.
const mostBars = 5000

// catchUp fetches the bars that have closed since a symbol's paper orders last met one. While Wick runs, that
// catches a spike between two prices; after a sleep, the whole absence. An error means that nothing may fill yet.
func (s *Service) catchUp(ctx context.Context, a account, seen *sighting) error {
	orders, instrument := a.Book.OrdersOn(seen.symbol), seen.instrument
	if a.link != nil || s.options.ReadOnly || len(orders) == 0 {
		seen.settled = true
		return nil
	}
	from := slices.MinFunc(orders, func(a, b *engine.Order) int { return a.Since.Compare(b.Since) }).Since
	if settled := a.Book.Quotes[seen.symbol].Settled; settled.After(from) && !engine.Ahead(settled, seen.now) {
		from = settled
	}
	delay := instrument.Delay.Milliseconds()
	start, now := from.UnixMilli()-delay, seen.now.UnixMilli()-delay
	if instrument.NextOpen(start) > now {
		seen.settled = true
		return nil
	}
	if market.Minute.Floor(now) <= start {
		return nil
	}

	interval := intervalFor(instrument, seen.now.Sub(from))
	series, err := s.options.Market.History(ctx, instrument, interval, int(seen.now.Sub(from)/interval.Duration())+3)
	if err == nil && !reaches(&series, seen) {
		err = fmt.Errorf("%s has not sent them yet", instrument.Source)
	}
	if err != nil {
		if seen.now.Sub(from) <= catchUpAfter {
			return nil // prices have been watched until a moment ago, and the next attempt covers this one
		}
		return fmt.Errorf("the bars of %s since %s are missing, and its orders wait for them (%w)", seen.symbol, from.UTC().Format(time.RFC3339), err)
	}
	// From one bar earlier, which may have been unfinished the last time.
	for i := max(0, series.Index(start)-1); i < series.Len(); i++ {
		bar := series.At(i)
		_, end := instrument.BarSpan(interval, bar.Time)
		if bar.Time <= now && (!interval.Intraday() || instrument.OpenAt(bar.Time)) {
			bar.Time += delay
			seen.missed = append(seen.missed, missedBar{bar, min(end, now) + delay})
		}
	}
	seen.settled = true
	return nil
}

func intervalFor(instrument market.Instrument, absence time.Duration) market.Interval {
	for _, interval := range []market.Interval{market.Minute, market.Minutes5, market.Minutes15, market.Hour} {
		if absence/interval.Duration() <= mostBars && slices.Contains(instrument.Intervals, interval) {
			return interval
		}
	}
	return market.Day
}

// reaches reports whether bars run up to the last price. Out of a venue's reach they come from the cache, and do not.
func reaches(series *market.Series, seen *sighting) bool {
	if series.Len() == 0 {
		return false
	}
	_, end := seen.instrument.BarSpan(series.Interval, series.Newest.Time)
	recent := seen.at.Add(-time.Minute)
	if series.AsOf.After(recent) {
		return true
	}
	// A quiet symbol has no bars because it has had no trades.
	return series.Newest.Close == seen.price && series.AsOf.UnixMilli() >= end
}

type knownSplits struct {
	splits []engine.Split
	asOf   time.Time
}

// jump is a little less than the fall of a five-for-four split.
const jump = 0.18

// findSplits adds the splits that a book has not seen. It fails while a jump in the price may be a split that is not listed yet.
func (s *Service) findSplits(ctx context.Context, quote engine.Quote, seen *sighting) error {
	if s.options.Splits == nil {
		return nil
	}
	known, err := s.splitsOf(ctx, seen.symbol)
	expected := quote.Price
	for _, split := range known.splits {
		if split.Symbol = seen.symbol; split.At.After(quote.SplitsTo) {
			seen.splits, expected = append(seen.splits, split), split.Price(expected)
		}
	}
	jumped := func(price float64) bool {
		return math.Min(price, expected.InexactFloat64())/math.Max(price, expected.InexactFloat64()) < 1-jump
	}
	if !jumped(seen.price) && (len(seen.missed) == 0 || !jumped(seen.missed[len(seen.missed)-1].Close)) {
		return nil
	}
	// A split takes effect at the open, though a venue may restate its prices earlier that day.
	needed := seen.at
	dayStart, dayEnd := seen.instrument.BarSpan(market.Day, seen.now.UnixMilli())
	if open := seen.instrument.NextOpen(dayStart); open < dayEnd {
		needed = time.UnixMilli(open)
	}
	if err == nil && !known.asOf.Before(needed) {
		return nil
	}
	return fmt.Errorf("%s has moved from %s to %s, and Wick cannot yet rule out a split; its orders are settled once it can",
		seen.symbol, quote.Price, market.Number(seen.price))
}

func (s *Service) splitsOf(ctx context.Context, symbol market.Symbol) (knownSplits, error) {
	return s.splits.get(symbol, s.options.Now(), func() (known knownSplits, err error) {
		// A slow source must not hold up an exit.
		ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
		defer cancel()
		known.splits, known.asOf, err = s.options.Splits.Splits(ctx, symbol)
		return known, err
	})
}
