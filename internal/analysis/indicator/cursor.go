package indicator

import "wick/internal/market"

// cursor feeds consecutive bars to one kernel.
type cursor struct {
	kernel kernel
	memory memory

	// These are kept only to spare each tick their allocation.
	run    run
	out    [][]float64
	newest market.Bars
}

// newCursor returns a cursor that will begin at bar first and knows nothing of those before.
func newCursor(spec Spec, series *market.Series, first int) *cursor {
	c := &cursor{
		memory: memory{first: first},
		run:    run{interval: series.Interval, zone: series.Instrument.Location()},
		out:    make([][]float64, len(spec.definition.Outputs)),
	}
	c.kernel = spec.definition.start(&c.memory, spec.Args())
	return c
}

// advance computes the bars in [from, to) into the same places of columns, or drops the values if columns is nil.
func (c *cursor) advance(columns [][]float64, bars *market.Bars, from, to int) {
	for ; from < to; from += maxRun {
		end := min(from+maxRun, to)
		c.begin(bars.Slice(from, end))
		for i, column := range columns {
			c.out[i] = column[from:end]
		}
		c.kernel(&c.run, c.out)
	}
}

// preview returns one value per output for bar, and leaves the kernel as it was.
func (c *cursor) preview(bar market.Bar) [][]float64 {
	b := &c.newest
	*b = market.Bars{Time: b.Time[:0], Open: b.Open[:0], High: b.High[:0], Low: b.Low[:0], Close: b.Close[:0], Volume: b.Volume[:0]}
	b.Append(bar)
	c.begin(*b)
	c.memory.save()
	c.kernel(&c.run, c.out)
	c.memory.restore()
	return c.out
}

// begin prepares a run whose values go to scratch columns.
func (c *cursor) begin(bars market.Bars) {
	c.run.Bars, c.run.lent = bars, 0
	for i := range c.out {
		c.out[i] = c.run.scratch()
	}
}
