package feed

import (
	"context"
	"fmt"

	"wick/internal/market"
)

// MaxBars is the most bars that a series holds.
const MaxBars = 10_000_000

// History returns the newest count bars, or fewer if there are no more, up to
// MaxBars. An empty interval is a file's own, or else an hour. Out of the
// venue's reach it answers from the cache, and AsOf shows how old that is.
func (f *Feed) History(ctx context.Context, instrument market.Instrument, interval market.Interval, count int) (market.Series, error) {
	if count < 1 || count > MaxBars {
		return market.Series{}, fmt.Errorf("cannot load %d bars; ask for 1 to %d", count, MaxBars)
	}
	v, err := f.venue(instrument.Symbol.Venue())
	if err != nil {
		return market.Series{}, err
	}
	if v.archive != nil {
		series, err := loadWhole(ctx, v.archive, instrument, interval)
		return series.Tail(count), err
	}
	s, err := v.source(instrument, interval)
	if err != nil {
		return market.Series{}, err
	}
	needed := s.needed(count)
	loaded, err := s.newest(ctx, needed)
	if isUnreachable(err) {
		if cached := s.cached(needed); cached.bars.Len() > 0 {
			loaded, err = cached, nil
		}
	}
	if err != nil {
		return market.Series{}, err
	}
	own := market.NewSeries(s.instrument, s.interval, loaded.bars, loaded.asOf)
	own.Closed = loaded.closed()
	resampler := market.Resampler{Interval: s.wanted}
	series := resampler.Apply(own, loaded.complete)
	return series.Tail(count), nil
}

// loadWhole returns a file at its own interval, or at a longer one if that is asked for.
func loadWhole(ctx context.Context, archive Archive, instrument market.Instrument, interval market.Interval) (market.Series, error) {
	series, err := archive.Load(ctx, instrument.Symbol.Name())
	if err != nil || interval == "" || interval.Duration() <= series.Interval.Duration() {
		return series, err
	}
	resampler := market.Resampler{Interval: interval}
	series = resampler.Apply(series, true)
	series.Closed = series.Len()
	return series, nil
}

// LastDay sums up the final 24 hours of a fixed series.
func LastDay(series market.Series) market.Ticker {
	if series.Len() == 0 {
		return market.Ticker{}
	}
	before := series.Index(market.Day.Add(series.Newest.Time, -1))
	day := series.At(before + 1)
	for i := before + 2; i < series.Len(); i++ {
		day = day.Join(series.At(i))
	}
	if before >= 0 {
		day.Open = series.At(before).Close
	}
	return day.Ticker(series.Newest.Time)
}
