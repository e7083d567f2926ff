package readout

import (
	"bufio"
	"encoding/csv"
	"io"
	"time"

	"wick/internal/analysis/indicator"
	"wick/internal/market"
)

// CSV writes bars and indicators at full precision, with times in UTC and gaps left empty.
type CSV struct {
	out     *bufio.Writer
	studies []*indicator.Study
}

// NewCSV writes the header. Its errors, like all others, come from Write.
func NewCSV(w io.Writer, specs []indicator.Spec) *CSV {
	c := &CSV{out: bufio.NewWriterSize(w, 1<<16)}
	header := []string{"time", "open", "high", "low", "close", "volume"}
	for _, spec := range specs {
		header, c.studies = append(header, spec.Columns()...), append(c.studies, indicator.NewStudy(spec))
	}
	_ = csv.NewWriter(c.out).WriteAll([][]string{header}) // the buffer keeps the error
	return c
}

// Write writes the bars from up to to, and flushes.
func (c *CSV) Write(series *market.Series, from, to int) error {
	var columns []indicator.Column
	for _, study := range c.studies {
		columns = append(columns, study.Update(series)...)
	}
	var row []byte
	for i := max(from, 0); i < to; i++ {
		bar := series.At(i)
		row = time.UnixMilli(bar.Time).UTC().AppendFormat(row[:0], time.RFC3339Nano)
		for _, value := range [...]float64{bar.Open, bar.High, bar.Low, bar.Close, bar.Volume} {
			row = market.Number(value).Append(append(row, ','))
		}
		for k := range columns {
			row = market.Number(columns[k].At(i)).Append(append(row, ','))
		}
		row = append(row, '\n')
		if _, err := c.out.Write(row); err != nil {
			return err
		}
	}
	return c.out.Flush()
}
