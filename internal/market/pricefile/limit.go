package pricefile

import (
	"context"
	"fmt"
)

// MaxRows is the most rows that one Read takes, over all its files.
const MaxRows = 20_000_000

var errTooLong = fmt.Errorf("there are more than %d million rows; split the data by year, or export a longer interval", MaxRows/1_000_000)

// expectLines turns an estimate of a source's lines into the rows to make room for.
// Near the limit it counts them, which is far quicker than finding out by parsing.
func expectLines(ctx context.Context, src source, estimate float64, room int) (int, error) {
	if estimate < 0.8*float64(room) {
		return int(estimate * 1.05), nil
	}
	text, err := src.lines()
	if err != nil {
		return 0, err
	}
	defer text.close()
	rows := 0
	for line := 1; text.Scan(); line++ {
		rows += oneIf(len(text.Bytes()) > 0)
		if rows > room+surveyLines {
			return 0, errTooLong
		}
		if line%linesPerCheck == 0 && ctx.Err() != nil {
			return 0, ctx.Err()
		}
	}
	return rows, text.failure()
}
