package paint

import (
	"image"

	"wick/charts"
	"wick/charts/raster"
)

func (p *Painter) paintPlaces() {
	p.canvas.Clip(image.Rect(0, 0, p.plotWidth, p.plotHeight))
	p.paintPlace(p.frame.Range, p.palette.Accent())
	p.paintPlace(p.frame.Highlight, p.palette.Highlight())
}

func (p *Painter) paintPlace(place charts.Place, color raster.Color) {
	if place.From == 0 || place.Symbol != p.scene.Chart.Symbol {
		return
	}
	series, hair := &p.scene.Series, p.hair()
	left := raster.Pixel(p.x(charts.PositionOf(series, place.From) - 0.5))
	right := max(raster.Pixel(p.x(charts.PositionOf(series, place.To)+0.5))+hair, left+3*hair)
	p.canvas.Tint(left, 0, right, p.plotHeight, color, raster.Eighth)
	edge := p.palette.Background.Mix(color, 130)
	p.canvas.Fill(left-hair, 0, left, p.plotHeight, edge)
	p.canvas.Fill(right, 0, right+hair, p.plotHeight, edge)
}

// hoveredPane returns the pane under the pointer, or nil.
func (p *Painter) hoveredPane() *pane {
	if !p.frame.Hovering || p.frame.Pointer.X >= float64(p.plotWidth) {
		return nil
	}
	return p.paneAt(p.frame.Pointer.Y)
}

func (p *Painter) paneAt(y float64) *pane {
	for i := range p.panes {
		if pane := &p.panes[i]; y >= float64(pane.top) && y < float64(pane.bottom+p.hair()) {
			return pane
		}
	}
	return nil
}

// crosshairBar returns the position that the crosshair marks, which may lie outside the series.
func (p *Painter) crosshairBar() (position int, shown bool) {
	if p.hoveredPane() != nil {
		return p.barAt(p.frame.Pointer.X), true
	}
	if p.frame.LinkedTime == 0 {
		return 0, false
	}
	position = int(charts.PositionOf(&p.scene.Series, p.frame.LinkedTime))
	x := p.x(float64(position))
	return position, x >= 0 && x < float64(p.plotWidth)
}

// readBar returns the bar whose values the legends show.
func (p *Painter) readBar() int {
	newest := p.scene.Series.Len() - 1
	if position, shown := p.crosshairBar(); shown {
		return min(max(position, 0), newest)
	}
	return newest
}

func (p *Painter) paintCrosshair() {
	position, shown := p.crosshairBar()
	if !shown {
		return
	}
	color, hair, dash := p.palette.Background.Mix(p.palette.Muted, 190), p.hair(), p.px(4)
	x := raster.Pixel(p.x(float64(position))) - hair/2
	p.canvas.Rule(x, 0, x+hair, p.plotHeight, color, dash)
	if pane := p.hoveredPane(); pane != nil {
		y := raster.Pixel(p.frame.Pointer.Y)
		p.canvas.Rule(0, y, p.plotWidth, y+hair, color, dash)
		p.tags = append(p.tags, tag{pane: pane, value: pane.valueAt(p.frame.Pointer.Y), color: p.palette.Tag})
	}
}
