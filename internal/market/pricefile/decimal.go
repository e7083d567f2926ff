package pricefile

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"

	"wick/internal/market/pricefile/cell"
)

var thirtySeconds = regexp.MustCompile(`^\d+['-]\d{2,3}$`)

// markEvidence counts the cells that can be read with only one decimal mark.
type markEvidence struct {
	point, comma int
	// doubtful is the first cell that has a different value with each mark, such as 1,234.
	doubtful []byte
	line     int
}

func weighMarks(s *sample, columns []int) markEvidence {
	var e markEvidence
	for _, r := range s.rows {
		for _, column := range columns {
			text := bytes.TrimSuffix(r.at(column), []byte("%"))
			withPoint, pointReads := cell.Number(text, '.')
			withComma, commaReads := cell.Number(text, ',')
			e.point += oneIf(pointReads && !commaReads)
			e.comma += oneIf(commaReads && !pointReads)
			if pointReads && commaReads && withPoint != withComma && e.doubtful == nil {
				e.doubtful, e.line = text, r.line
			}
		}
	}
	return e
}

// findDecimalMark goes by the bar's own figures, then by the other columns, and then asks.
func findDecimalMark(s *sample, l layout, given Decimal) (byte, error) {
	if closes := s.texts(l.figures[roleClose]); mostOf(count(closes, thirtySeconds.Match), len(closes)) {
		// 110'165 is 110 and 16.5/32 to a bond trader, but looks like Swiss thousands.
		return 0, fmt.Errorf("prices such as %s look like fractions; export them as decimals", quote(closes[0]))
	}
	switch given {
	case Point:
		return '.', nil
	case Comma:
		return ',', nil
	}

	var others []int
	for column := range s.width {
		if !slices.Contains(l.time, column) {
			others = append(others, column)
		}
	}
	own := weighMarks(s, l.figures[:])
	for _, e := range []markEvidence{own, weighMarks(s, others)} {
		if e.comma > e.point {
			return ',', nil
		} else if e.point > e.comma {
			return '.', nil
		}
	}
	if own.doubtful == nil || (bytes.ContainsRune(own.doubtful, '.') && pointIsDecimal(s, l, own.line)) {
		return '.', nil
	}
	withPoint, _ := cell.Number(own.doubtful, '.')
	withComma, _ := cell.Number(own.doubtful, ',')
	return 0, ask([]Choice{
		decimalFlag.choice(fmt.Sprintf("Decimal point: %v", withPoint), string(Point)),
		decimalFlag.choice(fmt.Sprintf("Decimal comma: %v", withComma), string(Comma)),
	}, "line %d has %s, which could be %v or %v. Which is the decimal mark?", own.line, quote(own.doubtful), withPoint, withComma)
}

// pointIsDecimal reports whether a file whose prices all look like 150.123, as yen
// pairs do, shows in another way that its points do not separate thousands.
func pointIsDecimal(s *sample, l layout, line int) bool {
	if slices.ContainsFunc(s.texts(l.figures[roleVolume]), func(text []byte) bool { return len(text) > 3 && cell.Whole(text) }) {
		return true
	}
	// Programs that group with points write semicolons or quotes, and the day first.
	if s.separator == ';' || bytes.ContainsRune(s.lines[line-1], '"') {
		return false
	}
	stamp, _ := l.stamps.Read(stampText(nil, s.rows[0], l.time))
	return s.separator == ',' || !stamp.Open()
}
