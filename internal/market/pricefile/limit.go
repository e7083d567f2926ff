package pricefile

import (
	"cmp"
	"context"
	"fmt"

	"wick/internal/market/pricefile/barfile"
)

// MaxRows is the most rows that one import takes, over all its files.
const MaxRows = barfile.MaxBars

var errTooLong = fmt.Errorf("there are more than %d million rows; split the data by year, or export a longer interval", MaxRows/1_000_000)

// expectRows turns an estimate of a source's lines into the rows to make room for.
// Near the limit it counts them, which is far quicker than finding out by parsing.
func expectRows(ctx context.Context, src source, estimate float64, room int) (int, error) {
	if estimate < 0.8*float64(room) {
		return int(estimate * 1.05), nil
	}
	text, err := src.text()
	if err != nil {
		return 0, err
	}
	defer text.close()
	rows, buffer := 0, newBuffer()
	for !text.ended {
		block, err := text.next(buffer)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return 0, err
		}
		if rows += countRows(block); rows > room+surveyLines {
			return 0, errTooLong
		}
	}
	return rows, nil
}

func countRows(block []byte) (rows int) {
	lines := cutLines(block)
	for lines.more() {
		rows += oneIf(len(lines.next()) > 0)
	}
	return rows
}
