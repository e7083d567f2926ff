// Package paint draws a chart's scene into an image, and says what lies under the pointer.
package paint

import (
	"image"
	"math"
	"time"

	"wick/charts"
	"wick/charts/raster"
	"wick/internal/analysis/indicator"
)

// Frame is how a scene is shown: its size, and whatever the pointer is doing to it.
type Frame struct {
	// Width and Height are in pixels, and Scale is pixels per layout unit.
	Width, Height int
	Scale         float64
	Palette       Palette
	Zone          *time.Location
	View          charts.View
	// Now, if set, adds the countdown to the bar's close.
	Now time.Time
	// Pointer draws the crosshair while Hovering. Otherwise LinkedTime, if not 0, draws that of another chart.
	Pointer    raster.Point
	Hovering   bool
	LinkedTime int64
	// Selected is the id of the drawing that shows its handles.
	Selected string
	// Draft is a drawing being made or moved. It stands in for the one with its id.
	Draft *charts.Drawing
	// Heights overrides pane heights, by indicator id, while a divider is dragged.
	Heights map[string]float64
	// Range is the dragged range of bars, and Highlight the place of a chip.
	Range, Highlight charts.Place
	Marks            Marks
}

// Painter draws frames into one reused image, and allocates nothing once it is
// warm. Its other methods describe the last frame. Only one goroutine may use it.
type Painter struct {
	canvas            raster.Canvas
	small, body, bold *raster.Font
	fontScale         float64

	scene   *charts.Scene
	frame   Frame
	palette Palette
	geometry

	// Scratch space, kept between frames.
	text     []byte
	figure   figure
	tags     []tag
	captions []image.Rectangle
	buttons  []button
	// legendWords are where the legends have written.
	legendWords []image.Rectangle
	// hint names the mark in hintAt, which is under the pointer.
	hint    string
	hintAt  image.Rectangle
	profile indicator.Profile
}

// Paint draws a scene. The image is valid until the next call.
func (p *Painter) Paint(scene *charts.Scene, frame Frame) *image.RGBA {
	p.scene, p.frame, p.palette = scene, frame, frame.Palette.With(scene.Colors)
	p.canvas.Resize(max(frame.Width, 1), max(frame.Height, 1))
	if p.fontScale != frame.Scale {
		p.fontScale = frame.Scale
		p.small, p.body, p.bold = raster.NewFont(11.5*frame.Scale, false), raster.NewFont(12.5*frame.Scale, false), raster.NewFont(13*frame.Scale, true)
	}
	p.buttons, p.tags, p.panes = p.buttons[:0], p.tags[:0], p.panes[:0]
	if scene.Series.Len() == 0 || frame.Width < p.px(120) || frame.Height < p.px(80) {
		p.canvas.Fill(0, 0, frame.Width, frame.Height, p.palette.Background)
		return p.canvas.Image()
	}

	p.measure()
	p.paintBackground()
	p.paintPrices()
	for i := range p.panes[1:] {
		pane := &p.panes[i+1]
		p.clipTo(pane)
		p.paintFills(pane, pane.study)
		p.paintOutputs(pane, pane.study)
	}
	p.paintDrawings()
	// The last price's line passes under the marks, and its tag lies over those of orders.
	last := p.paintLastPrice(&p.panes[0])
	p.paintMarks()
	p.tags = append(p.tags, last)
	p.paintPlaces()
	p.paintCrosshair()
	p.paintLegends()
	p.paintLevelLabels()
	p.paintAxes()
	p.paintHint()
	return p.canvas.Image()
}

// px converts layout units to whole pixels, at least one.
func (p *Painter) px(units float64) int { return max(1, int(math.Round(units*p.frame.Scale))) }

// hair is the thickness of a sharp thin line.
func (p *Painter) hair() int { return max(1, int(p.frame.Scale)) }

func (p *Painter) clipTo(pane *pane) {
	p.canvas.Clip(image.Rect(0, pane.top, p.plotWidth, pane.bottom))
}

func (p *Painter) unclip() { p.canvas.Clip(p.canvas.Image().Rect) }

// bytes returns text in the scratch buffer, where the next call overwrites it.
func (p *Painter) bytes(text string) []byte {
	p.text = append(p.text[:0], text...)
	return p.text
}

// keep holds on to a scratch buffer that may have grown.
func (p *Painter) keep(text []byte) []byte {
	p.text = text
	return text
}

func (p *Painter) paintBackground() {
	c, hair := &p.canvas, p.hair()
	gridRow := func(y int, background raster.Color) {
		c.Fill(0, y, p.frame.Width, y+1, p.palette.Background)
		c.Fill(0, y, p.plotWidth, y+1, background)
		for _, tick := range p.timeTicks {
			c.Fill(tick.x, y, tick.x+hair, y+1, p.palette.Grid)
		}
		c.Fill(p.plotWidth, y, p.plotWidth+hair, y+1, p.palette.Border)
	}
	p.unclip()
	for i := range p.panes {
		pane := &p.panes[i]
		gridRow(pane.top, p.palette.Background)
		c.Repeat(pane.top, pane.bottom)
		if top, bottom, banded := pane.guideBand(); banded {
			gridRow(top, p.palette.Background.Mix(p.palette.Output(&pane.study.Indicator, 0), 14))
			c.Repeat(top, bottom)
		}
		for _, tick := range p.valueTicks[pane.firstTick:pane.endTick] {
			c.Fill(0, tick.y, p.plotWidth, tick.y+hair, p.palette.Grid)
		}
		c.Fill(0, pane.bottom, p.frame.Width, pane.bottom+hair, p.palette.Border)
	}
	c.Fill(0, p.plotHeight+hair, p.frame.Width, p.frame.Height, p.palette.Background)
}
