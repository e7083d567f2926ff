package paint

import (
	"cmp"
	"math"

	"wick/charts"
	"wick/charts/raster"
	"wick/internal/analysis/indicator"
	"wick/internal/market"
)

// geometry is where things lie in one frame.
type geometry struct {
	plotWidth, plotHeight int
	// right is the position at the plot's right edge, and spacing the pixels from bar to bar.
	right, spacing float64
	// first and end bound the bars in sight.
	first, end int
	// slots covers the plot, and one slot more on each side so that lines run to the edges.
	slots []slot
	// panes starts with the price pane.
	panes      []pane
	timeTicks  []timeTick
	valueTicks []valueTick
}

// slot is one bar or, zoomed far out, all the bars of one pixel column. It may lie outside the series.
type slot struct{ x, from, to int }

type pane struct {
	top, bottom int
	study       *charts.Study // nil in the price pane
	unit        indicator.Unit
	low, high   float64
	log         bool
	// base is the price that counts as 0%, or 0 if the axis shows prices.
	base float64
	// A value v lies at zero - stretch*v, with the logarithm of v if log is set.
	zero, stretch      float64
	firstTick, endTick int
}

func (p *pane) y(value float64) float64 {
	if p.log {
		value = math.Log(max(value, math.SmallestNonzeroFloat64))
	}
	return p.zero - p.stretch*value
}

func (p *pane) row(value float64) int { return raster.Pixel(p.y(value)) }

func (p *pane) valueAt(y float64) float64 {
	value := (p.zero - y) / p.stretch
	if p.log {
		return math.Exp(value)
	}
	return value
}

func (p *pane) include(low, high float64) { p.low, p.high = min(p.low, low), max(p.high, high) }

// fit spreads the values over the pane, leaving margins in pixels.
func (p *pane) fit(above, below float64) {
	low, high := p.low, p.high
	if p.log {
		low, high = math.Log(low), math.Log(high)
	}
	p.stretch = max(float64(p.bottom-p.top)-above-below, 1) / (high - low)
	p.zero = float64(p.top) + above + p.stretch*high
}

// widen gives an empty or flat range some height.
func (p *pane) widen(tick float64) {
	if !(p.low <= p.high) || math.IsInf(p.high-p.low, 0) {
		p.low, p.high = 0, 1
	}
	if least := max(4*tick, math.Abs(p.high)*1e-9); p.high-p.low < least {
		p.low, p.high = p.low-least/2, p.high+least/2
	}
}

// guideBand returns the rows between an oscillator's outer guides.
func (p *pane) guideBand() (top, bottom int, banded bool) {
	if p.study == nil || len(p.study.Definition.Guides) < 2 {
		return 0, 0, false
	}
	guides := p.study.Definition.Guides
	a, b := p.row(guides[0]), p.row(guides[len(guides)-1])
	top, bottom = max(min(a, b), p.top), min(max(a, b), p.bottom)
	return top, bottom, top < bottom
}

func (g *geometry) x(position float64) float64 {
	return float64(g.plotWidth) - (g.right-position)*g.spacing
}

func (g *geometry) positionAt(x float64) float64 {
	return g.right - (float64(g.plotWidth)-x)/g.spacing
}

func (g *geometry) barAt(x float64) int { return int(math.Round(g.positionAt(x))) }

func (g *geometry) merged() bool { return g.spacing < 1 }

func (p *Painter) measure() {
	series, view := &p.scene.Series, p.frame.View
	p.right = view.Right(series)
	p.first, p.end = view.Visible(series)
	p.plotHeight = p.frame.Height - p.px(26)
	p.stackPanes()
	p.rangePrices(&p.panes[0])
	for i := range p.panes[1:] {
		p.rangeStudy(&p.panes[i+1])
	}
	p.plotWidth = max(p.frame.Width-p.axisWidth(), p.frame.Width/3)
	p.spacing = float64(p.plotWidth) / view.Bars
	p.fillSlots()
	p.placeTimeTicks()
	p.valueTicks = p.valueTicks[:0]
	for i := range p.panes {
		p.placeValueTicks(&p.panes[i])
	}
}

func (p *Painter) weight(study *charts.Study) float64 {
	if study == nil {
		return 1
	}
	return cmp.Or(p.frame.Heights[study.ID], study.Height, charts.UsualPaneHeight)
}

func (p *Painter) stackPanes() {
	p.panes = append(p.panes, pane{})
	total := 1.0
	for i := range p.scene.Studies {
		if study := &p.scene.Studies[i]; study.Definition.OwnPane && !study.Hidden {
			p.panes = append(p.panes, pane{study: study, unit: study.Definition.Unit})
			total += p.weight(study)
		}
	}
	top, above := 0, 0.0
	for i := range p.panes {
		pane := &p.panes[i]
		above += p.weight(pane.study)
		pane.top, pane.bottom = top, max(top, int(math.Round(float64(p.plotHeight)*above/total)))
		pane.low, pane.high = math.Inf(1), math.Inf(-1)
		top = pane.bottom + p.hair()
	}
}

func (p *Painter) includeStudy(pane *pane, study *charts.Study) {
	reach := int(math.Ceil(p.right))
	for i := range study.Outputs {
		pane.include(study.Outputs[i].Extent(p.first-study.Shifts[i], reach-study.Shifts[i]))
		if study.Definition.Outputs[i].Style == indicator.Histogram && pane.study != nil {
			pane.include(0, 0)
		}
	}
}

func (p *Painter) rangePrices(pane *pane) {
	scene, view := p.scene, p.frame.View
	if scene.Chart.Type == charts.Line || scene.Chart.Type == charts.Area {
		pane.include(scene.Close.Extent(p.first, p.end))
	} else {
		pane.include(scene.Low.Extent(p.first, p.end))
		pane.include(scene.High.Extent(p.first, p.end))
	}
	lowestPrice := pane.low
	for i := range scene.Studies {
		if study := &scene.Studies[i]; !study.Definition.OwnPane {
			p.includeStudy(pane, study)
		}
	}
	if base := scene.Series.At(min(p.first, scene.Series.Len()-1)).Close; base > 0 && (scene.Chart.Scale == charts.Percent || len(scene.Compared) > 0) {
		pane.base = base
		for i := range scene.Compared {
			p.includeComparison(pane, &scene.Compared[i])
		}
	}
	// A band that dips through zero must not cost the prices their log scale.
	if scene.Chart.Scale == charts.Logarithmic && pane.low <= 0 && lowestPrice > 0 {
		pane.low = lowestPrice
	}
	height := float64(pane.bottom - pane.top)
	above, below := max(height*0.08, min(float64(p.px(34)), height*0.2)), height*0.1
	if _, most := scene.Volume.Extent(p.first, p.end); most > 0 {
		below = height * (volumeShare + 0.02)
	}
	if view.FixedPrices() {
		pane.low, pane.high, above, below = view.Low, view.High, 0, 0
	}
	pane.widen(math.Pow10(-scene.Series.Instrument.Digits))
	pane.log = scene.Chart.Scale == charts.Logarithmic && pane.low > 0
	pane.fit(above, below)
}

func (p *Painter) rangeStudy(pane *pane) {
	definition := pane.study.Definition
	if bounds := definition.Bounds; bounds != nil {
		pane.include(bounds[0], bounds[1])
	} else {
		p.includeStudy(pane, pane.study)
		for _, guide := range definition.Guides {
			pane.include(guide, guide)
		}
	}
	pane.widen(math.Pow10(-p.digits(pane.unit)))
	height := float64(pane.bottom - pane.top)
	pane.fit(min(float64(p.px(18)), height*0.25), height*0.06)
}

func (p *Painter) digits(unit indicator.Unit) int {
	if unit == indicator.Price {
		return p.scene.Series.Instrument.Digits
	}
	return 2
}

func (p *Painter) appendValue(text []byte, unit indicator.Unit, value float64) []byte {
	if unit == indicator.Volume {
		return market.AppendVolume(text, value)
	}
	return market.AppendPrice(text, value, p.digits(unit))
}

func (p *Painter) axisLabel(pane *pane, value float64) []byte {
	if pane.base > 0 {
		return p.keep(market.AppendPercent(p.text[:0], (value/pane.base-1)*100))
	}
	return p.keep(p.appendValue(p.text[:0], pane.unit, value))
}

func (p *Painter) axisWidth() int {
	widest := p.px(44)
	for i := range p.panes {
		pane := &p.panes[i]
		widest = max(widest, p.small.Width(p.axisLabel(pane, pane.valueAt(float64(pane.top)))), p.small.Width(p.axisLabel(pane, pane.low)))
	}
	// Rounding up keeps the plot from shivering as labels change.
	step := p.px(6)
	return (widest+step-1)/step*step + p.px(16)
}

func (p *Painter) fillSlots() {
	p.slots = p.slots[:0]
	if !p.merged() {
		for bar := p.barAt(0) - 1; bar <= p.barAt(float64(p.plotWidth))+1; bar++ {
			p.slots = append(p.slots, slot{raster.Pixel(p.x(float64(bar))), bar, bar + 1})
		}
		return
	}
	// Columns end on whole blocks, which moves a bar by a quarter of a pixel at most.
	grain := charts.Grain(0.5 / p.spacing)
	edge := func(x int) int { return int(math.Round((p.positionAt(float64(x))+0.5)/float64(grain))) * grain }
	from := edge(-1)
	for x := -1; x <= p.plotWidth; x++ {
		to := edge(x + 1)
		p.slots = append(p.slots, slot{x, from, to})
		from = to
	}
}

// within returns the bars of a slot that exist, for values drawn shift bars ahead.
func (s slot) within(count, shift int) (from, to int, any bool) {
	from, to = max(s.from-shift, 0), min(s.to-shift, count)
	return from, to, from < to
}

// centre is the middle of the slot's sharp vertical line.
func (p *Painter) centre(s slot) float64 { return float64(s.x) + float64(p.hair()%2)/2 }
