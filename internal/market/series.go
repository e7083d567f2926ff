package market

import (
	"slices"
	"sync/atomic"
	"time"
)

// Series is a snapshot of one symbol's bars at one interval. It never changes,
// and costs the same to take at any length: only the newest bar moves with the
// market, so it is held apart and the rest is shared between snapshots.
type Series struct {
	Instrument Instrument
	Interval   Interval
	// Settled holds every bar but the newest.
	Settled Bars
	Newest  Bar
	// Epoch is zero in an empty series. While it stays the same, Settled has only grown at its end.
	Epoch uint64
	// Closed counts the bars, from the oldest, whose values are final.
	Closed int
	// AsOf is when the source last gave data.
	AsOf time.Time
}

var lastEpoch atomic.Uint64

// NewEpoch returns an epoch that no series has had.
func NewEpoch() uint64 { return lastEpoch.Add(1) }

// NewSeries wraps bars, which must not change afterwards. All of them count as closed.
func NewSeries(instrument Instrument, interval Interval, bars Bars, asOf time.Time) Series {
	series := Series{Instrument: instrument, Interval: interval, AsOf: asOf}
	if n := bars.Len(); n > 0 {
		series.Settled, series.Newest = bars.Slice(0, n-1), bars.At(n-1)
		series.Epoch, series.Closed = NewEpoch(), n
	}
	return series
}

// Len returns the number of bars.
func (s *Series) Len() int {
	if s.Epoch == 0 {
		return 0
	}
	return s.Settled.Len() + 1
}

// At returns bar i.
func (s *Series) At(i int) Bar {
	if i == s.Settled.Len() {
		return s.Newest
	}
	return s.Settled.At(i)
}

// TimeAt returns the start of bar i.
func (s *Series) TimeAt(i int) int64 {
	if i == s.Settled.Len() {
		return s.Newest.Time
	}
	return s.Settled.Time[i]
}

// Index returns the last bar that starts at or before t, or -1.
func (s *Series) Index(t int64) int {
	if s.Epoch != 0 && t >= s.Newest.Time {
		return s.Settled.Len()
	}
	i, exact := slices.BinarySearch(s.Settled.Time, t)
	if exact {
		return i
	}
	return i - 1
}
