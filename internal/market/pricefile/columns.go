package pricefile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// role is what a column holds.
type role int

// The roles up to roleVolume are the figures of a bar.
const (
	roleOpen role = iota
	roleHigh
	roleLow
	roleClose
	roleVolume
	roleTime
	roleSymbol
	roleNone

	figureCount = roleVolume + 1
)

var roleNames = [...]string{"open", "high", "low", "close", "volume", "time", "symbol"}

const absent = -1

// columns says where each part of a bar is in a row, counting from 0.
type columns struct {
	// time lists the cells that make up the stamp, such as a date and a clock.
	time    []int
	figures [figureCount]int
	symbol  int
}

func noColumns() columns {
	return columns{figures: [...]int{absent, absent, absent, absent, absent}, symbol: absent}
}

// parseColumns reads the form of Options.Columns.
func parseColumns(spec string) (columns, error) {
	parsed := noColumns()
	for position, item := range strings.Split(strings.ToLower(spec), ",") {
		name, number, numbered := strings.Cut(strings.TrimSpace(item), "=")
		if numbered {
			n, err := strconv.Atoi(number)
			if err != nil || n < 1 {
				return parsed, fmt.Errorf("%q needs a column number from 1", item)
			}
			position = n - 1
		}
		switch r := role(slices.Index(roleNames[:], name)); {
		case name == "-" || name == "":
		case parsed.uses(position):
			return parsed, fmt.Errorf("%q names column %d twice", spec, position+1)
		case r == roleTime || name == "date":
			parsed.time = append(parsed.time, position)
		case r == roleSymbol:
			parsed.symbol = position
		case r < 0:
			return parsed, fmt.Errorf("%q is not a column; use %s or -", name, strings.Join(roleNames[:], ", "))
		case parsed.figures[r] != absent:
			return parsed, fmt.Errorf("%q names %s twice", spec, name)
		default:
			parsed.figures[r] = position
		}
	}
	if parsed.figures[roleClose] == absent {
		return parsed, fmt.Errorf("%q names no close column", spec)
	}
	return parsed, nil
}

// choice offers these columns as an answer. It leaves out the time and symbol, which are found again.
func (c columns) choice(label string) Choice {
	var items []string
	for r, column := range c.figures {
		if column != absent {
			items = append(items, fmt.Sprintf("%s=%d", roleNames[r], column+1))
		}
	}
	return columnsFlag.choice(label, strings.Join(items, ","))
}

func (c columns) uses(column int) bool {
	return slices.Contains(c.time, column) || slices.Contains(c.figures[:], column) || c.symbol == column
}

// last returns the rightmost column in use.
func (c columns) last() int {
	return slices.Max(slices.Concat(c.time, c.figures[:], []int{c.symbol}))
}
