package pricefile

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"wick/internal/market"
)

// arrangement says, for the open, high, low and close, which of the four as read it takes.
type arrangement [4]role

var asRead = arrangement{roleOpen, roleHigh, roleLow, roleClose}

// fit is how well an arrangement suits the values.
type fit struct {
	// moving counts the bars that could show a fault, and broken those that do.
	moving, broken int
	// brokenRows holds the first few of them.
	brokenRows []int
}

func (f fit) contradicted() bool { return 5*f.broken > f.moving && (f.broken > 1 || f.moving == 1) }

func measure(t *table, a arrangement, rows int) fit {
	figures := t.figures()
	opens, highs, lows, closes := figures[a[roleOpen]], figures[a[roleHigh]], figures[a[roleLow]], figures[a[roleClose]]
	var f fit
	for i, high := range highs[:min(rows, t.Len())] {
		open, low, closing := opens[i], lows[i], closes[i]
		// Adjusted prices differ in their last digits where they should be equal.
		slack := 1e-9 * math.Abs(high)
		if open > high+slack || closing > high+slack || open < low-slack || closing < low-slack {
			if f.broken++; len(f.brokenRows) < maxListed {
				f.brokenRows = append(f.brokenRows, i)
			}
			f.moving++
		} else {
			f.moving += oneIf(high != low)
		}
	}
	return f
}

// jumps sums the distances from each close to the next open, which are small when the two are the right way round.
func jumps(t *table, a arrangement, rows int) (sum float64) {
	opens, closes := t.figures()[a[roleOpen]], t.figures()[a[roleClose]]
	for i := 1; i < min(rows, t.Len()); i++ {
		sum += math.Abs(opens[i] - closes[i-1])
	}
	return sum
}

// dropZeros skips the bars of four zeros that some sources write for a time without trades.
// A spread or a rate can truly be zero, so it does this only where no price comes near.
func (f *file) dropZeros() {
	t := &f.table
	if f.layout.figures[roleLow] == absent || !slices.Contains(t.High, 0) {
		return
	}
	isZero := func(row int) bool {
		return t.Open[row] == 0 && t.High[row] == 0 && t.Low[row] == 0 && t.Close[row] == 0
	}
	const nearTicks = 10
	near, others := nearTicks*math.Pow10(-findDigits(&t.Bars)), 0
	for row, low := range t.Low {
		if !isZero(row) {
			if others++; low < near {
				return
			}
		}
	}
	if others == 0 {
		return
	}
	kept := 0
	for row := range t.Len() {
		if isZero(row) {
			f.skip(int(t.origins[row].line), "every price is 0")
			continue
		}
		t.set(kept, t.At(row), t.origins[row])
		kept++
	}
	t.resize(kept)
}

// checkPrices tests the columns against the values, once the bars are in order. A few
// bars outside their own range are the source's fault and are reported; many mean wrong columns.
func (f *file) checkPrices() error {
	const rows = 5000
	whole := measure(&f.table, asRead, f.table.Len())
	f.report.OutOfRange = whole.broken
	for _, row := range whole.brokenRows {
		f.report.OutOfRangeLines = append(f.report.OutOfRangeLines, int(f.table.origins[row].line))
	}
	slices.Sort(f.report.OutOfRangeLines)
	if f.layout.basis == byOption {
		return nil
	}
	if whole.contradicted() {
		return f.askForArrangement(f.soundArrangements(rows), whole.brokenRows[0], "which cannot be a bar")
	}
	swapped := arrangement{roleClose, roleHigh, roleLow, roleOpen}
	if f.table.Len() >= 10 && 3*jumps(&f.table, swapped, rows) < jumps(&f.table, asRead, rows) {
		return f.askForArrangement([]arrangement{swapped}, 1, "but the bars join up only with open and close exchanged")
	}
	return nil
}

// soundArrangements returns the other ways to read the four prices that make real bars, the best first.
func (f *file) soundArrangements(rows int) []arrangement {
	var sound []arrangement
	for code := range role(4 * 4 * 4 * 4) {
		a := arrangement{code & 3, code >> 2 & 3, code >> 4 & 3, code >> 6}
		used, possible := 0, a != asRead
		for r, from := range a {
			used |= 1 << from
			possible = possible && (from == role(r) || (f.layout.figures[from] != absent && f.layout.figures[r] != absent))
		}
		if used != 0b1111 || !possible {
			continue
		}
		if fit := measure(&f.table, a, rows); mostOf(fit.moving-fit.broken, fit.moving) {
			sound = append(sound, a)
		}
	}
	slices.SortStableFunc(sound, func(a, b arrangement) int { return cmp.Compare(jumps(&f.table, a, rows), jumps(&f.table, b, rows)) })
	return sound
}

func (f *file) askForArrangement(sound []arrangement, row int, problem string) error {
	bar := f.table.At(row)
	fault := fmt.Sprintf("line %d reads as open %s, high %s, low %s, close %s, %s", f.table.origins[row].line,
		market.Number(bar.Open), market.Number(bar.High), market.Number(bar.Low), market.Number(bar.Close), problem)
	if len(sound) == 0 && f.layout.basis == byPosition {
		return fmt.Errorf("%s in any order; if these are prices, name the close with --columns, such as --columns close=%d",
			fault, f.layout.figures[roleOpen]+1)
	}
	var choices []Choice
	for _, a := range sound {
		arranged := f.layout.columns
		for r, from := range a {
			arranged.figures[r] = f.layout.figures[from]
		}
		choices = append(choices, arranged.choice("Read as "+leftToRight(arranged)))
	}
	if len(sound) == 0 {
		closeOnly := f.layout.columns
		copy(closeOnly.figures[:], []int{absent, absent, absent})
		choices = append(choices, closeOnly.choice("Read only the close"))
	}
	choices = append(choices, f.layout.choice("Keep "+leftToRight(f.layout.columns)))
	if f.layout.basis == byHeader {
		return ask(choices, "the values contradict the header: %s. What are the columns?", fault)
	}
	return ask(choices, "%s. What are the columns?", fault)
}

// leftToRight names the price columns in the order that the file has them.
func leftToRight(c columns) string {
	var names []string
	for _, column := range slices.Sorted(slices.Values(c.figures[:roleVolume])) {
		if column != absent {
			names = append(names, roleNames[slices.Index(c.figures[:], column)])
		}
	}
	return strings.Join(names, ", ")
}
