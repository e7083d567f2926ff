package indicator

import (
	"runtime"
	"sync"

	"wick/internal/market"
)

// minPiece is the fewest bars that repay waking another core.
const minPiece = 1 << 15

// leadIn returns the bars after which a new kernel has, as a rule, the same state to the last
// bit as one that saw the whole history. Each warmup is good for ten of a float's 16 digits.
func leadIn(spec Spec, interval market.Interval) int { return 3 * spec.Warmup(interval) }

// guess returns a cursor that stands before bar at, having seen only the lead-in.
func guess(spec Spec, series *market.Series, at int) *cursor {
	first := at - leadIn(spec, series.Interval)
	c := newCursor(spec, series, first)
	c.advance(nil, &series.Settled, first, at)
	return c
}

// countPieces returns how many cores should share n bars. Every piece is several lead-ins long.
func countPieces(spec Spec, interval market.Interval, n int) int {
	if n < 2*minPiece || spec.definition.Cumulative {
		return 1
	}
	if _, anchored := spec.Anchor(); anchored {
		return 1
	}
	return min(runtime.GOMAXPROCS(0), n/max(minPiece, 4*leadIn(spec, interval)))
}

// piece is the share of a history that one core computes.
type piece struct {
	from, to int
	// Both begin as the same guess. Entry stays before bar from, to be checked, while exit does the work.
	entry, exit *cursor
}

// settleInPieces computes the settled bars after the first done, in pieces side by side.
//
// Each piece but the first has to guess its starting state from the bars just before it. A guess
// that turns out to differ from the state which the piece before ended in is thrown away, and
// the piece is computed again. So the values are exactly those of one pass, on any number of cores.
func (s *Study) settleInPieces(series *market.Series, done, count int) {
	bars := &series.Settled
	pieces, n := make([]piece, count), bars.Len()-done
	var workers sync.WaitGroup
	for i := range pieces {
		p := &pieces[i]
		*p = piece{from: done + n*i/count, to: done + n*(i+1)/count, exit: s.cursor}
		// Even the first piece gets a goroutine. Go is slow to move a lone new one to an idle core.
		workers.Go(func() {
			if i > 0 {
				p.entry, p.exit = guess(s.spec, series, p.from), guess(s.spec, series, p.from)
			}
			p.exit.advance(s.settled, bars, p.from, p.to)
		})
	}
	workers.Wait()
	for _, p := range pieces[1:] {
		if s.cursor.memory.equal(&p.entry.memory) {
			s.cursor = p.exit
		} else {
			s.cursor.advance(s.settled, bars, p.from, p.to)
		}
	}
}
