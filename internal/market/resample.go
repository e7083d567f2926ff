package market

// Resampler builds longer bars from the snapshots of a live series, on the
// instrument's calendar. While the source only grows, a call costs one bar.
type Resampler struct {
	// Interval is the length of the bars to build.
	Interval Interval

	sourceEpoch uint64
	complete    bool
	// next is the first source bar that is not in settled.
	next    int
	settled Bars
	epoch   uint64
}

// Apply returns source at the longer interval. Unless source is complete, that
// is, reaches back to the start of history, a first bar that lacks its beginning is left out.
func (r *Resampler) Apply(source Series, complete bool) Series {
	if source.Interval == r.Interval {
		return source
	}
	if source.Epoch != r.sourceEpoch || complete != r.complete {
		*r = Resampler{Interval: r.Interval, sourceEpoch: source.Epoch, complete: complete, epoch: NewEpoch()}
	}
	instrument := source.Instrument
	result := Series{Instrument: instrument, Interval: r.Interval, AsOf: source.AsOf}
	for r.next < source.Len() {
		bar := source.At(r.next)
		start, end := instrument.BarSpan(r.Interval, bar.Time)
		cut := r.next == 0 && !complete && bar.Time > start
		after := r.next + 1
		for ; after < source.Len() && source.TimeAt(after) < end; after++ {
			bar = bar.Join(source.At(after))
		}
		bar.Time = start
		if after == source.Len() {
			if !cut {
				result.Settled, result.Newest, result.Epoch = r.settled.Slice(0, r.settled.Len()), bar, r.epoch
			}
			break
		}
		if !cut {
			r.settled.Append(bar)
		}
		r.next = after
	}
	if source.Closed > 0 && result.Len() > 0 {
		// The bar that the next unconfirmed source bar falls in is still open, and those before it are final.
		last := source.TimeAt(source.Closed - 1)
		open := instrument.BarStart(r.Interval, instrument.NextBar(source.Interval, last))
		result.Closed = result.Index(min(last, open-1)) + 1
	}
	return result
}

// Tail returns the newest count bars without copying them.
func (s *Series) Tail(count int) Series {
	tail := *s
	if skip := s.Len() - max(count, 1); skip > 0 {
		tail.Settled = s.Settled.Slice(skip, s.Settled.Len())
		tail.Epoch, tail.Closed = NewEpoch(), max(0, s.Closed-skip)
	}
	return tail
}
