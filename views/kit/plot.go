package kit

import (
	"image"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"wick/charts/paint"
	"wick/views/look"
)

// Plot shows a few curves over time, such as equity against holding.
type Plot struct {
	widget.BaseWidget
	painter paint.CurvePainter
	curves  []paint.Curve
}

// NewPlot returns an empty plot.
func NewPlot() *Plot {
	p := &Plot{}
	p.ExtendBaseWidget(p)
	return p
}

// Set replaces the curves, which must not change afterwards.
func (p *Plot) Set(curves ...paint.Curve) {
	p.curves = curves
	p.Refresh()
}

// CreateRenderer implements fyne.Widget.
func (p *Plot) CreateRenderer() fyne.WidgetRenderer {
	picture := canvas.NewRaster(func(width, height int) image.Image {
		return p.painter.Paint(p.curves, width, height, paint.ScaleOf(width, p.Size().Width), look.Palette())
	})
	picture.ScaleMode = canvas.ImageScalePixels
	return widget.NewSimpleRenderer(picture)
}
