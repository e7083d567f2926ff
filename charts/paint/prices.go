package paint

import (
	"math"

	"wick/charts"
	"wick/charts/raster"
	"wick/internal/market"
)

// volumeShare is how much of the price pane the tallest volume bar takes.
const volumeShare = 0.14

func (p *Painter) paintPrices() {
	pane, scene := &p.panes[0], p.scene
	p.clipTo(pane)
	overlays := func(paint func(*Painter, *charts.Study)) {
		for i := range scene.Studies {
			if study := &scene.Studies[i]; !study.Definition.OwnPane && !study.Hidden {
				paint(p, study)
			}
		}
	}
	overlays(func(p *Painter, study *charts.Study) { p.paintFills(&p.panes[0], study) })
	p.paintVolume(pane)
	overlays((*Painter).paintProfile)
	// Zoomed far out, the averages would hide the bars, so the bars go on top.
	if !p.merged() {
		p.paintBars(pane)
	}
	overlays(func(p *Painter, study *charts.Study) { p.paintOutputs(&p.panes[0], study) })
	if p.merged() {
		p.paintBars(pane)
	}
	for i := range scene.Compared {
		p.paintComparison(pane, i)
	}
}

// bodyReach returns how far a candle's body reaches to each side of its wick.
func (p *Painter) bodyReach() int {
	return max(0, min(int((p.spacing*0.74-float64(p.hair()))/2+0.5), int(p.spacing-float64(p.hair())-1)/2))
}

// wick returns the columns of a slot's wick.
func (p *Painter) wick(s slot) (left, right int) {
	if p.spacing < float64(p.hair()) {
		return s.x, s.x + 1
	}
	left = s.x - p.hair()/2
	return left, left + p.hair()
}

// barOf returns a slot's bars as one, without its volume.
func (p *Painter) barOf(from, to int) market.Bar {
	scene := p.scene
	bar := scene.Drawn.At(from)
	if to-from > 1 {
		bar.Low, _ = scene.Low.Extent(from, to)
		_, bar.High = scene.High.Extent(from, to)
		bar.Close = scene.Close.At(to - 1)
	}
	return bar
}

func (p *Painter) paintVolume(pane *pane) {
	scene := p.scene
	_, most := scene.Volume.Extent(p.first, p.end)
	if !(most > 0) {
		return
	}
	up, down := p.palette.Background.Mix(p.palette.Up, 80), p.palette.Background.Mix(p.palette.Down, 80)
	stretch, reach, count := float64(pane.bottom-pane.top)*volumeShare/most, p.bodyReach(), scene.Series.Len()
	for _, s := range p.slots {
		from, to, exists := s.within(count, 0)
		if !exists {
			continue
		}
		if _, volume := scene.Volume.Extent(from, to); volume > 0 {
			color := up
			if scene.Close.At(to-1) < scene.Drawn.At(from).Open {
				color = down
			}
			left, right := p.wick(s)
			p.canvas.Fill(left-reach, pane.bottom-max(1, int(volume*stretch)), right+reach, pane.bottom, color)
		}
	}
}

func (p *Painter) paintBars(pane *pane) {
	kind := p.scene.Chart.Type
	if kind == charts.Line || kind == charts.Area {
		if kind == charts.Area {
			p.paintArea(pane)
		}
		p.paintLine(pane, &p.scene.Close, 0, raster.Pen{Color: p.palette.Accent(), Width: 1.8 * p.frame.Scale})
		return
	}
	c, reach, hair, count := &p.canvas, p.bodyReach(), p.hair(), p.scene.Series.Len()
	for _, s := range p.slots {
		from, to, exists := s.within(count, 0)
		if !exists {
			continue
		}
		bar := p.barOf(from, to)
		color := p.palette.bySign(bar.Close - bar.Open)
		left, right := p.wick(s)
		c.Fill(left, pane.row(bar.High), right, pane.row(bar.Low)+hair, color)
		if reach == 0 {
			continue
		}
		opening, closing := pane.row(bar.Open), pane.row(bar.Close)
		if kind == charts.OHLCBars {
			c.Fill(left-reach, opening, right, opening+hair, color)
			c.Fill(left, closing, right+reach, closing+hair, color)
			continue
		}
		top, bottom := min(opening, closing), max(opening, closing)+hair
		c.Fill(left-reach, top, right+reach, bottom, color)
		if kind == charts.Hollow && bar.Close >= bar.Open {
			c.Fill(left-reach+hair, top+hair, right+reach-hair, bottom-hair, p.palette.Background)
		}
	}
}

func (p *Painter) paintArea(pane *pane) {
	floor, last := float64(pane.bottom), raster.Point{X: math.NaN()}
	for _, s := range p.slots {
		if _, to, exists := s.within(p.scene.Series.Len(), 0); exists {
			next := raster.Point{X: p.centre(s), Y: pane.y(p.scene.Close.At(to - 1))}
			p.canvas.Stretch(last.X, next.X, last.Y, next.Y, floor, floor)
			last = next
		}
	}
	p.canvas.TintBand(p.palette.Accent(), raster.Eighth)
}

// paintLastPrice shows the real last price, whatever the chart type draws, and returns its tag for the axis.
func (p *Painter) paintLastPrice(pane *pane) tag {
	p.clipTo(pane)
	newest := p.scene.Series.Newest
	color, y := p.palette.bySign(newest.Close-newest.Open), pane.row(newest.Close)
	if state := p.scene.Status.State; state == market.Stale || state == market.Offline {
		color = p.palette.Muted
	}
	p.canvas.Rule(0, y, p.plotWidth, y+p.hair(), color, p.hair())
	return tag{pane, newest.Close, color, p.untilClose() > 0}
}

// rebased returns a compared symbol's close at a bar, scaled to meet the main symbol at the first bar in sight.
func (p *Painter) rebased(pane *pane, other *market.Series, bar int) float64 {
	series := &p.scene.Series
	if other.Len() == 0 || bar < 0 || bar >= series.Len() {
		return math.NaN()
	}
	// A bar counts if it starts within ours, since venues begin their days at different hours.
	at := func(bar int) int { return other.Index(series.Interval.Add(series.TimeAt(bar), 1) - 1) }
	start, i := other.At(max(at(min(p.first, series.Len()-1)), 0)).Close, at(bar)
	if i < 0 || !(start > 0) {
		return math.NaN()
	}
	return other.At(i).Close / start * pane.base
}

func (p *Painter) includeComparison(pane *pane, other *market.Series) {
	const samples = 2000
	for bar := p.first; bar < p.end; bar += 1 + (p.end-p.first)/samples {
		if value := p.rebased(pane, other, bar); !math.IsNaN(value) {
			pane.include(value, value)
		}
	}
}

func (p *Painter) comparisonColor(i int) raster.Color {
	return p.palette.Named[(2*charts.IndicatorHues-1-i)%charts.IndicatorHues]
}

func (p *Painter) paintComparison(pane *pane, i int) {
	if pane.base == 0 {
		return
	}
	other, pen := &p.scene.Compared[i], raster.Pen{Color: p.comparisonColor(i), Width: 1.6 * p.frame.Scale}
	last := raster.Point{Y: math.NaN()}
	for _, s := range p.slots {
		if _, to, exists := s.within(p.scene.Series.Len(), 0); exists {
			next := raster.Point{X: p.centre(s), Y: pane.y(p.rebased(pane, other, to-1))}
			p.canvas.Line(last, next, pen)
			last = next
		}
	}
	if value := p.rebased(pane, other, p.end-1); !math.IsNaN(value) {
		p.tags = append(p.tags, tag{pane: pane, value: value, color: pen.Color})
	}
}
