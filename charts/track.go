package charts

import (
	"math"

	"wick/internal/analysis/indicator"
)

// Track is a column of values that can give the extremes of any run of bars in near-constant time.
type Track struct {
	indicator.Column
	// levels[k] holds the extremes of each whole block of fan^(k+1) settled values.
	levels [][]extent
}

const (
	fanBits = 4
	fan     = 1 << fanBits
)

type extent struct{ low, high float64 }

var noExtent = extent{math.Inf(1), math.Inf(-1)}

// Comparisons with NaN are false, so gaps are passed over.
func (e extent) withValues(values []float64) extent {
	for _, value := range values {
		if value < e.low {
			e.low = value
		}
		if value > e.high {
			e.high = value
		}
	}
	return e
}

func (e extent) withBlocks(blocks []extent) extent {
	for _, block := range blocks {
		e.low, e.high = min(e.low, block.low), max(e.high, block.high)
	}
	return e
}

// Grain returns the largest block of at most the given number of bars. Runs that begin and end on its multiples are the quickest to read.
func Grain(bars float64) int {
	grain := 1
	for float64(grain*fan) <= bars {
		grain *= fan
	}
	return grain
}

// Extent returns the lowest and highest value from bar from up to to. Low is above high if there is none.
func (t *Track) Extent(from, to int) (low, high float64) {
	e, settled := noExtent, len(t.Settled)
	if from = max(from, 0); to > settled && from <= settled && from < to {
		e = e.withValues([]float64{t.Newest})
	}
	if to = min(to, settled); from >= to {
		return e.low, e.high
	}
	if len(t.levels) == 0 || to-from < fan {
		e = e.withValues(t.Settled[from:to])
		return e.low, e.high
	}
	// Take the ragged ends at each level, and leave the whole blocks between them to the next.
	first, end := (from+fan-1)>>fanBits, to>>fanBits
	e = e.withValues(t.Settled[from : first<<fanBits]).withValues(t.Settled[end<<fanBits : to])
	for k, blocks := range t.levels {
		if from, to = first, end; to-from < 2*fan || k == len(t.levels)-1 {
			e = e.withBlocks(blocks[from:to])
			break
		}
		first, end = (from+fan-1)>>fanBits, to>>fanBits
		e = e.withBlocks(blocks[from : first<<fanBits]).withBlocks(blocks[end<<fanBits : to])
	}
	return e.low, e.high
}

// summary keeps a track's levels up to date. They only grow, so earlier tracks stay valid.
type summary struct {
	epoch   uint64
	levels  [][]extent
	covered int
}

// quickSummary is the most values that are summarised before their first frame.
const quickSummary = 20_000

// track returns column with its summary. A long new column is first returned
// without one, and ready is false, so that its first frame does not wait.
func (s *summary) track(column indicator.Column, epoch uint64) (track Track, ready bool) {
	values := column.Settled
	if s.epoch != epoch {
		if *s = (summary{epoch: epoch}); len(values) > quickSummary {
			return Track{Column: column}, false
		}
	}
	if len(values)>>fanBits > s.covered {
		s.extend(values)
	}
	return Track{column, s.levels}, true
}

func (s *summary) extend(values []float64) {
	s.covered = len(values) >> fanBits
	var levels [][]extent
	for k, count := 0, s.covered; count > 0; k, count = k+1, count>>fanBits {
		var blocks []extent
		if k < len(s.levels) {
			blocks = s.levels[k]
		} else {
			blocks = make([]extent, 0, count+count/16)
		}
		for i := len(blocks); i < count; i++ {
			if k == 0 {
				blocks = append(blocks, noExtent.withValues(values[i*fan:][:fan]))
			} else {
				blocks = append(blocks, noExtent.withBlocks(levels[k-1][i*fan:][:fan]))
			}
		}
		levels = append(levels, blocks)
	}
	s.levels = levels
}
