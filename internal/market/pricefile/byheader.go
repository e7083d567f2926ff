package pricefile

import (
	"math"
	"slices"

	"wick/internal/market/pricefile/cell"
)

// named returns the free columns that the header gives a role.
func (s *sample) named(r role, taken columns) []int {
	var found []int
	for column, h := range s.header {
		if h.role == r && !taken.uses(column) {
			found = append(found, column)
		}
	}
	return found
}

// reading is one way to take a bar from the header: a close and the columns that go with it.
type reading struct {
	columns
	// merit is compared item by item, and lower is better.
	merit []int
}

// figuresByHeader picks the price columns by name. Where a file holds several
// sets of equal standing, such as bid and ask or two symbols, the trader chooses.
func figuresByHeader(s *sample, base columns) (columns, error) {
	var readings []reading
	for _, column := range s.named(roleClose, base) {
		readings = append(readings, readingAround(s, base, column))
	}
	slices.SortStableFunc(readings, func(a, b reading) int { return slices.Compare(a.merit, b.merit) })

	best := readings[0]
	var choices []Choice
	for i, r := range readings {
		h := s.header[r.figures[roleClose]]
		if i == 0 || (slices.Equal(r.merit, best.merit) && !slices.Equal(h.qualifier, s.header[best.figures[roleClose]].qualifier)) {
			choices = append(choices, r.choice(h.text))
		}
	}
	if len(choices) > 1 {
		return base, ask(choices, "the header above line %d names %d sets of prices. Which one do you want?", s.rows[0].line, len(choices))
	}
	return withRangeByValues(s, withOpenByValues(s, best.columns)), nil
}

func readingAround(s *sample, base columns, closeColumn int) reading {
	closing := s.header[closeColumn]
	base.figures[roleClose] = closeColumn
	matching := 0
	for _, r := range []role{roleOpen, roleHigh, roleLow, roleVolume} {
		var best []int
		for _, column := range s.named(r, base) {
			h := s.header[column]
			sameSet := slices.Equal(h.qualifier, closing.qualifier)
			// MetaTrader fills only one of its two volumes.
			merit := []int{oneIf(r == roleVolume && !hasFigures(s, column)), oneIf(!sameSet), oneIf(h.has(quoteWords)), len(h.qualifier), h.rank}
			if best == nil || slices.Compare(merit, best) < 0 {
				best, base.figures[r] = merit, column
			}
		}
		if column := base.figures[r]; column != absent && r != roleVolume && slices.Equal(s.header[column].qualifier, closing.qualifier) {
			matching++
		}
	}
	return reading{base, []int{
		oneIf(!s.numeric(closeColumn)), -matching, oneIf(closing.has(adjustedWords)), oneIf(len(closing.qualifier) > 0), closing.rank,
	}}
}

func hasFigures(s *sample, column int) bool {
	return slices.ContainsFunc(s.texts(column), func(text []byte) bool { value, _ := cell.AnyNumber(text); return value != 0 })
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// withOpenByValues finds an open whose name is unknown: a column inside the range that
// stands before the high, as is the custom, or that follows on from the close of the next row or the last.
func withOpenByValues(s *sample, c columns) columns {
	if c.figures[roleOpen] != absent || c.figures[roleHigh] == absent || c.figures[roleLow] == absent {
		return c
	}
	highs, lows, closes := s.values(c.figures[roleHigh]), s.values(c.figures[roleLow]), s.values(c.figures[roleClose])
	for _, column := range s.named(roleNone, c) {
		if (heading{qualifier: splitWords(s.header[column].text)}).has(derivedWords) {
			continue
		}
		values, inside := s.values(column), 0
		// distances are to the close of the row above, of its own and of the row below.
		var distances [3]float64
		for i, value := range values {
			inside += oneIf(lows[i] <= value && value <= highs[i])
			for k := range distances {
				if i > 0 && i < len(values)-1 {
					distances[k] += orElse(math.Abs(value-closes[i+k-1]), 0)
				}
			}
		}
		if mostOf(inside, len(values)) && (column+1 == c.figures[roleHigh] || min(distances[0], distances[2]) < 0.8*distances[1]) {
			c.figures[roleOpen] = column
			break
		}
	}
	return c
}

// withRangeByValues finds a high and a low whose names are unknown: the columns
// that enclose the open and the close most tightly.
func withRangeByValues(s *sample, c columns) columns {
	if c.figures[roleOpen] == absent {
		return c
	}
	opens, closes := s.values(c.figures[roleOpen]), s.values(c.figures[roleClose])
	for r, side := range map[role]float64{roleHigh: 1, roleLow: -1} {
		if c.figures[r] != absent {
			continue
		}
		tightest := 0.2 * float64(len(s.rows))
		for _, column := range s.named(roleNone, c) {
			outside, slack := 0, 0.0
			for i, value := range s.values(column) {
				if beyond := side*value - max(side*opens[i], side*closes[i]); beyond >= 0 {
					outside, slack = outside+1, slack+beyond/math.Abs(closes[i])
				}
			}
			if mostOf(outside, len(s.rows)) && slack < tightest {
				c.figures[r], tightest = column, slack
			}
		}
	}
	return c
}
