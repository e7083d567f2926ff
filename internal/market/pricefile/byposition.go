package pricefile

import (
	"fmt"
	"math"
	"regexp"
	"slices"

	"wick/internal/market/pricefile/cell"
)

var tickerPattern = regexp.MustCompile(`^[A-Z0-9^][A-Z0-9.=/:_-]*$`)

// figuresByPosition picks the price columns of a file whose header is missing or
// names no close. It assumes the customary order, which checkPrices then tests.
func figuresByPosition(s *sample, c columns) (columns, error) {
	var numbers []int
	for column := range s.width {
		if !c.uses(column) && s.numeric(column) {
			numbers = append(numbers, column)
		}
	}
	for _, r := range []role{roleOpen, roleHigh, roleLow, roleVolume} {
		if named := s.named(r, c); len(named) > 0 {
			c.figures[r] = named[0]
		}
	}
	free := slices.DeleteFunc(slices.Clone(numbers), c.uses)
	pricesNamed := slices.Max(c.figures[:roleClose]) != absent
	tickers := count(free, func(column int) bool { return tickerPattern.MatchString(s.heading(column).text) })

	switch {
	case len(free) == 0:
		return c, fmt.Errorf("no column holds a closing price (line %d is %s); export the prices with a Close column",
			s.rows[0].line, quote(s.lines[s.rows[0].line-1]))
	case len(free) == 1 && !pricesNamed && (tickers == 1 || s.heading(free[0]).text == ""):
		c.figures[roleClose] = free[0]
		return c, nil
	case len(free) >= 4 && !pricesNamed && (tickers < len(free) || findPriceRun(s, free) >= 0):
		start := max(0, findPriceRun(s, free))
		copy(c.figures[:roleVolume], free[start:])
		if c.figures[roleVolume] == absent {
			c.figures[roleVolume] = findVolume(s, c.figures[roleClose], free[start+4:])
		}
		return c, nil
	}
	return c, askForClose(s, c, free)
}

func askForClose(s *sample, c columns, free []int) error {
	var choices []Choice
	if len(free) == 2 && s.header == nil {
		both := c
		both.figures[roleClose], both.figures[roleVolume] = free[0], free[1]
		choices = append(choices, both.choice(s.label(free[0])+", then the volume"))
	}
	for _, column := range free {
		c.figures[roleClose] = column
		choices = append(choices, c.choice(s.label(column)))
	}
	return ask(choices, "no column is named Close or Price, so this may not be a price file (line %d is %s). Which column is the price?",
		s.rows[0].line, quote(s.lines[s.rows[0].line-1]))
}

// findPriceRun returns where four neighbouring columns are of the same size, as a bar's prices are, or -1.
func findPriceRun(s *sample, free []int) int {
	values := make([][]float64, len(free))
	for i, column := range free {
		values[i] = s.values(column)
	}
	for start := 0; start+4 <= len(free); start++ {
		alike := 0
		for i := range s.rows {
			prices := []float64{values[start][i], values[start+1][i], values[start+2][i], values[start+3][i]}
			if high := slices.Max(prices); high-slices.Min(prices) < math.Abs(high)/2 {
				alike++
			}
		}
		if 2*alike > len(s.rows) {
			return start
		}
	}
	return -1
}

// findVolume returns the first column after the prices that is not one more price, such as an adjusted close or a VWAP.
func findVolume(s *sample, closeColumn int, after []int) int {
	closes := s.values(closeColumn)
	for i, column := range after {
		values, steady := s.values(column), 0
		for row := 1; row < len(values); row++ {
			ratio := values[row] / closes[row]
			if math.Abs(ratio/(values[row-1]/closes[row-1])-1) < 0.05 {
				steady++
			}
		}
		fractional := slices.ContainsFunc(values, func(value float64) bool { return value > math.Floor(value) })
		// A price would move.
		constant := !slices.ContainsFunc(values, func(value float64) bool { return value != values[0] })
		if i == len(after)-1 || !fractional || constant || !mostOf(steady, len(values)-1) {
			return column
		}
	}
	return absent
}

// values returns a column's numbers roughly, before the decimal mark is known. Other cells are NaN.
func (s *sample) values(column int) []float64 {
	values := make([]float64, len(s.rows))
	for i, r := range s.rows {
		value, ok := cell.AnyNumber(r.at(column))
		if !ok {
			value = math.NaN()
		}
		values[i] = value
	}
	return values
}

// mostOf reports whether part is nine tenths of whole or more, which leaves room for a few faulty rows.
func mostOf(part, whole int) bool { return part > 0 && 10*part >= 9*whole }
