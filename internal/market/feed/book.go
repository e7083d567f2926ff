package feed

import (
	"math"

	"wick/internal/market"
)

// book merges history and stream into one series, and knows which bars are
// final. A bar closes when history also holds a later one, or when the stream
// calls it final and no bar is missing before it. The local clock has no say.
type book struct {
	market.Series
	// vouched is the last bar that history gave. Nothing is missing up to it.
	vouched int64
	// gapAt is the last bar that the stream opened without the one before it.
	gapAt int64
	// finals holds the bars that the stream called final but that cannot close yet.
	finals map[int64]bool
	// stamp is the venue's time of the latest update, by which late ones are told.
	stamp int64
	// touched is the oldest bar that the stream has changed since expect.
	touched int64
	// ahead is set if the stream had spoken so shortly before expect that history may lag it.
	ahead bool
	// built is set when the stream sends trades, so that its bars are only estimates.
	built bool
}

func newBook(instrument market.Instrument, interval market.Interval) book {
	return book{Instrument: instrument, Interval: interval, finals: map[int64]bool{}}
}

// snapshot shares the settled bars, which the book only ever appends to or replaces whole.
func (b *book) snapshot() market.Series {
	series := b.Series
	series.Settled = b.Settled.Slice(0, b.Settled.Len())
	return series
}

// lastClosed returns the start of the last closed bar, or the earliest of times.
func (b *book) lastClosed() int64 {
	if b.Closed == 0 {
		return math.MinInt64
	}
	return b.TimeAt(b.Closed - 1)
}

// hasGap reports whether bars may be missing.
func (b *book) hasGap() bool { return b.gapAt > max(b.vouched, b.lastClosed()) }

// needsHistory reports whether only history can close the bars before the newest.
func (b *book) needsHistory() bool { return b.Closed < b.Len()-1 || b.hasGap() }

// linked reports whether nothing is missing just before bar i.
func (b *book) linked(i int) bool {
	t := b.TimeAt(i)
	return t <= b.vouched || i > 0 && t == b.Instrument.NextBar(b.Interval, b.TimeAt(i-1))
}

// applyBar merges a bar from the stream. It reports false for old news.
func (b *book) applyBar(u *Update) bool {
	t := u.Bar.Time
	if t <= b.lastClosed() || b.finals[t] || !u.Final && u.At < b.stamp {
		return false
	}
	b.stamp = max(b.stamp, u.At)
	b.put(u.Bar)
	if u.Final {
		b.finals[t] = true
		b.closeFinals()
	}
	return true
}

// applyTrade adds a trade to the bar that it falls in. It reports false for old news.
func (b *book) applyTrade(u *Update) bool {
	t := b.Instrument.BarStart(b.Interval, u.At)
	bar := market.Bar{Time: t, Open: u.Price, High: u.Price, Low: u.Price, Close: u.Price, Volume: u.Size}
	// History will correct an earlier bar; rewriting it for each late trade would copy the series.
	if t <= b.lastClosed() || b.finals[t] || b.Len() > 0 && t < b.Newest.Time {
		return false
	}
	if b.Len() > 0 && t == b.Newest.Time {
		if bar = b.Newest.Join(bar); u.At < b.stamp {
			bar.Close = b.Newest.Close
		}
	}
	b.stamp, b.built = max(b.stamp, u.At), true
	b.put(bar)
	return true
}

func (b *book) put(bar market.Bar) {
	b.touched = min(b.touched, bar.Time)
	switch i := b.Index(bar.Time); {
	case b.Len() > 0 && bar.Time == b.Newest.Time:
		b.Newest = bar
	case i == b.Len()-1:
		if b.push(bar); !b.linked(i + 1) {
			b.gapAt = bar.Time
		}
	case i >= 0 && b.TimeAt(i) == bar.Time:
		b.splice(i, i+1, market.BarsOf(bar))
	default:
		b.splice(i+1, i+1, market.BarsOf(bar))
	}
}

func (b *book) push(bar market.Bar) {
	if b.Len() == 0 {
		b.Epoch = market.NewEpoch()
	} else {
		b.Settled.Append(b.Newest)
	}
	b.Newest = bar
}

func (b *book) closeFinals() {
	for b.Closed < b.Len() && b.finals[b.TimeAt(b.Closed)] && b.linked(b.Closed) {
		delete(b.finals, b.TimeAt(b.Closed))
		b.Closed++
	}
}

// expect notes that history is being asked for, so that merge can tell what the stream has said since.
func (b *book) expect(ahead bool) { b.touched, b.ahead = math.MaxInt64, ahead }

// continues reports whether a run reaches back to the closed bars, on the same price scale.
func (b *book) continues(r run) bool {
	if b.Closed == 0 || r.bars.Len() == 0 {
		return true
	}
	anchor := b.At(b.Closed - 1)
	if i, found := r.bars.Search(anchor.Time); found {
		return !r.bars.At(i).Restates(anchor)
	}
	return r.bars.Time[0] < anchor.Time
}

// merge takes in history that ends with the venue's newest bar. A run that
// does not continue the closed bars replaces them.
func (b *book) merge(r run) {
	n := r.bars.Len()
	if n == 0 {
		return
	}
	if !b.continues(r) {
		b.Closed = 0
	}
	last := r.bars.At(n - 1)
	if from, _ := r.bars.Search(b.lastClosed() + 1); from < n {
		var fresh market.Bars
		fresh.Extend(r.bars.Slice(from, n-1))
		if !r.final {
			last = b.newer(last)
		}
		fresh.Append(last)
		b.splice(b.Closed, b.Index(last.Time)+1, fresh)
		b.Closed += r.closed() - from
	}
	b.vouched = max(b.vouched, last.Time)
	for t := range b.finals {
		if t <= b.lastClosed() {
			delete(b.finals, t)
		}
	}
	b.closeFinals()
	if r.bars.Time[0] < b.TimeAt(0) {
		end, _ := r.bars.Search(b.TimeAt(0))
		b.prepend(r.bars.Slice(0, end))
	}
}

// newer chooses between history's forming bar and the stream's.
func (b *book) newer(fetched market.Bar) market.Bar {
	i := b.Index(fetched.Time)
	if i < 0 || b.TimeAt(i) != fetched.Time {
		return fetched
	}
	live, moved := b.At(i), b.touched <= fetched.Time
	switch {
	case b.finals[live.Time], moved && !b.built:
		return live
	case b.built && (moved || b.ahead && live.Volume >= fetched.Volume) && !fetched.Restates(live):
		// Each side has trades that the other lacks, since history can lag the stream.
		merged := fetched.Join(live)
		merged.Volume = max(fetched.Volume, live.Volume)
		return merged
	}
	return fetched
}

// prepend adds closed bars at the start.
func (b *book) prepend(older market.Bars) {
	b.splice(0, 0, older)
	b.Closed += older.Len()
}

// splice replaces the bars from up to to. It copies the series only if a settled bar changes.
func (b *book) splice(from, to int, bars market.Bars) {
	same := 0
	for same < bars.Len() && from < to && b.At(from).Equal(bars.At(same)) {
		from, same = from+1, same+1
	}
	bars = bars.Slice(same, bars.Len())
	if from == to && bars.Len() == 0 {
		return
	}
	if to == b.Len() && from >= b.Settled.Len() && bars.Len() > 0 {
		switch first := bars.At(0); {
		case from == to:
			b.push(first)
		case first.Time == b.Newest.Time:
			b.Newest = first
		default: // Readers may have relied on nothing coming before the newest bar.
			b.Newest, b.Epoch = first, market.NewEpoch()
		}
		for i := 1; i < bars.Len(); i++ {
			b.push(bars.At(i))
		}
		return
	}
	var all market.Bars
	all.Grow(b.Len() - (to - from) + bars.Len())
	all.Extend(b.between(0, from))
	all.Extend(bars)
	all.Extend(b.between(to, b.Len()))
	n := all.Len() - 1
	b.Settled, b.Newest, b.Epoch = all.Slice(0, n), all.At(n), market.NewEpoch()
}

// between returns the bars from up to to, as a copy if they include the newest.
func (b *book) between(from, to int) market.Bars {
	settled := b.Settled.Len()
	bars := b.Settled.Slice(min(from, settled), min(to, settled))
	if from <= settled && to > settled {
		bars.Append(b.Newest)
	}
	return bars
}
