package paint

import (
	"image"
	"math"
	"time"

	"wick/charts"
	"wick/charts/raster"
	"wick/internal/market"
)

// Curve is a named amount over time. Times are Unix milliseconds, oldest first.
type Curve struct {
	Name   string
	Color  charts.Color
	Times  []int64
	Values []float64
}

// CurvePainter draws curves on shared axes. Only one goroutine may use it.
type CurvePainter struct {
	canvas raster.Canvas
	font   *raster.Font
	scale  float64
}

// ScaleOf returns pixels per layout unit. It is rounded, since the ratio wobbles as a window is resized and each new scale costs new glyphs.
func ScaleOf(pixels int, units float32) float64 {
	if units <= 0 {
		return 1
	}
	return max(math.Round(float64(pixels)/float64(units)*20)/20, 0.5)
}

// Paint draws the curves. The image is valid until the next call.
func (p *CurvePainter) Paint(curves []Curve, width, height int, scale float64, palette Palette) *image.RGBA {
	c, px := &p.canvas, func(units float64) int { return int(math.Round(units * scale)) }
	if c.Resize(max(width, 1), max(height, 1)); p.scale != scale {
		p.scale, p.font = scale, raster.NewFont(11.5*scale, false)
	}
	c.Fill(0, 0, width, height, palette.Background)
	values := pane{bottom: height - px(20), low: math.Inf(1), high: math.Inf(-1)}
	first, last := int64(math.MaxInt64), int64(math.MinInt64)
	for _, curve := range curves {
		for i, value := range curve.Values {
			values.include(value, value)
			first, last = min(first, curve.Times[i]), max(last, curve.Times[i])
		}
	}
	if first > last || values.bottom < px(30) {
		return c.Image()
	}
	values.widen(0.01)
	values.fit(float64(px(24)), float64(px(8)))
	step, digits := roundStep(values.valueAt(0)-values.valueAt(float64(px(28))), 2), 0
	if step < 10 {
		digits = 2
	}
	right := width - p.font.Width(market.AppendPrice(nil, max(-values.low*10, values.high), digits)) - px(16)
	for value := math.Ceil(values.low/step) * step; values.row(value) > px(8); value += step {
		c.Fill(0, values.row(value), right, values.row(value)+max(1, int(scale)), palette.Grid)
		c.Text(p.font, market.AppendPrice(nil, value, digits), right+px(8), values.row(value), palette.Muted)
	}
	layout := "2 Jan 2006"
	if last-first < (72 * time.Hour).Milliseconds() {
		layout += " 15:04 MST"
	}
	for i, t := range []int64{first, last} {
		label := time.UnixMilli(t).UTC().AppendFormat(nil, layout)
		c.Text(p.font, label, px(8)+i*(right-p.font.Width(label)-px(8)), height-px(10), palette.Muted)
	}
	legend := px(8)
	for _, curve := range curves {
		pen, before := raster.Pen{Color: palette.Resolve(curve.Color, palette.Accent()), Width: 1.4 * scale}, raster.Point{Y: math.NaN()}
		for i, value := range curve.Values {
			// Points that would land on the same pixel are passed over.
			at := raster.Point{X: float64(curve.Times[i]-first) / float64(max(last-first, 1)) * float64(right), Y: values.y(value)}
			if !(math.Abs(at.X-before.X)+math.Abs(at.Y-before.Y) < 1) {
				c.Line(before, at, pen)
				before = at
			}
		}
		legend = c.Text(p.font, []byte(curve.Name), legend, px(12), pen.Color) + px(12)
	}
	return c.Image()
}
