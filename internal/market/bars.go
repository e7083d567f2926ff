package market

import (
	"math"
	"slices"
)

// Bar is one candle. Time is its start, in Unix milliseconds. Volume is NaN where the source gives none.
type Bar struct {
	Time                           int64
	Open, High, Low, Close, Volume float64
}

// Join returns the bar that spans b and the later bar next.
func (b Bar) Join(next Bar) Bar {
	b.High, b.Low, b.Close = max(b.High, next.High), min(b.Low, next.Low), next.Close
	if math.IsNaN(b.Volume) {
		b.Volume = next.Volume
	} else if !math.IsNaN(next.Volume) {
		b.Volume += next.Volume
	}
	return b
}

// Equal is == with two missing volumes counting as the same.
func (b Bar) Equal(other Bar) bool {
	if math.IsNaN(b.Volume) && math.IsNaN(other.Volume) {
		b.Volume, other.Volume = 0, 0
	}
	return b == other
}

// Restates reports whether b is the same bar as old on another price scale, as
// after a stock split. It compares opens, which are fixed even in a forming bar.
func (b Bar) Restates(old Bar) bool {
	return b.Time == old.Time && math.Abs(b.Open-old.Open) > 0.01*math.Abs(old.Open)
}

// Bars holds bars as columns, oldest first.
type Bars struct {
	Time                           []int64
	Open, High, Low, Close, Volume []float64
}

// BarsOf returns the given bars as columns.
func BarsOf(bars ...Bar) Bars {
	var columns Bars
	columns.Grow(len(bars))
	for _, bar := range bars {
		columns.Append(bar)
	}
	return columns
}

// Len returns the number of bars.
func (b *Bars) Len() int { return len(b.Time) }

// At returns bar i.
func (b *Bars) At(i int) Bar {
	return Bar{b.Time[i], b.Open[i], b.High[i], b.Low[i], b.Close[i], b.Volume[i]}
}

// Search returns the index of the first bar that starts at or after t, and whether it starts at t.
func (b *Bars) Search(t int64) (int, bool) { return slices.BinarySearch(b.Time, t) }

// Slice returns bars from up to to. They share memory with b, but appending to them leaves b alone.
func (b *Bars) Slice(from, to int) Bars {
	return Bars{
		b.Time[from:to:to], b.Open[from:to:to], b.High[from:to:to],
		b.Low[from:to:to], b.Close[from:to:to], b.Volume[from:to:to],
	}
}

// Grow makes room for n more bars.
func (b *Bars) Grow(n int) {
	*b = Bars{
		slices.Grow(b.Time, n), slices.Grow(b.Open, n), slices.Grow(b.High, n),
		slices.Grow(b.Low, n), slices.Grow(b.Close, n), slices.Grow(b.Volume, n),
	}
}

// Append adds a bar at the end.
func (b *Bars) Append(bar Bar) {
	b.Time = append(b.Time, bar.Time)
	b.Open = append(b.Open, bar.Open)
	b.High = append(b.High, bar.High)
	b.Low = append(b.Low, bar.Low)
	b.Close = append(b.Close, bar.Close)
	b.Volume = append(b.Volume, bar.Volume)
}

// Extend adds more bars at the end.
func (b *Bars) Extend(more Bars) {
	*b = Bars{
		append(b.Time, more.Time...), append(b.Open, more.Open...), append(b.High, more.High...),
		append(b.Low, more.Low...), append(b.Close, more.Close...), append(b.Volume, more.Volume...),
	}
}
