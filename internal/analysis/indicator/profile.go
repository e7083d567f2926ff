package indicator

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"wick/internal/market"
)

var volumeProfile = Definition{
	Name: "vp", Title: "Volume Profile", Short: "VP", Aliases: []string{"vpvr", "vrvp", "profile"},
	Params: []Param{lengthParam("rows", "Rows", 24).within(1, 500), factorParam("area", "Value area %", 70).within(1, 100)},
	Unit:   Volume, Profile: true,
}

// Profile is the volume traded at each price over a range of bars.
type Profile struct {
	// Rows are of equal height, lowest first. There are none if nothing traded.
	Rows []ProfileRow
	// Control is the index of the busiest row. The value area is rows AreaFirst to AreaLast, both included.
	Control, AreaFirst, AreaLast int
	// PointOfControl is the middle price of the busiest row, and ValueLow and ValueHigh
	// bound the value area. They are NaN without rows.
	PointOfControl, ValueLow, ValueHigh float64
}

// ProfileRow is the volume traded between two prices, split by whether its bar closed below its open.
type ProfileRow struct {
	Low, High float64
	Up, Down  float64
}

// Volume returns all of the row's volume.
func (r ProfileRow) Volume() float64 { return r.Up + r.Down }

// Profile fills into for the bars from up to to, spreading each bar's volume evenly from its low
// to its high. The range may reach outside the series. It allocates nothing when into is reused,
// and gives no rows unless the definition is a Profile.
func (s Spec) Profile(series *market.Series, from, to int, into *Profile) {
	*into = Profile{Rows: into.Rows[:0], PointOfControl: gap, ValueLow: gap, ValueHigh: gap}
	if s.definition == nil || !s.definition.Profile {
		return
	}
	from, to = max(from, 0), min(to, series.Len())
	low, high := math.Inf(1), math.Inf(-1)
	for i := from; i < to; i++ {
		if bar := series.At(i); bar.Volume > 0 {
			low, high = min(low, bar.Low), max(high, bar.High)
		}
	}
	if low > high {
		return
	}
	// Args would allocate.
	rowsText, areaText, _ := strings.Cut(s.joined, ",")
	rows, _ := strconv.Atoi(rowsText)
	area, _ := strconv.ParseFloat(areaText, 64)
	into.layOut(rows, low, high)
	rowsPerUnit := ratio(float64(len(into.Rows)), high-low, 0)
	for i := from; i < to; i++ {
		if bar := series.At(i); bar.Volume > 0 {
			into.spread((bar.Low-low)*rowsPerUnit, (bar.High-low)*rowsPerUnit, bar.Volume, bar.Close >= bar.Open)
		}
	}
	into.findValueArea(area / 100)
}

func (p *Profile) layOut(rows int, low, high float64) {
	if low == high {
		rows = 1
	}
	p.Rows = slices.Grow(p.Rows, rows)[:rows]
	height := (high - low) / float64(rows)
	for i := range p.Rows {
		p.Rows[i] = ProfileRow{Low: low + float64(i)*height, High: low + float64(i+1)*height}
	}
	p.Rows[rows-1].High = high
}

// spread shares out the volume of a bar whose ends are measured in rows.
func (p *Profile) spread(bottom, top, volume float64, up bool) {
	last := min(int(top), len(p.Rows)-1)
	first := min(max(int(bottom), 0), last)
	for i := max(first, 0); i <= last; i++ {
		share := volume
		if first < last {
			share *= (min(top, float64(i+1)) - max(bottom, float64(i))) / (top - bottom)
		}
		if up {
			p.Rows[i].Up += share
		} else {
			p.Rows[i].Down += share
		}
	}
}

// findValueArea grows from the busiest row toward the busier neighbour until it holds the given share.
func (p *Profile) findValueArea(share float64) {
	all := 0.0
	for i, row := range p.Rows {
		all += row.Volume()
		if row.Volume() > p.Rows[p.Control].Volume() {
			p.Control = i
		}
	}
	control, top := p.Rows[p.Control], len(p.Rows)-1
	first, last := p.Control, p.Control
	for held := control.Volume(); held < share*all && last-first < top; {
		if first == 0 || (last < top && p.Rows[last+1].Volume() >= p.Rows[first-1].Volume()) {
			last++
			held += p.Rows[last].Volume()
		} else {
			first--
			held += p.Rows[first].Volume()
		}
	}
	p.AreaFirst, p.AreaLast = first, last
	p.PointOfControl, p.ValueLow, p.ValueHigh = (control.Low+control.High)/2, p.Rows[first].Low, p.Rows[last].High
}
