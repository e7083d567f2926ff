package paint

import (
	"math"

	"wick/charts"
	"wick/charts/raster"
	"wick/internal/analysis/indicator"
)

func (p *Painter) paintOutputs(pane *pane, study *charts.Study) {
	width := 1.3 * p.frame.Scale
	if study.ID == p.frame.Highlight.Object {
		width *= 2.4
	}
	// Histograms go below the lines of their pane.
	for _, histograms := range [...]bool{true, false} {
		for i := range study.Outputs {
			output, track, shift := study.Definition.Outputs[i], &study.Outputs[i], study.Shifts[i]
			if (output.Style == indicator.Histogram) != histograms {
				continue
			}
			pen := raster.Pen{Color: p.palette.Output(&study.Indicator, i), Width: width}
			switch {
			case output.Style == indicator.Histogram:
				p.paintHistogram(pane, track, pen.Color, output.Tone == indicator.Signed)
			case output.Style == indicator.Line || p.merged():
				p.paintLine(pane, track, shift, pen)
			default:
				p.paintLoose(pane, track, shift, pen, output.Style)
			}
		}
	}
}

func (p *Painter) paintLine(pane *pane, track *charts.Track, shift int, pen raster.Pen) {
	if p.merged() {
		p.paintSpans(pane, track, shift, pen.Color)
		return
	}
	last, count := raster.Point{Y: math.NaN()}, p.scene.Series.Len()
	for _, s := range p.slots {
		if bar, _, exists := s.within(count, shift); exists {
			next := raster.Point{X: p.centre(s), Y: pane.y(track.At(bar))}
			p.canvas.Line(last, next, pen)
			if pen.Width > 2.5 && p.spacing > 3 && !math.IsNaN(last.Y+next.Y) { // thick lines show their joints
				p.canvas.Disc(last, pen.Width/2-0.2, pen.Color)
			}
			last = next
		}
	}
}

// paintSpans draws each pixel column from its lowest to its highest value, joined to the column before.
func (p *Painter) paintSpans(pane *pane, track *charts.Track, shift int, color raster.Color) {
	count, hair := p.scene.Series.Len(), p.hair()
	lastTop, lastBottom, joined := 0, 0, false
	for _, s := range p.slots {
		from, to, _ := s.within(count, shift)
		low, high := track.Extent(from, to)
		if low <= high {
			top, bottom := pane.row(high), pane.row(low)
			if !joined {
				lastTop, lastBottom = top, bottom
			}
			p.canvas.Fill(s.x, min(top, lastBottom), s.x+1, max(bottom, lastTop)+hair, color)
			lastTop, lastBottom = top, bottom
		}
		joined = low <= high
	}
}

// paintLoose draws values that are not joined: dots, or the flat steps of a level.
func (p *Painter) paintLoose(pane *pane, track *charts.Track, shift int, pen raster.Pen, style indicator.Style) {
	half := int(p.spacing/2) + 1
	for _, s := range p.slots {
		bar, _, exists := s.within(p.scene.Series.Len(), shift)
		if !exists || math.IsNaN(track.At(bar)) {
			continue
		}
		y := pane.y(track.At(bar))
		if style == indicator.Dots {
			p.canvas.Disc(raster.Point{X: p.centre(s), Y: y}, min(pen.Width*1.3, max(p.spacing/2, 0.8)), pen.Color)
		} else {
			p.canvas.Fill(s.x-half, raster.Pixel(y), s.x+half, raster.Pixel(y)+max(1, int(pen.Width)), pen.Color)
		}
	}
}

func (p *Painter) paintHistogram(pane *pane, track *charts.Track, color raster.Color, signed bool) {
	above, below := p.palette.Background.Mix(color, 150), p.palette.Background.Mix(color, 150)
	if signed {
		below = p.palette.Background.Mix(p.palette.Down, 150)
	}
	zero, reach := pane.row(0), p.bodyReach()
	for _, s := range p.slots {
		if from, to, exists := s.within(p.scene.Series.Len(), 0); exists {
			low, high := track.Extent(from, to)
			left, right := p.wick(s)
			if high >= 0 {
				p.canvas.Fill(left-reach, pane.row(high), right+reach, zero+1, above)
			}
			if low < 0 {
				p.canvas.Fill(left-reach, zero, right+reach, pane.row(low)+1, below)
			}
		}
	}
}

func (p *Painter) paintFills(pane *pane, study *charts.Study) {
	for _, fill := range study.Definition.Fills {
		color, strength := p.palette.Output(&study.Indicator, fill.A), raster.Sixteenth
		if fill.Signed {
			strength = raster.Eighth
		}
		lastX, lastA, lastB := math.NaN(), 0.0, 0.0
		for _, s := range p.slots {
			_, to, exists := s.within(p.scene.Series.Len(), study.Shifts[fill.A])
			if !exists {
				continue
			}
			x, a, b := p.centre(s), pane.y(study.Outputs[fill.A].At(to-1)), pane.y(study.Outputs[fill.B].At(to-1))
			if signed := p.palette.bySign(b - a); fill.Signed && signed != color {
				p.canvas.TintBand(color, strength)
				color = signed
			}
			p.canvas.Stretch(lastX, x, lastA, a, lastB, b)
			lastX, lastA, lastB = x, a, b
		}
		p.canvas.TintBand(color, strength)
	}
}
