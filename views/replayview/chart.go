package replayview

import (
	"image"
	"math"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"wick/charts"
	"wick/charts/paint"
	"wick/charts/raster"
	"wick/views/look"
)

// chart shows a scene with a crosshair. The wheel zooms it and a drag pans it.
type chart struct {
	widget.BaseWidget
	picture *canvas.Raster
	painter paint.Painter
	scene   *charts.Scene
	frame   paint.Frame
}

func newChart(zone *time.Location) *chart {
	c := &chart{scene: &charts.Scene{}, frame: paint.Frame{Zone: zone, View: charts.Latest(150)}}
	c.picture = canvas.NewRaster(func(width, height int) image.Image {
		c.frame.Width, c.frame.Height, c.frame.Scale, c.frame.Palette = width, height, paint.ScaleOf(width, c.Size().Width), look.Palette()
		return c.painter.Paint(c.scene, c.frame)
	})
	c.picture.ScaleMode = canvas.ImageScalePixels
	c.ExtendBaseWidget(c)
	return c
}

// show follows the newest bar again.
func (c *chart) show(scene *charts.Scene, marks paint.Marks) {
	c.scene, c.frame.Marks, c.frame.View = scene, marks, charts.Latest(c.frame.View.Bars)
	c.picture.Refresh()
}

func (c *chart) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(c.picture) }

func (c *chart) Scrolled(event *fyne.ScrollEvent) {
	if c.scene.Series.Len() > 0 {
		c.frame.View = c.frame.View.Zoom(&c.scene.Series, math.Pow(1.008, -float64(event.Scrolled.DY)), 1)
		c.picture.Refresh()
	}
}

func (c *chart) Dragged(event *fyne.DragEvent) {
	if c.scene.Series.Len() > 0 {
		c.frame.View = c.frame.View.Pan(&c.scene.Series, -c.frame.View.Bars*float64(event.Dragged.DX/c.Size().Width))
		c.point(event.Position, true)
	}
}

func (c *chart) point(at fyne.Position, hovering bool) {
	c.frame.Pointer, c.frame.Hovering = raster.Point{X: float64(at.X) * c.frame.Scale, Y: float64(at.Y) * c.frame.Scale}, hovering
	c.picture.Refresh()
}

func (c *chart) DragEnd()                             {}
func (c *chart) MouseIn(event *desktop.MouseEvent)    { c.point(event.Position, true) }
func (c *chart) MouseMoved(event *desktop.MouseEvent) { c.point(event.Position, true) }
func (c *chart) MouseOut()                            { c.point(fyne.Position{}, false) }
