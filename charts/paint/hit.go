package paint

import (
	"image"
	"math"
	"slices"

	"wick/charts"
	"wick/charts/raster"
)

// Part is a kind of thing on the chart.
type Part int

// The parts of a chart.
const (
	OnNothing Part = iota
	// OnPrices is empty space in the price pane, and OnPane in an indicator's.
	OnPrices
	OnPane
	OnPriceAxis
	OnTimeAxis
	// OnDivider is the line above the pane of the indicator with the target's ID.
	OnDivider
	OnIndicator
	OnComparison
	OnDrawing
	OnHandle
	OnBadge
	OnFill
	OnLevel
)

// Target is what lies at a point.
type Target struct {
	Part Part
	// ID names the indicator, drawing or compared symbol.
	ID     string
	Action Action
	// Index is that of the handle, or of the mark among its kind.
	Index int
}

// Hit returns what lay at a point in the last frame.
func (p *Painter) Hit(at raster.Point) Target {
	if len(p.panes) == 0 {
		return Target{}
	}
	pane, reach := p.paneAt(at.Y), float64(p.px(5))
	switch {
	case pane == nil:
		return Target{Part: OnTimeAxis}
	case at.X >= float64(p.plotWidth) && pane.study == nil:
		return Target{Part: OnPriceAxis}
	}
	for _, below := range p.panes[1:] {
		if math.Abs(at.Y-float64(below.top)) < reach*0.7 {
			return Target{Part: OnDivider, ID: below.study.ID}
		}
	}
	for _, b := range slices.Backward(p.buttons) { // the last one painted is on top
		if image.Pt(raster.Pixel(at.X), raster.Pixel(at.Y)).In(b.area) {
			return b.target
		}
	}
	if pane.study != nil {
		return Target{Part: OnPane, ID: pane.study.ID}
	}
	if target, found := p.hitDrawing(at, reach); found {
		return target
	}
	for i := range p.scene.Studies {
		if study := &p.scene.Studies[i]; !study.Definition.OwnPane && p.nearStudy(study, at, reach) {
			return Target{Part: OnIndicator, ID: study.ID}
		}
	}
	return Target{Part: OnPrices}
}

// hitDrawing prefers handles, then lines and labels. An inside counts only once
// its drawing is selected, so that a large box does not get in the way of panning.
func (p *Painter) hitDrawing(at raster.Point, reach float64) (Target, bool) {
	selected := p.scene.Drawing(p.frame.Selected)
	inside := false
	if selected != nil && !selected.Hidden {
		f := p.sketch(selected)
		for i, handle := range f.handles {
			if math.Hypot(at.X-handle.X, at.Y-handle.Y) < reach*1.6 {
				return Target{Part: OnHandle, ID: selected.ID, Index: i}, true
			}
		}
		inside = f.covers(at)
	}
	for i := range slices.Backward(p.scene.Drawings) {
		if d := &p.scene.Drawings[i]; !d.Hidden && p.touches(p.sketch(d), at, reach) {
			return Target{Part: OnDrawing, ID: d.ID}, true
		}
	}
	return Target{Part: OnDrawing, ID: p.frame.Selected}, inside
}

// DrawingAround returns the newest drawing whose shaded inside holds a point, or "".
func (p *Painter) DrawingAround(at raster.Point) string {
	for i := range slices.Backward(p.scene.Drawings) {
		if d := &p.scene.Drawings[i]; !d.Hidden && p.sketch(d).covers(at) {
			return d.ID
		}
	}
	return ""
}

func (p *Painter) touches(f *figure, at raster.Point, reach float64) bool {
	return slices.ContainsFunc(f.strokes, func(s stroke) bool { return distance(at, s.from, s.to) < reach }) ||
		slices.ContainsFunc(f.notes, func(n note) bool { return image.Pt(raster.Pixel(at.X), raster.Pixel(at.Y)).In(p.noteArea(n)) })
}

func (f *figure) covers(at raster.Point) bool {
	return slices.ContainsFunc(f.areas, func(a area) bool {
		along := (at.X - a.a.X) / (a.b.X - a.a.X)
		down := (at.Y - a.a.Y - along*(a.b.Y-a.a.Y)) / a.depth
		return along >= 0 && along <= 1 && down >= 0 && down <= 1
	})
}

func (p *Painter) nearStudy(study *charts.Study, at raster.Point, reach float64) bool {
	for i := range study.Outputs {
		point := func(bar int) raster.Point {
			y := math.NaN()
			if shifted := bar - study.Shifts[i]; shifted >= 0 && shifted < p.scene.Series.Len() {
				y = p.panes[0].y(study.Outputs[i].At(shifted))
			}
			return raster.Point{X: p.x(float64(bar)), Y: y}
		}
		if bar := int(math.Floor(p.positionAt(at.X))); distance(at, point(bar), point(bar+1)) < reach*0.8 {
			return true
		}
	}
	return false
}

func distance(at, from, to raster.Point) float64 {
	dx, dy := to.X-from.X, to.Y-from.Y
	along := min(max(((at.X-from.X)*dx+(at.Y-from.Y)*dy)/max(dx*dx+dy*dy, 1e-9), 0), 1)
	return math.Hypot(at.X-from.X-along*dx, at.Y-from.Y-along*dy)
}

// Ready reports whether the last frame showed bars. The methods below need that.
func (p *Painter) Ready() bool { return len(p.panes) > 0 }

// Plot returns the size of the area left of and above the axes.
func (p *Painter) Plot() (width, height float64) { return float64(p.plotWidth), float64(p.plotHeight) }

// Spacing returns the pixels from one bar to the next.
func (p *Painter) Spacing() float64 { return p.spacing }

// BarAt returns the position of the bar at x, which may lie outside the series.
func (p *Painter) BarAt(x float64) int { return p.barAt(x) }

// PriceAt returns the price at y.
func (p *Painter) PriceAt(y float64) float64 { return p.panes[0].valueAt(y) }

// Locate returns where a time and price lie.
func (p *Painter) Locate(point charts.Point) raster.Point { return p.place(point) }

// PricePane returns the height of the price pane, whose top is 0.
func (p *Painter) PricePane() float64 { return float64(p.panes[0].bottom) }

// PointAt returns the time and price at a point. With snap, a bar's open, high, low or close nearby wins.
func (p *Painter) PointAt(at raster.Point, snap bool) charts.Point {
	series, position := &p.scene.Series, p.barAt(at.X)
	point := charts.Point{Time: charts.TimeAt(series, position), Price: p.PriceAt(at.Y)}
	if snap && position >= 0 && position < series.Len() {
		bar, nearest := series.At(position), float64(p.px(8))
		for _, price := range [...]float64{bar.High, bar.Low, bar.Close, bar.Open} {
			if gap := math.Abs(p.panes[0].y(price) - at.Y); gap < nearest {
				point.Price, nearest = price, gap
			}
		}
	}
	point.Price = series.Instrument.Round(point.Price)
	return point
}

// HeightsWithDivider returns the pane heights that put the divider above an indicator's pane at y.
func (p *Painter) HeightsWithDivider(id string, y float64) map[string]float64 {
	pixels, least := make([]float64, len(p.panes)), float64(p.px(36))
	for i, pane := range p.panes {
		pixels[i] = float64(pane.bottom - pane.top + p.hair())
		if both := pixels[max(i-1, 0)] + pixels[i]; i > 0 && pane.study.ID == id && both > 2*least {
			pixels[i] = min(max(float64(pane.bottom)-y, least), both-least)
			pixels[i-1] = both - pixels[i]
		}
	}
	heights := map[string]float64{}
	for i, pane := range p.panes[1:] {
		heights[pane.study.ID] = pixels[i+1] / pixels[0]
	}
	return heights
}
