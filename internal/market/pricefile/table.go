package pricefile

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"wick/internal/market"
)

// origin is the file, by its place among those read, and the line that a bar came from.
type origin struct{ file, line int32 }

// table holds bars with their origins.
type table struct {
	market.Bars
	origins []origin
}

func newTable(room int) table {
	all := newColumn[float64](int(figureCount) * room)[:int(figureCount)*room]
	figures := func(r role) []float64 { return all[int(r)*room:][:0:room] }
	return table{market.Bars{
		Time: newColumn[int64](room),
		Open: figures(roleOpen), High: figures(roleHigh), Low: figures(roleLow), Close: figures(roleClose), Volume: figures(roleVolume),
	}, newColumn[origin](room)}
}

func newColumn[T any](room int) []T {
	column := make([]T, 0, room)
	adviseHugePages(column)
	return column
}

// lengthen adds n rows, and returns them to be filled.
func (t *table) lengthen(n int) table {
	from := t.Len()
	t.Grow(n)
	t.origins = slices.Grow(t.origins, n)
	t.resize(from + n)
	return table{t.Slice(from, from+n), t.origins[from:]}
}

func (t *table) extend(more *table) {
	t.Extend(more.Bars)
	t.origins = append(t.origins, more.origins...)
}

func (t *table) append(bar market.Bar, from origin) {
	t.Append(bar)
	t.origins = append(t.origins, from)
}

func (t *table) figures() [figureCount][]float64 {
	return [...][]float64{t.Open, t.High, t.Low, t.Close, t.Volume}
}

func (t *table) set(i int, bar market.Bar, from origin) {
	t.Time[i], t.Open[i], t.High[i], t.Low[i], t.Close[i], t.Volume[i] = bar.Time, bar.Open, bar.High, bar.Low, bar.Close, bar.Volume
	t.origins[i] = from
}

// resize sets the number of rows, within the room that there is.
func (t *table) resize(n int) {
	t.Time, t.Open, t.High, t.Low, t.Close, t.Volume = t.Time[:n], t.Open[:n], t.High[:n], t.Low[:n], t.Close[:n], t.Volume[:n]
	t.origins = t.origins[:n]
}

func (t *table) reverse() {
	slices.Reverse(t.Time)
	slices.Reverse(t.origins)
	for _, column := range t.figures() {
		slices.Reverse(column)
	}
}

// sort puts the bars in order of time, and reports whether any had to move.
func (t *table) sort() bool {
	if slices.IsSorted(t.Time) {
		return false
	}
	type key struct {
		time int64
		row  int
	}
	keys := make([]key, t.Len())
	for row, time := range t.Time {
		keys[row] = key{time, row}
	}
	slices.SortFunc(keys, func(a, b key) int { return cmp.Compare(a.time, b.time) })
	sorted := newTable(len(keys))
	for _, k := range keys {
		sorted.append(t.At(k.row), t.origins[k.row])
	}
	*t = sorted
	return true
}

// repeats counts the bars that shared their time with another.
type repeats struct {
	agreeing, conflicting int
	// first is the earliest conflict.
	first [2]struct {
		market.Bar
		origin
	}
}

// dropRepeats leaves one bar for each time in a sorted table.
func (t *table) dropRepeats(keep Keep) repeats {
	var found repeats
	last := 0
	for row := 1; row < t.Len(); row++ {
		if t.Time[row] != t.Time[last] {
			if last++; last != row {
				t.set(last, t.At(row), t.origins[row])
			}
			continue
		}
		pair := found.first
		pair[0].Bar, pair[0].origin, pair[1].Bar, pair[1].origin = t.At(last), t.origins[last], t.At(row), t.origins[row]
		if cmp.Or(pair[0].file-pair[1].file, pair[0].line-pair[1].line) > 0 {
			pair[0], pair[1] = pair[1], pair[0]
		}
		kept := pair[oneIf(keep == KeepLast)]
		if difference(pair[0].Bar, pair[1].Bar) == "" {
			found.agreeing++
			kept.Volume = orElse(pair[0].Volume, pair[1].Volume)
		} else if found.conflicting++; found.conflicting == 1 {
			found.first = pair
		}
		t.set(last, kept.Bar, kept.origin)
	}
	t.resize(last + 1)
	return found
}

// difference names the first figure in which two bars differ, or returns "". A missing volume contradicts nothing.
func difference(a, b market.Bar) string {
	ours := [...]float64{a.Open, a.High, a.Low, a.Close, a.Volume}
	theirs := [...]float64{b.Open, b.High, b.Low, b.Close, b.Volume}
	for r := range ours {
		if ours[r] != theirs[r] && !math.IsNaN(ours[r]) && !math.IsNaN(theirs[r]) {
			return fmt.Sprintf("%s %s and %s", roleNames[r], market.Number(ours[r]), market.Number(theirs[r]))
		}
	}
	return ""
}
