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
	kernel  kernel
	memory  memory
	settled [][]float64

	// These are kept only to spare each tick their allocation.
	run    run
	out    [][]float64
	newest market.Bars
}

// NewStudy returns a study that has seen no bars.
func NewStudy(spec Spec) *Study {
	outputs := len(spec.Columns())
	return &Study{spec: spec, settled: make([][]float64, outputs), out: make([][]float64, outputs)}
}

// Update returns one column per output. While the series keeps its epoch, only new bars are
// computed. Other goroutines may read the columns during later updates.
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
	s.settle(&series.Settled)
	s.preview(series.Newest)
	for i := range columns {
		columns[i] = Column{Settled: s.settled[i][:n:n], Newest: s.out[i][0]}
	}
	return columns
}

// continues reports whether series holds every bar that the kernel has seen.
func (s *Study) continues(series *market.Series) bool {
	return series.Epoch == s.epoch && series.Settled.Len() >= len(s.settled[0])
}

func (s *Study) restart(series *market.Series) {
	s.epoch, s.memory = series.Epoch, memory{}
	s.run.interval, s.run.zone = series.Interval, series.Instrument.Location()
	s.kernel = s.spec.definition.start(&s.memory, s.spec.Args())
	for i := range s.settled {
		// Earlier snapshots still hold the old columns.
		s.settled[i] = newColumn(series.Settled.Len())
	}
}

// newColumn returns an empty column with room for n values and some live ones after them.
func newColumn(n int) []float64 { return make([]float64, 0, n+n/64+64) }

// settle advances over the bars that have no values yet. It writes only past the end of every snapshot.
func (s *Study) settle(bars *market.Bars) {
	done, n := len(s.settled[0]), bars.Len()
	for i, column := range s.settled {
		if cap(column) < n {
			column = append(newColumn(n+n/8), column...)
		}
		s.settled[i] = column[:n]
	}
	for from := done; from < n; from += maxRun {
		to := min(from+maxRun, n)
		for i, column := range s.settled {
			s.out[i] = column[from:to]
		}
		s.run.Bars, s.run.lent = bars.Slice(from, to), 0
		s.kernel(&s.run, s.out)
	}
}

// preview leaves the values for bar in s.out, and the kernel as it was.
func (s *Study) preview(bar market.Bar) {
	b := &s.newest
	*b = market.Bars{Time: b.Time[:0], Open: b.Open[:0], High: b.High[:0], Low: b.Low[:0], Close: b.Close[:0], Volume: b.Volume[:0]}
	b.Append(bar)
	s.run.Bars, s.run.lent = *b, 0
	for i := range s.out {
		s.out[i] = s.run.scratch()
	}
	s.memory.save()
	s.kernel(&s.run, s.out)
	s.memory.restore()
}
