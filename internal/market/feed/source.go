package feed

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"wick/internal/market"
)

const (
	// settleTime is how long after the close a venue may still be adding to the last bar.
	settleTime = time.Minute
	// lateTime is how late a new bar may be before it counts as overdue.
	lateTime = 30 * time.Second
)

// source fetches one instrument's history, from the venue and the cache.
type source struct {
	venue      *venue
	instrument market.Instrument
	// interval is the venue's own, from which the wanted one is built.
	interval, wanted market.Interval
}

// run is a stretch of history with no bar missing.
type run struct {
	bars market.Bars
	// final is set if even the last bar is closed, and complete if nothing older exists.
	final, complete bool
	asOf            time.Time
}

func (r run) closed() int {
	if r.final {
		return r.bars.Len()
	}
	return max(0, r.bars.Len()-1)
}

func (v *venue) source(instrument market.Instrument, interval market.Interval) (source, error) {
	wanted, err := market.ParseInterval(string(cmp.Or(interval, market.Hour)))
	if err != nil {
		return source{}, lasting{err}
	}
	s := source{venue: v, instrument: instrument, interval: v.base(wanted), wanted: wanted}
	if s.interval == "" {
		return s, lasting{fmt.Errorf("%s has no %s bars; use one of %s", v.Title, wanted, market.JoinIntervals(v.chartable()))}
	}
	s.instrument.Hours.Extended = s.wantsExtended()
	return s, nil
}

func (s *source) wantsExtended() bool {
	return s.instrument.Hours.HasExtended && s.interval.Intraday() && s.venue.feed.extended.Load()
}

func (s *source) key() string {
	key := string(s.instrument.Symbol) + " " + string(s.interval)
	if s.instrument.Hours.Extended {
		key += " extended"
	}
	return key
}

// needed returns how many of the venue's bars are sure to make count wanted ones.
func (s *source) needed(count int) int {
	if s.wanted == s.interval {
		return count
	}
	ratio := int(s.wanted.Duration() / s.interval.Duration())
	ratio += ratio / 30 // Some months have 31 days.
	return min((count+1)*ratio, MaxBars)
}

// barsSince estimates the bars from t to now, with a few to spare.
func (s *source) barsSince(t int64) int {
	return int(max(0, s.venue.feed.now().UnixMilli()-t)/s.interval.Duration().Milliseconds()) + 3
}

func (s *source) cached(count int) run {
	bars, asOf := s.venue.cache().Bars(s.key(), 0, count)
	return run{bars: bars, asOf: asOf}
}

// newest returns the newest count bars, asking the venue only for what the cache lacks.
func (s *source) newest(ctx context.Context, count int) (run, error) {
	p := pager{source: s, cache: s.venue.cache()}
	limit := count
	if last := s.cached(1).bars; last.Len() > 0 {
		limit = min(count, s.barsSince(last.Time[0]))
	}
	err := p.fetch(ctx, limit)
	if err == nil {
		err = p.fill(ctx, count)
	}
	return p.run(count), err
}

// older returns count bars before edge. After a failure it returns those that it has.
func (s *source) older(ctx context.Context, edge market.Bar, count int) (run, error) {
	p := pager{source: s, cache: s.venue.cache(), oldest: &edge, before: edge.Time}
	err := p.fill(ctx, count)
	return p.run(p.have), err
}

// since returns every bar from t on, and perhaps some before, fresh from the venue.
func (s *source) since(ctx context.Context, t int64) (run, error) {
	p := pager{source: s, cache: noCache{}}
	err := p.fetch(ctx, s.barsSince(t))
	for err == nil && !p.complete && p.before > t && p.have < MaxBars {
		err = p.fetch(ctx, s.venue.PageSize)
	}
	return p.run(p.have), err
}

// judge says whether the newest bar is final, and how fresh a reply that ends with it is.
func (s *source) judge(newest int64, venueNow time.Time) (final bool, asOf time.Time) {
	instrument, asOf := s.instrument, s.venue.feed.now()
	_, end := instrument.BarSpan(s.interval, newest)
	if !venueNow.IsZero() {
		// No later bar will confirm a session's last one, so the venue's clock has to.
		t := venueNow.Add(-instrument.Delay).UnixMilli()
		settled := t - settleTime.Milliseconds()
		final = !instrument.OpenAt(t) && !instrument.OpenAt(settled) && instrument.NextOpen(t) >= end
	}
	// A local clock that is behind must not make old bars look new.
	var behind time.Duration
	if venueNow.Sub(asOf) > lateTime {
		behind = venueNow.Sub(asOf)
	}
	if due := time.UnixMilli(instrument.NextOpen(end)); asOf.Add(behind).Sub(due) > instrument.Delay+lateTime {
		asOf = time.UnixMilli(end).Add(-behind).UTC()
	}
	return final, asOf
}

// pager walks back through history.
type pager struct {
	*source
	cache Cache
	// chunks holds have bars, newest chunk first.
	chunks []market.Bars
	have   int
	oldest *market.Bar
	// before is how far back the walk has looked, or zero at its start.
	before          int64
	final, complete bool
	asOf            time.Time
}

func (p *pager) fill(ctx context.Context, count int) error {
	for p.have < count && !p.complete {
		if p.takeCached(count - p.have) {
			continue
		}
		if err := p.fetch(ctx, count-p.have); err != nil {
			return err
		}
	}
	return nil
}

func (p *pager) takeCached(count int) bool {
	if p.oldest == nil {
		return false
	}
	bars, _ := p.cache.Bars(p.key(), p.oldest.Time, count+1)
	n := bars.Len() - 1
	if n < 1 || p.oldest.Restates(bars.At(n)) {
		return false
	}
	p.take(bars.Slice(0, n))
	return true
}

func (p *pager) fetch(ctx context.Context, limit int) error {
	before := p.before
	page, err := p.venue.exchange.Bars(ctx, Request{p.instrument, p.interval, before, min(limit, p.venue.PageSize)})
	if err = p.venue.note(err); err != nil {
		return err
	}
	if bars := tidy(page.Bars, before); len(bars) > 0 {
		n := len(bars)
		var asOf time.Time
		if p.oldest == nil {
			p.final, p.asOf = p.judge(bars[n-1].Time, page.Now)
			asOf = p.asOf
		} else {
			bars = append(bars, *p.oldest) // The shared bar joins the two runs in the cache.
		}
		columns := market.BarsOf(bars...)
		p.cache.PutBars(p.key(), columns, asOf)
		p.take(columns.Slice(0, n))
	}
	if page.From != 0 && (p.before == 0 || page.From < p.before) {
		p.before = page.From
	}
	p.complete = page.Last || p.before == before
	return nil
}

func (p *pager) take(bars market.Bars) {
	p.chunks, p.have = append(p.chunks, bars), p.have+bars.Len()
	p.oldest, p.before = new(bars.At(0)), bars.Time[0]
}

// run joins the newest count bars.
func (p *pager) run(count int) run {
	extra := max(0, p.have-count)
	result := run{final: p.final, complete: p.complete && extra == 0, asOf: p.asOf}
	result.bars.Grow(p.have - extra)
	for _, chunk := range slices.Backward(p.chunks) {
		skip := min(extra, chunk.Len())
		result.bars.Extend(chunk.Slice(skip, chunk.Len()))
		extra -= skip
	}
	return result
}

// tidy sorts a page and drops repeats and whatever was not asked for.
func tidy(bars []market.Bar, before int64) []market.Bar {
	bars = slices.DeleteFunc(bars, func(bar market.Bar) bool { return before != 0 && bar.Time >= before })
	slices.SortFunc(bars, func(a, b market.Bar) int { return cmp.Compare(a.Time, b.Time) })
	return slices.CompactFunc(bars, func(a, b market.Bar) bool { return a.Time == b.Time })
}
