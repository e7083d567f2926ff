package indicator

import "wick/internal/market"

// Column holds one output's value for each bar of a series, split as market.Series is.
// NaN is a gap. A column never changes.
type Column struct {
	Settled []float64
	Newest  float64
}

// At returns the value at bar i.
func (c *Column) At(i int) float64 {
	if i == len(c.Settled) {
		return c.Newest
	}
	return c.Settled[i]
}

// Compute returns one column per output of spec.
func Compute(spec Spec, series *market.Series) []Column { return NewStudy(spec).Update(series) }

// Study keeps an indicator up to date with a series. Only one goroutine may use it at a time.
type Study struct {
	spec    Spec
	epoch   uint64
	settled [][]float64
	// cursor stands after the last settled bar.
	cursor *cursor
}

// NewStudy returns a study that has seen no bars.
func NewStudy(spec Spec) *Study {
	return &Study{spec: spec, settled: make([][]float64, len(spec.Columns()))}
}

// Update returns one column per output. While the series keeps its epoch, only new bars are
// computed, on several cores if they are many. Other goroutines may read the columns during later updates.
func (s *Study) Update(series *market.Series) []Column {
	columns := make([]Column, len(s.settled))
	if series.Len() == 0 || len(columns) == 0 {
		for i := range columns {
			columns[i].Newest = gap
		}
		return columns
	}
	n := series.Settled.Len()
	if !s.continues(series) {
		s.restart(series)
	}
	s.settle(series)
	newest := s.cursor.preview(series.Newest)
	for i := range columns {
		columns[i] = Column{Settled: s.settled[i][:n:n], Newest: newest[i][0]}
	}
	return columns
}

// continues reports whether series holds every bar that the kernel has seen.
func (s *Study) continues(series *market.Series) bool {
	return s.cursor != nil && series.Epoch == s.epoch && series.Settled.Len() >= len(s.settled[0])
}

func (s *Study) restart(series *market.Series) {
	s.epoch, s.cursor = series.Epoch, newCursor(s.spec, series, 0)
	for i := range s.settled {
		// Earlier snapshots still hold the old columns.
		s.settled[i] = newColumn(series.Settled.Len())
	}
}

// newColumn returns an empty column with room for n values and some live ones after them.
func newColumn(n int) []float64 { return make([]float64, 0, n+n/64+64) }

// settle advances over the bars that have no values yet. It writes only past the end of every snapshot.
func (s *Study) settle(series *market.Series) {
	done, n := len(s.settled[0]), series.Settled.Len()
	for i, column := range s.settled {
		if cap(column) < n {
			column = append(newColumn(n+n/8), column...)
		}
		s.settled[i] = column[:n]
	}
	if pieces := countPieces(s.spec, series.Interval, n-done); pieces > 1 {
		s.settleInPieces(series, done, pieces)
	} else {
		s.cursor.advance(s.settled, &series.Settled, done, n)
	}
}
