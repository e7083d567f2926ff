package pricefile

import (
	"slices"

	"wick/internal/market/pricefile/cell"
)

// stampRun stands for the rows from up to to, whose stamps differ only in their clocks. Most files are one run, or one a day.
type stampRun struct {
	cell.Form
	from, to int
}

// stampRuns holds the forms of a table's stamps, whose clocks are in the place of its times.
type stampRuns []stampRun

// add gives a form to the next row.
func (s *stampRuns) add(form cell.Form) {
	runs, row := *s, 0
	if len(runs) > 0 {
		last := &runs[len(runs)-1]
		if row = last.to; last.Form == form {
			last.to++
			return
		}
	}
	*s = append(runs, stampRun{form, row, row + 1})
}

// read writes the clock readings of the rows to times, which may be clocks itself.
func (s stampRuns) read(times, clocks []int64, order cell.Order) {
	for _, run := range s {
		base := run.Base(order)
		for row := run.from; row < run.to; row++ {
			times[row] = clocks[row] + base
		}
	}
}

// reverse follows the reversing of the table.
func (s stampRuns) reverse() {
	rows := s[len(s)-1].to
	slices.Reverse(s)
	for i, run := range s {
		s[i].from, s[i].to = rows-run.to, rows-run.from
	}
}
